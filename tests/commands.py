"""Runs the real command line, in a process of its own or in this one."""

import contextlib
import io
import os
import subprocess
import sys
from unittest import mock

import pytest

from surefoot.cli import main
from surefoot.clinic import PASSWORD


def _environment(env):
    """A variable set to None is left out."""
    variables = os.environ | {"SUREFOOT_SECRET_PASSWORD": PASSWORD} | env
    return {name: value for name, value in variables.items() if value is not None}


def start(*arguments, **env):
    return subprocess.Popen(
        [sys.executable, "-m", "surefoot", *map(str, arguments)],
        env=_environment(env),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    )


def finish(process):
    out, err = process.communicate(timeout=180)
    assert "Traceback" not in err, err
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def surefoot(*arguments, **env):
    """In this process, which spares a second or two of starting Python and Playwright."""
    words, out, err = ["surefoot", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        mock.patch.dict(os.environ, _environment(env), clear=True),
        mock.patch.multiple(sys, argv=words, stdin=io.StringIO()),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return subprocess.CompletedProcess(words, ended.value.code or 0, out.getvalue(), err.getvalue())
