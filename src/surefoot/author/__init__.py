"""Recording a demonstration, and compiling it into a workflow."""
