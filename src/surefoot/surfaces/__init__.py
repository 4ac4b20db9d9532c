"""The screens that a task can run on."""
