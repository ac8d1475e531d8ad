"""The shapes that an English request takes, whichever agent it is for."""

import re

from studybus.text.numbers import SPELT, whole_number


def pattern(source: str) -> re.Pattern[str]:
    """Ignores case. A space stands for any white space, and an apostrophe for either kind or none."""
    return re.compile(source.replace(" ?", r"\s*").replace(" ", r"\s+").replace("'", "['’]?"), re.IGNORECASE)


NUMBER = rf"(?:\d{{1,6}}(?:[.,]\d{{1,2}})?|{SPELT}|dozen\b|couple\b)"
EXAM = r"(?:exams?|tests?|finals?|midterms?|quiz|mocks?|boards|assessments?|examination)"
QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”')

FILLER = pattern(
    r"^(?:[\W_]*?(?:hi|hey|hello|yo|ok|okay|alright|so|well|um+|hm+|wait|oh|great|cool|thanks|thank you|"
    r"please|pls|plz|now|also|just|and|but|then|first|firstly|maybe|actually|quickly|kindly)\b(?![-’]| for\b))"
    r"*[\s,.!:;)*•-]*"
)
POLITE = pattern(
    r"^(?:(?:can|could|would|will) (?:you|u|ya)(?: please| pls| also| just| maybe)* |"
    r"let's |(?:can|could|may) (?:i|we) (?=get|have|do))"
)
_QUESTION = pattern(
    r"(?:what|wh?at's|wat|why|how|how's|who|who's|whom|whose|when|where|where's|which|is|isn't|are|aren't|was|were|"
    r"does|doesn't|did|didn't|can|could|would|should|will|am|has|do(?! (?:an?|some|my|research)\b))\b"
)
_WISH = pattern(r"(?:i|we)(?:'d| would| also| just| really)* (?:want|wanna|need|like|love)\b(?! to (?:pass|get|be)\b)")
_STATEMENT = pattern(
    r"(?:i|i'm|i've|we|we're|my|our|it|it's|that|that's|there|this|these|those|they|he|she|if|since|because|got)\b"
    rf"|(?:\w+ ){{0,3}}{EXAM} (?:is|in|on (?:\d|the \d|\w+day)|tomorrow|next|coming)\b"
)
REFUSAL = pattern(
    r"(?:don't|do not|no need|no(?! idea| clue)|not|never|without|skip|instead of|rather than|i don't (?:want|need))\b"
)


def opening(text: str) -> str:
    """The text from its first word that matters."""
    return FILLER.sub("", text, count=1) or text.strip()


def command(text: str) -> str:
    """The same, without "can you" and its like."""
    return opening(POLITE.sub("", opening(text), count=1))


def is_question(text: str) -> bool:
    return bool(_QUESTION.match(command(text)))


def is_statement(text: str) -> bool:
    return bool(_STATEMENT.match(opening(text))) and not _WISH.match(opening(text))


def number(text: str) -> float:
    """The value of a match of NUMBER."""
    if text[0].isdigit():
        return float(text.replace(",", "."))
    return whole_number(text) or {"dozen": 12, "couple": 2}.get(text.casefold(), 0)
