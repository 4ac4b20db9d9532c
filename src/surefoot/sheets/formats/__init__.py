"""CSV, TSV, xlsx, xls and ods as grids of cells, and the text that a cell shows.

It knows nothing of headers, inputs or outcomes, and may import only `text` and `errors`.
"""
