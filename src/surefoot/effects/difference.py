"""How what the system of record shows differs from what was intended."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["absent", "partial", "cut", "duplicate", "wrong record", "collateral"]


@dataclass(frozen=True)
class Difference:
    kind: Kind
    where: str
    """The table or collection, and the field if it is about one."""
    expected: str
    found: str
