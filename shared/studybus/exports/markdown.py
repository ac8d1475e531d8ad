"""Any artifact as one Markdown file that stands on its own."""

import re
import textwrap
from collections.abc import Sequence
from string import ascii_uppercase

from studybus.contracts.artifacts import Artifact, Citation, Quiz
from studybus.contracts.pages import page_label
from studybus.exports.labels import verdict_label

_MARKUP = re.compile(r"[\\`*_\[\]<>$~|]|&(?=#?\w+;)|^[#+-]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def to_markdown(artifact: Artifact) -> str:
    """The text, its sources and its verdict. A quiz's answer key comes last, so that it can be folded away."""
    titled = artifact.text.lstrip().startswith("# ")
    blocks = [
        "" if titled else f"# {literal(artifact.title)}",
        artifact.text.strip(),
        *(f"> {literal(notice)}" for notice in artifact.notices),
        # A quiz's quotations give its answers away, so they stand in the key.
        "" if isinstance(artifact, Quiz) else _sources(artifact.citations),
        _verdict(artifact),
        _answer_key(artifact) if isinstance(artifact, Quiz) else "",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def literal(text: str) -> str:
    """`text` on one line, escaped so that Markdown shows it as it is."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def place_of(citation: Citation) -> str:
    heading = citation.section and citation.section.rsplit(" > ", 1)[-1]
    page = page_label(citation.document, citation.page)
    return ", ".join(filter(None, (citation.document, heading, page, citation.url)))


def _cited(citation: Citation) -> str:
    return f"{literal(place_of(citation))}: “{literal(citation.quote)}”"


def _sources(citations: Sequence[Citation]) -> str:
    entries = "\n".join(f"{number}. {_cited(citation)}" for number, citation in enumerate(citations, 1))
    return entries and f"## Sources\n\n{entries}"


def _verdict(artifact: Artifact) -> str:
    verdict, label = artifact.verdict, verdict_label(artifact)
    if label is None:
        return ""
    how = "" if verdict.status == "unchecked" else f" (checked by {'code' if verdict.method == 'code' else 'a model'})"
    issues = "\n".join(
        f"- {literal(issue.message)}" + (f" “{literal(issue.quote)}”" if issue.quote else "")
        for issue in verdict.issues
    )
    return f"## Verdict\n\n{label}{how}. Engine: {literal(artifact.engine)}.\n\n{issues}".strip()


def _answer_key(quiz: Quiz) -> str:
    entries = []
    for number, question in enumerate(quiz.questions, 1):
        key = f"{number}. **{ascii_uppercase[question.answer_index]}.** {question.key}"
        parts = (key, question.explanation, *(f"Source: {_cited(citation)}" for citation in question.citations))
        entries.append(textwrap.indent("\n\n".join(filter(None, parts)), "    ").lstrip())
    return "\n\n".join(["## Answer key", *entries])
