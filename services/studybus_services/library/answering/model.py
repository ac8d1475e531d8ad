"""The reader itself, and where its files are kept."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from studybus.contracts.library import Span
from studybus_services.library.small_models import open_model

REPOSITORY = "deepset/tinyroberta-squad2"
GRAPH, TOKENIZER = "reader.onnx", "tokenizer.json"
_QUESTION_TOKENS, _MAX_TOKENS, _ANSWER_TOKENS = 64, 384, 40


class ReaderModel:
    def __init__(self, folder: Path) -> None:
        self._tokenizer, self._session = open_model(folder / TOKENIZER, folder / GRAPH)
        self._opening, self._closing = self._tokenizer.encode("").ids

    def find(self, question: str, sentences: list[str]) -> Span:
        """The likeliest answer in sentences that follow one another."""
        asked = [self._opening, *self._tokens(question)[:_QUESTION_TOKENS], self._closing, self._closing]
        pieces = [self._tokens(f" {sentence}" if at else sentence) for at, sentence in enumerate(sentences)]
        read = [token for piece in pieces for token in piece][: _MAX_TOKENS - len(asked) - 1]
        if not read:
            return Span(sentence=0, text="", margin=-100)
        ids = np.array([*asked, *read, self._closing], np.int64)
        logits = self._session.run(None, {"ids": ids, "positions": np.arange(len(ids), dtype=np.int64)})[0]
        starts, ends = logits[len(asked) : -1].T
        # It was trained to point at the opening token where there is no answer.
        margins = starts[:, None] + ends[None, :] - logits[0].sum()
        length = np.arange(len(read))[None, :] - np.arange(len(read))[:, None]
        margins[(length < 0) | (length >= _ANSWER_TOKENS)] = -np.inf
        first, last = np.unravel_index(margins.argmax(), margins.shape)
        return Span(
            sentence=int(np.searchsorted(np.cumsum([len(piece) for piece in pieces]), first, "right")),
            text=self._tokenizer.decode(read[first : last + 1]).strip(),
            margin=float(margins[first, last]),
        )

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text[:4000], add_special_tokens=False).ids)


@cache
def load_reader(folder: Path | None) -> ReaderModel:
    """From `folder`, else from the user's cache, which is filled from the hub the first time."""
    if folder:
        return ReaderModel(folder.expanduser())
    folder = user_cache_path("studybus") / "reader-2"
    if not (folder / GRAPH).exists():
        command = [sys.executable, "-m", f"{__package__}.conversion", str(folder)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
        if done.returncode:
            raise OSError(done.stderr.strip()[-300:])
    return ReaderModel(folder)
