"""What earlier turns lend to a request: their subject, their last piece of work, or the lesson that is under way."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from studybus.agents.context import Context
from studybus.contracts.history import GET_EXCHANGE, ById, Excerpt, Turn
from studybus.contracts.requests import Step
from studybus.errors import NotFound, Unavailable
from studybus.text.plain import heading_of
from studybus_services.router.steps import CHAT, PLANNER, REVIEWER, TUTOR

BY_TURNS = ("lesson", "hints")
"""The tutor's approaches that go on until the learner leaves."""
_CARRIED = re.compile(r"(?s).*\? \((.+)\)")
_NAMED = re.compile(
    r"(?i)(?:compare(?: and contrast)?|(?:what(?:['’]?s| is| are) )?(?:the )?diff(?:erences?)? between) ([^?.!]+)\W*|"
    r"(?:what|who)(?:['’]?s| is| are| was| were) (?:an? )?([\w-]+(?: [\w-]+){0,3})\??|"
    r"how (?:is|are|does|do) (.+) (?:differ\w*|compare|similar|related?) (?:from|to|with) ([^?]+)\??"
)


@dataclass(frozen=True)
class Thread:
    last: Step | None = None
    """The latest piece of work on the material. A dispute, a marking and a look at the plan are none."""
    lesson: Step | None = None
    """The lesson or run of hints that the learner has not left."""
    waiting: list[Step] = field(default_factory=list)
    """The steps that the last turn left to run once the learner has answered its question."""
    explanation: Excerpt | None = None
    """The tutor's reply, where that is the latest piece of work."""

    @property
    def subject(self) -> str | None:
        task = self.last.task if self.last else {}
        topic = task.get("topic") or heading_of("".join(task.get("sections", ())[:1])) or task.get("document")
        return without_follow_up(topic) if isinstance(topic, str) else None

    @property
    def pasted(self) -> str | None:
        return self.last.task.get("content") if self.last else None


async def recall(ctx: Context) -> Thread:
    steps = [(turn, at, step) for turn in ctx.turns for at, step in enumerate(turn.steps)][::-1]
    last = next(((turn, at) for turn, at, step in steps if _is_on_the_material(step)), None)
    # A question in passing does not end a lesson.
    latest = next(((turn, at, step) for turn, at, step in steps if not _is_in_passing(step)), None)
    is_open = latest and latest[2].task.get("approach") in BY_TURNS and latest[0].status != "declined"
    asked = next((turn for turn in ctx.turns[-1:] if turn.error and turn.error.code == "needs_input"), None)
    return Thread(
        last=await _in_full(ctx, *last) if last else None,
        lesson=await _in_full(ctx, *latest[:2]) if latest and is_open else None,
        waiting=[await _in_full(ctx, asked, at) for at in range(len(asked.artifacts), len(asked.steps))]
        if asked
        else [],
        explanation=next((made for made in last[0].artifacts[last[1] :][:1] if made.kind == "explanation"), None)
        if last
        else None,
    )


def carrying(question: str, subject: str) -> str:
    """A question that leans on the subject, with it: "why do they happen? (tides)"."""
    return f"{question.rstrip('?.! ')}? ({subject[:300]})"


def without_follow_up(topic: str) -> str:
    return carried[1] if (carried := _CARRIED.fullmatch(topic)) else topic


def named_subject(topic: str) -> str:
    """What a bare question such as "what is inflation?" is about."""
    return " and ".join(filter(None, named.groups())).strip() if (named := _NAMED.fullmatch(topic)) else topic


def _is_on_the_material(step: Step) -> bool:
    if step.agent == REVIEWER:
        return step.task.get("action") == "make-cards"
    return (
        step.agent != CHAT
        and step.task.get("follow_up") != "mistake"
        and (step.agent != PLANNER or "topic" in step.task)
    )


def _is_in_passing(step: Step) -> bool:
    return step.agent == TUTOR and step.options.history and step.task.get("approach") not in (*BY_TURNS, "feedback")


async def _in_full(ctx: Context, turn: Turn, at: int) -> Step:
    """A turn holds only the opening of a long value."""
    if any(len(str(value)) >= 4000 for value in turn.steps[at].task.values()):
        with suppress(Unavailable, NotFound):
            finished = (await ctx.call(GET_EXCHANGE, ById(id=turn.request), wait_seconds=10)).finished
            if finished and len(finished.steps) == len(turn.steps):
                return finished.steps[at]
    return turn.steps[at]
