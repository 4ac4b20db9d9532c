"""Which key makes which character on X11, under the layout that is set.

pynput is not left to type here: under a German layout it sent "`" for "é", and it sends characters as made-up events,
which some programs ignore.
"""

import itertools
from collections.abc import Sequence
from typing import Any

from Xlib import X

from surefoot.errors import NotSent
from surefoot.surfaces.pixels.displays.keys import KEYPAD, MODIFIERS, character_of, keysym_of

_NUM_LOCK, _ALT_GR, _SECOND_LAYOUT = X.Mod2Mask, X.Mod5Mask, 1 << 13
_LEVEL_KEYS = {X.ShiftMask: MODIFIERS["Shift"], _ALT_GR: 0xFE03}
_FIRST, _COUNT = 8, 248  # key codes


def keysym_in(row: Sequence[int], state: int) -> int:
    """A key's row holds levels 1 and 2 of the first layout, those of the second, then levels 3 and 4 of each."""
    row = [*row, *[0] * 8]
    first = 2 if state & _SECOND_LAYOUT and row[2] else 0
    first += 4 if state & _ALT_GR and row[first + 4] else 0
    plain, shifted = row[first], row[first + 1] or row[first]
    shift = bool(state & X.ShiftMask)
    if shifted in KEYPAD:
        return shifted if shift != bool(state & _NUM_LOCK) else plain
    letter = character_of(plain)
    if state & X.LockMask and letter.islower() and len(letter.upper()) == 1:
        return plain if shift else keysym_of(letter.upper())
    return shifted if shift else plain


class Keyboard:
    """A character that the layout lacks is lent a spare key until `close`."""

    def __init__(self, connection: Any) -> None:
        self._x = connection
        self._spare = [code for code, row in self._rows() if not any(row)]
        self._turns = itertools.cycle([(code, level) for level in (0, 1) for code in self._spare])
        self._lent: dict[int, list[int]] = {}

    def _rows(self) -> enumerate[Sequence[int]]:
        return enumerate(self._x.get_keyboard_mapping(_FIRST, _COUNT), _FIRST)

    def tap(self, character: str) -> None:
        keysym = keysym_of(character)
        code, level = self._find(keysym) or self._lend(keysym)
        codes = [*(self._x.keysym_to_keycode(key) for mask, key in _LEVEL_KEYS.items() if level & mask), code]
        for down in codes:
            self._x.xtest_fake_input(X.KeyPress, down)
        for up in reversed(codes):
            self._x.xtest_fake_input(X.KeyRelease, up)
        self._x.sync()

    def _find(self, keysym: int) -> tuple[int, int] | None:
        locks = self._x.screen().root.query_pointer().mask & (X.LockMask | _SECOND_LAYOUT)
        rows = [(code, row) for code, row in self._rows() if keysym in row]
        for level in (0, X.ShiftMask, _ALT_GR, _ALT_GR | X.ShiftMask):
            for code, row in rows:
                if keysym_in(row, locks | level) == keysym:
                    return code, level
        return None

    def _lend(self, keysym: int) -> tuple[int, int]:
        """The key that was lent longest ago goes first, since a program may not yet have read the latest ones."""
        if not self._spare:
            raise NotSent("The keyboard layout lacks a character of the text. Switch to a layout that has it.")
        code, level = next(self._turns)
        row = self._lent.setdefault(code, [keysym, keysym])
        row[level] = keysym
        self._x.change_keyboard_mapping(code, [row])
        return code, X.ShiftMask * level

    def close(self) -> None:
        for code in self._lent:
            self._x.change_keyboard_mapping(code, [(X.NoSymbol,)])
