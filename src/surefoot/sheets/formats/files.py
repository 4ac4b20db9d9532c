"""Which kind of file a sheet is. Its content decides, not its name."""

import io
import zipfile
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.sheets.formats import delimited
from surefoot.sheets.formats.grid import Grid
from surefoot.sheets.formats.refusals import refusing_damage, with_password

MAX_UNPACKED_BYTES = 250_000_000
MAX_PACKING = 500
"""An xlsx file packs to about a tenth, an ods file to as little as a 200th, and a zip bomb to a thousandth."""

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_LOCKED_XLSX = "EncryptedPackage".encode("utf-16-le")


def grids(path: Path, data: bytes) -> list[Grid]:
    """A workbook's reader is imported only when it is needed, since its library is slow to load."""
    if data.startswith(_OLD_OFFICE):
        if _LOCKED_XLSX in data:
            raise with_password(path)
        from surefoot.sheets.formats import xls

        with refusing_damage(path):
            return xls.grids(path, data)
    if data.startswith(_ZIP):
        with refusing_damage(path):
            return _unpacked(path, data)
    return delimited.grids(path, data)


def _unpacked(path: Path, data: bytes) -> list[Grid]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    size = sum(part.file_size for part in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise SurefootError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB. Split it.")
    if size > MAX_PACKING * len(data):
        raise SurefootError(f'{path} unpacks to over {MAX_PACKING} times its size. Save it as "CSV UTF-8".')
    if "META-INF/manifest.xml" in archive.namelist():
        from surefoot.sheets.formats import ods

        return ods.grids(path, archive)
    from surefoot.sheets.formats import xlsx

    return xlsx.grids(path, archive)
