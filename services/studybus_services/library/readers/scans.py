"""The two OCR engines, and what they find put straight and in rows."""

import io
import math
import os
import subprocess
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import median
from typing import Any

from PIL import Image

from studybus_services.library.readers.pdf.lines import Line, Word
from studybus_services.library.readers.pdf.right_to_left import is_right_to_left

_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
}
_DOTS_TO_FIND_LINES = 1400
_LEAST_SCORE = 0.8
_LEAST_CONFIDENCE = 60


class OcrFailed(Exception):
    pass


@dataclass(slots=True)
class Phrase:
    """A line of print, or the part of one that is in a column. Its places are in dots."""

    text: str
    left: float
    middle: float
    width: float
    height: float
    is_legible: bool


def by_own_model(image: Image.Image) -> list[Phrase]:
    import numpy as np

    engine, corners = _engine(), _boxes(image)
    widths, heights = (np.linalg.norm(corners[:, at] - corners[:, 0], axis=1) for at in (1, 3))
    if heights[heights > 2 * widths].sum() > widths[widths > 2 * heights].sum():
        image = image.transpose(Image.Transpose.ROTATE_90)
        corners = _boxes(image)
    if not len(corners):
        return []
    crops = engine.crop_text_regions(np.asarray(image)[:, :, ::-1].copy(), corners)
    sample = sorted(crops, key=lambda crop: -crop.shape[1])[:2]
    # The longest lines, read both ways up, say which way the page is.
    if _legibility(sample) < 0.95 and _legibility([crop[::-1, ::-1] for crop in sample]) > _legibility(sample) + 0.1:
        crops, corners = [crop[::-1, ::-1] for crop in crops], -np.roll(corners, 2, axis=1)
    read = engine.recognize_txt(crops)
    tops = corners[:, 1] - corners[:, 0]
    tilt = math.atan2(tops[:, 1].sum(), tops[:, 0].sum())
    level = corners @ np.array([[math.cos(tilt), -math.sin(tilt)], [math.sin(tilt), math.cos(tilt)]])
    phrases = []
    for box, text, score in zip(level, read.txts, read.scores, strict=True):
        left, width, height = box[:, 0].min(), np.ptp(box[:, 0]), max(math.dist(box[3], box[0]), 1)
        # In a script that it lacks, the model is sure of the few letters that look Latin, and skips the rest.
        is_legible = bool(text.strip()) and score >= _LEAST_SCORE and width < 1.5 * height * (len(text) + 1)
        phrases.append(Phrase(text, float(left), float(box[:, 1].mean()), float(width), float(height), is_legible))
    return phrases


@cache
def _engine() -> Any:
    import rapidocr

    # Named, so that the library never looks for a model on the network.
    folder = Path(rapidocr.__file__).parent / "models"
    settings: dict[str, Any] = {f"{part}.model_path": str(folder / name) for part, name in _MODELS.items()}
    settings |= {"Global.log_level": "critical", "Rec.rec_batch_num": 1, "Det.limit_side_len": 320}
    settings["EngineConfig.onnxruntime.intra_op_num_threads"] = max(1, min(4, (os.cpu_count() or 1) // 2))
    return rapidocr.RapidOCR(params=settings)


def _boxes(image: Image.Image) -> Any:
    """The four corners of each phrase. They are found in a small copy, which is quicker, and read in the whole."""
    import numpy as np

    small = image.copy()
    small.thumbnail((_DOTS_TO_FIND_LINES, _DOTS_TO_FIND_LINES))
    boxes = _engine()(small, use_det=True, use_cls=False, use_rec=False)
    found = getattr(boxes, "boxes", None)
    return np.zeros((0, 4, 2)) if found is None else np.float32(found) * (image.width / small.width)


def _legibility(crops: list[Any]) -> float:
    return float(min(_engine().recognize_txt(crops).scores))


def by_tesseract(image: Image.Image, program: str, languages: str, seconds: float) -> list[Phrase]:
    image.convert("L").save(file := io.BytesIO(), "PPM")
    try:
        table = subprocess.run(
            [program, "-", "-", "-l", languages, "-c", "tessedit_create_tsv=1"],
            input=file.getvalue(),
            capture_output=True,
            check=True,
            timeout=seconds,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        ).stdout.decode(errors="replace")
    except (subprocess.SubprocessError, OSError) as error:
        raise OcrFailed from error
    # A row has the word's block, paragraph and line in columns 2 to 4, its box in 6 to 9, its confidence and its text.
    rows = [row for line in table.splitlines()[1:] if len(row := line.split("\t")) == 12 and row[11].strip()]
    phrases = []
    for _, group in groupby(rows, lambda row: row[2:5]):
        words = list(group)
        boxes = [[int(number) for number in word[6:10]] for word in words]
        left, right = min(box[0] for box in boxes), max(box[0] + box[2] for box in boxes)
        top, bottom = min(box[1] for box in boxes), max(box[1] + box[3] for box in boxes)
        is_legible = sum(float(word[10]) for word in words) >= _LEAST_CONFIDENCE * len(words)
        text = " ".join(word[11] for word in words)
        phrases.append(Phrase(text, left, (top + bottom) / 2, right - left, max(bottom - top, 1), is_legible))
    return phrases


def as_lines(phrases: list[Phrase], size: float) -> list[Line]:
    """Row by row. Heights and edges that nearly agree are made to, as they do in a PDF."""
    usual = median(phrase.height for phrase in phrases for _ in phrase.text)
    scale = 1.25 * size / usual
    if is_right_to_left(" ".join(phrase.text for phrase in phrases)):
        for phrase in phrases:
            phrase.left = -phrase.left - phrase.width
    edge = row = -math.inf
    for phrase in sorted(phrases, key=lambda phrase: phrase.left):
        edge = edge if phrase.left - edge < 0.5 * usual else phrase.left
        phrase.left, phrase.width = edge, phrase.left + phrase.width - edge
    rows: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.middle):
        if phrase.middle - row > 0.4 * usual:
            row = phrase.middle
            rows.append([])
        rows[-1].append(phrase)
    lines = []
    for phrase in (phrase for row in rows for phrase in sorted(row, key=lambda phrase: phrase.left)):
        # A box is wider than its print.
        left, text = scale * (phrase.left + 0.15 * usual), " ".join(phrase.text.split())
        letter, words = scale * max(phrase.width - 0.3 * usual, 1) / len(text), []
        for word in text.split():
            words.append(Word(word, left, left + letter * len(word)))
            left += letter * (len(word) + 1)
        is_large = phrase.height > 1.35 * usual
        lines.append(Line(words, scale * phrase.middle, 1.4 * size if is_large else size, bold=False))
    return lines
