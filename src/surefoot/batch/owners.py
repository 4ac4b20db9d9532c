"""Whether the process that pressed a commit is still at work on it.

This only decides how long another run waits before it asks the system of record. A wrong answer repeats no write.
"""

import os
import socket
import time

import psutil

from surefoot.batch.ledger import Entry


def this_process() -> str:
    return f"{socket.gethostname()} {os.getpid()}"


def is_at_work(entry: Entry) -> bool:
    if entry.state != "sending" or time.time() > entry.ended:
        return False
    host, _, pid = entry.owner.rpartition(" ")
    try:
        return host != socket.gethostname() or psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
