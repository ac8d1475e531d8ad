"""The request that a plan's question task or mock exam starts."""

from studybus.contracts.artifacts import PlanTask
from studybus.contracts.planning import Start
from studybus.contracts.requests import Step
from studybus.errors import Invalid
from studybus_services.planner.store import Kept

_MINUTES_A_QUESTION = 2
_MOST_SECTIONS = 200


def start_of(kept: Kept, task: PlanTask) -> Start:
    basis, fields = kept.basis, dict[str, object]()
    if task.activity == "mock-exam":
        fields = {"minutes": task.minutes, "topic": basis.topic}
        planned = list(dict.fromkeys(section for each in kept.plan.tasks for section in each.sections))
        if basis.skip and len(planned) <= _MOST_SECTIONS:
            fields["sections"] = planned
    elif task.activity == "practice":
        fields = {
            "count": min(40, max(3, task.minutes // _MINUTES_A_QUESTION)),
            "forms": ["choice", "cloze", "written"],
        }
        if task.document:
            fields |= {"document": task.document, "sections": task.sections[:_MOST_SECTIONS] or [""]}
        else:
            fields["topic"] = f"{basis.topic}: {', '.join(task.sections)}"[:4000]
    else:
        raise Invalid("Only a task of questions or a mock exam can be started.")
    step = Step.model_validate({"agent": "quiz"} | {name: value for name, value in fields.items() if value})
    return Start(text=task.task, steps=[step], course=basis.course)
