"""The results as CSV: a row for each member."""

import csv
import io
import re

from studybus_services.reviewer.assignments.report import Results

_TOTALS = ("marks", "out of", "progress", "late", "to mark", "marks so far")
# A spreadsheet takes a cell that opens with no letter for a formula, a number or a date, and these too.
_CONVERTED = re.compile(
    r"[\W\d_]|(?:true|false)$|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE
)
# Where lists are parted by semicolons, a spreadsheet starts a new cell after one.
_AFTER_SEMICOLON = re.compile(r";(?=[\s\"]*[=+@-])")


def gradebook(results: Results) -> str:
    heading = ["Name", "Learner"]
    rows: dict[str, list[str | float]] = {learner: [name, learner] for learner, name in results.names.items()}
    titles = [kept.paper.title for kept in results.assigned]
    for at, kept in enumerate(results.assigned):
        title = titles[at] if titles.count(titles[at]) == 1 else f"{titles[at]} ({titles[: at + 1].count(titles[at])})"
        questions = dict(enumerate(kept.paper.questions, 1))
        heading += [f"{title}: {total}" for total in _TOTALS]
        heading += [f"{title}: answer {number}{' (withdrawn)' * (number in kept.upheld)}" for number in questions]
        for learner, row in rows.items():
            script = results.scripts[learner, kept.quiz]
            work, answers = script.work(kept), script.shown(kept)
            so_far, is_final = work.marks if answers else "", work.progress == "done" and not work.unmarked
            row += [so_far if is_final else "", work.out_of, work.progress.replace("-", " ")]
            row += ["late" if work.late else "", work.unmarked, "" if is_final else so_far]
            row += [answers[at].response.text(each) if at in answers else "" for at, each in questions.items()]
    written = io.StringIO()
    csv.writer(written).writerows([map(_cell, heading), *(map(_cell, row) for row in rows.values())])
    return written.getvalue()


def _cell(value: str | float) -> str:
    if not isinstance(value, str):
        return f"{value:g}"
    text = _AFTER_SEMICOLON.sub(";'", " ".join(value.split()))
    return f"'{text}" if _CONVERTED.match(text) else text
