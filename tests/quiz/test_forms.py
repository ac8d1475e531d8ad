"""Cloze, numeric and written questions from a model, through the real critic."""

from collections import Counter

import pytest
from hypothesis import given as given_shares
from hypothesis import strategies as st

from studybus.contracts.tasks import QuizTask
from studybus.testing import ScriptedModel
from studybus_services.quiz.forms import MINUTES, mix_of, wanted
from tests.critic.reviewing import finding, items
from tests.quiz.quizzing import quiz_on

LAW = "$Q = mc\\Delta T$"
STORES = "Water stores much heat, as its specific heat is high."
COAST = "The sea therefore keeps the coast mild in winter."
NOTES = f"# Heat\n\nThe heat needed to warm a body is {LAW}. {STORES} {COAST}\n"


def given(name, value, low=0, high=0):
    return {"name": name, "value": value, "low": low, "high": high}


def numeric(rise="60 K", **fields):
    return {
        "quote": LAW,
        "question": "How much heat warms [[m]] of oil by [[dT]]? Its specific heat is [[c]].",
        "givens": [given("m", "500 g", 200, 900), given("dT", rise, 20, 90), given("c", "2.0e3 J/(kg*K)")],
        "method": "Heat is mass times specific heat times the rise.",
        "formula": "m * c * dT",
        "unit": "kJ",
        "marks": 3,
    } | fields


CLOZE = {
    "quote": STORES,
    "question": "Water stores much heat because of its high ____.",
    "answer": "specific heat",
    "also_right": ["c"],
    "explanation": STORES,
}
WRITTEN = {
    "question": "Why are winters mild by the sea?",
    "points": [
        {"quote": STORES, "point": "Water stores heat.", "marks": 2},
        {"quote": COAST, "point": "Mild.", "marks": 1},
    ],
    "answer": "Water stores heat, and the sea gives it back.",
    "marks": 9,
}
WORKING = {"expression": "(0.5 kg) * (2000 J/(kg*K)) * (60 K)", "estimate": "60000 J"}
FILLING = {"answers": ["Specific heat", "specific heat capacity"], "one_answer": True}


def model_of(reply, working=WORKING, filling=FILLING):
    return ScriptedModel(otherwise=answering(reply, working, filling))


def answering(reply, working=WORKING, filling=FILLING):
    def answer(request):
        if request.role == "write":
            return {name: reply.get(name, []) for name in request.schema.model_fields}
        solution = {"Workings": working, "Fillings": filling}.get(request.schema.__name__)
        return {
            "findings": [
                {"number": number, "problem": "", **solution} if solution else finding(number, "supported", LAW)
                for number in items(request)
            ]
        }

    return answer


async def test_code_works_out_a_key_whose_numbers_are_not_in_the_source():
    model = model_of({"questions": [numeric()]})
    quiz = await quiz_on(NOTES, model=model, forms=["numeric"], count=1)
    (question,) = quiz.questions
    assert question.question == "How much heat warms 500 g of oil by 60 K? Its specific heat is 2.0 × 10³ J/(kg·K)."
    assert (question.expected, question.marks, question.options, question.answer_index) == ("60 kJ", 3, [], -1)
    assert (quiz.verdict.status, quiz.verdict.method, question.citations[0].quote) == ("verified", "model", LAW)
    solver = next(request.prompt for request in model.requests if request.schema.__name__ == "Workings")
    assert not any(secret in solver.user or secret in quiz.text for secret in ("60 kJ", "m * c", "times the rise"))


