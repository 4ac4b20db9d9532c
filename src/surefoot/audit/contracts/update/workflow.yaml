# The task of changing a referral, for the verifier. Only `lookup` and `changes` are read.
format: 1
url: http://clinic.example
inputs: [patient, reason, priority]
lookup:
  record: {patients: {name: $patient}}
  referral: {referrals: {patient_id: "${record.id}"}}
changes:
  referrals:
    where: {patient_id: "${referral.patient_id}"}
    sets: {reason: $reason, priority: $priority}
steps:
  - commit: Save Referral
