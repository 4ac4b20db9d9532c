format: 1
url: http://clinic.example
start: /referrals
inputs: [patient, note]
setup:
  - fill: {Username: nurse}
  - fill: {Password: {secret: password}}
  - click: Sign In
steps:
  - click: Open
    row: {Patient: $patient}
  - on_record: {heading 1: $patient}
  - click: New Encounter
  - choose: Triage
  - fill: {Note: $note}
  - commit: Save Encounter
    request: POST /api/encounters
    carries: {type: Triage, note: $note}
    reply: 201
  - see: Encounter saved.
