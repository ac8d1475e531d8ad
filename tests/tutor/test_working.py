import pytest

from studybus.models.engine import AttemptFailed, ToolCall
from studybus.text.quotes import EXAMPLE_MARK, UNSUPPORTED_MARK
from tests.critic.reviewing import items
from tests.tutor.tutoring import OSMOSIS, Script, citing, says, solution, thread, whole

PROBLEM = "A pump brings in 40 nmol of potassium a minute. How much sodium does it move out in 5 minutes?"
PUMP = "moves three sodium ions out of the cell for every two potassium ions"
RIGHT = solution("40 nmol/min * 5 min * 3 / 2", "nmol")
ONCE = {"STUDYBUS_MAX_REVISIONS": "0"}


def solving(expression, result, *revisions, blind=RIGHT):
    findings = {"sodium leaves": says("working", PUMP, sums=[(expression, result, "the sodium moved out")])}
    return Script(f"So {expression} = {result} of sodium leaves.", *revisions, findings=findings, blind=blind)


async def test_right_working_is_verified_and_not_called_an_invented_example():
    model = solving("200 nmol * 3 / 2", "0.30 µmol")
    async with thread(model) as learner:
        reply = await learner.say(topic=PROBLEM)
    assert (reply.verdict.status, reply.citations[0].quote, len(model.asked())) == ("verified", PUMP, 1)
    assert EXAMPLE_MARK not in reply.text
    (review,), (blind,) = model.asked("TutorFindings"), model.asked("BlindSolution")
    assert PROBLEM in review.prompt.user
    assert PROBLEM in blind.prompt.user
    assert "0.30" not in whole(blind)


@pytest.mark.parametrize(
    ("expression", "result", "fault"),
    [
        pytest.param("200 µmol * 3 / 2", "300 µmol", "wrong_result", id="a misread prefix"),
        pytest.param("200 nmol * 3 / 2", "300 nmol/min", "wrong_calculation", id="a wrong unit"),
        pytest.param("200 nmol * 3 / 2", "310 nmol", "wrong_calculation", id="arithmetic"),
        pytest.param("200 nmol * 2 / 3", "133 nmol", "wrong_result", id="a wrong formula"),
    ],
)
async def test_wrong_working_fails_though_the_reviewer_passes_it(expression, result, fault):
    async with thread(solving(expression, result), **ONCE) as learner:
        reply = await learner.say(topic=PROBLEM)
    assert (reply.verdict.status, [issue.type for issue in reply.verdict.issues]) == ("flagged", [fault])
    assert "300 nmol" in reply.verdict.issues[0].message or "0.3 µmol" in reply.verdict.issues[0].message


@pytest.mark.parametrize(
    ("expression", "blind"),
    [("200 nmol * 3 / 2", AttemptFailed("overloaded")), ("200 nmol * 3 / 2", solution("1 / 0")), ("k * 3 / 2", RIGHT)],
)
async def test_working_that_could_not_be_redone_is_not_verified(expression, blind):
    async with thread(solving(expression, "300 nmol", blind=blind)) as learner:
        verdict = (await learner.say(topic=PROBLEM)).verdict
    assert (verdict.status, [issue.type for issue in verdict.issues]) == ("unchecked", ["not_reviewed"])


async def test_the_writer_has_the_calculator():
    model = Script(ToolCall(id="1", name="calculate", arguments=RIGHT), "What do you get?")
    async with thread(model) as learner:
        await learner.say(topic=PROBLEM)
    assert "the_result = 300 nmol" in whole(model.asked()[1])


async def test_a_negation_is_revised_and_the_second_check_covers_only_what_changed():
    wrong, right = "Active transport uses no energy.", "The energy usually comes from ATP."
    drafts = [f"{OSMOSIS} {wrong}", lambda request: f"{OSMOSIS} {citing(right)(request)}"]
    model = Script(*drafts, findings={wrong: says("contradicted", problem="It does."), right: says("supported", right)})
    async with thread(model) as learner:
        reply = await learner.say(topic="Which transport needs energy?")
    first, second = model.asked()
    assert (second.prompt.system, second.prompt.material) == (first.prompt.system, first.prompt.material)
    assert f"“{wrong}”: It does." in second.prompt.user
    assert [len(items(each)) for each in model.asked("TutorFindings")] == [2, 1]
    assert (reply.verdict.status, reply.text) == ("verified", f"{OSMOSIS} [1] {right} [2]")


async def test_agreeing_with_the_learners_wrong_number_fails():
    drips = "Hospital drips use 0.9 percent salt solution"
    model = Script("Yes, drips are 5 percent salt.", findings={"drips": says("supported", drips)})
    async with thread(model, **ONCE) as learner:
        assert (await learner.say(topic="Are drips 5 percent salt?")).text.endswith(UNSUPPORTED_MARK)


@pytest.mark.parametrize(
    ("expression", "result", "status"),
    [
        ("37 °C - 21 °C", "16 °C", "unchecked"),
        ("2 g * 4.2 J/(g*°C) * 16 °C", "134 J", "unchecked"),
        ("37 °C - 21 °C", "18 °C", "flagged"),
    ],
)
async def test_degrees_may_be_a_difference_of_temperature(expression, result, status):
    model = Script("It warms by that much.", findings={"warms": says("working", sums=[(expression, result)])})
    async with thread(model, **ONCE) as learner:
        verdict = (await learner.say(topic="How much does the drip warm?")).verdict
    assert (verdict.status, len(verdict.issues)) == (status, status == "flagged")


async def test_a_sum_that_the_reviewer_passes_over_is_asked_about_again():
    model = Script("Then 20 × 3 = 70 ions.", findings={"ions": says("working")})
    async with thread(model) as learner:
        await learner.say(topic=PROBLEM)
    assert "seems to hold a calculation" in model.asked("TutorFindings")[1].prompt.user
