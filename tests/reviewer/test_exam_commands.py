"""A timed exam and an import at the terminal, against services on a real bus."""

from studybus_services.reviewer.agent import Reviewer
from tests.reviewer.forms import Setter
from tests.reviewer.stage import Judge, Planner, Shelves
from tests.reviewer.test_commands import run
from tests.support.bus import Bus


async def test_an_exam_is_sat_handed_in_and_marked_and_a_file_is_imported(tmp_path):
    async with Bus(tmp_path) as bus:
        await bus.serve_with_core(Reviewer(), Shelves(), Planner(), Setter())
        exam = (await bus.client.ask(steps=[{"agent": "setter", "minutes": 10}])).artifacts[0].id
        for answer in (["1", "a"], ["3", "6 N", "--written"], ["4", "They give energy", "--written"]):
            assert (await run(bus, "answer", exam, *answer, "--json"))["correct"] is None
        assert "Lysosomes\n\n    Source" not in await run(bus, "export", "markdown", exam)
        assert "Hand the exam in first" in await run(bus, "mark", exam, "4", "2", code=1)

        marks = await run(bus, "hand-in", exam)
        for part in ("Left blank. The answer is Lysosomes", f"studybus mark {exam} 4", "2/2  Proteins"):
            assert part in marks
        assert "Marks: 4 of 6." in await run(bus, "mark", exam, "4", "2")
        assert "Lysosomes\n\n    Source" in await run(bus, "export", "markdown", exam)
        assert "exam is over" in await run(bus, "answer", exam, "2", "lysosomes", code=1)

        (deck := tmp_path / "deck.csv").write_text("Ion,A charged atom\nMole,An amount\n")
        assert await run(bus, "cards", "import", str(deck)) == "Added 2 cards.\n"
        assert [card["front"] for card in await run(bus, "cards", "cram", "atoms", "--json")] == ["Ion"]


async def test_the_terminal_offers_the_claims_that_the_reviewer_does(tmp_path):
    async with Bus(tmp_path) as bus:
        await bus.serve_with_core(Reviewer(), Shelves(), Planner(), Setter(), critic := Judge())
        quiz = (await bus.client.ask(steps=[{"agent": "setter"}])).artifacts[0].id
        critic.finding = "verified"
        for command, is_offered in (
            (["answer", quiz, "1", "no idea"], False),
            (["dispute", quiz, "1"], False),
            (["answer", quiz, "2", "sacs"], True),
            (["answer", quiz, "2", "sacs", "--written"], True),
            (["answer", quiz, "2", "lysosomes", "--written"], False),
            (["answer", quiz, "3", "6 J"], False),
            (["dispute", quiz, "3"], True),
        ):
            assert (f"studybus mark {quiz} {command[2]} 1" in await run(bus, *command)) == is_offered, command
