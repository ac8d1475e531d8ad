"""What the writer was asked and told, which a draft is read against."""

import json
from dataclasses import dataclass

from studybus.agents.context import Context
from studybus.agents.pictures import figure_pictures, sent_pictures
from studybus.contracts.checking import Draft
from studybus.models.engine import Picture
from studybus.text.fitting import shortened

_SHARE_OF_CONTEXT = 12
_TASK_FIELD_TOKENS = 1000


@dataclass(frozen=True)
class Background:
    text: str = ""
    pictures: tuple[Picture, ...] = ()


def background_of(ctx: Context, draft: Draft) -> Background:
    if ctx.engine == "offline":
        return Background()
    share, said = ctx.model.context_tokens // _SHARE_OF_CONTEXT, ctx.request.text or ""
    given = (
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in ctx.callers_task.items()
        if value and not (isinstance(value, str) and len(value) > 40 and any(value in t for t in (said, *draft.facts)))
    )
    task = "\n".join(shortened(line, _TASK_FIELD_TOKENS) for line in given)
    facts = "\n\n".join(draft.facts)
    values = {"request": shortened(said, share), "task": shortened(task, share), "facts": shortened(facts, share)}
    pictures = (*sent_pictures(draft.images or ctx.request.images), *figure_pictures(draft.figures))
    return Background(ctx.prompt("background", **values).user if any(values.values()) else "", pictures)
