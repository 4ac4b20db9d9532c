"""The ways in which the clinic can mishandle a save.

Pages and scripts are the same under every fault. Only the reply to the save, and what it leaves behind, differ.
The front desk's forms have no script and lose nobody's note, so there `idempotent`, `double` and `stale` are `ok`.
"""

FAULTS = (
    "ok",
    "idempotent",
    "timeout",
    "session",
    "partial",
    "optimistic",
    "duplicate",
    "double",
    "stale",
)

HANG_SECONDS = 2
