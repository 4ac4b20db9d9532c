import keyring
import pytest
from keyring.backend import KeyringBackend
from studio_pages import forms_of, stored_workflow

from surefoot.clinic import Clinic


class _InMemory(KeyringBackend):
    priority = 0.1

    def __init__(self):
        self.kept = {}

    def get_password(self, service, username):
        return self.kept.get(username)

    def set_password(self, service, username, password):
        self.kept[username] = password

    def delete_password(self, service, username):
        del self.kept[username]


@pytest.fixture(autouse=True)
def kept(monkeypatch):
    """What is in the keyring, which is not this computer's own."""
    monkeypatch.delenv("SUREFOOT_SECRET_PASSWORD", raising=False)
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend := _InMemory())
    return backend.kept


@pytest.fixture
def clinic(tmp_path):
    with Clinic(tmp_path) as running:
        yield running


@pytest.fixture
def forms(tmp_path):
    """A studio with the workflow `calls`, whose app no test reaches."""
    stored_workflow(tmp_path / "work/calls", with_ledger=True)
    with forms_of(tmp_path / "work") as opened:
        yield opened
