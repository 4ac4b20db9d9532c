"""A sheet in, a result for each row out."""
