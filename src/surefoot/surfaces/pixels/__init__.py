"""A screen known only by its pixels: a desktop, a remote screen, or a browser whose page is not read."""
