# The task of registering a patient, for the verifier. Only `changes` is read.
format: 1
url: http://clinic.example
inputs: [patient, born, reason, priority]
changes:
  patients:
    where: {name: $patient}
    adds: {born: $born}
  referrals:
    where: {patient_id: "${patients.id}"}
    adds: {reason: $reason, priority: $priority}
steps:
  - commit: Save Referral
