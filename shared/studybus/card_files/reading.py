"""Which kind of card file it is, by its content."""

import os
from collections.abc import Iterator, Sequence

from studybus.card_files.anki import read_package
from studybus.card_files.columns import read_columns
from studybus.card_files.found import MOST_BYTES, TOO_LARGE, Found
from studybus.contracts.reviewing import ImportedCard
from studybus.errors import Invalid
from studybus.time_zones import known_zone

_BATCH_CARDS, _BATCH_BYTES = 400, 400_000


def read_cards(file: str | os.PathLike[str] | bytes, timezone: str = "UTC") -> Found:
    content = file if isinstance(file, bytes) else _content(file)
    if len(content) > MOST_BYTES:
        raise Invalid(TOO_LARGE)
    try:
        known_zone(timezone)
    except ValueError as error:
        raise Invalid(str(error)) from None
    found = read_package(content, timezone) if content.startswith(b"PK\x03\x04") else read_columns(content)
    if not found.cards:
        raise Invalid(" ".join(["That file holds no cards.", *found.notices]))
    return found


def batches(cards: Sequence[ImportedCard]) -> Iterator[list[ImportedCard]]:
    """Each fits one message."""
    batch, size = list[ImportedCard](), 0
    for card in cards:
        if len(batch) == _BATCH_CARDS or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(card)
        size += len(card.model_dump_json().encode())
    yield batch


def _content(path: str | os.PathLike[str]) -> bytes:
    try:
        if os.path.getsize(path) > MOST_BYTES:
            raise Invalid(TOO_LARGE)
        with open(path, "rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Invalid(f"{os.fspath(path)} cannot be read: {error.strerror}.") from None
