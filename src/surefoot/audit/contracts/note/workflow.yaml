# The task of adding a note, for the verifier. Only `lookup` and `changes` are read.
format: 1
url: http://clinic.example
inputs: [patient, note]
lookup:
  record: {patients: {name: $patient}}
changes:
  encounters:
    where: {patient_id: "${record.id}"}
    adds: {type: Triage, note: $note}
steps:
  - commit: Save Encounter
