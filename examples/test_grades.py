from examples.grades import Grades
from studybus import ToolCall
from studybus.testing import Harness, ScriptedModel


async def test_the_tool_does_the_arithmetic():
    call = ToolCall(id="1", name="mark_needed", arguments={"current": 60, "target": 70, "exam_weight": 40})
    model = ScriptedModel(call, "You need 85%.")
    async with Harness(Grades(), model=model) as harness:
        finished = await harness.run("grades", question="I have 60%, and the exam counts for 40%. Can I reach 70?")
    assert model.requests[1].later[-1].tool_results[0].text == "85.0%"
    assert finished.artifacts[0].text == "You need 85%."
