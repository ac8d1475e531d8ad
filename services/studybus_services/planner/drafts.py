"""From a new plan's basis to a computed draft, with its sources."""

import datetime as dt
from collections.abc import Sequence

from studybus.contracts.artifacts import Artifact, Plan
from studybus.contracts.checking import Draft
from studybus.contracts.library import Passage, Section
from studybus.text.plain import heading_of
from studybus.text.sentences import sentences
from studybus_services.planner.basis import Basis
from studybus_services.planner.description import describe, spare_time
from studybus_services.planner.markdown import with_text
from studybus_services.planner.material import Material, informed
from studybus_services.planner.refitting import shelve
from studybus_services.planner.schedule import lay_out

_MOST_CITATIONS = 24


def computed_draft(basis: Basis, material: Material, today: dt.date, notices: list[str]) -> Draft:
    basis, completed = shelve(informed(basis, material), [], material.sections)
    schedule = lay_out(basis, material.sections, today, completed)
    plan = describe(schedule)
    notices = [*notices, *spare_time(plan, schedule.basis, today)]
    openings = _openings(plan, material.passages)
    citations = [opening.cite(opening.text) for opening in openings]
    # The basis rides through the critic on the artifact, so that `finish` stores just what was checked.
    update = {"citations": citations, "notices": notices, "basis": schedule.basis.model_dump(mode="json")}
    sources = [*openings, *_headings(plan, material.sections, openings)]
    return Draft(artifact=plan.model_copy(update=update), sources=sources)


def apart(artifact: Artifact) -> tuple[Plan, Basis]:
    """The plan as the learner gets it, and the basis that rode on it."""
    fields = artifact.model_dump()
    basis = Basis.model_validate(fields.pop("basis"))
    return with_text(Plan.model_validate(fields)), basis


def _openings(plan: Plan, passages: Sequence[Passage]) -> list[Passage]:
    """A sentence from the start of each reading."""
    firsts: dict[tuple[str | None, str | None], Passage] = {}
    for passage in passages:
        firsts.setdefault((passage.document, passage.section), passage)
    openings: dict[str, Passage] = {}
    for task in sorted(plan.tasks, key=lambda task: task.activity != "read"):
        names = [(task.document, section) for section in [*task.sections, None]]
        first = next((firsts[name] for name in names if name in firsts), None)
        if first and len(openings) < _MOST_CITATIONS and (quote := _first_sentence(first.text)):
            openings.setdefault(first.id, first.model_copy(update={"text": quote}))
    return list(openings.values())


def _first_sentence(text: str) -> str:
    found = sentences(text)
    # Slides and notes may have no sentence that tells much alone.
    sentence = next((each for each in found if len(each) > 40 and each[0] not in "#|"), text.strip())
    return sentence if len(sentence) <= 400 else sentence[:400].rsplit(" ", 1)[0]


def _headings(plan: Plan, sections: Sequence[Section], openings: Sequence[Passage]) -> list[Passage]:
    """The rest of the outline that tasks name, so that the critic can see that each section exists."""
    named = {(task.document, name) for task in plan.tasks for name in [*task.sections, None] if task.document}
    named -= {(opening.document, opening.section) for opening in openings}
    return [
        Passage(
            id=f"outline-{at}",
            document=each.document,
            document_id=each.document_id,
            page=each.first_page,
            section=each.section,
            text=heading_of(each.section or each.document),
        )
        for at, each in enumerate(sections)
        if (each.document, each.section) in named
    ]
