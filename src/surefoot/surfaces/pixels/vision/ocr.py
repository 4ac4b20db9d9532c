"""Reads one line of text from its picture, on the CPU, with the recogniser that comes in rapidocr's wheel."""

import importlib.util
import os
import re
import threading
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from surefoot.errors import SurefootError
from surefoot.surfaces.pixels.vision.box import Pixels
from surefoot.surfaces.pixels.vision.memo import Memo

_MODEL = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT = 48
SCALES = ((30, 1.0), (36, 1.3), (26, 1.5))
"""The sizes at which a line can be read: the height that its ink is scaled to, and how much it is widened."""
_TYPOGRAPHY = str.maketrans("‘’“”（），：；", "''\"\"(),:;")
_DOT = re.compile(r"(?!(?<=l)·l)·")
"""A middle dot, unless it is in a Catalan "l·l". The recogniser keeps or drops the spaces around it by chance."""


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    confidence: float  # of its least certain character


_readings = Memo[Reading](5_000)
_loading = threading.Lock()


def read(ink: Pixels, scale: tuple[int, float] = SCALES[0]) -> Reading:
    """`ink` is 0 for background and 255 for full ink, and cropped to the line. Readings are cached by its pixels."""
    with _loading:
        recogniser = _recogniser()
    return _readings.get(ink, scale, lambda: _recognised(*recogniser, ink, *scale))


@cache
def _recogniser() -> tuple[Any, list[str]]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    package = importlib.util.find_spec("rapidocr")  # importing it would load much that is not needed
    model = Path(package.origin).parent / _MODEL if package and package.origin else None
    if not model or not model.exists():
        raise SurefootError('The model that reads pixels is missing. Install it: pip install ".[pixels]"')
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a line is too small to split between threads, and the app needs a core too
    options.enable_mem_pattern = False  # it would keep a plan for each width of line
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _recognised(session: Any, alphabet: list[str], ink: Pixels, height: int, stretch: float) -> Reading:
    scale = min(height / ink.shape[0], height / 11)  # a word of small letters is not blown up to look like capitals
    size = (max(1, round(ink.shape[1] * scale * stretch)), max(1, round(ink.shape[0] * scale)))
    scaled = cv2.resize(ink, size, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)
    canvas = np.zeros((_HEIGHT, (size[0] + 31) // 8 * 8), np.float32)
    top = (_HEIGHT - size[1]) // 2
    canvas[top : top + size[1], 10 : 10 + size[0]] = scaled
    (odds,) = session.run(None, {"x": np.repeat(1 - canvas[None, None] / 127.5, 3, axis=1)})[0]

    characters: list[str] = []
    certainties: list[float] = []
    previous = 0
    for step, index in enumerate(odds.argmax(axis=1)):
        if index and index != previous:
            characters.append(alphabet[index])
            certainties.append(0)
        if index:
            certainties[-1] = max(certainties[-1], float(odds[step, index]))
        previous = index
    text = _DOT.sub(" · ", unicodedata.normalize("NFC", "".join(characters)).translate(_TYPOGRAPHY))
    text = " ".join(text.split())
    visible = (certainty for certainty, character in zip(certainties, characters, strict=True) if character != " ")
    return Reading(text, min(visible, default=0))
