"""One row through one workflow, on any surface."""
