"""The examples' embeddings, kept in the home folder: making them takes seconds, and they seldom change."""

import os
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from studybus_services.router.offline.matching import Matrix

_FILE = "routing-examples.npz"


def load(home: Path) -> dict[str, Matrix]:
    try:
        with (home / _FILE).open("rb") as file, np.load(file) as kept:
            return dict(zip(kept["texts"].tolist(), kept["vectors"], strict=True))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return {}


def save(home: Path, vectors: Mapping[str, Matrix]) -> None:
    """In a container the home may be read-only, which only costs the time again."""
    partial = home / f"{_FILE}.{os.getpid()}"
    with suppress(OSError):
        with partial.open("wb") as file:
            np.savez(file, texts=np.array(list(vectors)), vectors=np.stack(list(vectors.values())))
        partial.replace(home / _FILE)
