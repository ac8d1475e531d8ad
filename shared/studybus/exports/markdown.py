"""Any artifact as one Markdown file that stands on its own."""

import re
import textwrap
from collections.abc import Sequence
from string import ascii_uppercase

from studybus.contracts.artifacts import Artifact, Citation, Quiz, QuizQuestion
from studybus.contracts.pages import page_label
from studybus.exports.labels import verdict_label
from studybus.text.plain import heading_of

_MARKUP = re.compile(r"[\\`*_\[\]<>$~|]|&(?=#?\w+;)|^[#+-]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_TAG_OR_VERBATIM = re.compile(
    r"(?P<code>^ {0,3}(?P<fence>`{3,}|~{3,})[^`\n]*\n.*?^ {0,3}(?P=fence)[`~]* *$"
    r"|(?<!`)(?P<ticks>`++)[^\n]*?(?<!`)(?P=ticks)(?!`)|\\.)"
    r"|(?P<maths>\$\$[^$]{1,2000}\$\$|\$(?!\s)[^$\n]{1,500}(?<!\s)\$(?!\d))|<(?=[A-Za-z/!?])",
    re.DOTALL | re.MULTILINE,
)


def to_markdown(artifact: Artifact) -> str:
    """The text, its sources and its verdict. A quiz's answer key comes last, so that it can be folded away."""
    titled = artifact.text.lstrip().startswith("# ")
    blocks = [
        "" if titled else f"# {literal(artifact.title)}",
        _without_html(artifact.text.strip()),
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


def printed(questions: Sequence[QuizQuestion]) -> str:
    """The questions and their options, and nothing that shows a key."""
    blocks = []
    for number, question in enumerate(questions, 1):
        marks = f" *({question.marks} marks)*" if question.marks > 1 else ""
        lines = (re.sub(r"\s*\n\s*", " ", option) for option in question.options)
        options = [f"- {letter}) {line}" for letter, line in zip(ascii_uppercase, lines, strict=False)]
        blocks.append("\n".join([f"**{number}.** {question.question}{marks}", "", *options]).strip())
    return "\n\n".join(blocks)


def _without_html(text: str) -> str:
    """Most viewers would run a note's <script>, and swallow the <String> of List<String>."""

    def shown(found: re.Match[str]) -> str:
        if found["maths"]:
            return re.sub(r"<(?=\S)", "< ", found[0])  # A space means nothing to LaTeX, and ends a tag.
        return found["code"] or r"\<"

    return _TAG_OR_VERBATIM.sub(shown, text)


def place_of(citation: Citation) -> str:
    heading = heading_of(citation.section)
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
    if not all(question.key for question in quiz.questions):
        return f"The answer key is shown once {'the exam is handed in' if quiz.minutes else 'you have answered all'}."
    entries = []
    for number, question in enumerate(quiz.questions, 1):
        letter = f"**{ascii_uppercase[question.answer_index]}.** " if question.options else ""
        also = f" (or {', '.join(question.accepted)})" if question.accepted else ""
        scheme = "\n".join(f"- {each.point} ({each.marks} mark{'s' * (each.marks != 1)})" for each in question.scheme)
        texts = map(_without_html, (f"{number}. {letter}{question.key}{also}", scheme, question.explanation))
        parts = (*texts, *(f"Source: {_cited(citation)}" for citation in question.citations))
        entries.append(textwrap.indent("\n\n".join(filter(None, parts)), "    ").lstrip())
    return "\n\n".join(["## Answer key", *entries])
