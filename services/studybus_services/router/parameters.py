"""The values that a clause gives for a task's fields. A user's agent with a field of the same name gets them too."""

from collections.abc import Callable
from typing import Any

from studybus.text.words import words
from studybus_services.router.grammar import NUMBER, number, pattern
from studybus_services.router.schemas import Fields

_CHOICES = {
    "approach": {
        "hints": r"hints?|clues?|nudge|(?:don't|without|not) (?:tell|giv)\w* (?:me |it )?(?:the answer|away)|socratic",
        "analogy": r"analog(?:y|ies)|metaphors?",
        "step-by-step": r"step\W?by\W?step|in steps|one step at a time|(?:walk|talk|take) me through|worked examples?",
        "technical": r"technical(?:ly)?|rigorous(?:ly)?|formal(?:ly)?|in (?:more )?(?:depth|detail)|deeper",
        "plain": r"simpl(?:e|er|y)|plain(?:ly)?|eli5|like i(?:'m| am)|dumb",
    },
    "difficulty": {
        "mixed": r"mixed|mix of|varied|varying|easy (?:and|to) hard",
        "easy": r"(?:too|not(?: so| as| too)?|less) (?:hard|difficult|tough)|(?<!too\s)easy|easier|simpler?|basic",
        "hard": r"hard(?:er|est)?|tough(?:er|est)?|difficult|trick(?:y|ier)|challeng\w+|advanced|too easy",
        "medium": r"medium|moderate|intermediate",
    },
    "style": {
        "study-notes": r"(?:study|revision|review|cornell|make|take|write|need|into|detailed|some|me) notes|^\W*notes|"
        r"(?:cheat|crib|revision) ?sheet|study guide|outline",
        "deep-analysis": r"analy[sz]\w+|critique|evaluate|close reading|themes",
        "key-points": r"(?:key|main|important|big) (?:points?|ideas?|facts|concepts|terms|things)|"
        r"take\W?aways?|bullets?|highlights",
        "summary": r"summar\w+|sum|recap|overview",
    },
    "length": {
        "brief": r"brief(?:ly)?|short(?:er|en)?|quick(?:ly)?|concise|tl;?dr|gist|nutshell|"
        r"(?:a|one) paragraph|sentences?",
        "detailed": r"detail(?:ed|s)?|long(?:er)?|thorough|comprehensive|in\Wdepth",
    },
    "form": {"brief": r"brief(?:ing|ly)?|short(?:er)?|quick", "report": r"report"},
    "level": {
        "beginner": r"beginner|novice|newbie|new to|from scratch|know nothing|never (?:studied|done|taken)",
        "basics": r"(?:know|have|got) (?:the|some) basics|know a (?:bit|little)",
        "intermediate": r"intermediate",
        "advanced": r"advanced|expert",
    },
}
_PATTERNS = {
    field: {value: pattern(rf"(?<!\w)(?:{source})\b") for value, source in choices.items()}
    for field, choices in _CHOICES.items()
}
_CARDS = pattern(r"\b(?:flash ?cards?|cards?|deck|anki|memori[sz]e)\b")
_OWN_CARDS = pattern(r"\b(?:due|(?:review|through|show|practi[sc]e|study|do|see)(?: me)? (?:my|the)|how many)\b")
_MISTAKES = pattern(r"\b(?:mistakes|wrong|miss|missed)\b")
_MAKES = pattern(r"\b(?:make|create|generate|build|turn|convert|add|put|save)\b")
_COUNT = pattern(rf"(?<![\w.])({NUMBER})(?!\W*(?:days?|weeks?|hours?|min|words?|st\b|nd\b|rd\b|th\b|%|more time))")
_NOT_A_COUNT = pattern(
    r"\b(?:chapter|ch|unit|week|lecture|section|grade|year|page|in|hard|easy|harder|easier|new|this|that)\W*$"
)
_WORDS = pattern(rf"({NUMBER})\W?words?\b")
_POINTS = pattern(rf"({NUMBER}) (?:(?:bullet|key|main) )?(?:points|bullets|lines|takeaways)\b")
_PER_DAY = r" ?(?:(?:a|per|each|every|/) ?(?:day|night|evening|morning|weekday)|daily|nightly)"
DAILY_TIME = pattern(
    rf"(?<![\w.])(?:(?P<half>half an hour)|(?P<hours>{NUMBER}|an?)(?P<before> and a half)?"
    r"(?: of)?-? ?(?:hours?|hrs?|h)\b"
    rf"(?P<after> and a half)?(?: (?:and )?(?P<extra>\d\d) ?min\w*)?|(?P<minutes>{NUMBER})-? ?(?:minutes?|mins?|m)\b)"
    rf"(?P<daily>(?: (?:free|to study|of study))?{_PER_DAY})?(?P<weekly> ?(?:a|per|each|every|/) ?week)?"
)
DURATION = pattern(
    rf"(?:\b(?:for|over|across|in|within) )?(?:\bthe )?(?:\bnext )?\b"
    rf"(?P<count>{NUMBER}|an?|this|next|my|the)(?: of)?-? ?"
    r"(?P<unit>day|week|fortnight|month)s?\b(?! ago| by)"
)
_NO_DURATION = pattern(r"(?:missed|skipped|lost|behind|by|times|once|twice)\W*$")
_FOCUS = pattern(r"\b(?:focus\w*|concentrat\w+|emphasis) on ([^.;?!]+)|\bespecially ([^.;?!]+)")
_GOAL = pattern(
    r"\b(?:my (?:goal|aim) is(?: to)?|i(?:'m| am) aiming (?:for|to)|"
    r"i (?:want|need|hope) to(?= (?:pass|score|get (?:an? |into |at least |\d))))([^.,;?!]+)"
)


