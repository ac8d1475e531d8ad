"""The values that a clause gives for a task's fields. A user's agent with a field of the same name gets them too."""

import re
from collections.abc import Callable
from typing import Any

from studybus.text.study_times import minutes_in
from studybus.text.words import words
from studybus_services.router.offline.grammar import EXAM, NUMBER, number, pattern
from studybus_services.router.schemas import Fields

_CHOICES = {
    "approach": {
        "hints": r"hints?|clues?|(?:don't|without|not) (?:tell|giv)\w* (?:me |it )?(?:the answer|away)",
        "lesson": r"(?:a|interactive) lesson|socratic",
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
    "forms": {
        "choice": r"multiple\W?choice|mcqs?",
        "cloze": r"cloze|blanks?|gaps?|missing words?",
        "numeric": r"calculations?|numeric(?:al)?",
        "written": r"(?:short|long|free)\W(?:answer|response)|written|open\W?ended|essay",
    },
    "style": {
        "formula-sheet": r"formula[es]?|equations?",
        "study-notes": r"(?:study|revision|review|make|take|write|need|into|detailed|some|me) notes|^\W*notes|"
        r"(?:cheat|revision) ?sheet|study guide|outline",
        "deep-analysis": r"analy[sz]\w+|critique|evaluate",
        "key-points": r"(?:key|main|important|big) (?:points?|ideas?|facts|concepts|terms|things)|"
        r"take\W?aways?|bullets?|highlights",
        "summary": r"summar\w+|sum|recap|overview",
    },
    "length": {
        "brief": r"brief(?:ly)?|short(?:er|en)?|quick(?:ly)?|concise|tl;?dr|gist|(?:a|one) paragraph|sentences?",
        "detailed": r"detail(?:ed|s)?|long(?:er)?|thorough|comprehensive|in\Wdepth",
    },
    "form": {"brief": r"brief(?:ing|ly)?|short(?:er)?|quick", "report": r"report"},
    "level": {
        "beginner": r"beginner|novice|newbie|new to|from scratch|know nothing",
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
_COUNT = pattern(
    rf"(?<![\w.])({NUMBER})(?!\d|\W*(?:days?|weeks?|hours?|hrs?\b|h\b|min|words?|st\b|nd\b|rd\b|th\b|%|more time))"
)
_NOT_A_COUNT = pattern(
    r"\b(?:chapter|ch|unit|week|lecture|section|grade|year|page|in|hard|easy|harder|easier|new|this|that)\W*$"
)
_NONE_OF = pattern(r"\b(?:no|not|without|instead of|rather than|don't want)(?: (?:any|more|fill in the))? $")
_MOCK = pattern(r"\b(?:mock|timed|practi[cs]e (?:\w+ )?(?:exam|paper|final)|simulat\w+)\b")
_TIMED = pattern(rf"{_MOCK.pattern}|\b(?:{EXAM}|paper)\b")
_MOCK_MINUTES = 30
_WORDS = pattern(rf"({NUMBER})\W?words?\b")
_POINTS = pattern(rf"({NUMBER}) (?:(?:bullet|key|main) )?(?:points|bullets|lines|takeaways)\b")
_DAYS = pattern(rf"\b({NUMBER}|an?)-? ?(day|week|month)s?\b")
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


def read_goal(text: str) -> str | None:
    goal = _GOAL.search(text)
    return goal[1].strip() if goal else None


def _days(text: str) -> int | None:
    lengths = (each for each in _DAYS.finditer(text) if each[0].lower() != "a day")
    return next(
        (round((number(n) or 1) * {"w": 7, "m": 30}.get(unit[0], 1)) for n, unit in map(re.Match.groups, lengths)), None
    )


def _named_choice(text: str, choices: list[Any]) -> Any:
    spoken = f" {' '.join(words(text))} "
    return next((each for each in choices if f" {' '.join(words(str(each)))} " in spoken), None)


def _count(text: str) -> int | None:
    counts = (each for each in _COUNT.finditer(text) if not _NOT_A_COUNT.search(text, 0, each.start()))
    return next((int(number(each[1])) for each in counts), None)


def _forms(text: str) -> list[str] | None:
    named = {form: found for form, asked in _PATTERNS["forms"].items() if (found := asked.search(text))}
    refused = [form for form, found in named.items() if _NONE_OF.search(text, 0, found.start())]
    others = [form for form in ("cloze", "written") if form not in refused] if "choice" in refused else None
    return [form for form in named if form not in refused] or others


def _hours(text: str) -> float | None:
    minutes = minutes_in(text)
    return None if minutes is None else minutes / 60


def _exam_minutes(text: str) -> int | None:
    if not _TIMED.search(text):
        return None
    return minutes_in(text) or (_MOCK_MINUTES if _MOCK.search(text) else None)


def _length(text: str) -> str | None:
    if (points := _POINTS.search(text)) and number(points[1]) <= 10:
        return "brief"
    if not (asked := _WORDS.search(text)):
        return None
    return "brief" if number(asked[1]) <= 250 else "moderate" if number(asked[1]) <= 550 else "detailed"


def read_action(text: str) -> str | None:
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
    "days": _days,
    "length": _length,
    "action": read_action,
    "minutes": _exam_minutes,
    "forms": _forms,
    "focus": _focus,
    "goals": read_goal,
}
