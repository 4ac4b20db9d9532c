"""The file format: a folder with `workflow.yaml` and, beside it, evidence for healing."""
