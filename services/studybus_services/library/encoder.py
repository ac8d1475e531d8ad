"""The small English sentence model, and where its files come from."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from studybus.text.words import terms
from studybus_services.library.small_models import open_model

Vectors = NDArray[np.float32]
REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
DIMENSIONS = 384
_PASSAGE_TOKENS = 254
_MAX_TOKENS = 510
_SMALL_WORD_WEIGHT, _UNWEIGHED_WORD_WEIGHT = 0.7, 3


class Encoder:
    """One text at a time: batches are no faster, take four times the memory and shift the vectors."""

    def __init__(self, tokenizer_file: Path, model_file: Path) -> None:
        self._tokenizer, self._session = open_model(tokenizer_file, model_file)
        self._opening, self._closing = self._tokenizer.encode("").ids

    def encode(self, text: str) -> Vectors:
        return _unit(self._run(self._tokens(text)[:_PASSAGE_TOKENS]).mean(axis=0))

    def compare(self, query: str, weights: Mapping[str, float], passages: Sequence[Sequence[str]]) -> list[list[float]]:
        """For each sentence, how near its nearest token is to each of the query's, averaged by their words' weight.

        A passage is read whole, so "It spread north" still stands for what the sentence before named.
        """
        tokens, shares = list[int](), list[float]()
        for word in re.findall(r"\w+|\S", query)[:100]:
            pieces, held = self._tokens(word), terms(word)
            weight = weights.get(held[0], _UNWEIGHED_WORD_WEIGHT) if held else _SMALL_WORD_WEIGHT
            tokens += pieces
            shares += [weight / len(pieces) for _ in pieces]
        asked, share = _unit(self._run(tokens)[1:-1]), np.array(shares[:_MAX_TOKENS])
        scores = []
        for sentences in passages:
            parts = [self._tokens(sentence) for sentence in sentences]
            # einsum, unlike @, wakes no BLAS threads, which would spin long after so small a product.
            nearness = np.einsum("ik,jk->ij", _unit(self._run(list(chain(*parts)))[1:-1]), asked)
            by_sentence = np.split(nearness, np.cumsum([len(part) for part in parts], dtype=int))[:-1]
            scores.append([float(each.max(axis=0, initial=0) @ share / (share.sum() or 1)) for each in by_sentence])
        return scores

    def knows(self, word: str) -> bool:
        """Whether the word is in the model's vocabulary of common English."""
        return len(self._tokens(word)) == 1

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text[:4000], add_special_tokens=False).ids)

    def _run(self, tokens: list[int]) -> Vectors:
        ids = np.array([[self._opening, *tokens[:_MAX_TOKENS], self._closing]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(self._session.run(None, inputs)[0][0], np.float32)


@cache
def load_encoder(folder: Path | None) -> Encoder:
    """From `folder`, else from the hub's cache without touching the network, else from the hub."""
    return Encoder(*(folder.expanduser() / name if folder else _fetched(name) for name in FILES))


def _fetched(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, name)
    return Path(cached if isinstance(cached, str) else hf_hub_download(REPOSITORY, name, token=False))


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)
