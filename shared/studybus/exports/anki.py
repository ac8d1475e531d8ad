"""Cards as an Anki package. A note's id follows its card's, so importing again updates and never doubles."""

import html
import io
import json
import re
import sqlite3
import time
import zipfile
from collections.abc import Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import genanki

from studybus.contracts.records import derived_id
from studybus.contracts.reviewing import Card
from studybus.exports.markdown import place_of

# Anki knows a note type by this number. Changing it, or the fields, would stop imports from updating older notes.
_NOTE_TYPE_ID = 1_764_203_519
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
# Dollars that hug their content are maths; those of "$5 and $10" are not.
_MATHS = re.compile(r"\$\$(.+?)\$\$|(?<![\\$\w])\$(?![\s$])([^$\n]*[^\s$\\])\$(?![\w$])", re.DOTALL)
_ESCAPED_MARK = re.compile(r"\\([_*$])")
# Stars inside a word or a sum, as in 2*3*4, are no emphasis.
_EMPHASIS = re.compile(r"`([^`\n]+)`|(?<![\w\\*)])(\*{1,3})(?![\s*])([^\n]+?)(?<![\s\\*])\2(?![\w*(])")
_TAGS = {"*": "<i>{}</i>", "**": "<b>{}</b>", "***": "<b><i>{}</i></b>"}
_STYLE = ".card { font: 20px/1.4 sans-serif; text-align: left } .source { font-size: 14px; opacity: 0.7 }"


def to_anki(cards: Sequence[Card], learner: str) -> bytes:
    """One deck, with a subdeck for each course. Anki schedules the cards afresh."""
    note_type = genanki.Model(
        _NOTE_TYPE_ID,
        "studybus",
        fields=[{"name": "Front"}, {"name": "Back"}, {"name": "Source"}],
        templates=[
            {
                "name": "Card",
                "qfmt": "{{Front}}",
                "afmt": '{{FrontSide}}<hr id="answer">{{Back}}<p class="source">{{Source}}</p>',
            }
        ],
        css=_STYLE,
    )
    decks: dict[str, genanki.Deck] = {}
    for position, card in enumerate(cards):
        name = f"studybus::{_CONTROLS.sub('', card.course)}" if card.course else "studybus"
        deck = decks.setdefault(name, genanki.Deck(int(derived_id(name)[:10], 16) + 2, name))
        source = "\n".join(f"{place_of(citation)}: “{citation.quote}”" for citation in card.citations)
        fields = [_field(card.front), _field(card.back), _field(source)]
        note = genanki.Note(note_type, fields, guid=genanki.guid_for("studybus", learner, card.id), due=position)
        for each in note.cards:
            each.suspend = card.suspended
        deck.add_note(note)
    return _packed(genanki.Package(list(decks.values())))


def _field(text: str) -> str:
    """Anki reads a field as HTML, with maths between \\( and \\), and plays whatever [sound:...] names."""
    formulas: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        formulas.append(rf"\[{found[1]}\]" if found[1] else rf"\({found[2]}\)")
        return "\x00"

    prose = _emphasised(_MATHS.sub(set_aside, html.escape(_CONTROLS.sub("", text), quote=False)))
    whole = re.sub("\x00", lambda _: formulas.pop(0), _ESCAPED_MARK.sub(r"\1", prose))
    return re.sub(r"\[(?=sound:|anki:)", "&#91;", whole.replace("\n", "<br>"))


def _emphasised(text: str) -> str:
    return _EMPHASIS.sub(lambda m: f"<code>{m[1]}</code>" if m[1] else _TAGS[m[2]].format(_emphasised(m[3])), text)


def _packed(package: genanki.Package) -> bytes:
    # genanki's own writer leaves a copy of the cards in the system's temporary folder.
    now, content = time.time(), io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        collection = Path(folder) / "collection.anki2"
        with closing(sqlite3.connect(collection)) as database, database:
            package.write_to_db(database.cursor(), now, count(int(now * 1000)))
        archive.write(collection, collection.name)
        archive.writestr("media", json.dumps({}))
    return content.getvalue()
