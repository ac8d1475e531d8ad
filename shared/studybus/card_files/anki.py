"""An Anki package, in the old format or the new: its cards as text, with their schedule."""

import datetime as dt
import io
import json
import sqlite3
import time
import zipfile
import zlib
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import zstandard

from studybus.card_files.fields import MEDIA, filled, plain_text
from studybus.card_files.found import LONGEST_SIDE, MOST_BYTES, MOST_CARDS, TOO_LARGE, TOO_MANY, Found
from studybus.contracts.records import derived_id
from studybus.contracts.reviewing import Schedule
from studybus.errors import Invalid

# The newest first: a new package also holds an old collection, whose one card says to update Anki.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
_SECONDS = 60
_NEW, _SUSPENDED = 0, -1
_FIRST_TIMESTAMP = 1_000_000_000
_CARDS = "select cards.*, guid, mid, flds from cards join notes on notes.id = nid order by nid, ord"
_DAMAGE = (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, sqlite3.Error, EOFError, RuntimeError)
_NONSENSE = (LookupError, ValueError, TypeError, AttributeError, OverflowError)


@dataclass
class _NoteType:
    fields: list[str] = field(default_factory=list)
    templates: list[tuple[str, str]] = field(default_factory=list)


def read_package(content: bytes, timezone: str) -> Found:
    try:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "collection"
            path.write_bytes(_collection(content))
            with closing(sqlite3.connect(path)) as database:
                deadline = time.monotonic() + _SECONDS
                database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
                database.create_collation("unicase", lambda a, b: (a.lower() > b.lower()) - (a.lower() < b.lower()))
                database.row_factory = sqlite3.Row
                return _read(database, ZoneInfo(timezone))
    except _DAMAGE + _NONSENSE:
        raise Invalid("That Anki package is damaged. Export it from Anki again.") from None


def _collection(content: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        name = next((name for name in _COLLECTIONS if name in archive.namelist()), None)
        if name is None:
            raise Invalid("That file is not an Anki package. If it is a spreadsheet, save it as CSV first.")
        with archive.open(name) as packed:
            stream = zstandard.ZstdDecompressor().stream_reader(packed) if name.endswith("b") else packed
            collection = stream.read(MOST_BYTES + 1)
    if len(collection) > MOST_BYTES:
        raise Invalid(TOO_LARGE)
    return collection


def _read(database: sqlite3.Connection, zone: ZoneInfo) -> Found:
    if database.execute("select count(*) from cards").fetchone()[0] > MOST_CARDS:
        raise Invalid(TOO_MANY)
    created, models = database.execute("select crt, models from col").fetchone()
    types, found = _note_types(database, models), Found()
    first_day = dt.datetime.fromtimestamp(created, zone).date()
    for card in database.execute(_CARDS):
        kind = types[card["mid"]]
        fields = dict(zip(kind.fields, card["flds"].split("\x1f"), strict=False))
        place = f"“{plain_text(card['flds'][:200].split(chr(31))[0])[:40]}”"
        if len(card["flds"]) > 10 * LONGEST_SIDE:
            found.remarks["Left out, as the note is too long"].append(place)
            continue
        if kind.fields == ["Front", "Back", "Source"]:
            fields["Source"] = ""  # Our own export, whose cards must be known again.
        question, answer = kind.templates[min(card["ord"], len(kind.templates) - 1)]
        front = filled(question, fields, card["ord"] + 1, front=True)
        back = filled(answer, fields, card["ord"] + 1, front=False)
        if "<img" in front.lower() or "image-occlusion:" in card["flds"]:
            found.remarks["Left out, as the question is a picture"].append(place)
            continue
        if MEDIA.search(front + back):
            found.remarks["Read without their pictures or sound"].append(place)
        state = {"suspended": card["queue"] == _SUSPENDED, "reviews": card["reps"], "lapses": card["lapses"]}
        name, schedule = derived_id(card["guid"], card["ord"]), _schedule(card, first_day, zone)
        found.add(place, name, plain_text(front), plain_text(back), schedule=schedule, **state)
    return found


def _schedule(card: sqlite3.Row, first_day: dt.date, zone: ZoneInfo) -> Schedule | None:
    """Without Anki's own FSRS figures, the interval stands for the stability, and the ease gives the difficulty."""
    if card["type"] == _NEW:
        return None
    when = card["odue"] if card["odid"] and card["odue"] else card["due"]  # A filtered deck keeps the real one aside.
    due = dt.datetime.fromtimestamp(when, zone).date() if when > _FIRST_TIMESTAMP else first_day + dt.timedelta(when)
    interval = min(max(card["ivl"], 0), 36500)
    memory = json.loads(card["data"]) if str(card["data"]).startswith("{") else {}
    difficulty = memory.get("d") or 5 + (2500 - (card["factor"] or 2500)) / 240
    return Schedule(
        due=due,
        seen=due - dt.timedelta(interval),
        stability=min(max(memory.get("s") or interval, 0.5), 36500),
        difficulty=min(max(difficulty, 1), 10),
    )


def _note_types(database: sqlite3.Connection, models: str) -> dict[int, _NoteType]:
    if old := json.loads(models or "{}"):
        return {
            int(number): _NoteType([f["name"] for f in model["flds"]], [(t["qfmt"], t["afmt"]) for t in model["tmpls"]])
            for number, model in old.items()
        }
    types: dict[int, _NoteType] = {}
    for number, name in database.execute("select ntid, name from fields order by ntid, ord"):
        types.setdefault(number, _NoteType()).fields.append(name)
    for number, config in database.execute("select ntid, config from templates order by ntid, ord"):
        types[number].templates.append(_formats(config))
    return types


def _formats(config: bytes) -> tuple[str, str]:
    """A template's question and answer: the strings numbered 1 and 2, with which its protobuf message opens."""
    stream, texts = io.BytesIO(config), {}
    while (tag := stream.read(1)) in (b"\x0a", b"\x12"):
        length = shift = 0
        while (byte := stream.read(1)[0]) & 0x80:
            length, shift = length | (byte & 0x7F) << shift, shift + 7
        texts[tag] = stream.read(length | byte << shift).decode()
    return texts.get(b"\x0a", ""), texts.get(b"\x12", "")
