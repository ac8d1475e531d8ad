import pytest

from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.checking import Draft
from studybus.models.engine import AttemptFailed
from studybus.testing import ScriptedModel
from tests.critic.reviewing import careful, finding, passage, review

ENERGY, GENES = "Muscle cells spend ATP for energy.", "The nucleus stores genes as DNA."
SOURCE = passage(f"{ENERGY} {GENES}")
DOWN = AttemptFailed("overloaded")


def question(stem="What do muscle cells spend for energy?", quote=ENERGY, **fields):
    defaults = {"options": ["ATP", "NADH", "DNA", "RNA"], "answer_index": 0, "explanation": quote}
    return QuizQuestion(id=stem, question=stem, citations=[SOURCE.cite(quote)] if quote else [], **defaults | fields)


GOOD = question("How does the nucleus store genes?", GENES, answer_index=2)


def draft(*questions, engine="claude", sources=(SOURCE,), **fields):
    quiz = Quiz(title="Cells", text=" ".join(q.question for q in questions), questions=list(questions), engine=engine)
    return Draft(artifact=quiz, sources=list(sources), **fields)


def solved(*correct, problem=""):
    return {"findings": [{"number": n, "correct": list(c), "problem": problem} for n, c in enumerate(correct, 1)]}


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        (question(options=["ATP", " atp", "NADH", "DNA"]), "duplicate_options"),
        (question(answer_index=4), "malformed_question"),
        (question(quote="Cells spend Zorblax."), "quote_not_found"),
        (question(quote=None, explanation="It is so."), "quote_not_found"),
        (question("Do muscle cells spend ATP?"), "key_given_away"),
        (GOOD.model_copy(update={"id": "again"}), "duplicate_question"),
        (question(answer_index=1), "wrong_key"),
        (question(explanation="Zorblax crystals power this whole process."), "unsupported_explanation"),
    ],
)
async def test_a_failing_question_is_dropped_and_the_rest_verified(bad, fault):
    checked = await review(draft(GOOD, bad), ScriptedModel(otherwise=careful))
    assert checked.artifact.questions == [GOOD]
    assert bad.question not in checked.artifact.text
    assert [(each.type, each.quote) for each in checked.faults] == [(fault, bad.question)]
    assert (checked.artifact.verdict.status, checked.artifact.verdict.issues) == ("verified", [])


async def test_a_key_that_is_reasoned_out_need_not_have_its_number_in_the_source():
    asked = question("The work is doubled. How much is spent?", options=["2 times as much", "Less", "None", "As much"])
    model = ScriptedModel(solved("A"), {"findings": [finding(1, "supported", ENERGY)]})
    made = (await review(draft(asked), model)).artifact
    assert (made.questions, made.verdict.status) == ([asked], "verified")


async def test_the_solver_is_shown_nothing_that_depends_on_the_key():
    prompts = []
    for asked in (question(), question(answer_index=1, explanation="Another reason.")):
        model = ScriptedModel(otherwise=careful)
        await review(draft(asked), model)
        prompts.append(model.requests[0].prompt)
    assert prompts[0] == prompts[1]


@pytest.mark.parametrize("reply", [solved("AB"), solved(""), solved("A", problem="The premise is false.")])
async def test_a_question_without_one_sound_answer_is_dropped(reply):
    made = (await review(draft(question()), ScriptedModel(reply))).artifact
    assert (made.questions, made.verdict.status) == ([], "unchecked")


@pytest.mark.parametrize("replies", [[], [solved("C"), careful], [solved("C", "A")], [careful, {"findings": []}]])
async def test_questions_that_were_not_all_reviewed_stay_unchecked(replies):
    made = (await review(draft(GOOD, question()), ScriptedModel(*replies, otherwise=DOWN))).artifact
    assert (len(made.questions), made.verdict.status) == (2, "unchecked")


async def test_a_quiz_from_general_knowledge_is_solved_and_unsourced():
    model = ScriptedModel(solved("A"), {"findings": [finding(1)]})
    made = (await review(draft(question(quote=None, explanation="It is so."), sources=()), model)).artifact
    assert (len(made.questions), made.verdict.status) == (1, "unsourced")


async def test_an_offline_quiz_is_verified_by_code_and_its_keys_must_be_in_the_source():
    checked = await review(draft(GOOD, question(answer_index=1), engine="offline"), ScriptedModel())
    assert checked.artifact.questions == [GOOD]
    assert (checked.artifact.verdict.status, checked.artifact.verdict.method) == ("verified", "code")


def dispute(engine="claude", **fields):
    return draft(question(), engine=engine, objection="NADH is right too.", disputed_choice=1, **fields)


def judgement(key_stands, quote=ENERGY, answer_is_the_key=False):
    return {
        "quote": quote,
        "reason": "See the notes.",
        "key_stands": key_stands,
        "answer_is_the_key": answer_is_the_key,
    }


@pytest.mark.parametrize(("typed", "is_right"), [("adenosine triphosphate", True), (None, False)])
async def test_only_a_typed_answer_can_be_found_to_be_the_key(typed, is_right):
    model = ScriptedModel(solved("A"), judgement(True, answer_is_the_key=True))
    checked = await review(draft(question(), objection="Same thing.", disputed_answer=typed), model)
    assert (checked.answer_is_right, len(checked.artifact.questions)) == (is_right, 1)


@pytest.mark.parametrize(
    ("replies", "upheld", "status"),
    [
        ([solved("AB")], True, "flagged"),
        ([solved("A"), judgement(False)], True, "flagged"),
        ([solved("A"), judgement(True)], False, "verified"),
        ([solved("A"), judgement(False, "Cells spend NADH for energy.")], False, "unchecked"),
        ([solved("A")], False, "unchecked"),
        ([], False, "unchecked"),
    ],
)
async def test_a_model_looks_again_at_a_disputed_key(replies, upheld, status):
    checked = await review(dispute(), ScriptedModel(*replies, otherwise=DOWN))
    assert (not checked.artifact.questions, bool(checked.faults)) == (upheld, upheld)
    assert checked.artifact.verdict.status == status
    assert checked.reason


@pytest.mark.parametrize(
    ("sources", "upheld"),
    [([SOURCE], False), ([passage(GENES)], True), ([SOURCE, passage("Muscle cells spend NADH for energy.", 2)], True)],
)
async def test_offline_a_dispute_is_upheld_only_on_evidence_that_code_can_see(sources, upheld):
    checked = await review(dispute("offline", sources=sources))
    assert (not checked.artifact.questions, bool(checked.faults)) == (upheld, upheld)


async def test_offline_a_models_question_cannot_be_looked_at_again():
    made = (await review(dispute())).artifact
    assert (len(made.questions), made.verdict.status) == (1, "unchecked")
