"""Reading a learner's words with no model: closed grammars for dates, days and durations, and a few set phrases."""

import datetime as dt
import re
from collections.abc import Sequence

from studybus.contracts.history import Turn
from studybus.text.date_words import LENGTH, phrase
from studybus.text.dates import days_in, every_date, find_date
from studybus.text.exam_dates import NO_SUBJECT, ExamSaid, read_exams, without_dates
from studybus.text.study_times import StudyTime, clauses, days_named, is_time_off, minutes_in, read_study_time
from studybus.text.words import STOP_WORDS
from studybus_services.planner.wishes import Ask, Wishes

_WHOLE = r"(?:plans?|s\w{0,2}edule|time ?(?:table|line)|calendar|roadmap|routine|programme|curriculum|checklist|path)"
_PLAN = rf"(?:{_WHOLE}|tasks|sessions)"
_MAKES = phrase(
    rf"\b(?:make|create|build|give|draw|write|design|set up|put together|generate|need|want|get|start)\b"
    rf"(?! (?:me )?(?:my|the|it|to|today)\b)[^.,;?!]{{0,40}}\b{_WHOLE}|(?:^\W*(?!my\b|the\b|"
    rf"todays\b)(?:\w+ )?|\b(?:an?|new|another|fresh) (?:[\w-]+ ){{0,3}}){_WHOLE}\b|"
    r"(?:^|[.,;!?] |\b(?:me|you|to|then|and|please|pls) )(?:plan|schedule|map out|organi[sz]e|spread|split|divide)\b"
    r"(?! for (?:today|tomorrow))"
)
_REDOES = phrase(
    r"\b(?:re-?(?:do|fit|plan|schedule|build|work)|missed|behind|catch up|update|adjust|fix|shift|push)\b|"
    r"\b(?:lost|skipped) (?:\w+ ){0,3}(?:days?|week|yesterday)\b|\bdidn['’]?t (?:study|do|get)\b"
)
_DROPS = phrase(
    r"\b(?:drop|delete|cancel|remove|stop|scrap|forget|get rid of) (?:following )?(?:my|the|this|"
    r"that) ((?:[\w-]+ ){0,3})(?:plan|schedule|timetable)\b"
)
_OWN_PLAN = phrase(rf"\b(?:my|the|today['’]?s|tomorrow['’]?s) ((?:[\w-]+ ){{0,3}}?){_PLAN}\b")
_LOOKS = phrase(
    r"\b(?:what|whats|which|show|print|give|did|see|view|open|list|remind|tell|how|where|is|are|am|do i|"
    r"check|look|read)\b"
)
_PROGRESS = phrase(
    r"\b(?:on (?:track|schedule|course)|am i (?:behind|ahead)|progress|days off|hours (?:am|do) i|"
    r"have left|how (?:am i doing|far)|"
    r"(?:planned|scheduled|due|on|left|have|do|study|studying|doing|read) (?:for |on )?(?:today|tonight|tomorrow))\b"
)
_ASKS_WHEN = phrase(
    r"\b(?:when(?:['’]?s| my| the| is| are| was| do i (?:have|sit|take))|(?:what|which) (?:day|date|exam)|date of|"
    r"how (?:long|many (?:days|weeks)|much time)\b.*\b(?:until|till|before|to|left)|what (?:\w+ )?(?:exams|"
    r"tests|finals))\b"
)
_ASKS_SCOPE = phrase(
    r"\b(?:what(?:['’]?s)?|which|is|are|will)\b.*\b(?:(?:on|in) (?:the|my)|cover\w*|examin\w+|tested)\b"
)
_IS_QUESTION = phrase(r"^\W*(?:what|whats|when|which|where|how|is|are|am|do|does|did|will|should)\b|\?\s*$")
_REST = (
    r"(?P<name>[^;!?\n]+?)(?=\.(?!\d)|[;!?\n]|$|,? (?:from|in|out of) (?:my|the) (?:\w+ )?plan|"
    r",? (?:(?:and|but|so|because|as|since) )?(?:i|it['’]s|it is|we|my|make|please|then)\b)"
)
_SKIPS = phrase(
    r"\b(?:skip(?:ping)?|leave out|exclude|omit|ignore|drop|remove|take out|without|don['’]?t (?:include|"
    rf"need(?: to (?:know|learn|study|read))?)) {_REST}"
)
_NOT_NEEDED = phrase(
    r"(?:^|[.,;] )(?P<name>[^.,;]+?) (?:is not|are not|isn['’]?t|aren['’]?t|won['’]?t be) (?:on the|in the|"
    r"examin|tested)"
)
_LEAVES_OUT = phrase(r"\b(?:leave|take|cut) (?P<name>[^.,;]+?) out\b")
_RESTORES = phrase(
    r"\b(?:(?:don['’]?t|do not|stop|no longer) skip(?:ping)?|unskip|(?:put|bring|add) back|"
    rf"restore) {_REST}|\b(?:put|bring|add) (?P<between>.+?) back\b"
)
_HARD = phrase(
    r"\b(?:(?:weak|weakest|bad|terrible|worst|shaky|rusty|not good) (?:at|on|in|with)|struggl\w+ (?:most )?with|"
    rf"trouble with|more time (?:on|for)|start with|prioriti[sz]e|focus on) {_REST}"
)
_POINTS = phrase(r"(?:this|that|it)(?: (?:section|chapter|part|topic|one))?")
_SPAN = phrase(
    rf"\b(?:(?:for|over|across|in|within|have|got) (?:the )?(?:next |coming )?|next ){LENGTH}(?! ago)|"
    rf"\b(?P<count>\w+)[- ](?P<unit>day|week|month)\b(?= (?:\w+ )?{_PLAN})"
)
_THE_WEEK = phrase(
    r"\b(?:plan|schedule|for|out) (?:my|the|this|next|the next|the coming|my next) (week|fortnight|month|weekend)\b"
)
_LIGHTER = phrase(r"\b(?:lighter|too (?:much|heavy|long|intense)|less time|more time|heavier)\b")
_TIME_OF_DAY = phrase(
    r"\b(?:mornings|evenings|afternoons|in the (?:morning|evening|afternoon)|\d ?[ap]m|o['’]clock|breaks|"
    r"pomodoro|remind\w*)\b"
)
_WISH = phrase(
    r"\b(?:only|can['’]?t|cannot|no|never|don['’]?t (?:want|give|put|set)|avoid|days (?:a|per) week|"
    r"make sure|rather|at (?:most|least))\b"
)
_EXAM_MOVED = phrase(
    r"\b(?:been|was|got|is|['’]s|they|has) (?:postponed|delayed|moved|rescheduled|pushed|put off|brought)\b"
)
_IS_IT_THEN = phrase(r"^\W*(?:is|are|was|isn['’]?t|has|do i have)\b")
_PICK = phrase(r"\W*(?:the )?(?:(?P<first>first|former|earlier)|second|latter|later)(?: one)?\W*")
_YES = phrase(r"\W*(?:yes|yeah|yep|ok|okay|sure|fine|i can|go ahead)\b[a-z\s,.!]{0,20}")


