"""What a learner's words ask for, as far as their grammar shows it."""

import re
from functools import partial

from rapidfuzz.distance import OSA

from studybus.text import grammar
from studybus.text.numbers import SPELT
from studybus.text.words import query_terms, respell, terms, words
from studybus_services.tutor import topics

_pattern = partial(re.compile, flags=re.IGNORECASE)
_SHORTHAND = {
    **{f"{word}s": f"{word} is" for word in ("what", "who", "where", "when", "how", "why")},
    **{f"{verb}nt": f"{verb} not" for verb in ("do", "does", "did", "is", "are", "was", "were", "could", "would")},
    **dict.fromkeys(("wat", "wht", "wut"), "what"),
    **dict.fromkeys(("btw", "btwn"), "between"),
    **dict.fromkeys(("pls", "plz"), ""),
    "diff": "difference",
    "eqn": "equation",
    "defn": "definition",
}
_ASKING_WORDS = ("difference", "differences", "between", "definition", "explain")
"""The library mends only the material's words, and these are seldom among them."""
_ABOUT_A_SUBJECT = _pattern(
    r"(?:(?:what(?: is| are| was| were|['’]s) )?(?:the )?(?:differences? between|def(?:inition)? of|meaning of)"
    r"|what(?: is| are| was| were|['’]s)(?: meant by)?|who (?:is|was|were)|how (?:does|do)(?=.* work$)"
    r"|what (?:does|do)(?=.* mean$)) "
    r"(?P<subject>.+?)(?: work| mean| again| exactly)?"
)
_AND = _pattern(r",|\s(?:and|or|vs\.?|versus)\s")
_CARRIED = re.compile(r"(.+?)\s\((.+)\)")
_MONTH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_AMOUNT = re.compile(r"(?<![\w.,])\d++(?:[.,]\d+)*+(?!st|nd|rd|th)")
_YEAR = r"(?:1\d|20)\d\ds?\b"
_DATE = re.compile(
    rf"\b(?:\d\d? )?(?:{_MONTH})[a-z]*\.? (?:\d\d?\b,? ?)?(?:{_YEAR})?|\b{_YEAR}[-–]\d+"
    rf"|\b(?:[Ii]n|[Bb]y|[Ff]rom|[Bb]etween|[Aa]fter|[Bb]efore|[Ss]ince|until|the) {_YEAR}(?: (?:and|to) {_YEAR})?"
)
_MEASURE = _pattern(r"\bhow (?:many|much|long|old|far|often|big)\b")
_ANSWER_SHAPES = [
    (_pattern(asks), re.compile(shape))
    for asks, shape in (
        (r"\b(?:formula|equation)s?\b", r"[=∝]"),
        (
            r"\bwhen\b|\b(?:what|which) (?:year|century|decade|date|day)",
            rf"\b(?:\d{{3,4}}s?|centur\w+|(?:{_MONTH})\w*|\w+day|ago|\d+/\d+)\b",
        ),
        (rf"{_MEASURE.pattern}|\bpercent|\bworth\b", rf"(?i)\d|\b(?:{SPELT}|half|hundred|thousand|[mb]illion)"),
        (r"\b(?:who|whom|whose|where)\b", r"(?<=[\w,] )[A-Z][a-z]+"),
        (r"\bwhy\b", r"\b(?:because|since|due to|so that|in order to|reasons?|therefore|as a result)\b"),
    )
]
_FACETS = frozenset(terms("formula equation definition meaning example steps stages types kinds parts causes unit"))
YES_OR_NO = _pattern(r"\W*(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b")
COMPARES = _pattern(r"\b(?:vs|versus|differ\w*|compare)\b")
REASONING = _pattern(rf"(?!{_MEASURE.pattern})\b(?:why|how)\b")
EXAMPLE_WANTED = _pattern(r"\b(?:an|another|some|me|with|more) examples?\b")


def tidied(topic: str | None) -> str:
    """In "why? (tides)" only the topic that was carried over says what to look for."""
    carried = _CARRIED.fullmatch(topic or "")
    text = carried[2] if carried and not terms(carried[1]) else topic or ""
    slips = {typed: word for typed in words(text) for word in _ASKING_WORDS if OSA.distance(typed, word) == 1}
    slips = {typed: word for typed, word in slips.items() if typed.removesuffix("s") not in _ASKING_WORDS}
    return topics.without_request(respell(re.sub(r"\bb/w\b", "between", text), _SHORTHAND | slips)).strip()


def subject_of(asked: str) -> str | None:
    """A topic itself, or the X of "What is X?" or "How does X work?". None for any other question."""
    about = _ABOUT_A_SUBJECT.fullmatch(asked.strip("?？ "))
    if about and not any(map(topics.is_question, _AND.split(about["subject"]))):
        return str(about["subject"])
    bare = asked.rstrip("?？ ") if asked.isascii() else asked
    asks = topics.is_question(bare) or re.search(r"(?i)\b(?:what|whom?|which)\b", bare)
    return bare if topics.names_a_part(asked) or not asks else None


def is_name(subject: str) -> bool:
    """Whether it is a term, which the material must use to treat it, rather than a description."""
    wanted = query_terms(subject)
    described = re.search(r"\w (?:the|an?|in|for|on|to|by|with|between|during|from) ", subject)
    return len(wanted) <= 3 and not described and not asks_facet(subject)


def facets(question: str) -> frozenset[str]:
    """Words that say what is wanted of a subject, and so need not stand in the answer."""
    return _FACETS.union(*map(terms, _MEASURE.findall(question)))


def things_in(question: str) -> list[str]:
    """The words of its noun phrases, as far as an article or a preposition shows where those begin."""
    found, within = [], False
    for word in grammar.TOKEN.findall(question):
        is_noun = within and grammar.may_be_in_term(word) and not grammar.is_participle(word)
        if is_noun and grammar.singular(word) not in grammar.VAGUE_NOUNS | grammar.VAGUE_MODIFIERS:
            found.append(word)
        within = is_noun or word.lower() in grammar.ARTICLES | grammar.PREPOSITIONS - {"to"}
    return [word for word in found if not facets(question).issuperset(terms(word))]


def asks_facet(subject: str) -> bool:
    """As "stages of mitosis" and "mitosis stages" do."""
    wanted = query_terms(subject)
    return len(wanted) > 1 and (wanted[-1] in _FACETS or (wanted[0] in _FACETS and " of " in subject))


def is_problem(asked: str) -> bool:
    """Whether it gives amounts to work with, as dates and ordinals are not."""
    return len(_AMOUNT.findall(_DATE.sub("", asked))) > 1


def without_figures(problem: str) -> str:
    """A problem's numbers and units say nothing of where it is taught."""
    return re.sub(r"(?<!\S)\S*\d\S*(?:\s+\w+)?", "", problem) if re.search(r"\d.*\d", problem) else problem


def as_question(asked: str) -> str:
    """As the trained reader is used to seeing them."""
    opening = "What are the" if re.match(r"\w+s of ", asked) else "What is"
    text = asked if topics.is_question(asked) else f"{opening} {asked}"
    return f"{text[0].upper()}{text[1:].rstrip('?. ')}?"


def listed_subjects(topic: str) -> list[str]:
    return [part.strip() for part in _AND.split(topic) if query_terms(part)]


def answer_shape(question: str, sentence: str) -> bool | None:
    """Whether a sentence brings a date for "when", a number for "how many" and so on. None where any shape will do."""
    shape = next((shape for asks, shape in _ANSWER_SHAPES if asks.search(question)), None)
    return shape and any(found not in question for found in shape.findall(sentence))
