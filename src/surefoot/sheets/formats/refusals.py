"""Why a workbook of any kind cannot be opened."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from surefoot.errors import SurefootError

SAVE_AGAIN = 'Open it in your spreadsheet, and save it as "Excel Workbook (.xlsx)" or "CSV UTF-8".'


@contextlib.contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except SurefootError:
        raise
    except Exception as error:  # zipfile, zlib, the XML parser and xlrd each have several ways to say so
        raise SurefootError(f"{path} is damaged, or is not an xlsx, xls or ods workbook. {SAVE_AGAIN}") from error


def with_password(path: Path) -> SurefootError:
    return SurefootError(f"{path} has a password. Save a copy without one.")
