"""Tells someone that a person is needed, through Apprise. A message has counts, and nothing of any record."""

from collections import Counter
from collections.abc import Iterable

from surefoot.errors import SurefootError
from surefoot.replay.result import Result
from surefoot.text.quoting import counted

SECRET = "notify"
"""The name of the secret that holds the Apprise addresses. They are secret since most have a password or a token."""

NO_ROW_RAN = "No row could be run. Check that the app is up, and that its password is right."
REFUSED = "A sheet was refused, and none of its rows was run."


def in_counts(results: Iterable[Result], total: int) -> str:
    results = list(results)
    counts = Counter[str](result.outcome for result in results) + Counter({"not run": total - len(results)})
    needy = total - sum(result.ok for result in results)
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    return f"{needy} of {counted(total, 'row')} {'needs' if needy == 1 else 'need'} a person: {outcomes}."


def check(addresses: str) -> None:
    import apprise

    if not apprise.Apprise().add(addresses):
        example = "mailtos://user:password@example.com or ntfys://ntfy.sh/topic"
        raise SurefootError(f"The address for notifications is not one that Apprise knows. Examples: {example}")


def send(addresses: str, workflow: str, text: str) -> None:
    import apprise

    check(addresses)
    if not apprise.Apprise(addresses).notify(text, f"surefoot: {workflow}", apprise.NotifyType.WARNING):
        raise SurefootError("The notification could not be sent. Check its address, and that its service is up.")
