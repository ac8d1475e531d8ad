import contextlib
import json

import pytest

from studybus.contracts import reviewing
from studybus.contracts.artifacts import Quiz
from studybus.contracts.lessons import RECENT_MISTAKES
from studybus.errors import Invalid
from studybus.exports.markdown import to_markdown
from studybus.testing import ScriptedModel
from studybus_services.reviewer import amounts, typed
from studybus_services.reviewer.marking import response_to
from studybus_services.reviewer.model.scheme import SchemeFindings, judge
from tests.reviewer.forms import CLOZE, MIXED, NUMERIC, WRITTEN, Setter
from tests.reviewer.stage import PASSAGES, staged


async def set_quiz(stage, **task):
    [quiz] = (await stage.harness.run("setter", **task)).artifacts
    stage.quiz = quiz.id
    return quiz


@pytest.fixture
async def stage():
    async with staged(Setter()) as ready:
        await set_quiz(ready)
        yield ready


@pytest.mark.parametrize(
    ("key", "answer", "result"),
    [
        ("the Golgi body", "  golgi BODIES. ", "right"),
        ("mitochondrion", "Mitochondria", "right"),
        ("half-life", "half life", "right"),
        ("three", "3", "right"),
        ("Ohm's law", "ohms law", "right"),
        ("photosynthesis", "photosinthesis", "slip"),
        ("cell membrane", "cell memrbane", "slip"),
        ("hypertonic", "hypotonic", "wrong"),
        ("afferent", "efferent", "wrong"),
        ("mitosis", "meiosis", "wrong"),
        ("vitamin A", "vitamin", "wrong"),
        ("Na+", "Na", "wrong"),
        ("1859", "1858", "wrong"),
        ("-5", "5", "wrong"),
        ("osmosis", "not osmosis", "wrong"),
        ("osmosis", "by osmosys", "slip"),
        ("cell wall", "its the cell wall i think", "right"),
        ("osmosis", "Um, I guess it’s osmosys?", "slip"),
        ("osmosis", "I think it's not osmosis", "wrong"),
        ("osmosis", "maybe osmosis or diffusion", "wrong"),
        ("answer key", "the answer key", "right"),
        ("blood flow", "flow of blood", "right"),
        ("elastic potential energy", "elastic PE", "right"),
        ("toxic waste", "toxic", "right"),
        ("toxic gas", "toxic", "wrong"),
        ("toxic waste", "waste", "wrong"),
        ("osmosis", "?", "wrong"),
    ],
)
def test_what_a_typed_term_is_forgiven(key, answer, result):
    question = CLOZE.model_copy(update={"expected": key})
    found = "right" if typed.names_the_key(question, answer) else "slip" if typed.slip_in(question, answer) else "wrong"
    assert found == result


@pytest.mark.parametrize(
    ("stem", "key", "right", "wrong"),
    [
        (
            "It was passed in the year _____.",
            "1767",
            ["in 1767", "the year 1767"],
            ["before 1767", "1767 BC", "1767 or 1768"],
        ),
        ("They are cut by the enzyme _____ in turn.", "lipase", ["lipase enzyme"], ["lipase inhibitor"]),
        (
            "The flood drowned _____ people.",
            "five",
            ["5 people", "five villagers"],
            ["five hundred", "over 5", "15 people"],
        ),
        ("It lasts _____ days.", "5", ["5 days"], ["5 weeks", "5 fortnights"]),
        ("The letters were written by _____.", "Ada Roth", ["A. Roth", "by Ada Roth"], ["B. Roth", "Ada"]),
        (
            "Unlike active transport, salt will spread out by _____.",
            "diffusion",
            ["by diffusion"],
            ["active diffusion"],
        ),
    ],
)
def test_a_gap_may_be_answered_with_the_words_around_it(stem, key, right, wrong):
    question = CLOZE.model_copy(update={"question": stem, "expected": key})
    assert [each for each in (*right, *wrong) if typed.names_the_key(question, each)] == right


async def test_a_slip_is_forgiven_unless_it_is_another_word_of_the_course(stage):
    forgiven = await stage.answer(2, "lyposomes")
    assert (forgiven.correct, forgiven.remarks) == (True, "It is spelt “Lysosomes”.")
    stage.library.passages.append(PASSAGES[0].model_copy(update={"id": "p9", "text": "A lyposome is a bubble."}))
    assert (await stage.answer(2, "lyposomes")).correct is False


