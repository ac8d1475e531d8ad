"""Telling a question from a topic."""

import re

from studybus.text.words import query_terms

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
_PART = re.compile(
    r"\b(?:chapter|section|lecture|lesson|week|unit|module|page|slide)s? ?\d|\w\.(?:pdf|md|txt|docx|pptx|epub|html)\b",
    re.IGNORECASE,
)


def without_request(text: str) -> str:
    """ "Explain mitosis." is about "mitosis"."""
    return _REQUEST.sub("", " ".join(text.split())).rstrip(".! ") or text


def is_question(text: str) -> bool:
    return bool(_QUESTION.search(text)) or len(query_terms(text)) > _MAX_TOPIC_TERMS


def names_a_part(question: str) -> bool:
    """Whether it points to "chapter 3", "page 12" or "notes.pdf", which a search by words would not follow."""
    return bool(_PART.search(question))


def title_for(topic: str | None) -> str:
    title = without_request(topic or "Your material")
    title = title if len(title) <= 100 else f"{title[:100].rsplit(' ', 1)[0][:99]}…"
    # "mRNA" and "p53" keep their case.
    return title[0].upper() + title[1:] if re.match(r"[^\W\d_A-Z]+\b", title) else title
