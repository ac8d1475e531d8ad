"""The values that a clause gives for a task's fields. A user's agent with a field of the same name gets them too."""

import datetime as dt
import re
from collections.abc import Callable
from typing import Any

from studybus.text.date_words import EXAM, LENGTH
from studybus.text.dates import days_in
from studybus.text.phrases import NUMBER, number, phrase
from studybus.text.study_times import minutes_in
from studybus.text.words import words
from studybus_services.router.schemas import Fields

# For a field's values, the words that ask for each besides its own name. The first that is found wins.
_CHOICES = {
    "approach": {
        "hints": r"hints?|clues?",
        "lesson": r"a lesson",
        "analogy": r"analog(?:y|ies)",
        "step-by-step": r"step\W?by\W?step|(?:walk|talk) me through|worked examples?",
        "technical": r"technical|in (?:more )?(?:depth|detail)",
        "plain": r"simpl(?:e|er|y)|plain|eli5|like i(?:'m| am)",
    },
    "difficulty": {
        "easy": r"(?:too|not(?: too)?|less) (?:hard|difficult)|(?<!too\s)easy|easier|simpler?",
        "hard": r"hard(?:er)?|tough(?:er)?|difficult|tricky|challeng\w+|too easy",
    },
    "forms": {
        "choice": r"multiple\W?choice|mcqs?",
        "cloze": r"cloze|(?:fill in (?:the )?)?blanks?|type (?:in )?(?:the |my )?answers?",
        "numeric": r"calculations?|numeric(?:al)?",
        "written": r"(?:short|long)\Wanswer|written|open\W?ended",
    },
    "style": {
        "formula-sheet": r"formula[es]?|equations?",
        "study-notes": r"(?<!my\s)(?<!the\s)notes (?:on|for|from|of)|"
        r"(?:study|revision) (?:notes|guide)|cheat ?sheet|outline",
        "deep-analysis": r"analy[sz]\w+",
        "key-points": r"(?:key|main|important) (?:points?|ideas?)|take\W?aways?|bullets?",
        "summary": r"summar\w+|sum|recap|overview",
    },
    "length": {
        "brief": r"too long|brief(?:ly)?|(?<!too\s)short(?:er|en)?|quick|tl;?dr|gist|(?:a|one) paragraph|sentences?",
        "detailed": r"detail(?:ed|s)?|long(?:er)?|in\Wdepth|too short",
    },
    "form": {"brief": r"brief(?:ing)?|short(?:er)?|quick"},
    "level": {
        "beginner": r"beginner|new to",
        "basics": r"know the basics",
        "intermediate": "intermediate",
        "advanced": "advanced|expert",
    },
}
_PATTERNS = {
    field: {value: phrase(rf"\b(?:{form})\b") for value, form in each.items()} for field, each in _CHOICES.items()
}
_CARDS = phrase(r"\b(?:flash ?cards?|cards?|deck|anki|memori[sz]e)\b")
_OWN_CARDS = phrase(r"\b(?:due|mistakes|wrong|miss(?:ed)?|(?:review|through|show|do)(?: me)? my|how many)\b")
"""Mistakes become cards by themselves."""
_COUNT = phrase(
    rf"(?<![\w.])(?<!chapter\s)(?<!week\s)({NUMBER})(?!\d|\W*(?:days?|weeks?|hours?|hrs?|h|min\w*|words?|st|nd|rd|th)\b)"
)
_MOCK = phrase(r"\b(?:mock|timed|practi[cs]e (?:exam|paper))\b")
_MOCK_MINUTES = 30
_SIZE = phrase(rf"({NUMBER})\W?(?:(words?)|(?:bullet |key )?(?:points|bullets|lines))\b")
_GOAL = phrase(r"\b(?:my (?:goal|aim) is(?: to)?|i (?:want|need) to(?= pass| get (?:an? |\d)))([^.,;?!]+)")


def read_parameters(frame: str, fields: Fields) -> dict[str, Any]:
    values = {name: read(frame) for name, read in _READERS.items() if name in fields}
    spoken = f" {' '.join(words(frame))} "
    for name, field in fields.items():
        named = (each for each in field.get("enum", ()) if f" {' '.join(words(str(each)))} " in spoken)
        values[name] = values.get(name) or read_choice(name, frame) or next(named, None)
    return {name: value for name, value in values.items() if value is not None}


def read_choice(field: str, text: str) -> str | None:
    return next((value for value, form in _PATTERNS.get(field, {}).items() if form.search(text)), None)


def read_goal(text: str) -> str | None:
    return goal[1].strip() if (goal := _GOAL.search(text)) else None


def read_action(text: str) -> str | None:
    return ("review" if _OWN_CARDS.search(text) else "make-cards") if _CARDS.search(text) else None


def _forms(text: str) -> list[str] | None:
    named = {form: found for form, asked in _PATTERNS["forms"].items() if (found := asked.search(text))}
    refused = [
        form for form, found in named.items() if phrase(r"\b(?:no|not|without) $").search(text, 0, found.start())
    ]
    others = [form for form in ("cloze", "written") if form not in refused] if "choice" in refused else None
    return [form for form in named if form not in refused] or others


def _exam_minutes(text: str) -> int | None:
    if _MOCK.search(text):
        return minutes_in(text) or _MOCK_MINUTES
    return minutes_in(text) if re.search(rf"(?i)\b{EXAM}\b", text) else None


def _length(text: str) -> str | None:
    if not (asked := _SIZE.search(text)):
        return None
    size = number(asked[1]) * (1 if asked[2] else 25)  # In words.
    return "brief" if size <= 250 else "moderate" if size <= 550 else "detailed"


_READERS: dict[str, Callable[[str], Any]] = {
    "count": lambda text: (count := _COUNT.search(text)) and int(number(count[1])),
    "hours_per_day": lambda text: (minutes := minutes_in(text)) and minutes / 60,
    "days": lambda text: (span := phrase(rf"\b(?!a day){LENGTH}").search(text)) and days_in(span[0], dt.date.min),
    "focus": lambda text: (focus := phrase(r"\bfocus\w* on ([^.;?!]+)").search(text)) and focus[1],
    "length": _length,
    "action": read_action,
    "minutes": _exam_minutes,
    "forms": _forms,
    "goals": read_goal,
}
