"""Telling that a message is about an assigned question on which the teacher allows only hints."""

from studybus.agents.assigned import is_about, name_of, open_questions
from studybus.agents.context import Context
from studybus.contracts.records import Record
from studybus.contracts.tasks import TutorTask
from studybus_services.tutor import numbered
from studybus_services.tutor.lessons import last_reply

NOTICE = "This looks like an assigned question. Your teacher allows only hints on it until you have answered it."


class Homework(Record):
    """In the request's state, so that each stage of that step keeps to hints."""

    step: str = ""
    name: str = ""
    """Of the question, by which a follow-up is known."""
    topic: str = ""


async def find(ctx: Context, task: TutorTask, pointed: numbered.Numbered | None) -> Homework | None:
    if (pointed and pointed.marked) or not (questions := await open_questions(ctx, hints_only=True)):
        return None
    said = " ".join(filter(None, (ctx.request.text, task.topic, task.work)))
    before = await last_reply(ctx)
    lesson = before.lesson if before else None
    waiting = next((each for each in questions if lesson and lesson.assigned == name_of(each)), None)
    goes_on = task.follow_up != "mistake" and (task.follow_up or task.topic in (None, lesson and lesson.subject))
    wordings = [text for text in (said, ctx.request.text, task.topic, pointed and pointed.question) if text]
    worded = next((each for each in questions if any(is_about(text, each.question) for text in wordings)), None)
    named = next((q for q in questions if pointed and (q.quiz, q.number) == (pointed.quiz, pointed.number)), None)
    if not (meant := named or worded or (waiting if goes_on and not pointed else None)):
        return None
    # A reply's title would show the question, which an exam keeps back until it starts.
    topic = meant.question if meant.visible else task.topic or said
    return Homework(step=ctx.artifact_id, name=name_of(meant), topic=topic[:4000])


def of_step(ctx: Context) -> Homework | None:
    found = ctx.state(Homework)
    return found if found.step == ctx.artifact_id else None


def as_allowed(ctx: Context, task: TutorTask) -> TutorTask:
    if found := of_step(ctx):
        return TutorTask(topic=found.topic or None, approach="hints", work=task.work)
    return pointed.task(task) if (pointed := numbered.of_step(ctx)) else task