async def test_an_accent_is_forgiven_unless_it_makes_another_word_of_the_course(stage):
    forgiven = await stage.answer(2, "lysosömes")
    assert (forgiven.correct, forgiven.remarks) == (True, "It is spelt “Lysosomes”.")
    stage.library.passages.append(PASSAGES[0].model_copy(update={"id": "p9", "text": "Lysosömes are bubbles."}))
    assert [(await stage.answer(2, each)).correct for each in ("lysosömes", "lysosomes")] == [False, True]


@pytest.mark.parametrize(
    ("answer", "right"), [("6 N", True), ("F = 6,05 N", True), ("0.006 kN", True), ("6.3 N", False), ("6 J", False)]
)
def test_an_amount_is_marked_with_its_unit_and_a_tolerance(answer, right):
    assert amounts.is_the_amount(NUMERIC, answer) is right


@pytest.mark.parametrize(
    ("answer", "right", "remark"),
    [
        ("F = ma = 2 x 3 = 6 N on each block", True, "not “on each block”"),
        ("about 6 N in total", True, "not “in total”"),
        ("I think it's 6 kg m/s^2, to the left.", True, "not “to the left.”"),
        ("roughly 6 N", True, ""),
        ("6 J in all", False, "another kind"),
        ("60 dB", False, "another kind"),
        ("6 °C", False, "another kind"),
        ("-6 N", False, "not the sign"),
        ("7 N", False, ""),
        ("6 kN", False, "power of ten"),
    ],
)
def test_an_amount_may_stand_among_words(answer, right, remark):
    remarks = amounts.remarks_on_amount(NUMERIC, answer)
    assert (amounts.is_the_amount(NUMERIC, answer), remark in remarks, bool(remarks)) == (right, True, bool(remark))


@pytest.mark.parametrize("answer", ["6 newtns", "6 N or maybe 7 N", "6 N per blorp", "6 million blorps", "not 6 N"])
def test_words_that_may_change_an_amount_are_not_passed_over(answer):
    with pytest.raises(Invalid, match="Nothing was recorded"):
        amounts.amount_in(NUMERIC, answer)


async def test_what_is_no_amount_costs_nothing_and_a_missed_one_returns_with_fresh_numbers(stage):
    for answer, why in (("6", "unit"), ("lots", "not a number")):
        with pytest.raises(Invalid, match=why):
            await stage.answer(3, answer)
    assert amounts.is_the_amount(NUMERIC.model_copy(update={"question": "What is the force, in newtons?"}), "6")
    assert (await stage.answer(3, "5 N")).correct is False
    [card] = await stage.cards()
    assert card.front != NUMERIC.question
    mass = float(card.front.split()[3])
    assert (await stage.made(action="grade", card=card.id, answer=f"{mass * 3} N")).outcome == "correct"


@pytest.mark.parametrize(("answer", "outcome"), [("lysosome vesicles", "ungraded"), ("Golgi", "incorrect")])
async def test_offline_a_gaps_card_is_left_to_the_learner_whose_answer_holds_its_key(stage, answer, outcome):
    card = (await stage.answer(2, "nucleus")).card
    assert (await stage.made(action="grade", card=card, answer=answer)).outcome == outcome


async def test_offline_the_learner_marks_their_first_written_answer_once(stage):
    held = await stage.answer(4, "They give energy")
    assert (held.correct, held.scheme, held.score.unmarked) == (None, WRITTEN.scheme, 1)
    assert (await stage.answer(4, WRITTEN.key)).given == "They give energy"
    with pytest.raises(Invalid, match="out of 3"):
        await stage.call(reviewing.MARK_OWN, quiz=stage.quiz, number=4, marks=4)
    for _ in range(2):
        state = await stage.call(reviewing.MARK_OWN, quiz=stage.quiz, number=4, marks=2)
        assert (state.score.marks, state.score.out_of, state.score.correct, len(await stage.cards())) == (2, 6, 0, 1)


