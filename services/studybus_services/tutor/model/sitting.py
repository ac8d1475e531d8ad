"""One turn with a capable model: all that is gathered for it, and the prompt that shows it."""

from collections.abc import Sequence
from dataclasses import replace

from studybus.agents.context import Context
from studybus.agents.exercises import find_attempted
from studybus.agents.host import Blobs
from studybus.agents.pictures import figure_pictures, sent_pictures
from studybus.agents.prompts import LaterSources
from studybus.contracts.artifacts import Explanation, Lesson
from studybus.contracts.checking import Passed
from studybus.contracts.figures import Figure
from studybus.contracts.library import Passage
from studybus.contracts.records import Record
from studybus.contracts.tasks import TutorTask
from studybus.models.engine import Message, Prompt
from studybus.text.fitting import shortened
from studybus_services.tutor import homework, topics
from studybus_services.tutor.lessons import last_reply
from studybus_services.tutor.model import hints, learner, reading
from studybus_services.tutor.model.notes import Notes

_MOST_CACHED_FIGURES = 8
_FIGURES_A_TURN = 2
_RECENT_MESSAGES = 6


class Sitting(Record):
    """It travels between hops, so the chapters are in it by reference."""

    chapters: list[str]
    whole: bool
    shelved: list[str]
    """The ids of the passages in the cached prefix."""
    more: list[Passage]
    """Those shown in this turn alone, numbered after them."""
    found: list[str]
    """The ids of the search's best."""
    on_topic: bool
    figures: list[Figure]
    figures_cached: bool
    images: list[str]
    recent: str
    """The thread's opening and latest messages, for whoever checks or solves."""
    said: str
    """All that the learner wrote in the thread, and the exercise that they named."""
    record: str
    exercise: str
    notices: list[str]
    lesson: Lesson | None
    """As it stood before this turn."""
    solved: hints.Solved | None = None
    solved_now: bool = False
    text: str = ""
    """The latest draft, with the model's own numbers for its sources."""
    cited: list[str] = []
    notes: Notes = Notes()
    told: bool = False
    """The learner has asked for the result."""
    assigned: bool = False
    """The teacher allows only hints, whatever the learner asks for or has said."""
    held_back: bool = False
    revisions: int = 0
    passed: list[Passed] = []

    @property
    def secret(self) -> hints.Solved | None:
        """What no reply may show."""
        if self.assigned:
            return self.solved
        is_over = self.told or (self.lesson is not None and self.lesson.finished and not self.notes.new_problem)
        return None if self.solved is None or is_over else self.solved.beyond(self.said)

    def facts(self, work: str | None) -> list[str]:
        named = {
            "The learner's own words, now": work,
            "The exercise, from a past paper": self.exercise,
            "The question that waited for their answer": self.lesson and self.lesson.question,
            "Earlier in the conversation": self.recent,
            "The learner's record": self.record,
        }
        return [f"{name}:\n{text}" for name, text in named.items() if text]


async def prepare(
    ctx: Context, task: TutorTask, blobs: Blobs, earlier: Sequence[Message]
) -> tuple[Sitting, list[Passage]]:
    """Also gives the passages that `shelved` names."""
    before, images = await last_reply(ctx), learner.images(ctx, task)
    exercise = await find_attempted(ctx, task.topic) if task.topic else None
    posed = exercise[0].quote if exercise else ""
    subject = posed or topics.without_request(task.topic or "") or (task.work or "")
    read = await reading.read(ctx, task, subject, before)
    if not (subject or images or read.passages or earlier or task.approach == "feedback"):
        raise ctx.library.lacks(None, empty=True)
    shelved = [passage.id for passage in read.passages]
    figures = await reading.figures_on(ctx, shelved)
    cached = 0 < len(figures) <= _MOST_CACHED_FIGURES
    if not cached:
        figures = (await reading.figures_on(ctx, [passage.id for passage in read.found[:3]]))[:_FIGURES_A_TURN]
    own = [*(each.text for each in earlier if each.role == "user"), ctx.request.text, task.topic, task.work, posed]
    sitting = Sitting(
        chapters=read.chapters,
        whole=read.whole,
        shelved=shelved,
        more=_fitting(ctx, [passage for passage in read.found if passage.id not in shelved]),
        found=[passage.id for passage in read.found[:3]],
        on_topic=read.on_topic,
        figures=figures,
        figures_cached=cached,
        images=images,
        recent=_recent(earlier),
        said="\n".join(dict.fromkeys(filter(None, own))),
        record=await learner.record(ctx, task),
        exercise=posed,
        notices=read.notices,
        lesson=_lesson(task, before),
        assigned=homework.of_step(ctx) is not None,
    )
    if sitting.lesson and task.approach == "hints":
        kept = await hints.recall(ctx, blobs, sitting.lesson.solution)
        sitting = sitting.model_copy(update={"solved": kept})
        sitting = sitting if kept else await with_solution(ctx, task, blobs, sitting, read.found)
    return sitting, read.passages


