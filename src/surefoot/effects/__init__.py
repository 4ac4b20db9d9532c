"""The system of record: reading it, judging a change in it, and proposing what a task should change."""