async def test_a_learner_may_claim_a_gap_that_they_filled_but_no_other_question(stage):
    with pytest.raises(Invalid, match="no answer that waits for your mark"):
        await stage.call(reviewing.MARK_OWN, quiz=stage.quiz, number=2, marks=1)
    assert [(await stage.answer(*each)).correct for each in ((2, "suicide sacs"), (3, "5 N"))] == [False, False]
    state = await stage.call(reviewing.MARK_OWN, quiz=stage.quiz, number=2, marks=1)
    assert (state.score.correct, state.answers[0].remarks) == (1, "You marked this.")
    with pytest.raises(Invalid, match="no answer that waits for your mark"):
        await stage.call(reviewing.MARK_OWN, quiz=stage.quiz, number=3, marks=1)


async def test_an_amount_may_be_claimed_once_its_dispute_is_heard(stage):
    assert not (await stage.answer(3, "6 J")).claimable
    stage.critic.finding = "verified"
    ruling = await stage.made(action="dispute", quiz=stage.quiz, number=3)
    assert (await stage.state()).answers[0].claimable
    assert "Your score is 0 of 1, with 0 of 6 marks." in ruling.text
    state = await stage.call(reviewing.MARK_OWN, quiz=stage.quiz, number=3, marks=1)
    assert (state.score.correct, state.answers[0].claimable, await stage.cards()) == (1, False, [])


@pytest.mark.parametrize(
    ("number", "answer", "claimable"),
    [
        (1, "b", (False, True)),
        (1, "I don't know", (False, False)),
        (2, "suicide sacs", (True, True)),
        (2, "I don't know", (False, False)),
        (3, "6 J", (False, True)),
        (4, "I don't know", (False, False)),
    ],
)
async def test_a_claim_is_offered_exactly_where_it_would_be_granted(stage, number, answer, claimable):
    before = (await stage.answer(number, answer)).claimable
    stage.critic.finding = "verified"
    await stage.made(action="dispute", quiz=stage.quiz, number=number)
    assert (before, (await stage.state()).answers[0].claimable) == claimable
    with contextlib.suppress(Invalid):
        await stage.call(reviewing.MARK_OWN, quiz=stage.quiz, number=number, marks=1)
    assert (await stage.state()).score.marks == claimable[1]


async def test_a_dispute_in_a_conversation_says_how_to_claim(stage):
    await stage.answer(3, "6 J")
    stage.critic.finding = "verified"
    step = {"agent": "reviewer", "action": "dispute", "quiz": stage.quiz, "number": 3}
    [ruling] = (await stage.harness.ask("I dispute question 3", steps=[step])).artifacts
    assert any(f"studybus mark {stage.quiz} 3 1" in notice for notice in ruling.notices)
    assert not any("studybus mark" in notice for notice in (await stage.state()).rulings[0].notices)


@pytest.mark.parametrize(
    ("number", "answer", "choice", "marks"),
    [(2, "suicide sacs", None, 1), (2, "Golgi", "Lysosomes", 0), (2, "I don't know", None, 0), (3, "6 J", None, 0)],
)
async def test_a_dispute_gives_the_marks_for_a_recorded_wording_of_a_gaps_key(stage, number, answer, choice, marks):
    await stage.answer(number, answer)
    stage.critic.finding, stage.critic.answer_is_right = "verified", True
    ruling = await stage.made(action="dispute", quiz=stage.quiz, number=number, choice=choice)
    assert stage.critic.drafts[0].disputed_answer == (choice or answer)
    assert (ruling.score["marks"], "Your answer is right" in ruling.text) == (marks, bool(marks))
    assert ("your mark has not changed" in ruling.text, "Not upheld" in ruling.text) == (not marks, False)
    assert ("give yourself the marks" in ruling.text) == (number == 3)
    assert len(await stage.cards()) == 1 - marks


async def test_a_claim_can_be_taken_back(stage):
    await stage.answer(2, "suicide sacs")
    for marks in (1, 0):
        assert (await stage.call(reviewing.MARK_OWN, quiz=stage.quiz, number=2, marks=marks)).score.marks == marks


def findings(*each):
    points = [{"number": at, "learner_words": w, "reason": "So.", "finding": f} for at, (w, f) in enumerate(each, 1)]
    return {"points": points}


