"""Whether a file is on one of this machine's own disks."""

from pathlib import Path

import psutil

_LOCAL_KINDS = {"apfs", "btrfs", "ext3", "ext4", "f2fs", "hfs", "ntfs", "overlay", "refs", "tmpfs", "xfs", "zfs"}


def is_local(path: Path) -> bool:
    """False where it is not known. Windows calls a mapped share NTFS too, and `remote`."""
    path = path.resolve()
    disks = [disk for disk in psutil.disk_partitions(all=True) if path.is_relative_to(disk.mountpoint)]
    if not disks:
        return False
    disk = max(reversed(disks), key=lambda disk: len(disk.mountpoint))  # a later mount covers an earlier one
    return disk.fstype.lower() in _LOCAL_KINDS and "remote" not in disk.opts.split(",")
