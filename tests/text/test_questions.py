import pytest

from studybus.contracts.artifacts import QuizQuestion
from studybus.text.questions import question_fault, repeats


def question(stem, *options):
    return QuizQuestion(id="q", question=stem, options=list(options), answer_index=0, explanation="Because.")


@pytest.mark.parametrize(
    ("asked", "fault"),
    [
        (question("Where?", "The nucleus.", "nucleus", "wall", "pore"), "duplicate_options"),
        (question("Where?", "nucleus", "wall", "pore"), "malformed_question"),
        (question("Where?", "nucleus", "wall", "pore", " "), "malformed_question"),
        (question("Where?", "nucleus", "wall", "pore", "None of the above"), "malformed_question"),
        (question("Which part is the nucleus?", "A nucleus", "wall", "pore", "gap"), "key_given_away"),
        (question("Which comes first, prophase or anaphase?", "Prophase", "Anaphase", "Both", "Neither"), None),
        (question("A 1 kg mass feels 2 N. What is its acceleration?", "2", "-2", "1", "0.2"), None),
        (question("Which vitamin?", "A", "B", "C", "D"), None),
    ],
)
def test_code_finds_broken_questions_and_lets_sound_ones_be(asked, fault):
    found = question_fault(asked, by_model=True)
    assert (found and found.type) == fault


def test_only_a_models_key_is_held_to_its_length():
    asked = question("Why?", "Because the spindle has not yet attached", "Heat", "Cold", "Salt")
    assert question_fault(asked) is None
    assert question_fault(asked, by_model=True).type == "key_given_away"


def test_a_reworded_question_repeats_but_another_with_the_same_key_does_not():
    first = question("Which molecule do cells spend?", "ATP", "b", "c", "d")
    assert repeats(question("What molecule does a cell spend?", "atp", "x", "y", "z"), [first])
    assert not repeats(question("What do mitochondria make?", "ATP", "b", "c", "d"), [first])
