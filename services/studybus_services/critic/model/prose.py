"""Reviewing prose that a model wrote, sentence by sentence."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from studybus.agents.context import Context
from studybus.contracts.artifacts import Artifact, Citation, Issue, Report, Verdict
from studybus.contracts.checking import Draft, Review
from studybus.text.quotes import ANALOGY_MARK, EXAMPLE_MARK, GENERAL_MARK, UNSUPPORTED_MARK, fold
from studybus_services.critic.citations import with_section_citations
from studybus_services.critic.claims import Claim, Name, Splitter, parts_of, with_parts
from studybus_services.critic.model.batches import Sheet
from studybus_services.critic.model.findings import Findings, ReportFindings, Ruling, TutorFindings
from studybus_services.critic.model.rulings import Rulings, rule_on
from studybus_services.critic.verdicts import verdict_of

MOST_SUGGESTIONS = 8
_LABELS = {"analogy": ANALOGY_MARK, "example": EXAMPLE_MARK, "general": GENERAL_MARK}
_KEY = "the key"


async def review_prose(ctx: Context, draft: Draft) -> Review:
    claims = await asyncio.to_thread(_claims, draft)
    rulings = await rule_on(ctx, draft, claims, draft.sources, *_asked(draft))
    return await asyncio.to_thread(_conclude, draft, rulings)


def _asked(draft: Draft) -> tuple[str, type[Sheet[Any]]]:
    if draft.tutoring:
        return "hints" if draft.tutoring.withholds else "tutoring", TutorFindings
    if not draft.sources:
        return "general_knowledge", Findings
    return ("report", ReportFindings) if isinstance(draft.artifact, Report) else ("sentences", Findings)


def _claims(draft: Draft) -> list[Claim]:
    artifact, count = draft.artifact, len(draft.sources)
    found = {claim.name: claim for claim in Splitter(draft.framing, count).claims(artifact.text)}
    for claim in Splitter(draft.framing, count).claims(*parts_of(artifact), *_title(artifact)):
        found.setdefault(claim.name, claim)
    return [*found.values(), *_key(draft)]


def _key(draft: Draft) -> list[Claim]:
    key = draft.tutoring and draft.tutoring.key
    return [Claim((f"{_KEY} {key}", 0), key)] if key else []


def _title(artifact: Artifact) -> list[str]:
    """The title, where a model may have chosen it and the text does not repeat it."""
    by_code = artifact.kind in ("explanation", "analysis")
    return [] if by_code or fold(artifact.title) in fold(artifact.text) else [artifact.title]


def _conclude(draft: Draft, rulings: Rulings) -> Review:
    passed, shown = rulings.passed, dict(rulings.by_claim)
    key = next((shown.pop(claim.name) for claim in _key(draft)), None)
    faults = [ruling.fault for ruling in shown.values() if ruling.fault]
    reports = [sheet for sheet in rulings.sheets if isinstance(sheet, ReportFindings)]
    suggestions = dict.fromkeys(each.strip() for sheet in reports for each in sheet.suggestions if each.strip())
    return Review(
        artifact=_marked(draft, shown).model_copy(update={"verdict": _verdict(draft, rulings, [*shown.values()])}),
        faults=faults,
        unsupported_claims=[fault.quote for fault in faults if fault.quote],
        suggestions=list(suggestions)[:MOST_SUGGESTIONS],
        needs_more_research=any(sheet.needs_more_research for sheet in reports),
        passed=passed,
        key_citations=list(key.citations) if key and not (key.fault or rulings.gap) else None,
    )


def _verdict(draft: Draft, rulings: Rulings, shown: Sequence[Ruling]) -> Verdict:
    faults: list[Issue] = [ruling.fault for ruling in shown if ruling.fault]
    kinds, gap = {ruling.kind for ruling in shown}, rulings.gap
    by_model = bool(rulings.sheets or draft.passed)
    if not draft.tutoring:
        gap = gap or (None if "supported" in kinds else "No sentence of it was confirmed.")
        return verdict_of(faults, gap, sourced=bool(draft.sources), method="model" if by_model else "code")
    confirmed = (
        any(ruling.citations for ruling in shown) or "solved" in kinds or bool("pictured" in kinds and draft.figures)
    )
    from_knowledge = "general" in kinds or ("supported" in kinds and not draft.sources)
    if not (faults or gap or confirmed or from_knowledge):
        return Verdict(method="model")  # It only asks, hints or encourages.
    sourced = not from_knowledge
    return verdict_of(faults, gap, sourced=sourced, method="model" if by_model else "code")


def _marked(draft: Draft, rulings: Mapping[Name, Ruling]) -> Artifact:
    """The artifact with the review's citations, numbered as they first appear, and with its marks."""
    numbered: dict[Citation, int] = {}

    def suffix(claim: Claim) -> str:
        ruling = rulings[claim.name]
        if ruling.fault:
            return UNSUPPORTED_MARK
        if claim.is_heading or claim.name in headings or (ruling.kind == "general" and not draft.sources):
            return ""
        numbers = sorted({numbered.setdefault(each, len(numbered) + 1) for each in ruling.citations})
        return f"[{', '.join(map(str, numbers))}]" if numbers else _LABELS.get(ruling.kind, "")

    artifact, count = draft.artifact, len(draft.sources)
    in_text = Splitter(draft.framing, count).claims(artifact.text)
    headings = {claim.name for claim in (*Splitter().claims(*_title(artifact)), *(c for c in in_text if c.is_heading))}
    text = Splitter(draft.framing, count).rewrite(artifact.text, suffix)
    rest = Splitter(draft.framing, count)
    marked = with_parts(artifact, [rest.rewrite(part, suffix) for part in parts_of(artifact)])
    title = next((rest.rewrite(title, suffix) for title in _title(artifact)), artifact.title)
    return with_section_citations(marked.model_copy(update={"title": title, "text": text, "citations": [*numbered]}))
