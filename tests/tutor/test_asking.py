import pytest

from studybus.contracts.reviewing import LIST_CARDS, READINESS, CardQuery, ReadinessQuery
from studybus.models.engine import ToolCall
from studybus_services.tutor.model.hints import Result, Solved
from tests.critic.reviewing import items
from tests.tutor.tutoring import OSMOSIS, Script, noted, says, solution, thread

PROBLEM = "A pump brings in 58 potassium ions. How many sodium ions does it move out?"
PRIVATE = solution("58 / 2 * 3")
HINT, TELLING = "How many turns of the pump is that?", "That makes 87 ions."
ASKED, KEY = "Does osmosis cost the cell energy?", "No, it needs none."


async def test_a_hint_that_gives_the_result_is_held_back_from_every_view():
    drafts = [ToolCall(id="1", name="calculate", arguments=PRIVATE), f"{TELLING} {HINT}", HINT]
    model = Script(*drafts, private=PRIVATE)
    async with thread(model) as learner:
        reply = await learner.say(topic=PROBLEM, approach="hints")
        assert "87" not in learner.seen()
    assert "= 87" in model.asked()[0].prompt.user
    assert (reply.text, reply.verdict.status, reply.verdict.issues) == (HINT, "unchecked", [])


@pytest.mark.parametrize(
    ("draft", "findings"),
    [
        pytest.param(f"{TELLING} {HINT}", {}, id="seen by code"),
        pytest.param(f"Son ochenta y siete. {HINT}", {"ochenta": says("gives_away")}, id="seen by the critic"),
    ],
)
async def test_a_model_that_insists_on_telling_loses_the_sentence(draft, findings):
    async with thread(Script(draft, draft, findings=findings, private=PRIVATE)) as learner:
        reply = await learner.say(topic=PROBLEM, approach="hints")
    assert (reply.text, reply.verdict.issues) == (HINT, [])


async def test_the_reason_for_a_fault_does_not_give_the_result():
    findings = {"Double": says("contradicted", problem="That gives 116, and it is 87.")}
    async with thread(Script("Double it.", "Double it.", findings=findings, private=PRIVATE)) as learner:
        assert (await learner.say(topic=PROBLEM, approach="hints")).verdict.status == "flagged"
        assert "87" not in learner.seen()


@pytest.mark.parametrize(
    ("said", "notes", "is_told"),
    [
        ("ugh just tell me", {"asked_for_result": "just tell me"}, True),
        ("is it 87?", {"finished": True}, True),
        ("no idea", {"asked_for_result": "just tell me"}, False),
        ("is it 29?", {"finished": True}, False),
    ],
)
async def test_the_result_is_given_once_it_is_asked_for_or_reached(said, notes, is_told):
    model = Script(HINT, noted(TELLING, **notes), HINT, private=PRIVATE)
    async with thread(model) as learner:
        await learner.say(topic=PROBLEM, approach="hints")
        reply = await learner.say(topic=PROBLEM, approach="hints", work=said)
    assert reply.text == (TELLING if is_told else HINT)
    assert len(model.asked("PrivateSolution")) == 1
    assert said in model.asked()[1].prompt.user


@pytest.mark.parametrize(
    ("amount", "has_unit", "text", "shows"),
    [
        (0.007, True, r"About $7.0 \times 10^{-3}\,\text{N}$.", True),
        (0.00699, True, "So 7 mN.", True),
        (1250, False, r"She pays \$1,250.", True),
        (2.5, False, "Son 2,5 horas.", True),
        (0.75, False, r"It is $\frac{3}{4}$.", True),
        (0.25, False, "It is 25%.", True),
        (21, False, "Twenty-one.", True),
        (2, False, "2. In step 2, what is $q_2$ over $r^2$? [2]", False),
        (120, False, "You wrote 121 and 12.", False),
    ],
)
def test_a_result_is_recognised_however_it_is_written(amount, has_unit, text, shows):
    assert Solved(working="", results=[Result(amount=amount, has_unit=has_unit)]).shows_in(text) is shows


async def test_a_term_is_held_back_like_a_number():
    private = {"steps": [], "results": [], "terms": ["aquaporin"]}
    async with thread(Script("Think of Aquaporins.", HINT, private=private)) as learner:
        assert (await learner.say(topic="Which protein passes water?", approach="hints")).text == HINT


@pytest.mark.parametrize(
    ("marked", "standing", "cards"),
    [("wrong", "weak", [(ASKED, KEY)]), ("partly", "weak", [(ASKED, KEY)]), ("right", "untested", [])],
)
async def test_a_lessons_answers_reach_readiness_cards_and_the_next_turn(marked, standing, cards):
    drafts = [noted(ASKED, question=ASKED), noted(f"{OSMOSIS} {HINT}", marked=marked, answer=KEY, question=HINT), HINT]
    model = Script(*drafts, findings={KEY: says("supported", OSMOSIS)})
    async with thread(model, reviewer=True) as learner:
        first = await learner.say(topic="osmosis", approach="lesson")
        second = await learner.say(topic="osmosis", approach="lesson", work="I think it does")
        await learner.say(topic="diffusion")
        held = (await learner.harness.call(LIST_CARDS, "me", CardQuery())).cards
        sections = (await learner.harness.call(READINESS, "me", ReadinessQuery())).sections
        assert "<notes>" not in learner.seen()
    assert (first.text, first.verdict.status, first.verdict.issues) == (ASKED, "unchecked", [])
    assert (second.lesson.question, second.lesson.right + second.lesson.wrong) == (HINT, 1)
    assert f"The question that waited: {ASKED}" in model.asked()[1].prompt.user
    assert [(card.front, card.back) for card in held] == cards
    assert {each.heading: each.standing for each in sections if each.answered} == {"Osmosis": standing}
    assert (ASKED in model.asked()[2].prompt.user) == bool(cards)


async def test_a_wrong_key_makes_no_card():
    drafts = [noted(ASKED, question=ASKED), noted(HINT, marked="wrong", answer="Yes, a lot.")]
    async with thread(Script(*drafts, findings={"a lot": says("contradicted")}), reviewer=True) as learner:
        await learner.say(topic="osmosis", approach="lesson")
        await learner.say(topic="osmosis", approach="lesson", work="no")
        assert not (await learner.harness.call(LIST_CARDS, "me", CardQuery())).cards


async def test_feedback_is_checked_against_the_learners_own_words():
    essay, remark = "Osmosis uses 12 ATP. Plants wilt when dry.", "You wrote that osmosis uses 12 ATP."
    model = Script(f"- {remark} {OSMOSIS}")
    async with thread(model) as learner:
        reply = await learner.say(approach="feedback", work=essay)
    (writing,), (review,) = model.asked(), model.asked("TutorFindings")
    assert essay in writing.prompt.user
    assert essay in review.prompt.user
    assert len(items(review)) == 2
    assert (reply.verdict.status, reply.text) == ("verified", f"- {remark} {OSMOSIS} [1]")


def test_another_form_of_a_term_that_the_learner_has_said_is_no_secret():
    solved = Solved(working="", terms=["attractive", "attract", "inverse square"])
    assert solved.beyond("It is attractive.").terms == ["inverse square"]
    assert solved.beyond("They attracted me.").terms == solved.terms
