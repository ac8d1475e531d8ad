"""What the model says of each claim, and what code makes of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import Field

from studybus.calculation import CalculationError
from studybus.contracts.artifacts import Citation, Issue
from studybus.contracts.library import Passage
from studybus.text.quotes import fold
from studybus.text.sentences import sentences
from studybus_services.critic.evidence import locate, verbatim
from studybus_services.critic.figures import changed_figures, number_fault, shows_arithmetic
from studybus_services.critic.model.batches import Numbered, Sheet, Strict
from studybus_services.critic.model.calculations import Calculation, miscalculation

Kind = Literal["supported", "unsupported", "contradicted", "analogy", "example", "no_claim"]
TutorKind = Literal[Kind, "general", "working", "pictured", "teaching", "gives_away"]
_ELLIPSIS = re.compile(r"\s*\[?(?:…|\.\.\.)\]?\s*")
_NO_PROBLEM = re.compile(r"\W*(?:none|null|n/?a|ok|no (?:problems?|issues?)(?: found)?)?\W*", re.IGNORECASE)
_PROBLEM = "What is wrong, in one sentence. Empty if nothing is"


# A list whose items end in free text can stop after its first item, so each ends in a short field.
class Evidence(Strict):
    quote: str = Field(description="Copied from a source, word for word")
    source: int


class Finding(Numbered):
    evidence: list[Evidence]
    problem: str = Field(description=_PROBLEM)
    finding: Kind


class TutorFinding(Numbered):
    evidence: list[Evidence]
    calculations: list[Calculation] = []
    problem: str = Field(description=_PROBLEM)
    finding: TutorKind


class Findings(Sheet[Finding]):
    pass


class TutorFindings(Sheet[TutorFinding]):
    pass


class ReportFindings(Findings):
    suggestions: list[str]
    needs_more_research: bool


@dataclass(frozen=True)
class Ruling:
    kind: str
    citations: Sequence[Citation] = ()
    fault: Issue | None = None
    doubt: str | None = None
    """Why the fault may be the reviewer's own slip, which it is asked about once before the writer is blamed."""
    results: Sequence[Calculation] = ()
    """The final answers that the claim gives."""


def refusal(kind: str, message: str, quote: str, doubt: str | None = None) -> Ruling:
    return Ruling("unsupported", fault=Issue(type=kind, message=message, quote=quote), doubt=doubt)


def stated(problem: str) -> str:
    return "" if _NO_PROBLEM.fullmatch(problem) else " ".join(problem.split())[:500]


def rule(claim: str, finding: Finding | TutorFinding, shown: Sequence[Passage], sources: Sequence[Passage]) -> Ruling:
    """A finding stands only if it names no problem, and support only if every quote is real."""
    problem = stated(finding.problem)
    if finding.finding == "gives_away":
        return refusal("gives_away", "This gives away what the learner is to work out.", claim)
    if finding.finding == "contradicted":
        return refusal("contradicted", problem or "This is at odds with the sources.", claim)
    if finding.finding == "unsupported" or problem:
        return refusal("unsupported", problem or "The sources do not say this.", claim)
    found = [_citations(each, shown, sources) for each in finding.evidence]
    citations = [citation for each in found for citation in each]
    if finding.finding != "supported" or not sources:
        return Ruling(finding.finding, citations if finding.finding in ("working", "pictured") else ())
    seen = {source.id for source in shown}
    if own := verbatim(claim, sorted(sources, key=lambda source: source.id not in seen)):
        return Ruling("supported", [own])
    if not all(found):
        message = "The words offered in support of this are not in the sources."
        return refusal("quote_not_found", message, claim, "A quote is not in the sources. Copy it exactly.")
    if not citations:
        return refusal("unsupported", "No passage was found to support this.", claim, "Support needs a quote.")
    return Ruling("supported", citations)


def hold_to_evidence(claim: str, ruling: Ruling, given: str, computed: Sequence[Calculation] = ()) -> Ruling:
    """The quotes must hold the claim's numbers, unless they are `computed` or come from what was `given`."""
    if ruling.kind != "supported" or not ruling.citations:
        return ruling
    quotes = [f"{each.section or ''}\n{each.quote}" for each in ruling.citations]
    sums = [f"{each.expression} = {each.result}" for each in computed if each.expression or each.asked_for]
    places = " ".join(f"{each.document} {each.page or ''}" for each in ruling.citations)
    if missing := changed_figures(claim, "\n".join([*quotes, *sums]), f"{given}\n{places}"):
        doubt = f"No quote holds {', '.join(missing[:5])}. Quote where the sources say it, or choose another finding."
        return replace(wrong_number(missing, claim), doubt=doubt)
    return ruling


def recompute(claim: str, ruling: Ruling, calculations: Sequence[Calculation]) -> Ruling:
    """Working that code cannot read is not vouched for."""
    if ruling.fault:
        return ruling
    if not calculations and ruling.kind in ("working", "example") and shows_arithmetic(claim):
        return replace(ruling, doubt="It seems to hold a calculation. If it does, list it.")
    for calculation in calculations:
        try:
            wrong = miscalculation(calculation)
        except CalculationError as error:
            return Ruling("unreviewed", ruling.citations, doubt=f"Code cannot read a calculation: {error.message}")
        if wrong:
            doubt = f"Code finds that {wrong} Mend this only if you copied the sentence wrongly."
            return refusal("wrong_calculation", wrong, claim, doubt)
    results = [each for each in calculations if each.asked_for.strip()]
    return replace(ruling, results=results, kind="solved" if results and ruling.kind != "general" else ruling.kind)


def wrong_number(missing: Sequence[str], quote: str) -> Ruling:
    return Ruling("unsupported", fault=number_fault(missing, quote))


def _citations(evidence: Evidence, shown: Sequence[Passage], sources: Sequence[Passage]) -> list[Citation]:
    """One citation; or several, where the quote skips words or joins lines that an excerpt brought together."""
    named = shown[evidence.source - 1].id if 1 <= evidence.source <= len(shown) else None
    sources, quote = sorted(sources, key=lambda source: source.id != named), evidence.quote
    if whole := locate(quote, sources):
        return [whole]
    # A heading is shown with its passage, and is not in its text.
    for source in sources:
        if source.section and fold(quote) in map(fold, source.section.split(" > ")):
            return [source.cite(sentence) for sentence in sentences(source.text)[:1]]
    parts = [locate(part, sources) for line in quote.splitlines() for part in _ELLIPSIS.split(line) if fold(part)]
    return [part for part in parts if part] if all(parts) else []
