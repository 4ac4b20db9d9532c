"""The browser's own dialogs. A question is answered with OK only if the action under way expects it."""

import contextlib

from playwright.async_api import Dialog, Error

from surefoot.errors import MaybeSent
from surefoot.screen import Action, Element


class Dialogs:
    def __init__(self) -> None:
        self._action = Action("open")
        self._unexpected = ""
        self._count = 0
        self.alerts: list[Element] = []
        """What the page has said in an alert since the last action."""

    def expect(self, action: Action) -> None:
        self._action, self._unexpected, self.alerts = action, "", []

    async def answer(self, dialog: Dialog) -> None:
        text, confirm = dialog.message, self._action.confirm
        if dialog.type == "alert":
            self._count += 1
            self.alerts = [*self.alerts[-9:], Element(f"alert:{self._count}", "text", text, text, notice=True)]
        agree = dialog.type in ("beforeunload", "alert") or (confirm is not None and confirm(text))
        if not agree:
            self._unexpected = text
        with contextlib.suppress(Error):
            await (dialog.accept(self._action.answer) if agree else dialog.dismiss())

    def check(self) -> None:
        if self._unexpected:
            raise MaybeSent(
                f"The browser asked {self._unexpected!r}, which was not demonstrated. The answer was Cancel."
            )
