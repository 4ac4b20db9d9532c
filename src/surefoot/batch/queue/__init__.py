"""Batches for workers on several machines. The queue dispatches; the ledger decides."""
