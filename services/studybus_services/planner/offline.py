"""Reading a learner's words with no model: closed grammars for dates, days and durations, and a few set phrases."""

import datetime as dt
import re
from collections.abc import Sequence

from studybus.contracts.history import Turn
from studybus.text.date_words import LENGTH
from studybus.text.dates import days_in, every_date, find_date
from studybus.text.exam_dates import MOVED, NO_SUBJECT, ExamSaid, read_exams
from studybus.text.phrases import blanked, clauses, phrase
from studybus.text.study_times import StudyTime, days_named, minutes_in, read_study_time
from studybus_services.planner.wishes import Ask, Wishes

_PLAN = r"(?:plans?|schedule|time ?table|calendar|roadmap|routine)"
_MAKES = phrase(
    rf"(?:\b(?:an?|new|another) (?:[\w-]+ ){{0,3}}|^\W*(?!my|the|today)(?:\w+ )?){_PLAN}\b|"
    r"(?:^|(?:[.,;!?]|\b(?:me|you|to|then|and|please)) )(?:plan|schedule|organi[sz]e|spread)\b"
)
_REDOES = phrase(
    r"\b(?:re-?(?:do|fit|plan|schedule)|missed|skipped|lost \w+ days?|push|behind|update|adjust|fix|didn't)\b"
)
_DROPS = phrase(rf"\b(?:drop|delete|cancel|remove|stop(?: following)?) (?:my|the|this) (?:[\w-]+ ){{0,2}}{_PLAN}\b")
_OWN_PLAN = phrase(rf"\b(?:my|the|today's) ((?:[\w-]+ ){{0,2}}?)(?:{_PLAN}|tasks)\b")
_LOOKS = phrase(rf"\b(?:show|see|view|give me(?= my))\b|^\W*{_OWN_PLAN.pattern}(?: for \w+)?\W*$")
_OPEN_QUESTION = phrase(r"\W*(?:what's|what|when's|when|which|where|how)\b")
_CLOSED_QUESTION = phrase(r"\W*(?:is|are|am|was|do i|does|did|will|should|why|what if)\b")
_PROGRESS = phrase(r"\b(?:today|tonight|tomorrow|left|days off|am i)\b")
_ASKS_WHEN = phrase(r"\b(?:when(?:'s| my| is| are| do i)|(?:what|which) (?:day|date|exams)|how (?:long|many days))\b")
_ASKS_SCOPE = phrase(r"^(?!.*\bi\b).*\b(?:(?:on|in) (?:the|my)|cover\w*)\b")
_NAME = r"([^;!?\n]+?)(?=\.(?!\d)|[;!?\n]|$|,? from (?:my|the)|,? (?:(?:and|but) )?(?:i|my|make|please)\b|, exam)"
_RESTORES = phrase(rf"\b(?:don't skip|unskip|(?:put|add) back) {_NAME}|\b(?:put|add) (.+?) back\b")
_SKIPS = phrase(
    rf"\b(?:skip|leave out|exclude|drop|remove|don't need(?: to \w+)?) {_NAME}|\bleave ([^.,;]+?) out\b|"
    r"(?:^|[.,;] )([^.,;]+?) (?:is|are)(?: not|n't) (?:on the|examined)"
)
_HARD = phrase(rf"\b(?:(?:weak|bad) (?:at|on|in)|(?:struggl\w+|trouble) with|(?:more time|focus) on) {_NAME}")
_SPAN = phrase(
    rf"\b(?:(?:for|over|in|have|got|next) (?=(?!a day)\S+ \w+\b(?! ago))|(?=\S+[- ]\w+ (?:\w+ )?{_PLAN})){LENGTH}"
)
_THE_WEEK = phrase(r"\b(?:plan|for|out) (?:my|the|this|(?:the )?next) (week|month)\b")
_LIGHTER = phrase(r"\b(?:lighter|too much|less time|more time)\b")
_CONDITION = phrase(r"\b(?:only|can't|cannot|no|never|avoid)\b")
_NEVER_KEPT = phrase(r"\b(?:mornings|evenings|afternoons|\d ?[ap]m|breaks|days a week)\b")


