"""The text of the reviewer's artifacts."""

import datetime as dt
import textwrap
from collections import Counter
from collections.abc import Collection, Sequence

from studybus.agents.quoting import escaped
from studybus.contracts.artifacts import Artifact, Citation, PlanTask, Quiz
from studybus.contracts.pages import page_label
from studybus.contracts.reviewing import Card, Cards, Grade, Readiness, ReviewerTask, Score, SectionReadiness
from studybus.exports.markdown import literal
from studybus.text.plain import plain_sentence

LISTED = 8
GRADE_TITLE = "Your written answer"
_GRADES = {
    "correct": "**Correct.**",
    "partial": "**Partly right.**",
    "incorrect": "**Not right.**",
    "ungraded": "**Not graded**, and not recorded. Compare it with the answer yourself.",
}


def overview(
    due: Cards,
    next_due: dt.date | None,
    readiness: Readiness,
    today: dt.date,
    exams: Collection[dt.date],
    topic: str | None,
    tasks: Sequence[PlanTask],
) -> Artifact:
    """`tasks` are those of today's plans that are not done yet."""
    weak = readiness.weakest
    untested = [section for section in readiness.sections if section.standing == "untested"]
    opening = [_due_today(due.total, next_due), _standings(readiness)]
    if exam := min(exams, default=None):
        # Nothing says which of them is on this material.
        which = "Your exam" if len(exams) == 1 else f"You have exams on {len(exams)} days. The first"
        opening.append(f"{which} is on {_day(exam)}, in {_counted((exam - today).days, 'day')}.")
    if readiness.mastery is not None:
        tested = max(readiness.tested, 0.01)
        material = f"your material on “{escaped(topic[:120])}”" if topic else "your material"
        opening.append(
            f"You have been tested on {tested:.0%} of {material}, and know about {readiness.mastery:.0%} "
            "of that. An exam may also ask about what you have not added."
        )
    blocks = [
        " ".join(opening),
        _listed("Left in today's plan", [f"{literal(each.task)} ({each.minutes} min)" for each in tasks], len(tasks)),
        _listed("Due today", [_first_line(card.front) for card in due.cards], due.total),
        _listed("Weak", [f"{_named(each)}: {each.correct} of {each.answered} right" for each in weak], len(weak)),
        _listed("Not tested enough yet", [_named(section) for section in untested], len(untested)),
    ]
    facts = {
        "due": due.total,
        "weak": [section.model_dump(mode="json") for section in weak[:LISTED]],
        "untested": len(untested),
    }
    return Artifact.model_validate(
        {"kind": "review", "title": "What to review", "text": "\n\n".join(filter(None, blocks)), **facts}
    )


def new_cards(made: Sequence[Card], task: ReviewerTask, quiz: Quiz) -> Artifact:
    citations: list[Citation] = []
    entries = []
    for number, card in enumerate(made, 1):
        marker = f" [{len(citations) + 1}]" if card.citations else ""
        citations += card.citations[:1]
        key = card.back.split("\n\n")[0]
        entries.append(textwrap.indent(f"{number}. {card.front}\n\nAnswer: {key}{marker}", "    ").lstrip())
    opening = f"{_counted(len(made), 'new card')}, due today." if made else "No new cards: you have these already."

    # The learner asked for no quiz, so a notice about its length or its repeats would only puzzle them.
    notices = [notice for notice in quiz.notices if "quiz" not in notice.casefold()]
    if 0 < len(made) < task.count:
        why = "the rest were cards already" if len(made) < len(quiz.questions) else "no more passed the checks"
        notices.append(f"These are fewer than {task.count} cards, as {why}.")
    return Artifact.model_validate(
        {
            "kind": "cards",
            "title": f"Cards: {task.topic[:120]}" if task.topic else "Cards",
            "text": "\n\n".join([opening, *entries]),
            "engine": quiz.engine,
            "citations": citations,
            "verdict": quiz.verdict,
            "notices": notices,
            "cards": [card.model_dump(mode="json") for card in made],
        }
    )


def explained(grade: Grade, working: str = "") -> Grade:
    opening = "**Mark this one yourself**, against the scheme and the source." if grade.held else _GRADES[grade.outcome]
    opening = "**Your teacher will mark this.**" if grade.by_teacher else opening
    marks = f" {grade.marks:g} of {grade.out_of} marks." if grade.marks is not None and grade.out_of > 1 else ""
    scheme = grade.scheme if grade.outcome == "ungraded" else []
    faults = [*(f"Missing: {point}" for point in grade.missing if point != grade.expected), *grade.mistakes]
    blocks = (
        opening + marks,
        "\n".join(f"- {literal(fault)}" for fault in faults),
        f"The answer: {grade.expected}",
        working,
        "\n".join(f"- {point.point} ({_counted(point.marks, 'mark')})" for point in scheme),
        quoted(grade.citations),
    )
    return grade.model_copy(update={"text": "\n\n".join(filter(None, blocks)), "remarks": "\n".join(faults)})


def with_score(grade: Grade, score: Score) -> Grade:
    return grade.model_copy(update={"text": f"{grade.text}\n\nYour score so far is {told(score)}."})


def told(score: Score) -> str:
    """Questions, and marks too where the two differ."""
    marks = f", with {score.marks:g} of {score.out_of} marks" if score.out_of != score.total else ""
    return f"{score.correct} of {score.answered - score.unmarked}{marks}"


def quoted(citations: Sequence[Citation]) -> str:
    return "\n\n".join(f"> {escaped(plain_sentence(x.quote))} [{number}]" for number, x in enumerate(citations, 1))


def _due_today(count: int, next_due: dt.date | None) -> str:
    if count:
        return f"{_counted(count, 'card')} {'is' if count == 1 else 'are'} due today."
    if next_due:
        return f"No card is due before {_day(next_due)}."
    return "You have no cards to review. Quiz mistakes become cards, or you can ask for flashcards on a topic."


def _standings(readiness: Readiness) -> str:
    if not readiness.sections:
        return "There is no material yet: add your notes or a chapter."
    counts = Counter(section.standing for section in readiness.sections)
    return f"Sections: {counts['weak']} weak, {counts['strong']} strong, {counts['untested']} not tested enough yet."


def _listed(heading: str, items: Sequence[str], total: int) -> str:
    more = [f"and {total - LISTED} more"] if total > LISTED else []
    return f"## {heading}\n\n" + "\n".join(f"- {item}" for item in [*items[:LISTED], *more]) if items else ""


def _named(section: SectionReadiness) -> str:
    page = f", {page_label(section.document, section.first_page)}" if section.first_page else ""
    return literal(f"{section.heading} ({section.document}{page})" if section.section else section.document + page)


def _first_line(front: str) -> str:
    line = " ".join(front.split("\n\n- ")[0].split())
    return literal(line if len(line) <= 200 else line[:200].rsplit(" ", 1)[0] + " …")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _day(day: dt.date) -> str:
    return f"{day:%A} {day.day} {day:%B}"
