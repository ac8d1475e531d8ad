"""The shapes that an English request takes, whichever agent it is for."""

import re

from studybus.text.grammar import word_set
from studybus.text.numbers import SPELT, whole_number
from studybus.text.words import STOP_WORDS


def pattern(source: str) -> re.Pattern[str]:
    """Ignores case. A space stands for any white space, and an apostrophe for either kind or none."""
    return re.compile(source.replace(" ?", r"\s*").replace(" ", r"\s+").replace("'", "['’]?"), re.IGNORECASE)


NUMBER = rf"(?:\d{{1,6}}(?:[.,]\d{{1,2}})?|{SPELT}|dozen\b|couple\b)"
EXAM = r"(?:exams?|tests?|finals?|midterms?|quiz|mocks?|boards|assessments?|examination)"
QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”')

TEACHING_VERBS = word_set(
    """explain explaining teach reteach describe define clarify understand summarize summarise summarizing
    summarising condense shorten analyze analyse research researching investigate learn master memorize memorise eli5"""
)
"""Their object is the topic, whatever its words: "explain simple harmonic motion"."""
ASKED_FOR = word_set(
    """quiz test questions question qs mcq mcqs problems exercises drill practice practise blanks plan schedule
    timetable summary overview recap gist tldr outline points takeaways ideas notes guide sheet cheatsheet analysis
    report brief sources evidence flashcards flashcard cards deck review explanation analogy example examples hint
    hints lesson mock exam"""
)
FRAME = (
    (STOP_WORDS | ASKED_FOR | TEACHING_VERBS)
    | word_set(
        """give gimme get make create build write generate prepare put together come set start take see turn convert
    show tell say ask throw hit find look go going walk talk break sum list help check try let lets want wanna need like
    know got dont im ive id ill whats cant still really please pls plz thanks u now today first next another ones
    bit lot quick quickly short shorter long longer briefly detailed detail details depth deep full simple
    simpler simply plain easy easier hard harder tough tougher difficult tricky medium mixed difficulty basic
    basics beginner advanced technical step steps terms words english multiple choice fill blank calculation written
    answer timed pop exams final finals midterm style key main important bullet bullets study studying revise revision
    cheat formula flash day days week weeks month months hour hours minute minutes min mins page paragraph sentence
    sentences lines new different using use based covering citations references knowledge understanding myself remember
    understood learned learnt confused lost stuck way time round ok okay afterwards something stuff things weak
    due topics ready mistakes wrong missed tomorrow mean asking"""
    )
) - {"why", "how"}

FILLER = pattern(
    r"^(?:[\W_]*?(?:hi|hey|hello|yo|ok|okay|alright|so|well|um+|hm+|wait|oh|great|cool|thanks|thank you|"
    r"please|pls|plz|now|also|just|and|but|then|first|firstly|maybe|actually|quickly|kindly)\b(?![-’]| for\b))"
    r"*[\s,.!:;)*•-]*"
)
_MAY_NAME = pattern(r"\b(?:great|cool|well|just|first|wait) (?=([a-z]+))(?!compare|wh|how)")
"""These open a name as often as a request: "great depression", "first law"."""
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
    rest = FILLER.sub("", text, count=1)
    last = next((each for each in _MAY_NAME.finditer(text) if each.end() == len(text) - len(rest)), None)
    return text[last.start() :] if last and last[1].lower() not in FRAME else rest or text.strip()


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
