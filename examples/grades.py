from typing import Annotated

from pydantic import BaseModel, Field

from studybus import Answer, Artifact, Context, Outcome, Prompt, Reply, ToolReply, ToolUser, tool

Percent = Annotated[float, Field(ge=0, le=100)]


class Goal(BaseModel):
    mark_needed: float = 0


@tool(repeatable=True)
def mark_needed(current: Percent, target: Percent, exam_weight: Annotated[float, Field(gt=0, le=100)]) -> ToolReply:
    """The exam mark that lifts the current average to the target. All are percentages."""
    needed = round(current + (target - current) * 100 / exam_weight, 1)
    return ToolReply(f"{needed}%", updates=[Goal(mark_needed=needed)])


class GradesTask(BaseModel):
    question: str | None = None


class Grades(ToolUser[GradesTask]):
    name = "grades"
    task = GradesTask
    description = "Works out the mark that a learner needs in an exam."
    examples = ("What mark do I need in the final to pass?", "I have 62% so far, what do I need to get 70?")
    tools = (mark_needed,)

    async def handle(self, ctx: Context, task: GradesTask) -> Outcome:
        question = task.question or ctx.request.text or ""
        prompt = Prompt(system="Answer questions about marks. Leave the arithmetic to the tool.", user=question)
        return await self.use_tools(ctx, task, prompt, then=self.answered)

    async def answered(self, ctx: Context, task: GradesTask, answer: Answer) -> Outcome:
        return Reply(Artifact(kind="grades", title="Marks", text=answer.text, engine=ctx.engine))
