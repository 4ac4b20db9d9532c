"""Running with nobody there: when a sheet lands in a folder, or on a schedule."""
