"""Saying when a text falls short of its length, or leaves something out."""

from collections.abc import Iterable

from studybus.contracts.checking import Draft
from studybus.contracts.tasks import AnalystTask
from studybus_services.analyst.material import LENGTHS, Length
from studybus_services.analyst.model import editing

MOST_NAMED = 12


def noting_length(draft: Draft, task: AnalystTask, length: Length, cause: str) -> Draft:
    least = LENGTHS[task.length][0]
    if task.style == "formula-sheet" and task.content is None and draft.sources:
        notice = "These are the formulas that your material gives. An exam may need others."
    elif length.is_own or editing.size(draft.artifact.text) >= 0.9 * least:
        return draft
    else:
        notice = f"{cause}, so this is shorter than the usual {least} words."
    notices = [*draft.artifact.notices, notice]
    return draft.model_copy(update={"artifact": draft.artifact.model_copy(update={"notices": notices})})


def left_out(what: str, names: Iterable[str]) -> list[str]:
    """A notice that lists the first few of `names`; none where there are none."""
    listed = [name[:80] for name in dict.fromkeys(names)]
    more = f"; and {len(listed) - MOST_NAMED} more" if len(listed) > MOST_NAMED else ""
    return [f"{what}: {'; '.join(listed[:MOST_NAMED])}{more}."] if listed else []
