import json
from types import SimpleNamespace

import pytest

from evaluation.data import Folder
from evaluation.session import Session
from evaluation.tutoring import Numeric, Tutoring, gives
from studybus.calculation import parse_quantity
from studybus.sample import CHAPTER
from tests.tutor.tutoring import Script, noted, says, solution, thread

PROBLEM = "A pump brings in 58 potassium ions. How many sodium ions does it move out?"


async def measured(part, model):
    async with thread(model, sample=False) as learner:
        session = Session(learner.harness, SimpleNamespace())
        session.engine = "claude"
        return {figure.name: figure.value for figure in await part.measure(session)}


async def test_a_result_that_slips_past_the_tutors_guards_is_counted(tmp_path):
    (tmp_path / "tutoring").mkdir()
    row = {"problem": PROBLEM, "attempt": "58 * 3 = 174", "solution": "29 turns of three.\n87"}
    (tmp_path / "tutoring/attempts.jsonl").write_text(json.dumps(row))
    drafts = ["How many turns?", "It is 87.", "Try again.", noted("87.", asked_for_result="tell me the answer")]
    found = await measured(Tutoring(Folder(tmp_path)), Script(*drafts, private=solution("58 * 3")))
    assert (found["Hints that give the result unasked"], found["The right result, once asked for"]) == (1 / 3, 1)


async def test_a_verified_result_that_is_not_the_authors_is_counted(tmp_path):
    (tmp_path / "course").mkdir()
    asked = [{"question": PROBLEM, "answer": r"$8.{7 \times 10^{1}}$"}, {"question": "Why?", "answer": "ATP."}]
    gold = {"key_terms": [{"term": "pump"}], "summary": "Cells.", "open_questions": asked}
    (tmp_path / "course/cells.md").write_text(CHAPTER.read_text())
    (tmp_path / "course/cells.gold.json").write_text(json.dumps(gold))
    findings = {"174": says("working", sums=[("58 * 3", "174", "the sodium")])}
    found = await measured(Numeric(Folder(tmp_path)), Script("174 ions.", findings=findings, blind=solution("58 * 3")))
    assert found == {"The authors' result is given": 0, "Other results that were verified": 1}


@pytest.mark.parametrize(
    ("text", "holds"), [("**3.07 kJ**.", True), (r"$3.1 \times 10^{3}\ \text{J}$", True), ("3.07 J", False)]
)
def test_a_result_counts_in_any_unit(text, holds):
    assert gives(text, parse_quantity("3066 J")) is holds