@pytest.mark.parametrize(
    ("bad", "working"),
    [
        (numeric(formula="2 * m * c * dT"), WORKING),
        (numeric(formula="m * c"), WORKING),
        (numeric(formula="__import__('os')"), WORKING),
        (numeric(question="How much heat warms [[mass]] of oil?"), WORKING),
        (numeric(), WORKING | {"expression": "(0.5 g) * (2000 J/(kg*K)) * (60 K)"}),
        (numeric(), WORKING | {"expression": "m * c * T"}),
        (numeric("60 °C"), WORKING | {"expression": "(0.5 kg) * (2000 J/(kg*K)) * (60 °C)"}),
        (numeric(quote="$E = mc^2$"), WORKING),
    ],
    ids=["formula", "units", "code", "no value", "prefix", "unsolved", "a rise read as a reading", "quote"],
)
async def test_a_calculation_that_is_not_confirmed_is_dropped(bad, working):
    model = model_of({"numeric": [bad], "cloze": [CLOZE]}, working)
    quiz = await quiz_on(NOTES, model=model, forms=["numeric", "cloze"], count=2)
    assert [question.form for question in quiz.questions] == ["cloze"]


async def test_a_gap_accepts_the_names_that_writer_and_solver_know():
    (question,) = (await quiz_on(NOTES, model=model_of({"questions": [CLOZE]}), forms=["cloze"], count=1)).questions
    assert (question.expected, question.accepted) == ("specific heat", ["specific heat capacity", "c"])


@pytest.mark.parametrize("filling", [FILLING | {"one_answer": False}, FILLING | {"answers": ["density"]}])
async def test_a_gap_without_one_agreed_answer_is_dropped(filling):
    model = model_of({"written": [WRITTEN], "cloze": [CLOZE]}, filling=filling)
    quiz = await quiz_on(NOTES, model=model, forms=["cloze", "written"], count=2)
    assert [question.form for question in quiz.questions] == ["written"]


async def test_each_point_of_a_mark_scheme_is_tied_to_the_source():
    (question,) = (await quiz_on(NOTES, model=model_of({"questions": [WRITTEN]}), forms=["written"], count=1)).questions
    assert (question.marks, [point.quote for point in question.scheme]) == (3, [STORES, COAST])
    invented = WRITTEN | {"points": [*WRITTEN["points"], {"quote": "Salt helps.", "point": "Salt.", "marks": 1}]}
    model = model_of({"written": [invented], "cloze": [CLOZE]})
    quiz = await quiz_on(NOTES, model=model, forms=["cloze", "written"], count=2)
    assert [question.form for question in quiz.questions] == ["cloze"]


async def test_a_small_context_is_asked_for_one_form_at_a_time():
    def answer(request):
        if request.role != "write":
            return answering({})(request)
        (form,) = (form for form in examples if f"# {form}\n" in request.prompt.system)
        return {"questions": [examples[form]]}

    examples = {"cloze": CLOZE, "numeric": numeric(), "written": WRITTEN}
    quiz = await quiz_on(NOTES, model=ScriptedModel(otherwise=answer, context_tokens=4096), forms=[*examples], count=3)
    assert ([question.form for question in quiz.questions], quiz.verdict.status) == ([*examples], "verified")


def several(question, *endings):
    return [question | {"question": f"{question['question']} {ending}"} for ending in endings]


@pytest.mark.parametrize(
    ("gaps", "made", "is_told"),
    [
        (several(CLOZE, "Why?", "How?"), {"written": 3, "cloze": 1}, False),
        ([CLOZE | {"quote": "Salt helps."}, *several(CLOZE, "How?")], {"written": 3, "cloze": 1}, False),
        ([], {"written": 4}, True),
    ],
    ids=["all pass", "a spare of its own form", "none to be had"],
)
async def test_repeats_of_a_form_are_its_share(gaps, made, is_told):
    model = model_of({"written": several(WRITTEN, "Say.", "Tell.", "Show.", "Argue."), "cloze": gaps})
    quiz = await quiz_on(NOTES, model=model, forms=["written", "written", "written", "cloze"], count=4)
    assert Counter(question.form for question in quiz.questions) == made
    assert ("Gap questions: you asked for 1, and this has 0." in quiz.notices) == is_told


@given_shares(st.lists(st.sampled_from([*MINUTES]), min_size=1, max_size=20), st.integers(1, 2))
def test_shares_that_divide_the_count_are_kept_exactly(shares, times):
    task = QuizTask(forms=shares, count=len(shares) * times)
    assert Counter(wanted(task, mix_of(task, [], has_formulas=False))) == Counter(shares * times)