def read(message: str, today: dt.date, turns: Sequence[Turn] = ()) -> Wishes:
    text = _with_answers(message, today)
    exams = read_exams(text, today) or _unspoken_exams(text, today)
    wishes = Wishes(exams=exams)
    if len(exams) == 1 and not exams[0].subject and "\n" in text:
        exams[0].subject = _bare_subject(text.rsplit("\n", 1)[1], today)
    rest = _take_start(wishes, without_dates(text, exams), today)
    rest = _take_sections(wishes, rest, today, turns)
    wishes.asks = _asked(text, wishes)
    named = _DROPS.search(text) or _OWN_PLAN.search(text)
    if named and STOP_WORDS.isdisjoint(named[1].lower().split()):
        wishes.subject = " ".join(word for word in named[1].split() if word.lower() not in NO_SUBJECT)
    if "\n" in text and not exams:
        wishes.subject = _bare_subject(text.rsplit("\n", 1)[1], today) or wishes.subject
    if wishes.asks in ("see-plan", "what-next"):
        wishes.shown_days = days_named(rest, today)
    if wishes.asks in ("see-plan", "exam-date", "exam-scope"):
        mentioned = [ExamSaid(exam.subject, exam.kind) for exam in exams]
        return Wishes(wishes.asks, wishes.subject, mentioned, shown_days=wishes.shown_days)
    wishes.time = read_study_time(rest, today)
    rest = _take_time_off(wishes, rest, today)
    if not any(exam.is_news for exam in exams) and wishes.asks != "redo":
        _take_length(wishes, rest, today)
    if _LIGHTER.search(text) and wishes.time == StudyTime() and not wishes.hard:
        wishes.question = "How much time do you have each day?"
    wishes.unkept = _unkept(text, rest, today)
    if wishes.asks == "change" and exams and not wishes.changes_terms and not wishes.unkept:
        wishes.asks = "what-next"
    return wishes