async def with_solution(
    ctx: Context, task: TutorTask, blobs: Blobs, sitting: Sitting, sources: Sequence[Passage]
) -> Sitting:
    said = dict.fromkeys(filter(None, (sitting.recent, sitting.exercise, *_words(ctx, task, ""))))
    solved = await hints.solve(ctx, "\n\n".join(said), sources, sitting.images)
    lesson = Lesson(approach="hints", subject=task.topic, solution=await hints.keep(ctx, blobs, solved))
    return sitting.model_copy(update={"solved": solved, "solved_now": True, "lesson": lesson})


def prompt_for(
    ctx: Context, task: TutorTask, sitting: Sitting, earlier: Sequence[Message], name: str, **more: str
) -> Prompt:
    """Without its material. Up to the earlier turns it is the same for every approach, so that it stays cached."""
    share = ctx.model.context_tokens // 12
    request, topic, work = _words(ctx, task, "\n".join(each.text for each in earlier if each.role == "user"))
    parts = {
        "work": shortened(work, 2 * share),
        "exercise": sitting.exercise,
        "record": sitting.record,
        "lesson": _standing(sitting.lesson) if task.approach == "lesson" else "",
        "solution": sitting.solved.working if sitting.solved else "",
    }
    background = "\n".join(ctx.prompt(f"told_{part}", text=text).user for part, text in parts.items() if text)
    following = (
        [ctx.snippet(f"follow_up_{task.follow_up}")] if task.follow_up and (earlier or not ctx.request.text) else []
    )
    prompt = ctx.prompt(
        _entry(name, sitting),
        sources=[],
        background=background,
        topic=shortened(topic, share) or ctx.snippet("as_asked" if sitting.said or sitting.images else "overview"),
        request=shortened(request, 2 * share),
        learner=shortened("\n".join(fact.text for fact in ctx.memory), 1000),
        approach=" ".join([ctx.snippet("hints_assigned" if sitting.assigned else task.approach), *following]),
        **more,
    )
    later = LaterSources(sitting.more, len(sitting.shelved) + 1)
    user = f"{ctx.prompt('more_sources', sources=later).user}\n\n{prompt.user}" if sitting.more else prompt.user
    return Prompt(system=f"{prompt.system}\n\n{ctx.snippet('methods')}", user=user)


async def with_material(ctx: Context, sitting: Sitting, prompt: Prompt, passages: Sequence[Passage]) -> Prompt:
    material = ctx.prompt("teach", sources=passages).material if passages else ""
    if sitting.whole:
        scope = ctx.snippet("whole_course" if passages else "no_material")
    else:
        scope = ctx.prompt("contents", contents=await reading.contents(ctx)).user
    figures = figure_pictures(sitting.figures, [*passages, *sitting.more], with_material=sitting.figures_cached)
    pictures = (*sent_pictures(sitting.images), *figures)
    return replace(prompt, material=f"{material}\n\n{scope}".strip(), pictures=pictures)


def _entry(name: str, sitting: Sitting) -> str:
    return name if sitting.shelved or sitting.more else f"{name}_from_knowledge"


def _words(ctx: Context, task: TutorTask, said_before: str) -> tuple[str, str, str]:
    """The request, topic and work. A long text that stands in another, or in an earlier turn, is shown once."""
    request, topic, work = ctx.request.text or "", task.topic or "", task.work or ""
    if len(topic) > 100 and any(topic in text for text in (request, said_before)):
        topic = ""
    return request, topic, "" if work in request else work


def _lesson(task: TutorTask, before: Explanation | None) -> Lesson | None:
    if task.approach != "lesson" and task.approach != "hints":
        return None
    last = before.lesson if before and before.engine != "offline" else None
    goes_on = last and last.approach == task.approach and task.topic in (None, last.subject)
    return last if goes_on else Lesson(approach=task.approach, subject=task.topic)


def _standing(lesson: Lesson | None) -> str:
    if lesson is None or not (lesson.question or lesson.covered):
        return "It begins now."
    lines = [
        f"Taught so far: {'; '.join(lesson.covered) or 'nothing'}.",
        f"They got {lesson.right} wholly right, and {lesson.wrong} not.",
        f"The question that waited: {lesson.question}" if lesson.question else "No question waited.",
    ]
    return "\n".join(lines)


def _recent(earlier: Sequence[Message]) -> str:
    """The first message is kept, as it often holds the problem."""
    shown = [*earlier[:1], *earlier[1:][-_RECENT_MESSAGES:]]
    names = {"user": "Learner", "assistant": "Tutor"}
    return "\n".join(
        f"{names[each.role]}: {shortened(each.text, 1000 if each.role == 'user' else 250)}" for each in shown
    )


def _fitting(ctx: Context, passages: Sequence[Passage]) -> list[Passage]:
    room, kept = ctx.model.context_tokens // 8, []
    for passage in passages:
        if (room := room - ctx.model.tokens(passage.text)) >= 0:
            kept.append(passage)
    return kept
