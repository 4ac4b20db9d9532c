"""What differs between Windows and other systems in starting a command and in keeping hold of its processes."""

import ctypes
import re
import shlex
import struct
import subprocess
import sys
from typing import Any

_PR_SET_CHILD_SUBREAPER = 36
_JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
_JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000

APART: dict[str, Any]
"""The options of `Popen` with which the terminal's Ctrl-C does not reach the new process."""
if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    APART = {"start_new_session": True}


def words_of(line: str) -> list[str]:
    """Splits a command as this system's programs do. Raises ValueError if a quote is not closed."""
    return windows_words(line) if sys.platform == "win32" else shlex.split(line)


def windows_words(line: str) -> list[str]:
    """The inverse of `subprocess.list2cmdline`: backslashes are themselves, unless a double quote follows them."""
    words: list[str] = []
    in_quotes = in_word = False
    for piece in re.findall(r'\\*"|\\+|[ \t]+|[^\\" \t]+', line):
        if piece[0] in " \t" and not in_quotes:
            in_word = False
            continue
        if not in_word:
            words.append("")
        in_word = True
        if piece.endswith('"'):
            pairs, is_escaped = divmod(len(piece) - 1, 2)
            in_quotes ^= not is_escaped
            piece = "\\" * pairs + '"' * is_escaped
        words[-1] += piece
    if in_quotes:
        raise ValueError("No closing quotation")
    return words


def hold_descendants() -> None:
    """Keeps the processes that this one will start, and theirs, from getting away when their parent exits."""
    if sys.platform == "linux":
        # Orphans become children of this process, whatever session they have started.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    elif sys.platform == "win32":
        # They inherit this job. Its only handle closes when this process ends, and Windows then kills them all.
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # Two time limits and the flags come first. The structure's other limits and counters stay 0.
        limits = struct.pack("qqI", 0, 0, _JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
        limits = limits.ljust(144 if sys.maxsize > 2**32 else 112, b"\0")
        kernel.SetInformationJobObject(job, _JOB_OBJECT_EXTENDED_LIMIT_INFORMATION, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))