def asks_again(text: str) -> bool:
    return bool(_REDOES.search(text))


def _with_answers(message: str, today: dt.date) -> str:
    """Each later line answers a question about those before it, and may lean on that question."""
    text, *answers = message.split("\n")
    for answer in answers:
        asked = next((exam.question for exam in read_exams(text, today) if exam.question), None)
        if (
            asked
            and (pick := _PICK.fullmatch(answer))
            and len(dates := every_date(asked.partition(" mean ")[2], today)) == 2
        ):
            answer = str(dates[0 if pick["first"] else 1].date)
        elif not asked and _YES.fullmatch(answer) and minutes_in(text) is not None:
            answer = "I have 30 minutes a day"
        elif not asked and re.fullmatch(r"\s*\d{1,3}\s*", answer):
            answer = f"I have {answer} {'hours' if int(answer) <= 8 else 'minutes'} a day"
        text += f"\n{answer}"
    return text


def _unspoken_exams(text: str, today: dt.date) -> list[ExamSaid]:
    """Said to a planner, "it has been put off a week" and "maths on the 4th, art on the 9th" are about exams."""
    opening = "exam, "
    exams = [exam for exam in read_exams(opening + text, today) if exam.date or exam.shift]
    for exam in exams:
        exam.spans = [(start - len(opening), end - len(opening)) for start, end in exam.spans]
    is_list = len(exams) > 1 and all(exam.subject for exam in exams)
    return exams if is_list or (exams and exams[0].moved and _EXAM_MOVED.search(text)) else []


def _bare_subject(answer: str, today: dt.date) -> str:
    words = [word for word in re.findall(r"[\w-]+", answer) if word.lower() not in NO_SUBJECT]
    is_name = 0 < len(words) <= 3 and not every_date(f"exam {answer}", today) and minutes_in(answer) is None
    return " ".join(words) if is_name else ""


def _asked(text: str, wishes: Wishes) -> Ask:
    is_news = any(exam.is_news for exam in wishes.exams)
    if _DROPS.search(text):
        return "drop"
    if is_news and _IS_IT_THEN.match(text) and not _MAKES.search(text):
        return "exam-date"
    if _MAKES.search(text) and not _REDOES.search(text):
        return "make"
    if not is_news and not (wishes.skip or wishes.restore):
        if wishes.exams and _ASKS_WHEN.search(text):
            return "exam-date"
        if not wishes.exams and (sitting := re.match(r"(?i)\W*when do i (?:sit|take|have) (.+)", text)):
            wishes.subject = sitting[1].strip(" ?.")
            return "exam-date"
        about_plan = _OWN_PLAN.search(text)
        if (
            wishes.exams
            and _IS_QUESTION.search(text)
            and _ASKS_SCOPE.search(text)
            and not about_plan
            and not re.search(r"(?i)\bi\b", text)
        ):
            return "exam-scope"
        looks = _LOOKS.match(re.sub(r"(?i)^\W*(?:(?:hi|hey|ok|so|please|can|could|you|i|let|me)\b\W*)*", "", text))
        is_bare = re.fullmatch(rf"(?i)\W*(?:my|the|today['’]?s)\s(?:[\w-]+\s)?{_PLAN}(?:\sfor\s\w+|\splease)?\W*", text)
        if (looks or is_bare) and minutes_in(text) is None and (about_plan or _PROGRESS.search(text)):
            return "see-plan"
    if _REDOES.search(text):
        return "redo"
    return "what-next" if _IS_QUESTION.search(text) else "change"


def _blanked(text: str, start: int, end: int) -> str:
    return f"{text[:start]}{'#' * (end - start)}{text[end:]}"


