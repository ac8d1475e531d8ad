"""Assigned work and the class's results, as text."""

import textwrap
from collections.abc import Iterator
from string import ascii_uppercase

from studybus.contracts.assignments import AssignedQuiz, ClassReport, QuestionResult, Work
from studybus.contracts.reviewing import Assignment
from studybus.exports.labels import verdict_label
from studybus.exports.markdown import place_of
from studybus.text.plain import heading_of


def assignment_line(assignment: Assignment) -> str:
    due = assignment.due and assignment.due.astimezone()
    facts = (
        f"{assignment.questions} question{'s' * (assignment.questions != 1)}",
        assignment.minutes and f"{assignment.minutes} minutes",
        due and f"due {due:%a} {due.day} {due:%b %H:%M}",
        assignment.state if assignment.progress is None else _standing(assignment),
        assignment.overdue and "overdue",
        assignment.disputes and f"{assignment.disputes} dispute{'s' * (assignment.disputes != 1)} to rule on",
        assignment.to_mark and f"{assignment.to_mark} to mark",
        *(
            f"question {each.number} withdrawn" if each.outcome == "upheld" else f"the key to {each.number} stands"
            for each in assignment.rulings
        ),
    )
    return f"{assignment.quiz}  {assignment.course}: {assignment.title} ({', '.join(map(str, filter(None, facts)))})"


def paper(found: AssignedQuiz) -> str:
    """With whichever keys it holds."""
    heading = [assignment_line(found.assignment), verdict_label(found.quiz), *found.quiz.notices]
    blocks = ["\n".join(filter(None, heading))]
    for number, question in enumerate(found.quiz.questions, 1):
        options = [f"{letter}) {option}" for letter, option in zip(ascii_uppercase, question.options, strict=False)]
        key = options[question.answer_index] if question.answer_index >= 0 else question.key
        sources = [f"Source: {place_of(citation)}" for citation in question.citations]
        lines = "\n".join(filter(None, [*options, key and f"Key: {key}", question.explanation, *sources]))
        blocks.append(f"{number}. {question.question}\n{textwrap.indent(lines, '   ')}".rstrip())
    return "\n\n".join(blocks)


def report(found: ClassReport) -> str:
    if not found.assignments:
        return "Nothing is assigned."
    blocks = []
    for at, assignment in enumerate(found.assignments):
        questions = (line for each in found.questions if each.quiz == assignment.quiz for line in _question(each))
        members = (f"  {member.name}: {_standing(member.work[at])}" for member in found.members)
        blocks.append("\n".join([assignment_line(assignment), *questions, "", *members]))
    return "\n\n".join(filter(None, [*blocks, _sections(found), *_waiting(found)]))


def _question(result: QuestionResult) -> Iterator[str]:
    yield f"  {result.number}. {textwrap.shorten(result.question, 110, placeholder='…')}"
    facts = ["withdrawn"] if result.withdrawn else []
    marked = result.answered - result.unmarked
    counts = {"to mark": result.unmarked, "left it blank": result.blank}
    if result.partly:
        missed = marked - result.correct - result.partly
        counts = {"right": result.correct, "partly right": result.partly, "wrong": missed} | counts
    elif marked:
        facts.append(f"{result.correct} of {marked} right")
    facts += [f"{count} {what}" for what, count in counts.items() if count]
    if wrong := result.commonest_wrong:
        facts.append(f"commonest wrong answer: “{' '.join(wrong.answer.split())[:100]}” ({wrong.members})")
    yield f"     {'; '.join(facts) or 'no answers yet'}"


def _standing(work: Work | Assignment) -> str:
    marks = f"{work.marks:g} of {work.out_of}" if work.progress == "done" else str(work.progress).replace("-", " ")
    return marks + (f", {work.unmarked} to mark" if work.unmarked else "") + ", late" * work.late


def _sections(found: ClassReport) -> str:
    """A row for each member, and a column for each section, which a number stands for."""
    if not found.sections or not found.members:
        return ""
    names = (heading_of(each.section) if each.section else each.document for each in found.sections)
    legend = [f"  {number:>2}  {name or 'General knowledge'}" for number, name in enumerate(names, 1)]
    rows = [("Class", [(each.marks, each.out_of) if each.out_of else None for each in found.sections])]
    rows += [(member.name, member.sections) for member in found.members]
    lines = ["".join(f"{number:>6}" for number in range(1, len(legend) + 1))]
    for name, cells in rows:
        lines.append("".join(f"{f'{cell[0] / cell[1]:.0%}' if cell else '-':>6}" for cell in cells) + f"  {name}")
    return "\n".join(["Sections, the worst first", *legend, "", *lines])


def _waiting(found: ClassReport) -> Iterator[str]:
    for each in found.disputes:
        reason = f": {each.reason}" if each.reason else "."
        yield (
            f"{each.name} disputes question {each.number}, and defends “{each.answer}”{reason}\n"
            f"  studybus class rule {each.quiz} {each.number} upheld|rejected [NOTE]"
        )
    for answer in found.written:
        marks = "Not marked yet" if answer.marks is None else f"Marked {answer.marks:g}"
        yield (
            f"{answer.name} wrote, for question {answer.number}: {answer.answer}\n"
            f"  {marks}, out of {answer.out_of}: "
            f"studybus class mark {answer.quiz} {answer.number} {answer.learner} MARKS"
        )