def read_parameters(frame: str, fields: Fields) -> dict[str, Any]:
    values = {name: read(frame) for name, read in _READERS.items() if name in fields}
    for name, field in fields.items():
        if values.get(name) is None:
            values[name] = read_choice(name, frame) or _named_choice(frame, field.get("enum", ()))
    return {name: value for name, value in values.items() if value is not None}


def read_choice(field: str, text: str) -> str | None:
    return next((value for value, form in _PATTERNS.get(field, {}).items() if form.search(text)), None)


def daily_minutes(text: str, *, only_daily: bool = False) -> int | None:
    """With `only_daily`, the text must say that the time is for every day."""
    for time in sorted(DAILY_TIME.finditer(text), key=lambda time: not time["daily"]):
        if only_daily and not time["daily"]:
            continue
        if time["hours"]:
            hours = (number(time["hours"]) or 1) + 0.5 * bool(time["before"] or time["after"])
            minutes = hours * 60 + int(time["extra"] or 0)
        else:
            minutes = 30 if time["half"] else number(time["minutes"])
        return round(minutes / 7 if time["weekly"] else minutes)
    return None


def read_goal(text: str) -> str | None:
    goal = _GOAL.search(text)
    return goal[1].strip() if goal else None


def read_days(text: str) -> int | None:
    text = DAILY_TIME.sub("", text)
    for length in DURATION.finditer(text):
        count = number(length["count"])
        unit = {"d": 1, "w": 7, "f": 14, "m": 30}.get(length["unit"][0].lower(), 1)
        if (count or unit > 1) and not _NO_DURATION.search(text, 0, length.start()):
            return round((count or 1) * unit)
    return None


def _named_choice(text: str, choices: list[Any]) -> Any:
    spoken = f" {' '.join(words(text))} "
    return next((each for each in choices if f" {' '.join(words(str(each)))} " in spoken), None)


def _count(text: str) -> int | None:
    counts = (each for each in _COUNT.finditer(text) if not _NOT_A_COUNT.search(text, 0, each.start()))
    return next((int(number(each[1])) for each in counts), None)


def _hours(text: str) -> float | None:
    minutes = daily_minutes(text)
    return None if minutes is None else minutes / 60


def _length(text: str) -> str | None:
    if (points := _POINTS.search(text)) and number(points[1]) <= 10:
        return "brief"
    if not (asked := _WORDS.search(text)):
        return None
    return "brief" if number(asked[1]) <= 250 else "moderate" if number(asked[1]) <= 550 else "detailed"


def _action(text: str) -> str | None:
    if not _CARDS.search(text):
        return None
    if _MISTAKES.search(text):
        return "review"  # Mistakes become cards by themselves.
    return "review" if _OWN_CARDS.search(text) and not _MAKES.search(text) else "make-cards"


def _focus(text: str) -> str | None:
    focus = _FOCUS.search(text)
    return (focus[1] or focus[2]).strip() if focus else None


_READERS: dict[str, Callable[[str], Any]] = {
    "count": _count,
    "hours_per_day": _hours,
    "days": read_days,
    "length": _length,
    "action": _action,
    "focus": _focus,
    "goals": read_goal,
}
