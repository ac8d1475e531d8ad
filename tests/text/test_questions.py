import pytest

from studybus.contracts.artifacts import Calculation, Given, MarkPoint, QuizQuestion
from studybus.text.questions import key_stands_out, question_fault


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
    found = question_fault(asked)
    assert (found and found.type) == fault


def test_a_much_longer_key_stands_out_and_is_no_fault():
    asked = question("Why?", "Because the spindle has not yet attached", "Heat", "Cold", "Salt")
    assert (question_fault(asked), key_stands_out(asked)) == (None, True)
    assert not key_stands_out(question("Why?", "Pressure", "Heat", "Cold", "Salt"))


def typed(form, stem, expected, **fields):
    return QuizQuestion(
        id="q", form=form, question=stem, options=[], answer_index=-1, explanation="", expected=expected, **fields
    )


AREA = Calculation(template="Side [[a]]?", formula="a^2", givens=[Given(name="a", value="3 m")], unit="m^2")
POINT = MarkPoint(point="It is cold.", marks=2)


@pytest.mark.parametrize(
    ("asked", "fault"),
    [
        (typed("cloze", "Ice is frozen _____.", "water"), None),
        (typed("cloze", "_____ is frozen _____.", "water"), "malformed_question"),
        (typed("cloze", "Frozen water is solid _____.", "water"), "key_given_away"),
        (typed("numeric", "Side 3 m?", "9 m²", calculation=AREA), None),
        (typed("numeric", "Side 3 m?", "6 m²", calculation=AREA), "wrong_key"),
        (typed("numeric", "Side 4 m?", "9 m²", calculation=AREA), "wrong_key"),
        (typed("numeric", "Side 3 m?", "9 s", calculation=AREA.model_copy(update={"unit": "s"})), "bad_calculation"),
        (typed("numeric", "Side 3 m?", "9 m²"), "malformed_question"),
        (typed("written", "Why?", "It is cold.", scheme=[POINT], marks=2), None),
        (typed("written", "Why?", "It is cold.", scheme=[POINT], marks=3), "malformed_question"),
        (typed("written", "Why?", "It is cold."), "malformed_question"),
    ],
)
def test_each_typed_form_needs_what_marks_it(asked, fault):
    found = question_fault(asked)
    assert (found and found.type) == fault
