"""The shapes that an English request takes, whichever agent it is for."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from studybus.text.grammar import word_set
from studybus.text.phrases import phrase
from studybus.text.words import STOP_WORDS

QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”')
TEACHING_VERBS = word_set(
    """explain explaining teach describe define understand summarize summarise condense shorten analyze analyse research
    investigate learn clarify memorize memorise eli5"""
)
"""Their object is the topic, whatever its words: "explain simple harmonic motion"."""
ASKED_FOR = word_set(
    """quiz test questions question qs mcqs problems exercises drill practice practise plan schedule timetable summary
    analysis overview recap tldr outline points takeaways ideas notes guide sheet cheatsheet report brief sources
    evidence flashcards cards deck review explanation analogy example examples hint lesson mock exam"""
)
FRAME = (STOP_WORDS | ASKED_FOR | TEACHING_VERBS) - {"why", "how"} | word_set(
    """give gimme get make create write generate put together set start take see turn show tell say ask throw hit find
    look go walk break sum help check try keep use lets want wanna need like know got dont im ive id whats still really
    please pls thanks u now today tomorrow first next another ones myself quick briefly short shorter long longer
    detailed detail deep simple simpler plain easy easier hard harder tough tricky medium mixed difficulty step terms
    words lines sentence sentences paragraph page version highlights gist english multiple choice fill blank blanks
    answer calculation timed final midterm style key main important bullet study revision cheat formula day days week
    weeks hour hours minute minutes min using covering citations knowledge remember understood confused lost stuck time
    round ok something stuff things weak due topics mistakes wrong missed mean"""
)

_MAY_NAME = rf"(?:great|well|just|first|wait)(?! (?!(?:{'|'.join(sorted(FRAME))}|wh\w+|how)\b)[a-z])"
"""These open a name as often as a request: "great depression", "first law"."""
_OPENER = (
    rf"[\W_]*?(?:hi|hey|hello|ok|okay|so|cool|thanks|please|pls|now|also|and|but|then|{_MAY_NAME})\b(?![-’]| for\b)"
)
_OPENING = phrase(rf"(?:{_OPENER})*[\s,.!:;)*•-]*")
_MENDED = sorted(TEACHING_VERBS | ASKED_FOR | {word for word in FRAME - STOP_WORDS if len(word) >= 7})
_POLITE = phrase(r"^(?:(?:can|could|would) (?:you|u) |let's |(?:can|could) (?:i|we) (?=get|have|do))")
_QUESTION = phrase(
    r"(?:(?:what|who|how|where|when)(?:'s)?|why|which|(?:is|are|was|were|does|did)(?:n't)?|can|could|would|should|will|"
    r"am|has|do(?! (?:an?|some|my|research)\b))\b"
)
_STATEMENT = phrase(
    r"(?:i|i'm|i've|we|my|it|it's|that|that's|this|they|if|got|exam)\b(?!(?:'d| \w+)? (?:want|wanna|need|like))"
)


def opening(text: str) -> str:
    """The text from its first word that matters."""
    return _OPENING.sub("", text, count=1) or text.strip()


def command(text: str) -> str:
    """The same, without "can you" and its like."""
    return mended(opening(_POLITE.sub("", opening(text))))


def mended(text: str) -> str:
    """With slips put right in the words that frame a request: "expalin", "sumarise"."""
    return re.sub(r"^[A-Za-z]{4,20}\b|\b[A-Za-z]{7,20}\b", _meant, text)


def is_question(text: str) -> bool:
    return bool(_QUESTION.match(command(text)))


def is_statement(text: str) -> bool:
    return bool(_STATEMENT.match(opening(text)))


def _meant(word: re.Match[str]) -> str:
    """A short word is one letter away from too many real ones, so its slip must have the same letters: not "plant"."""
    typed = word[0].lower()
    meant, *_ = process.extractOne(typed, _MENDED, scorer=OSA.distance, score_cutoff=1) or (typed,)
    is_slip = (meant[0], meant[-1]) == (typed[0], typed[-1]) if len(meant) >= 7 else set(meant) == set(typed)
    return meant if is_slip and meant != typed and typed not in FRAME else word[0]
