"""Secrets in the system's keyring, for runs at which nobody is there to type them.

Each is kept for one workflow at one host, so that it is never typed into another copy of the app.
"""

import contextlib
from collections.abc import Callable, Mapping

from surefoot.errors import SurefootError
from surefoot.ledger.ledger import workflow_id
from surefoot.text.secrets import Secrets, variable
from surefoot.workflow import addresses
from surefoot.workflow.model import Workflow

_SERVICE = "surefoot"


def secrets_for(
    workflow: Workflow, given: Mapping[str, str] | None = None, ask: Callable[[str], str] = lambda _: ""
) -> Secrets:
    """Those given, else the environment's, else the keyring's, else what `ask` returns."""
    return Secrets(given or {}, lambda name: kept(workflow, name) or ask(name))


def has_keyring() -> bool:
    import keyring  # it takes a tenth of a second, which a run with all its secrets at hand need not wait

    return keyring.get_keyring().priority > 0


def kept(workflow: Workflow, name: str) -> str:
    """Empty if it is not kept, or if the keyring is locked or missing."""
    import keyring

    with contextlib.suppress(keyring.errors.KeyringError):
        return keyring.get_password(_SERVICE, _account(workflow, name)) or ""
    return ""


def keep(workflow: Workflow, name: str, value: str) -> None:
    import keyring

    try:
        keyring.set_password(_SERVICE, _account(workflow, name), value)
    except keyring.errors.KeyringError:
        problem = "is locked" if has_keyring() else "is missing"
        advice = f"Set the secret in the environment instead, as {variable(name)}."
        raise SurefootError(f"This computer's keyring {problem}. {advice}") from None


def forget(workflow: Workflow, name: str) -> None:
    import keyring

    try:
        if kept(workflow, name):
            keyring.delete_password(_SERVICE, _account(workflow, name))
    except keyring.errors.KeyringError:
        raise SurefootError("This computer's keyring did not delete the secret. Unlock it, and try again.") from None


def _account(workflow: Workflow, name: str) -> str:
    return f"{name} of {workflow_id(workflow)} at {addresses.host(workflow.url) or workflow.url}"
