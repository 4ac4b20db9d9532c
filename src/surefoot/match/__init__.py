"""Pure decisions: which record, which control, whether two values or requests are the same."""
