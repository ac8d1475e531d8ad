"""What a thread's earlier turns hold."""

from studybus.agents.context import Context


def latest_quiz(ctx: Context) -> str | None:
    """The turn that set it may be too far back, by the time of the last answers."""
    for turn in reversed(ctx.turns):
        names = [step.task.get("quiz") for step in turn.steps if step.agent == "reviewer"]
        names += [made.id for made in turn.artifacts if made.kind == "quiz"]
        if name := next(filter(None, reversed(names)), None):
            return str(name)
    return None
