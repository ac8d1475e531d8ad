"""Telling a question from a topic, and what a question asks for."""

import re

from studybus.text.words import query_terms, terms

_MAX_TOPIC_TERMS = 6
_QUESTION = re.compile(
    r"[?？؟]|^\W*(?:(?:in|on|at|to|for|from|by|with|during) )?(?:who|whom|whose|what|which|when|where|why|how)\b"
    r"|^\W*(?:is|are|was|were|do|does|did|can|could|should|would|has|have|name)\s",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r"^\W*(?:(?:please|(?:can|could) you)\s+)*"
    r"(?:explain|describe|define|compare(?: and contrast)?|(?:tell|teach) me about)(?: to me)?\s+(?=\S)",
    re.IGNORECASE,
)
_ABOUT_A_SUBJECT = re.compile(
    r"(?:what(?: is| are|['’]s)(?: meant by| the differences? between)?|how (?:does|do)(?=.* work$)"
    r"|what (?:does|do)(?=.* mean$)|was (?:ist|sind)|qu['’]est-ce que|qué (?:es|son)) "
    r"(?P<subject>.+?)(?: work| mean)?",
    re.IGNORECASE,
)
_PART = re.compile(
    r"\b(?:chapter|section|lecture|lesson|week|unit|module|page|slide)s? ?\d|\w\.(?:pdf|md|txt|docx|pptx|epub|html)\b",
    re.IGNORECASE,
)
_AND = re.compile(r",|\s(?:and|or|vs\.?|versus)\s", re.IGNORECASE)
_NUMBER = r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|half|third|hundred|thousand|million|billion)"
_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_ANSWER_SHAPES = [
    (re.compile(asks, re.IGNORECASE), re.compile(shape))
    for asks, shape in (
        (r"\bwhen\b|\b(?:what|which) (?:year|century|decade|date)", rf"\b(?:\d{{3,4}}s?|centur\w+|{_MONTH}|ago)\b"),
        (r"\bhow (?:many|much|long|old|far)\b|\bpercent", f"(?i){_NUMBER}"),
        (r"\b(?:who|whom|whose|where)\b", r"(?<=[\w,] )[A-Z][a-z]+"),
        (r"\bwhy\b", r"\b(?:because|since|due to|so that|in order to|reasons?|therefore|as a result)\b"),
    )
]


def without_request(text: str) -> str:
    """ "Explain mitosis." is about "mitosis"."""
    return _REQUEST.sub("", " ".join(text.split())).rstrip(".! ") or text


def without_empty_follow_up(topic: str) -> str:
    """In "why? (tides)" only the topic that was carried over says what to look for."""
    carried = re.fullmatch(r"(.+?)\s\((.+)\)", topic)
    return carried[2] if carried and not terms(carried[1]) else topic


def is_question(text: str) -> bool:
    return bool(_QUESTION.search(text)) or len(query_terms(text)) > _MAX_TOPIC_TERMS


def subject_of(question: str) -> str | None:
    """The X of "What is X?" or "How does X work?"."""
    asked = _ABOUT_A_SUBJECT.fullmatch(question.strip("¿?？ "))
    return asked["subject"] if asked and len(query_terms(asked["subject"])) <= _MAX_TOPIC_TERMS else None


def names_a_part(question: str) -> bool:
    """Whether it points to "chapter 3", "page 12" or "notes.pdf", which a search by words would not follow."""
    return bool(_PART.search(question))


def listed_subjects(topic: str) -> list[str]:
    """The first of "short-term and long-term memory" is "short-term memory"."""
    parts = [part.strip() for part in _AND.split(topic) if query_terms(part)]
    if len(parts) > 1 and (shared := re.fullmatch(r"\w+-(\w+) (\w+)", parts[-1])):
        return [f"{part} {shared[2]}" if part.endswith(f"-{shared[1]}") else part for part in parts]
    return parts


def compared_subjects(topic: str) -> list[str]:
    compared = re.search(r"\b(?:differences? between|compare) (.+)", topic, re.IGNORECASE)
    return listed_subjects(compared[1].strip("?. ")) if compared else []


def wants_example(request: str) -> bool:
    return bool(re.search(r"\b(?:an|another|some|me|with|more) examples?\b", request, re.IGNORECASE))


def has_answer_shape(question: str, sentence: str) -> bool:
    """Whether a sentence brings a date for "when", a number for "how many", a name for "who" or a cause for "why"."""
    shape = next((shape for asks, shape in _ANSWER_SHAPES if asks.search(question)), None)
    return shape is not None and any(found not in question for found in shape.findall(sentence))


def title_for(topic: str | None) -> str:
    title = without_request(topic or "Your material")
    title = title if len(title) <= 100 else f"{title[:99].rstrip()}…"
    # "mRNA" and "p53" keep their case.
    return title[0].upper() + title[1:] if re.match(r"[^\W\d_A-Z]+\b", title) else title
