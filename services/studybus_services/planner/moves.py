"""A plan keeps its ticks when its course is renamed, or a document gets a new name, course or headings."""

from studybus.contracts.artifacts import PlanTask
from studybus.contracts.courses import Move, course_key
from studybus_services.planner.lessons import section_key
from studybus_services.planner.store import Kept

_MOST_NAMESAKES = 5


def follow(kept: Kept, move: Move) -> Kept:
    basis, keys = kept.basis, dict[str, str]()

    def is_moved(task: PlanTask) -> bool:
        in_course = basis.course is None or course_key(basis.course) == course_key(move.course)
        return task.document is not None and in_course and move.document in (None, task.document)

    def moved(task: PlanTask) -> PlanTask:
        if not task.document or not is_moved(task):
            return task
        document = move.new_document or task.document
        for section in (*task.sections, None):
            new = (move.new_course, document, section and move.sections.get(section, section))
            for count in range(1, _MOST_NAMESAKES + 1):
                keys[section_key(move.course, task.document, section, count)] = section_key(*new, count)
        sections = [move.sections.get(section, section) for section in task.sections]
        text = task.task if document == task.document else task.task.replace(f" {task.document}", f" {document}")
        return task.model_copy(update={"document": document, "sections": sections, "task": text})

    def marks(old: list[str]) -> list[str]:
        return [keys.get(key, key) + colon + part for key, colon, part in (mark.partition(":") for mark in old)]

    weeks = [week.model_copy(update={"tasks": list(map(moved, week.tasks))}) for week in kept.plan.weeks]
    update: dict[str, object] = {"shelved": list(map(moved, basis.shelved))}
    update |= {
        "covers": {task: marks(covers) for task, covers in basis.covers.items()},
        "earlier": [done.model_copy(update={"covers": marks(done.covers)}) for done in basis.earlier],
        "weak": marks(basis.weak),
        "skip": [move.sections.get(name, name) for name in basis.skip],
    }
    title = kept.plan.title
    if move.document is None and basis.course and course_key(basis.course) == course_key(move.course):
        update["course"] = move.new_course
        title = title if basis.topic or not move.new_course else f"Study plan: {move.new_course}"
    elif move.document and basis.topic == move.document:
        update["topic"] = move.new_document or move.document
    if keys:
        update |= {"library": "", "outline": ""}  # The next reading then refits it.
    plan = kept.plan.model_copy(update={"weeks": weeks, "title": title})
    return kept.model_copy(update={"plan": plan, "basis": basis.model_copy(update=update)})
