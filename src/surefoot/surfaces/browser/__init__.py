"""A Chromium page as a surface, and as something to record."""
