"""The lines of an xlsx or ods file."""

from surefoot.sheets.formats.files import grids

__all__ = ["grids"]