def read(message: str, today: dt.date, turns: Sequence[Turn] = ()) -> Wishes:
    text = _with_answers(message, today)
    exams = read_exams(text, today) or _unspoken_exams(text, today)
    named, answer = _OWN_PLAN.search(text), text.rpartition("\n")[2] if "\n" in text else ""
    wishes = Wishes(exams=exams, subject=_subject(answer, today) or _subject(named[1] if named else "", today))
    if len(exams) == 1 and not exams[0].subject:
        exams[0].subject = _subject(answer, today)
    rest = blanked(text, *(span for exam in exams for span in exam.spans))
    rest = _take_sections(wishes, _take_start(wishes, rest, today), today, turns)
    wishes.asks = _asked(text, wishes)
    if wishes.asks in ("see-plan", "what-next"):
        wishes.shown_days = days_named(rest, today)
    if wishes.asks in ("see-plan", "exam-date", "exam-scope"):
        mentioned = [ExamSaid(exam.subject, exam.kind) for exam in exams]
        return Wishes(wishes.asks, wishes.subject, mentioned, shown_days=wishes.shown_days)
    wishes.time = read_study_time(rest, today)
    if not any(exam.is_news for exam in exams) and (wishes.asks == "make" or not wishes.time.by_day):
        _take_length(wishes, rest, today)
    if _LIGHTER.search(rest) and wishes.time == StudyTime():
        wishes.question = "How much time do you have each day?"
    unread = [each for each in wishes.time.unread if not (_MAKES.search(each) or _OPEN_QUESTION.match(each))]
    wishes.unkept = list(dict.fromkeys([*_unkept(rest, today), *unread]))
    if wishes.asks == "change" and exams and not wishes.changes_terms and not wishes.unkept:
        wishes.asks = "what-next"
    return wishes


def asks_again(text: str) -> bool:
    return bool(_REDOES.search(text))


def _with_answers(message: str, today: dt.date) -> str:
    """Each later line answers a question about those before it, and may lean on that question."""
    text, *answers = message.split("\n")
    for answer in answers:
        asked = next((exam.question for exam in read_exams(text, today) if exam.question), "")
        offered = every_date(asked.partition(" mean ")[2], today)
        if len(offered) == 2 and (pick := phrase(r"\W*(?:the )?(?:(first)|second)(?: one)?\W*").fullmatch(answer)):
            answer = str(offered[0 if pick[1] else 1].date)
        elif not asked and phrase(r"\W*(?:yes|yeah|ok(?:ay)?|sure)\b\D*").fullmatch(answer) and minutes_in(text):
            answer = "I have 30 minutes a day"
        elif not asked and re.fullmatch(r"\s*\d{1,3}\s*", answer):
            answer = f"I have {answer} {'hours' if int(answer) <= 8 else 'minutes'} a day"
        text += f"\n{answer}"
    return text


def _unspoken_exams(text: str, today: dt.date) -> list[ExamSaid]:
    """Said to a planner, "it has been put off a week" and "maths on the 4th, art on the 9th" are about exams."""
    exams = [exam for exam in read_exams(text, today, implied=True) if exam.date or exam.shift]
    is_list = len(exams) > 1 and all(exam.subject for exam in exams)
    has_moved = MOVED.search(text) and phrase(r"\b(?:been|was|got|is|it's|they|postponed)\b").search(text)
    return exams if is_list or has_moved else []


def _subject(said: str, today: dt.date) -> str:
    words = [word for word in re.findall(r"[\w-]+", said) if word.lower() not in NO_SUBJECT]
    is_name = len(words) <= 3 and not every_date(f"exam {said}", today) and minutes_in(said) is None
    return " ".join(words) if is_name else ""


