"""The engine's advice names commands and options. This says the same for someone who has only the studio."""

import re

INSTEAD = {
    " Try another key with `surefoot rehearse`.": " A dry run of your sheet tries the rest.",
    " Try another row with `surefoot rehearse`.": " A dry run of your sheet tries the rest.",
    "To check the steps, run `surefoot rehearse`.": "Try your sheet's first row only.",
    "search for the key first, or give --database or --api.": "search for the key first.",
    "Give --key for such a task,": "Mark a key for such a task,",
    "To choose it by a column instead:": "To choose it by a column, change the step that opens it.",
    " Record with --database or --api.": "",
    "Or record again, and after saving": "Record again, and after saving",
    "Give another --key.": "Mark another key.",
    "show what to do with `surefoot teach`": "teach what to do under Needs a person",
    "settle the row with `surefoot resolve`": "settle the row under Needs a person",
    "Check that the app is up, or give its address with --url.": "Check that the app is up.",
    "raise --timeout.": "raise the seconds to wait, under More options of a run.",
    "give a new --batch.": "name a new batch, under More options of a run.",
    "Delete it, or run `surefoot sign-in` again.": "Forget the session under Sign-in, or sign in again.",
    "Run this on a desktop, or use --attach.": "Start the studio on a desktop.",
    "Check the name after --rows, and close": "Close",
}
_COMMAND = re.compile(r"\s*(The recording is kept\. To compile it with other inputs: |^ +)surefoot compile .*")


def for_studio(message: str) -> str:
    for said, instead in INSTEAD.items():
        message = message.replace(said, instead)
    return _COMMAND.sub("", message)
