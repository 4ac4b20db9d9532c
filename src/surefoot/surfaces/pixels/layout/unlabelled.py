"""Controls that show no label: icons, and boxes whose prompt goes when they are typed in.

A demonstration saves them in the workflow's folder. If those files are lost, rows halt, but nothing wrong is written.
"""

import contextlib
import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from surefoot.errors import SurefootError
from surefoot.surfaces.pixels.vision.box import Box, Pixels
from surefoot.surfaces.pixels.vision.lines import Line

_ICONS, _PROMPTS = "icons", "prompts.json"
_ALIKE = 0.9
_LARGEST = 96


class UnlabelledControls:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._icons: dict[str, Pixels] = {}
        for path in sorted((folder / _ICONS).glob("*.png")):
            with contextlib.suppress(OSError, cv2.error):
                picture: Any = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR_RGB)
                if picture is not None:
                    self._icons[path.stem] = picture
        self._prompts: dict[Box, str] = {}
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError, KeyError):
            stored = json.loads((folder / _PROMPTS).read_bytes())["boxes"]
            self._prompts = {Box(*map(int, box)): name for name, box in stored.items()}
        self._stored = set(self._prompts.values())
        self.boxes = list(self._prompts)
        """Where the demonstration typed in a box with a prompt. An app may colour it once it holds a text."""

    def icon(self, line: Line, picture: Pixels) -> tuple[str, bool] | None:
        """The name of the known icon that has this shape, and whether it is enabled, which is to say not greyed."""
        crop = line.box.crop(picture)
        scores = {name: _likeness(crop, known) for name, known in self._icons.items()}
        name = max(scores, key=scores.__getitem__, default=None)
        if name is None or scores[name] < _ALIKE:
            return None
        strength, colour = _vividness(crop)
        known_strength, known_colour = _vividness(self._icons[name])
        is_enabled = strength >= 0.7 * known_strength and (known_colour < 60 or colour >= 0.4 * known_colour)
        return f"[icon {name}]", is_enabled

    def save_icon(self, line: Line, picture: Pixels) -> None:
        if self.icon(line, picture) or max(line.box.width, line.box.height) > _LARGEST:
            return
        name = next(str(number) for number in range(1, len(self._icons) + 2) if str(number) not in self._icons)
        crop = self._icons[name] = line.box.crop(picture).copy()
        self._write(f"{_ICONS}/{name}.png", cv2.imencode(".png", crop[:, :, ::-1])[1].tobytes())

    def prompt(self, box: Box) -> str:
        """What a box in this place said while it was empty."""
        return next((name for place, name in self._prompts.items() if place.is_near(box)), "")

    def note_prompt(self, box: Box, name: str) -> None:
        self._prompts = {place: old for place, old in self._prompts.items() if not place.is_near(box)} | {box: name}

    def save_prompts(self, names: set[str]) -> None:
        if kept := {name: box for box, name in self._prompts.items() if name in names | self._stored}:
            self._write(_PROMPTS, json.dumps({"format": 1, "boxes": kept}).encode())

    def _write(self, name: str, content: bytes) -> None:
        try:
            (self._folder / name).parent.mkdir(exist_ok=True)
            (self._folder / name).write_bytes(content)
        except OSError as error:
            raise SurefootError(f"Cannot write in {self._folder}: {error.strerror}. Give another folder.") from None


def _ink(crop: Pixels) -> Any:
    return np.abs(crop.astype(np.float32) - crop[0, 0]).max(axis=2)


def _likeness(crop: Pixels, known: Pixels) -> float:
    """How alike their shapes are, up to 1. The colours may differ, and one may be twice the size of the other."""
    wider, higher = crop.shape[1] / known.shape[1], crop.shape[0] / known.shape[0]
    if not (0.45 < wider < 2.2 and 0.8 < wider / higher < 1.25):
        return 0
    one, other = (cv2.resize(_ink(icon)[1:-1, 1:-1], (16, 16), interpolation=cv2.INTER_AREA) for icon in (crop, known))
    return float(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0]) if np.ptp(one) and np.ptp(other) else 0


def _vividness(crop: Pixels) -> tuple[float, float]:
    """How far its ink is from its background, and from grey."""
    ink = _ink(crop)
    strong = ink >= 0.7 * ink.max()
    return float(ink[strong].mean()), float(np.ptp(crop[strong], axis=1).mean())