def _asked(text: str, wishes: Wishes) -> Ask:
    is_news, is_closed = any(exam.is_news for exam in wishes.exams), _CLOSED_QUESTION.match(text)
    is_question = is_closed or _OPEN_QUESTION.match(text)
    if _DROPS.search(text) and not is_question:
        return "drop"
    if _MAKES.search(text) and not _REDOES.search(text):
        return "make"
    if wishes.exams and (is_closed if is_news else _ASKS_WHEN.search(text)):
        return "exam-date"
    if wishes.exams and is_question and not is_news and _ASKS_SCOPE.search(text) and not _OWN_PLAN.search(text):
        return "exam-scope"
    looks = _LOOKS.search(text) or (is_question and (_OWN_PLAN.search(text) or _PROGRESS.search(text)))
    if is_closed or (looks and not wishes.changes_terms and minutes_in(text) is None):
        return "see-plan"
    return "redo" if _REDOES.search(text) else "what-next" if is_question or text.rstrip().endswith("?") else "change"


def _take_start(wishes: Wishes, text: str, today: dt.date) -> str:
    # A weekday alone is a date only after "on", which takes the place of the word before it.
    for found in phrase(r"\b(?:start|begin)\w* (?:it |the plan )?(?:on |from )?").finditer(text):
        after = re.sub(r"(?i)^next week\b", "monday   ", text[found.end() :])
        date = next(iter(every_date(f"on {after}", today)), None)
        if date and date.date and date.span[0] == 3:
            wishes.start = date.date
            return blanked(text, (found.start(), found.end() + date.span[1] - 3))
    return text


def _take_sections(wishes: Wishes, text: str, today: dt.date, turns: Sequence[Turn]) -> str:
    for form, names in ((_RESTORES, wishes.restore), (_SKIPS, wishes.skip), (_HARD, wishes.hard)):
        for found in list(form.finditer(text)):
            name = found[found.lastindex or 0].strip(" ,“”\"'")
            if not (
                days_named(name, today) or read_exams(name, today) or phrase(rf"\b(?:{_PLAN}|days?)$").search(name)
            ):
                points = phrase(r"(?:this|that|it)(?: \w+)?").fullmatch(name)
                names.append((points and _last_subject(turns)) or name)
                text = blanked(text, found.span())
    return text


def _last_subject(turns: Sequence[Turn]) -> str:
    tasks = (step.task for turn in reversed(turns) for step in reversed(turn.steps) if step.agent != "planner")
    return next((str(name) for task in tasks for name in task.get("sections") or [task.get("topic")] if name), "")


def _take_length(wishes: Wishes, text: str, today: dt.date) -> None:
    """A plan "for ten days" or "by 3 June" has an end, though no exam."""
    if wishes.asks == "redo" or wishes.time.usual or wishes.time.free:
        return
    deadline = find_date(text, today)
    if deadline and not set(days_named(text[slice(*deadline.span)], today)) & set(wishes.time.by_day):
        wishes.question = deadline.question
        wishes.time.unread = [said for said in wishes.time.unread if not find_date(said, today)]
        wishes.days = max(1, (deadline.date - (wishes.start or today)).days) if deadline.date else None
    elif span := _SPAN.search(text):
        wishes.days = days_in(span["length"], today) or None
    elif week := _THE_WEEK.search(text):
        wishes.asks, wishes.days = "what-next", days_in(f"a {week[1]}", today)
    elif wishes.asks == "make" and phrase(r"\b(?:for|my) (?:today|tonight|day)\b").search(text):
        wishes.asks, wishes.days, wishes.shown_days = "what-next", 1, [str(today)]


def _unkept(rest: str, today: dt.date) -> list[str]:
    """The clauses that set a condition of which nothing could be read."""
    unkept = []
    for clause in (rest[start:end].strip() for start, end in clauses(rest)):
        is_read = minutes_in(clause) is not None or days_named(clause, today) or _SPAN.search(clause)
        if "#" not in clause and (_NEVER_KEPT.search(clause) or (_CONDITION.search(clause) and not is_read)):
            unkept.append(clause)
    return unkept
