"""What the model says of each claim, and what code makes of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from studybus.contracts.artifacts import Citation, Issue
from studybus.contracts.library import Passage
from studybus.text.quotes import fold
from studybus.text.words import count_words, terms
from studybus_services.critic.evidence import SUBSTANTIAL_WORDS, locate, verbatim
from studybus_services.critic.figures import missing_figures, number_fault
from studybus_services.critic.model.batches import Numbered, Sheet, Strict

Kind = Literal["supported", "unsupported", "contradicted", "analogy", "example", "no_claim"]
_ELLIPSIS = re.compile(r"\s*\[?(?:…|\.\.\.)\]?\s*")
_NO_PROBLEM = re.compile(r"\W*(?:none|null|n/?a|ok|no (?:problems?|issues?)(?: found)?)?\W*", re.IGNORECASE)


class Evidence(Strict):
    source: int
    quote: str = Field(description="Copied from that source, word for word")


class Finding(Numbered):
    evidence: list[Evidence]
    finding: Kind
    problem: str = Field(description="What is wrong, in one sentence. Empty if nothing is")


class Findings(Sheet[Finding]):
    pass


class ReportFindings(Findings):
    suggestions: list[str]
    needs_more_research: bool


@dataclass(frozen=True)
class Ruling:
    kind: Kind | Literal["unreviewed"]
    citations: Sequence[Citation] = ()
    fault: Issue | None = None


def refusal(kind: str, message: str, quote: str) -> Ruling:
    return Ruling("unsupported", fault=Issue(type=kind, message=message, quote=quote))


def stated(problem: str) -> str:
    return "" if _NO_PROBLEM.fullmatch(problem) else " ".join(problem.split())[:500]


def rule(claim: str, finding: Finding, shown: Sequence[Passage], sources: Sequence[Passage]) -> Ruling:
    """A finding stands only if it names no problem, and support only if every quote is real and substantial."""
    problem = stated(finding.problem)
    if finding.finding == "contradicted":
        return refusal("contradicted", problem or "This is at odds with the sources.", claim)
    if finding.finding == "unsupported" or problem:
        return refusal("unsupported", problem or "The sources do not say this.", claim)
    if finding.finding != "supported" or not sources:
        return Ruling(finding.finding)
    seen = {source.id for source in shown}
    if own := verbatim(claim, sorted(sources, key=lambda source: source.id not in seen)):
        return Ruling("supported", [own])
    citations = []
    for evidence in finding.evidence:
        named = shown[evidence.source - 1].id if 1 <= evidence.source <= len(shown) else None
        found = _citations(evidence.quote, sorted(sources, key=lambda source: source.id != named))
        if not found:
            return refusal("quote_not_found", "The words offered in support of this are not in the sources.", claim)
        citations += found
    needed = min(SUBSTANTIAL_WORDS, count_words(claim))
    if not any(count_words(each.quote) >= needed and terms(each.quote) for each in citations):
        return refusal("unsupported", "No passage of any substance was found to support this.", claim)
    return Ruling("supported", citations)


def hold_to_evidence(claim: str, ruling: Ruling, *, same_language: bool) -> Ruling:
    """A real quote must also hold the claim's numbers, and be about the same thing."""
    if not ruling.citations:
        return ruling
    evidence = "\n".join(f"{each.section or ''}\n{each.quote}" for each in ruling.citations)
    if missing := missing_figures(claim, evidence):
        return wrong_number(missing, claim)
    said = set(terms(claim))
    if same_language and len(said) >= SUBSTANTIAL_WORDS and said.isdisjoint(terms(evidence)):
        return refusal("unsupported", "The passage offered in support of this is about something else.", claim)
    return ruling


def wrong_number(missing: Sequence[str], quote: str) -> Ruling:
    return Ruling("unsupported", fault=number_fault(missing, quote))


def _citations(quote: str, sources: Sequence[Passage]) -> list[Citation]:
    """One citation; or several, where the quote skips words or joins lines that an excerpt brought together."""
    if whole := locate(quote, sources):
        return [whole]
    parts = [locate(part, sources) for line in quote.splitlines() for part in _ELLIPSIS.split(line) if fold(part)]
    return [part for part in parts if part] if all(parts) else []
