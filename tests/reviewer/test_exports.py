import datetime as dt
import html

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from studybus.contracts.artifacts import Explanation, Issue, Quiz, Verdict
from studybus.contracts.reviewing import Card
from studybus.exports import anki
from studybus.exports.markdown import literal, to_markdown
from tests.reviewer.stage import QUESTIONS

CARD = Card(id="c1", front="Ratio 3:1, is a<b?", back="Yes & no\nSecond line", due=dt.date(2027, 1, 1))


@pytest.fixture
def collection(tmp_path):
    opened = Collection(str(tmp_path / "collection.anki2"))
    yield opened
    opened.close()


def imported(collection, tmp_path, cards):
    (tmp_path / "deck.apkg").write_bytes(anki.to_anki(cards, "me"))
    collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(tmp_path / "deck.apkg")))
    return [collection.get_note(note) for note in collection.find_notes("")]


def test_importing_twice_gives_one_intact_note(collection, tmp_path):
    imported(collection, tmp_path, [CARD])
    [note] = imported(collection, tmp_path, [CARD])
    assert note.fields == ["Ratio 3:1, is a&lt;b?", "Yes &amp; no<br>Second line", ""]
    assert len(note.cards()) == 1


def test_a_later_export_updates_an_edited_card(collection, tmp_path, monkeypatch):
    for moment, front in ((1_700_000_000, "Before"), (1_700_000_100, "After")):
        monkeypatch.setattr(anki.time, "time", lambda moment=moment: moment)
        notes = imported(collection, tmp_path, [CARD.model_copy(update={"front": front})])
    assert [note["Front"] for note in notes] == ["After"]


def test_text_stays_text_and_maths_and_sources_arrive(collection, tmp_path):
    front, back = "<script>x</script>\x1f[sound:a.mp3]", r"$\frac{1}{2}$ of $5 and $10"
    card = CARD.model_copy(
        update={"front": front, "back": back, "course": "Bio 1", "citations": QUESTIONS[0].citations}
    )
    [note] = imported(collection, tmp_path, [card])
    assert note["Front"] == "&lt;script&gt;x&lt;/script&gt;&#91;sound:a.mp3]"
    assert note["Back"] == r"\(\frac{1}{2}\) of $5 and $10"
    assert note["Source"] == "cells.md, Energy: “Mitochondria make ATP”"
    assert collection.decks.name(note.cards()[0].did) == "studybus::Bio 1"


def test_markdown_carries_the_sources_and_the_verdict():
    verdict = Verdict(status="flagged", method="model", issues=[Issue(type="unsupported", message="No source.")])
    text = to_markdown(
        Explanation(title="ATP", text="It is made. [1]", citations=QUESTIONS[0].citations, verdict=verdict)
    )
    assert text.startswith("# ATP\n\nIt is made. [1]\n\n## Sources\n\n1. cells.md, Energy: “Mitochondria make ATP”")
    assert "Flagged" in text
    assert "- No source." in text


def test_a_quiz_gives_nothing_away_before_its_answer_key():
    quiz = Quiz(title="Cells", text="1. What makes ATP?", questions=QUESTIONS, citations=QUESTIONS[0].citations)
    sheet, key = to_markdown(quiz).split("## Answer key")
    assert "Mitochondria" not in sheet
    assert "1. **B.** Mitochondria" in key


@given(st.text("ab1. )#*_`[]()<>&;!\\-+~=\n", min_size=1).filter(str.strip))
def test_literal_text_is_shown_as_it_is(text):
    shown = MarkdownIt().render(literal(text))
    assert shown == f"<p>{html.escape(' '.join(text.split()))}</p>\n"
