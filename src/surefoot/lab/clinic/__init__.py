"""A small clinic to practise on: a real web app over SQLite that drifts and fails on command."""

from surefoot.lab.clinic.desk import PASSWORD, USERNAME
from surefoot.lab.clinic.drifts import DRIFTS
from surefoot.lab.clinic.faults import FAULTS
from surefoot.lab.clinic.server import Clinic

__all__ = ["DRIFTS", "FAULTS", "PASSWORD", "USERNAME", "Clinic"]
