"""What a learner's words ask for, as far as their grammar shows it."""

import re

from rapidfuzz.distance import OSA

from studybus.agents.lines import Line
from studybus.text.numbers import SPELT
from studybus.text.words import holds_name, query_terms, respell, terms, words
from studybus_services.tutor import topics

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
_ASKING_WORDS = ("difference", "between", "definition", "explain")
"""The library mends only the material's words, and these are seldom among them."""
_ABOUT_A_SUBJECT = re.compile(
    r"(?i)(?:(?:what(?: is| are| was| were|['’]s) )?(?:the )?(?:differences? between|def(?:inition)? of|meaning of)"
    r"|what(?: is| are| was| were|['’]s)(?: meant by)?|who (?:is|was|were)|how (?:does|do)(?=.* work$)"
    r"|what (?:does|do)(?=.* mean$)) (?P<subject>.+?)(?: work| mean| again| exactly)?"
)
_AND = re.compile(r"(?i),|\s(?:and|or|vs\.?|versus)\s")
_AMOUNT = re.compile(r"(?<![\w.,–-])(?!(?:1\d|20)\d\ds?\b)\d++(?:[.,]\d+)*+(?!st|nd|rd|th)")
FACETS = frozenset(terms("formula equation definition meaning example step stage type kind part cause unit worth"))
"""Words that say what is wanted of a subject, and so need not stand in the answer."""
MEASURE = re.compile(r"(?i)\bhow (?:many|much|long|old|far|often|big)\b")
_FORMS = {
    r"formula|equation": "[=∝]",
    rf"{MEASURE.pattern}|\bwhen (?:is|are|was|were|did)\b": rf"(?i)(?<![a-z])\d|\b{SPELT}",
}
_LETTERED = re.compile(
    r"\b([^\W\d]{3,}) (?:A\b(?![.-]\w)|[aiI](?=[?.!]*$|,| (?:is|do|does|and|or|vs|in|for|of)\b(?!-)))"
)


def tidied(topic: str | None) -> str:
    """In "why? (tides)" only the topic that was carried over says what to look for."""
    carried = re.fullmatch(r"(.+?)\s\((.+)\)", topic or "")
    text = carried[2] if carried and not terms(carried[1]) else topic or ""
    slips = {x: word for x in words(text) for word in _ASKING_WORDS if OSA.distance(x.removesuffix("s"), word) == 1}
    return topics.without_request(respell(re.sub(r"\bb/w\b", "between", text), _SHORTHAND | slips)).strip()


def subject_of(asked: str) -> str | None:
    """A topic itself, or the X of "What is X?" or "How does X work?". None for any other question."""
    about = _ABOUT_A_SUBJECT.fullmatch(asked.strip("?？ "))
    if about and not any(map(topics.is_question, _AND.split(about["subject"]))):
        return str(about["subject"])
    bare = asked.rstrip("?？ ") if asked.isascii() else asked
    asks = topics.is_question(bare) or re.search(r"(?i)\b(?:what|whom?|which)\b", bare)
    return bare if topics.names_a_part(asked) or not asks else None


def is_term(subject: str) -> bool:
    """Whether the material must use it to treat it, unlike "mitosis stages" or "risks to a child"."""
    described = re.search(r"\w (?:the|an?|in|for|on|to|by|with|between|during|from) ", subject)
    return len(query_terms(subject)) <= 3 and not described and not asks_facet(subject)


def asks_facet(subject: str) -> bool:
    wanted = query_terms(subject)
    return len(wanted) > 1 and (wanted[-1] in FACETS or (wanted[0] in FACETS and " of " in subject))


def is_yes_or_no(asked: str) -> bool:
    return bool(re.match(r"(?i)\W*(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b", asked))


def wants_reasoning(asked: str) -> bool:
    return bool(re.search(r"(?i)\b(?:why|how)\b", MEASURE.sub("", asked)))


def is_problem(asked: str) -> bool:
    """Whether it gives amounts to work with, as years and ordinals are not."""
    return len(_AMOUNT.findall(asked)) > 1


def without_figures(problem: str) -> str:
    """A problem's numbers and units say nothing of where it is taught."""
    return re.sub(r"(?<!\S)\S*\d\S*(?:\s+\w+)?", "", problem) if re.search(r"\d.*\d", problem) else problem


def listed_subjects(topic: str) -> list[str]:
    return [part.strip() for part in _AND.split(topic) if query_terms(part)]


def has_the_form(question: str, line: str) -> bool | None:
    """Whether a line brings a figure for "when" or "how many", or a formula for "formula". None where any will do."""
    form = next((form for asks, form in _FORMS.items() if re.search(asks, question)), None)
    return bool(re.search(form, line)) if form else None


def lettered_names(asked: str) -> list[str]:
    """Such as "hepatitis a" and "photosystem I", whose letters pass for small words and so are never searched for."""
    return [found[0] for found in _LETTERED.finditer(asked) if terms(found[1])]


def without_namesakes(asked: str, lines: list[Line]) -> list[Line]:
    """Those on hepatitis B go, where hepatitis A was asked about."""
    for name in lettered_names(asked):
        lettered = re.compile(rf"(?i)\b{name[:-2]} (?:[a-z]\d*|i+)\b")
        named = {line: lettered.findall(f"{line.heading}. {line.text}") for line in lines}
        lines = [line for line in lines if not named[line] or any(holds_name(asked, each) for each in named[line])]
    return lines
