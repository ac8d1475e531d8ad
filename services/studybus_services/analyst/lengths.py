"""Saying when a text falls short of its length."""

from studybus.contracts.checking import Draft
from studybus.contracts.tasks import AnalystTask
from studybus_services.analyst.material import LENGTHS, Length
from studybus_services.analyst.model import editing


def noting_length(draft: Draft, task: AnalystTask, length: Length, cause: str) -> Draft:
    least = LENGTHS[task.length][0]
    if length.is_own or editing.size(draft.artifact.text) >= 0.9 * least:
        return draft
    notices = [*draft.artifact.notices, f"{cause}, so this is shorter than the {least} words of “{task.length}”."]
    return draft.model_copy(update={"artifact": draft.artifact.model_copy(update={"notices": notices})})