@pytest.mark.parametrize(
    ("found", "outcome", "marks"),
    [
        ([("give energy", "stated"), ("two skins", "stated")], "correct", 3),
        ([("give energy", "partly"), ("two skins", "contradicted")], "partial", 1),
        ([("", "missing"), ("", "missing")], "incorrect", 0),
        ([("make ATP", "stated"), ("", "missing")], "ungraded", None),
        ([("give energy", "stated")], "ungraded", None),
    ],
)
def test_code_adds_up_the_marks_that_it_can_trace(found, outcome, marks):
    grade = judge(SchemeFindings(**findings(*found)), WRITTEN, "They give energy and have two skins")
    assert (grade.outcome, grade.marks) == (outcome, marks)


async def test_a_model_marks_an_exams_written_answer_only_after_it_is_handed_in():
    model = ScriptedModel(json.dumps(findings(("give energy", "stated"), ("", "missing"))))
    async with staged(Setter(), model=model) as stage:
        await set_quiz(stage, minutes=10)
        step = {"action": "grade", "quiz": stage.quiz, "number": 4, "answer": "They give energy"}
        assert (await stage.made(**step)).held
        await stage.call(reviewing.HAND_IN, quiz=stage.quiz)
        grade = await stage.made(**step)
        assert (grade.marks, grade.remarks) == (2, "Missing: They have two membranes")
        assert (await stage.state()).answers[3].remarks == grade.remarks


async def test_an_exam_gives_nothing_away_until_it_is_handed_in(stage):
    exam = await set_quiz(stage, minutes=10)
    assert (await stage.state()).clock.ends is None
    seen = [exam, await stage.answer(1, "a"), await stage.answer(1, "b"), await stage.answer(2, "sacs")]
    seen += [await stage.made(action="grade", quiz=exam.id, number=3, answer="6000 mN"), await stage.state()]
    dispute = await stage.harness.run("reviewer", action="dispute", quiz=exam.id, number=1)
    shown = to_markdown(exam) + "".join(each.model_dump_json() for each in [*seen, dispute])
    for secret in ("The notes say so", "cells.md", "6 N", "two membranes", '"answer_index":0', '"correct":false'):
        assert secret not in shown
    assert (dispute.status, seen[1].correct, await stage.cards()) == ("declined", None, [])
    assert (await stage.call(RECENT_MISTAKES)).mistakes == []
    assert await stage.standings() == ["untested"] * 3

    for _ in range(2):
        state = await stage.call(reviewing.HAND_IN, quiz=exam.id)
        assert [each.correct for each in state.answers] == [False, False, True, False]
        assert [(each.section, each.marks, each.out_of) for each in state.sections][-1] == ("Cells > Proteins", 1, 2)
        assert (state.questions, len(await stage.cards())) == (MIXED, 3)
    assert {each.answer for each in (await stage.call(RECENT_MISTAKES)).mistakes} == {"Ribosomes", "Lysosomes"}


async def test_the_clock_starts_once_and_hands_the_exam_in(stage):
    await set_quiz(stage, minutes=10)
    stage.wait(3)
    ends = (await stage.call(reviewing.OPEN_QUIZ, quiz=stage.quiz)).clock.ends
    await stage.answer(1, "b")
    assert (await stage.call(reviewing.OPEN_QUIZ, quiz=stage.quiz)).clock.ends == ends
    stage.now = ends
    assert len(await stage.cards()) == 4
    with pytest.raises(Invalid, match="exam is over"):
        await stage.answer(2, "lysosomes")
    assert (await stage.state()).score.marks == 0


def test_the_markdown_key_has_every_form():
    text = to_markdown(Quiz(title="Mixed", questions=MIXED))
    for part in ("1. **A.** Ribosomes", "2. Lysosomes", "3. 6 N", "- They make ATP (2 marks)"):
        assert part in text


@pytest.mark.parametrize(
    ("said", "chosen"),
    [("the rough reticula", 0), ("RR", 0), ("I think it's a vacuole", 1), ("the rough one", 0), ("A) reticulum", 0)],
)
def test_an_option_may_be_named_as_a_gap_is(said, chosen):
    options, source = ["Rough reticulum", "Vacuoles"], PASSAGES[0].cite("The rough reticulum (RR) folds proteins.")
    question = MIXED[0].model_copy(update={"options": options, "answer_index": 0, "citations": [source]})
    assert response_to(question, said).chosen == chosen
    for unclear in ("the", "B) reticulum", "the smooth one", "smooth reticulum"):
        with pytest.raises(Invalid, match="not one of the options"):
            response_to(question, unclear)


