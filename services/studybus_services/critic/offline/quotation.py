"""Offline text is quotation, so code alone can verify it."""

import html
import re
from collections.abc import Sequence

from studybus.contracts.artifacts import Artifact, Citation, Explanation, Issue, Report, Verdict
from studybus.contracts.checking import Draft, Review
from studybus.text.plain import plain_sentence
from studybus.text.quotes import MARKER, UNSUPPORTED_MARK, fold
from studybus_services.critic.citations import with_section_citations
from studybus_services.critic.claims import Claim, Splitter, parts_of, undecorated, with_parts
from studybus_services.critic.evidence import locate
from studybus_services.critic.misquotations import misquotations
from studybus_services.critic.verdicts import verdict_of

_EDGES = " \"'.,;:|。"
_WORD_PART = "0-9a-zà-ɏͰ-ӿ"


def review_quotation(draft: Draft) -> Review:
    artifact = draft.artifact if draft.artifact.citations else _cited(draft)
    sections = artifact.sections if isinstance(artifact, Report) else []
    cited = [*artifact.citations, *(each for section in sections for each in section.citations)]
    faults = misquotations(cited, draft.sources)
    false = {fault.quote for fault in faults}
    real = [each.quote for each in cited if each.quote not in false]
    quotes = [form for quote in real for form in (fold(quote), _bare(quote), _bare(plain_sentence(quote)))]
    rows = {_cells(_bare(plain_sentence(quote))) for quote in real}
    framing = [bare for lines in draft.framing for line in lines.splitlines() if (bare := _bare(line))]
    quoted: list[Claim] = []
    unsupported: list[str] = []

    def check(text: str) -> str:
        # Quotations that lack a full stop run together, and only the marker between them shows the seam.
        seamed = {_bare(piece) for piece in MARKER.split(text)[::2]}

        def suffix(claim: Claim) -> str | None:
            said = _bare(claim.written)
            labelled = (said[len(label) :].strip(_EDGES + "-") for label in framing if said.startswith(label))
            is_row = _cells(said) in rows or _cells(said, framing) in rows
            if (
                is_row
                or any(_within(each, quotes) for each in (said, *labelled) if each)
                or _joins(said, seamed, quotes)
            ):
                quoted.append(claim)
            elif said and not _within(said, framing):
                unsupported.append(claim.text)
                return f"{_markers(claim)}{UNSUPPORTED_MARK}"
            return None

        return Splitter(draft.framing, len(artifact.citations)).rewrite(text, suffix)

    text = check(artifact.text)
    marked = with_section_citations(with_parts(artifact, [check(part) for part in parts_of(artifact)]))
    unsupported = list(dict.fromkeys(unsupported))
    faults += [Issue(type="unsupported", message="These are not the source's words.", quote=q) for q in unsupported]
    gap = None if quoted else "No sentence of it was found in the sources."
    verdict = verdict_of(faults, gap, sourced=True, method="code")
    # Real quotations that may not answer earn no badge, and neither does a lesson's turn that quotes nothing.
    if isinstance(artifact, Explanation) and not faults and (not artifact.answered or (artifact.lesson and gap)):
        verdict = Verdict()
    checked = marked.model_copy(update={"text": text, "verdict": verdict})
    return Review(artifact=checked, faults=faults, unsupported_claims=unsupported)


def _cited(draft: Draft) -> Artifact:
    """In a draft that brings no citations, [n] points to the nth source, which must hold the words before it."""
    artifact, numbered = draft.artifact, dict[Citation, int]()
    if isinstance(artifact, Report):
        return artifact
    claims = Splitter(draft.framing, len(draft.sources)).claims(artifact.text)
    # One marker may close several sentences.
    named = {
        claim.name: next((each.cited for each in claims[at:] if each.cited), ()) for at, claim in enumerate(claims)
    }

    def suffix(claim: Claim) -> str:
        found = locate(claim.text, [draft.sources[place] for place in named[claim.name]])
        return f"[{numbered.setdefault(found, len(numbered) + 1)}]" if found else ""

    text = Splitter(draft.framing, len(draft.sources)).rewrite(artifact.text, suffix)
    return artifact.model_copy(update={"text": text, "citations": [*numbered]}) if numbered else artifact


def _markers(claim: Claim) -> str:
    return "".join(f"[{place + 1}] " for place in claim.cited)


def _bare(text: str) -> str:
    unescaped = undecorated(html.unescape(text).replace("\\", ""))
    unmarked = MARKER.sub(lambda marker: marker[0] if marker[1].startswith("0") else "", unescaped)
    return fold(undecorated(unmarked)).strip(_EDGES)


def _cells(row: str, columns: Sequence[str] = ()) -> str:
    """A whole row's values in order, without the columns' names that stand before them."""
    for name in sorted(columns, key=len, reverse=True):
        row = re.sub(f"(?:^|(?<=; )){re.escape(name)}: ", "", row)
    return " ".join(re.sub("[|;:]", " ", row).split())


def _within(said: str, texts: Sequence[str]) -> bool:
    """In whole words: "possible" is not within "impossible"."""
    holding = [text for text in texts if said in text]
    if not holding:
        return False
    opening = f"(?<![{_WORD_PART}])" if re.match(f"[{_WORD_PART}]", said[:1]) else ""
    closing = f"(?![{_WORD_PART}]|[.,]\\d)" if re.match(f"[{_WORD_PART}]", said[-1:]) else ""
    return any(re.search(f"{opening}{re.escape(said)}{closing}", text) for text in holding)


def _joins(said: str, seamed: set[str], quotes: Sequence[str]) -> bool:
    """Whether `said` is the end of one marked quotation, followed by more quotation."""
    for cut in (gap.start() for gap in re.finditer(" ", said)):
        head, tail = said[:cut].strip(_EDGES), said[cut:].strip(_EDGES)
        if head and any(piece.endswith(head) for piece in seamed) and _within(head, quotes):
            return _within(tail, quotes) or _joins(tail, seamed, quotes)
    return False