def _take_start(wishes: Wishes, text: str, today: dt.date) -> str:
    # A weekday alone is a date only after "on", which takes the place of the word before it.
    for found in re.finditer(r"(?i)\b(?:start(?:ing|s)?|begin(?:ning|s)?)\s+(?:it\s+)?(?:on\s+|from\s+)?", text):
        after = re.sub(r"(?i)^next week\b", "monday   ", text[found.end() :])
        date = next(iter(every_date(f"on {after}", today)), None)
        if date and date.date and date.span[0] == 3:
            wishes.start = date.date
            return _blanked(text, found.start(), found.end() + date.span[1] - 3)
    return text


def _take_sections(wishes: Wishes, text: str, today: dt.date, turns: Sequence[Turn]) -> str:
    lists = (
        (_RESTORES, wishes.restore),
        (_SKIPS, wishes.skip),
        (_LEAVES_OUT, wishes.skip),
        (_NOT_NEEDED, wishes.skip),
        (_HARD, wishes.hard),
    )
    for pattern, names in lists:
        for found in list(pattern.finditer(text)):
            name = (found["name"] or found["between"]).strip(" ,“”\"'")
            if (
                days_named(name, today)
                or read_exams(name, today)
                or re.search(rf"(?i)\b(?:{_PLAN}|breaks?|days?)$", name)
            ):
                continue
            if _POINTS.fullmatch(name) and not (name := _last_subject(turns)):
                wishes.question = "Which section do you mean? Give its heading."
                if "\n" in text:
                    name, wishes.question = text.rsplit("\n", 1)[1], None
            names += [name] if name else []
            text = _blanked(text, *found.span())
    return text


def _last_subject(turns: Sequence[Turn]) -> str:
    for step in (step for turn in reversed(turns) for step in reversed(turn.steps) if step.agent != "planner"):
        if subject := next(iter(step.task.get("sections") or ()), None) or step.task.get("topic"):
            return str(subject)
    return ""


def _take_time_off(wishes: Wishes, text: str, today: dt.date) -> str:
    """As in "I am away for three days", which starts today."""
    for start, end in list(clauses(text, [])):
        span = _SPAN.search(text, start, end)
        if span and span["length"] and is_time_off(text[start:end]) and not re.search(r"(?i)\bplan", text[start:end]):
            count = min(days_in(span["length"], today), 366)
            wishes.time.by_day |= {str(today + dt.timedelta(days=ahead)): 0 for ahead in range(count)}
            text = _blanked(text, start, end)
    return text


def _take_length(wishes: Wishes, text: str, today: dt.date) -> None:
    """A plan "for ten days" or "by 3 June" has an end, though no exam."""
    if wishes.time.by_day and wishes.asks != "make":
        return
    deadline = find_date(text, today)
    named = text[slice(*deadline.span)] if deadline else ""
    if deadline and not set(days_named(named, today)) & set(wishes.time.by_day):
        wishes.question = wishes.question or deadline.question
        wishes.days = max(1, (deadline.date - (wishes.start or today)).days) if deadline.date else None
    elif span := _SPAN.search(text):
        wishes.days = days_in(span["length"] or f"{span['count']} {span['unit']}", today) or None
    elif week := _THE_WEEK.search(text):
        wishes.days = 7 - today.weekday() if week[1].lower() == "weekend" else days_in(f"a {week[1]}", today)
        wishes.asks = "what-next"
    elif wishes.asks == "make" and re.search(r"(?i)\b(?:for|my) (?:today|tonight|day)\b", text):
        wishes.asks, wishes.days, wishes.shown_days = "what-next", 1, [str(today)]


def _unkept(text: str, rest: str, today: dt.date) -> list[str]:
    """The clauses that set a condition of which nothing could be read."""
    unkept = []
    for start, end in clauses(rest, []):
        clause = rest[start:end]
        is_read = "#" in clause or minutes_in(clause) is not None or days_named(clause, today) or _SPAN.search(clause)
        if any(exam.is_news for exam in read_exams(text[start:end], today)) or clause.rstrip().endswith(" then"):
            continue
        is_condition = _WISH.search(clause) and not (is_read or _REDOES.search(clause))
        if is_condition or _TIME_OF_DAY.search(clause):
            unkept.append(text[start:end].strip())
    return unkept
