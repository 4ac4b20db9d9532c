import contextlib
import sqlite3
from types import SimpleNamespace

import psutil
import pytest

from surefoot.ledger.store import Store


@pytest.mark.parametrize(
    ("kind", "options", "journal"),
    [
        ("ext4", "rw", "wal"),
        ("NTFS", "rw,fixed", "wal"),
        ("NTFS", "rw,remote", "delete"),
        ("cifs", "rw", "delete"),
        ("fuse.unheard-of", "rw", "delete"),
    ],
)
def test_a_ledger_has_a_write_ahead_log_only_on_a_disk_that_is_known_to_be_local(
    tmp_path, monkeypatch, kind, options, journal
):
    Store(path := tmp_path / "ledger.db").close()  # as if it had been made here, and then moved
    disks = [(tmp_path.anchor, "ext4", "rw"), (str(tmp_path), kind, options), (f"{tmp_path}/led", "ext4", "rw")]
    mounted = [SimpleNamespace(mountpoint=at, fstype=kind, opts=options) for at, kind, options in disks]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounted)
    with contextlib.closing(Store(path)) as store:
        store.try_writing()
    with contextlib.closing(sqlite3.connect(path)) as stored:
        assert stored.execute("pragma journal_mode").fetchone() == (journal,)
