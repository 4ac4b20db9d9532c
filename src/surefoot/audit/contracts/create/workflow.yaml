# The task of registering a patient, for the verifier. Only `key` and `changes` are read.
format: 2
url: http://clinic.example
inputs: [patient, born, reason, priority]
key: [patient]
changes:
  patients:
    where: {name: $patient}
    adds: {born: $born}
  referrals:
    where: {patient_id: "${patients.id}"}
    adds: {reason: $reason, priority: $priority}
steps:
  - commit: Save Referral
