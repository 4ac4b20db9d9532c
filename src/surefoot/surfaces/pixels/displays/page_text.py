"""The script that gives a page's own text at a place of its picture."""

from importlib.resources import files

TEXT_IN = (files(__package__) / "text_in.js").read_text(encoding="utf-8")
