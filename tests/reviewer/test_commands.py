"""The commands, in this process, against services on a real bus."""

import asyncio
import json
import os
import zipfile

import pytest
from click.testing import CliRunner

from studybus_services.cli import prompting
from studybus_services.cli.invocation import Invocation
from studybus_services.cli.main import studybus
from studybus_services.reviewer.agent import Reviewer
from tests.reviewer.stage import Judge, Planner, Quizzer, Shelves
from tests.support.bus import Bus


@pytest.fixture
async def bus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with Bus(tmp_path) as running:
        await running.serve_with_core(Reviewer(), Shelves(), Planner(), Quizzer(), Judge())
        running.quiz = (await running.client.ask(steps=[{"agent": "quiz"}])).artifacts[0].id
        yield running


async def run(bus, *arguments, code=0):
    result = await asyncio.to_thread(CliRunner().invoke, studybus, arguments, env=bus.values, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output


async def test_a_mistake_goes_from_answer_to_card_to_export_to_dispute(bus, tmp_path):
    assert (await run(bus, "today")).count("untested") == 3
    assert "no cards" in await run(bus, "export", "anki", "deck.apkg", code=1)
    assert "not one of the options" in await run(bus, "answer", bus.quiz, "1", "z", code=1)
    graded = await run(bus, "answer", bus.quiz, "1", "A)", "--json")
    assert graded["correct"] is False
    assert (await run(bus, "answer", bus.quiz, "2", "ribosomes", "--written", "--json"))["correct"]
    await run(bus, "answer", bus.quiz, "2", "Ribosomes", "--written")
    assert [each.title for each in await bus.client.threads()] == ["Typed answers to a quiz", "quiz"]
    assert [card["id"] for card in await run(bus, "cards", "--due", "--json")] == [graded["card"]]
    assert "weak         0/1  Energy" in await run(bus, "readiness")
    assert [each["standing"] for each in (await run(bus, "today", "--json"))["sections"]] == ["weak"]

    await run(bus, "export", "anki", "deck.apkg")
    assert "collection.anki2" in zipfile.ZipFile(tmp_path / "deck.apkg").namelist()
    assert "could not be written" in await run(bus, "export", "anki", "absent/deck.apkg", code=1)
    assert "## Answer key" in await run(bus, "export", "markdown", bus.quiz)

    assert (await run(bus, "dispute", bus.quiz, "1", "Both are right", "--json"))["outcome"] == "upheld"
    assert "Upheld. Question 1 is withdrawn" in await run(bus, "dispute", bus.quiz, "1")
    assert await run(bus, "cards", "--json") == []


async def test_a_card_is_added_changed_and_deleted(bus):
    card = (await run(bus, "cards", "--course", "bio", "add", "Front \x1b[2J", "Back", "--json"))["id"][:6]
    assert "\x1b" not in await run(bus, "cards", "--course", "bio")
    assert "left as it is" in await run(bus, "cards", "add", "Front \x1b[2J", "Other", "--course", "bio", code=1)
    assert "at least 1 character" in await run(bus, "cards", "edit", card, "--back", " ", code=1)
    await run(bus, "cards", "edit", card, "--back", "Mended")
    await run(bus, "cards", "suspend", card)
    assert "No card is due" in await run(bus, "cards", "--due")
    await run(bus, "cards", "resume", card)
    for _ in range(2):
        reviewed = await run(bus, "cards", "review", card, "good", "--attempt", "a1", "--json")
    assert (reviewed["back"], reviewed["reviews"]) == ("Mended", 1)
    await run(bus, "cards", "delete", card)
    assert "no card" in await run(bus, "cards", "show", card, code=1)


async def test_today_is_one_sitting_of_cards_and_questions(bus, monkeypatch):
    await run(bus, "cards", "make", "cells", "--count", "1")
    typed = iter(["", "9", "1", "Mitochondria", "zz", "c", "", "q"])
    monkeypatch.setattr(Invocation, "interactive", True)
    monkeypatch.setattr(prompting, "_next_line", lambda: f"{next(typed)}\n".encode())
    shown = await run(bus, "today")
    assert next(typed, None) is None
    assert "Questions on: Energy" in shown
    assert "The answer is B) Mitochondria" in shown
    assert "Score: 0 of 1" in shown
    assert [card.reviews for card in await bus.client.study.cards()] == [3]


async def test_q_ends_the_whole_sitting(bus, monkeypatch):
    await run(bus, "cards", "make", "cells", "--count", "1")
    monkeypatch.setattr(Invocation, "interactive", True)
    monkeypatch.setattr(prompting, "_next_line", lambda: b"q\n")
    assert "Questions on" not in await run(bus, "today")


async def test_lines_are_read_one_at_a_time_until_the_input_ends(monkeypatch):
    reading, writing = os.pipe()
    os.write(writing, "é\n\n".encode())
    os.close(writing)
    with open(reading, encoding="utf-8") as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        assert [await prompting.read_line("> ") for _ in range(3)] == ["é", "", None]