def test_an_option_is_not_pointed_to_by_what_it_denies():
    question = MIXED[0].model_copy(update={"options": ["A non-polar bond", "An ionic bond"], "answer_index": 0})
    assert [typed.options_named(question, each) for each in ("the polar one", "the non polar one")] == [[], [0]]


async def test_a_gaps_key_may_be_pointed_to(stage):
    assert (await stage.answer(2, "its the lysosome one")).correct


async def test_a_claim_takes_away_the_card_that_its_mistake_made():
    async with staged(Setter()) as stage:
        await set_quiz(stage)
        await stage.answer(1, "d")
        await stage.answer(2, "suicide sacs")
        with pytest.raises(Invalid, match="no answer that waits for your mark"):
            await stage.call(reviewing.MARK_OWN, quiz=stage.quiz, number=1, marks=1)
        stage.critic.finding = "verified"
        assert (await stage.made(action="dispute", quiz=stage.quiz, number=1)).outcome == "rejected"
        for number, cards in ((1, 1), (2, 0), (2, 0)):
            state = await stage.call(reviewing.MARK_OWN, quiz=stage.quiz, number=number, marks=1)
            assert (state.score.correct, len(await stage.cards())) == (number, cards)


@pytest.mark.parametrize(
    ("answer", "is_key"),
    [
        ("the sac that digests waste", True),
        ("sac that digests waste.", True),
        ("waste", False),
        ("he sac that digests waste", False),
    ],
)
def test_a_definition_is_word_for_word_without_the_term_that_was_asked(answer, is_key):
    update = {"question": "Explain what “lysosome” means.", "expected": "A lysosome is the sac that digests waste."}
    assert typed.is_word_for_word(WRITTEN.model_copy(update=update), answer) is is_key


@pytest.mark.parametrize(
    ("answer", "right"),
    [("cost of living (COL)", True), ("price index (cost of living)", True), ("cost of living (or wages)", False)],
)
def test_a_key_may_come_with_another_name_for_it_but_no_second_guess(answer, right):
    question = CLOZE.model_copy(update={"expected": "cost-of-living", "accepted": ["price index"]})
    assert typed.names_the_key(question, answer) is right


@pytest.mark.parametrize(
    ("said", "chosen"),
    [
        ("slower but more exact", 0),
        ("tram tickets", 1),
        ("oil does not cool water", 2),
        ("tram", 1),
        ("water", None),
        ("oil does cool water", None),
        ("water does not cool oil", None),
        ("a charge of 5", None),
    ],
)
def test_an_option_may_be_shortened_but_not_turned_round(said, chosen):
    options = ["Slower, but a more exact count", "Two tram tickets", "The oil does not cool water", "A charge of -5"]
    question = MIXED[0].model_copy(update={"options": options})
    with contextlib.nullcontext() if chosen is not None else pytest.raises(Invalid):
        assert response_to(question, said).chosen == chosen


@pytest.mark.parametrize("said", ["type one", "the type one", "its the type one", "I think it's the type 1 one"])
def test_a_last_one_may_be_the_keys_number(said):
    question = MIXED[1].model_copy(update={"expected": "type 1", "accepted": []})
    assert typed.names_the_key(question, said)
    assert not typed.names_the_key(question.model_copy(update={"expected": "type 2"}), said)


def test_an_initial_is_not_taken_for_an_options_letter():
    options = ["Yeast cells", "A. niger spores", "E. coli cells"]
    question = MIXED[0].model_copy(update={"options": options, "answer_index": 0})
    assert [response_to(question, each).chosen for each in ("E. coli", "A. niger", "A. yeast")] == [2, 1, 0]


@pytest.mark.parametrize(
    ("said", "named"),
    [
        *[("mac", [0]), ("encrytion", [1]), ("wide area network", [2]), ("transport layer", [3])],
        *[("address", []), ("not transport", []), ("active transport", []), ("decryption", [])],
    ],
)
def test_an_option_is_known_by_any_words_that_fit_no_other(said, named):
    options = ["MAC address", "Encryption", "WAN", "Transport", "IP address"]
    question = MIXED[0].model_copy(update={"question": "Which layer?", "options": options, "answer_index": 0})
    assert typed.options_named(question, said) == named
