"""The reader itself, and where its files are kept."""

import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from studybus.contracts.library import Span
from studybus_services.library.small_models import open_model

REPOSITORY = "deepset/tinyroberta-squad2"
GRAPH, TOKENIZER = "reader.onnx", "tokenizer.json"
READ_ON, STATES = "read_on", "states"
_QUESTION_TOKENS, _MAX_TOKENS, _ANSWER_TOKENS = 64, 384, 40


class ReaderModel:
    def __init__(self, folder: Path) -> None:
        self._tokenizer, self._session = open_model(folder / TOKENIZER, folder / GRAPH)
        self._opening, self._closing = self._tokenizer.encode("").ids
        self.has_states = any(each.name == STATES for each in self._session.get_outputs())
        """False for a folder that an earlier release converted."""

    def find(self, question: str, sentences: list[str]) -> Span:
        """The likeliest answer in sentences that follow one another."""
        asked = [self._opening, *self._tokens(question)[:_QUESTION_TOKENS], self._closing, self._closing]
        pieces = [self._tokens(f" {sentence}" if at else sentence) for at, sentence in enumerate(sentences)]
        read = [token for piece in pieces for token in piece][: _MAX_TOKENS - len(asked) - 1]
        if not read:
            return Span(sentence=0, text="", margin=-100)
        logits = self._run([*asked, *read, self._closing], read_on=_MAX_TOKENS)[0]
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

    def states(self, words: Sequence[str]) -> NDArray[np.float32]:
        """How the middle layer takes each word of a sentence. A word comes with the space before it."""
        room = max(1, (_MAX_TOKENS - 2) // len(words))
        pieces = [self._tokens(word) or [self._closing] for word in words]
        if sum(map(len, pieces)) > _MAX_TOKENS - 2:
            pieces = [piece[:room] for piece in pieces]
        states = self._run([self._opening, *chain(*pieces), self._closing], read_on=0)[1][1:-1]
        sizes = np.array([len(piece) for piece in pieces])
        return np.asarray(np.add.reduceat(states, np.cumsum(sizes) - sizes) / sizes[:, None], np.float32)

    def _run(self, tokens: list[int], read_on: int) -> list[NDArray[np.float32]]:
        given = {"ids": tokens, "positions": range(len(tokens))} | ({READ_ON: [read_on]} if self.has_states else {})
        return list(self._session.run(None, {name: np.array(each, np.int64) for name, each in given.items()}))

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text[:4000], add_special_tokens=False).ids)


@cache
def load_reader(folder: Path | None) -> ReaderModel:
    """From `folder`, else from the user's cache, which is filled from the hub the first time."""
    if folder:
        return ReaderModel(folder.expanduser())
    folder = user_cache_path("studybus") / "reader-3"
    if not (folder / GRAPH).exists():
        command = [sys.executable, "-m", f"{__package__}.conversion", str(folder)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
        if done.returncode:
            raise OSError(done.stderr.strip()[-300:])
    return ReaderModel(folder)
