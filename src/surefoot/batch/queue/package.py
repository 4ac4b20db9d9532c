"""A workflow as it travels to the workers: one zip file, without passwords."""

import io
import os
import zipfile
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.text.secrets import masked, without_tokens
from surefoot.workflow import addresses, demonstrated_outputs, evidence
from surefoot.workflow.model import FILE, Workflow
from surefoot.workflow.steps import GoTo
from surefoot.workflow.yaml.read import load
from surefoot.workflow.yaml.write import dump

_BESIDE = (evidence.FILE, demonstrated_outputs.FILE, "prompts.json", "icons/*.png")


def packed(workflow: Workflow) -> bytes:
    """It is written anew, which masks the password of its system of record and drops comments."""
    _refuse_passwords(workflow)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(FILE, dump(workflow))
        for path in (path for pattern in _BESIDE for path in workflow.folder.glob(pattern)):
            try:
                archive.write(path, path.relative_to(workflow.folder))
            except OSError as error:
                raise SurefootError(f"Cannot read {path}: {error.strerror}. Correct that, or delete it.") from None
    return data.getvalue()


def _refuse_passwords(workflow: Workflow) -> None:
    if workflow.read_from:
        _refuse_passwords(workflow.read_from)
    steps = (*workflow.setup, *workflow.steps, *workflow.back, *workflow.interruption_steps)
    for url in workflow.url, workflow.start, *(step.text for step in steps if isinstance(step, GoTo)):
        if (safe := addresses.without_password(without_tokens(masked(url)))) != url:
            raise SurefootError(
                f"The address {safe} holds a password or a token, which must not enter the queue. "
                "Take it out, and sign in by `http_user` or `setup`, with a secret."
            )


def unpacked(package: bytes, folder: Path) -> Workflow:
    try:
        with zipfile.ZipFile(io.BytesIO(package)) as archive:
            archive.extractall(folder)
    except zipfile.BadZipFile:
        raise SurefootError("Its workflow is damaged. Cancel it, and submit it again.") from None
    try:
        return load(folder)
    except SurefootError as error:
        raise SurefootError(str(error).replace(f"{folder}{os.sep}", "")) from None
