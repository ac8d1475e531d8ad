"""Reviewing prose that a model wrote, sentence by sentence."""

import asyncio
from collections.abc import Mapping, Sequence

from studybus.agents.context import Context
from studybus.contracts.artifacts import Artifact, Citation, Report
from studybus.contracts.checking import Draft, Review
from studybus.contracts.library import Passage
from studybus.text.quotes import ANALOGY_MARK, EXAMPLE_MARK, UNSUPPORTED_MARK, fold
from studybus.text.sentences import is_block
from studybus.text.words import count_words
from studybus_services.critic.citations import with_section_citations
from studybus_services.critic.claims import Claim, Name, Splitter, parts_of, with_parts
from studybus_services.critic.evidence import nearest_sentence, same_language
from studybus_services.critic.figures import missing_figures
from studybus_services.critic.model.batches import Answers, Item, ask
from studybus_services.critic.model.findings import (
    Finding,
    Findings,
    ReportFindings,
    Ruling,
    hold_to_evidence,
    refusal,
    rule,
    wrong_number,
)
from studybus_services.critic.verdicts import verdict_of

MOST_SUGGESTIONS = 8
_LABELS = {"analogy": ANALOGY_MARK, "example": EXAMPLE_MARK}


async def review_prose(ctx: Context, draft: Draft) -> Review:
    claims = await asyncio.to_thread(_claims, draft)
    is_report = isinstance(draft.artifact, Report) and bool(draft.sources)
    prompt = "report" if is_report else "sentences" if draft.sources else "general_knowledge"
    items = [Item(claim.written, claim.cited) for claim in claims]
    answers = await ask(ctx, prompt, ReportFindings if is_report else Findings, items, draft.sources)
    return await asyncio.to_thread(_conclude, draft, claims, answers)


def rulings_on(claims: Sequence[Claim], answers: Answers[Finding], sources: Sequence[Passage]) -> dict[Name, Ruling]:
    comparable = same_language(" ".join(claim.text for claim in claims), sources)
    rulings = {}
    for place, claim in enumerate(claims):
        if place not in answers.by_item:
            rulings[claim.name] = _by_code_alone(claim, sources)
            continue
        ruling = rule(claim.text, *answers.by_item[place], sources)
        if ruling.kind == "no_claim" and claim.cited and _is_statement(claim):
            ruling = refusal("unsupported", "This cites a source, but no words were found to support it.", claim.text)
        rulings[claim.name] = hold_to_evidence(claim.text, ruling, same_language=comparable)
    return rulings


def _claims(draft: Draft) -> list[Claim]:
    artifact, count = draft.artifact, len(draft.sources)
    found = {claim.name: claim for claim in Splitter(draft.framing, count).claims(artifact.text)}
    for claim in Splitter(draft.framing, count).claims(*parts_of(artifact), *_title(artifact)):
        found.setdefault(claim.name, claim)
    return list(found.values())


def _title(artifact: Artifact) -> list[str]:
    """The title, where a model may have chosen it and the text does not repeat it."""
    by_code = artifact.kind in ("explanation", "analysis")
    return [] if by_code or fold(artifact.title) in fold(artifact.text) else [artifact.title]


def _conclude(draft: Draft, claims: Sequence[Claim], answers: Answers[Finding]) -> Review:
    rulings = rulings_on(claims, answers, draft.sources)
    faults = [ruling.fault for ruling in rulings.values() if ruling.fault]
    gap = answers.gap or _too_little_found(claims, rulings)
    verdict = verdict_of(faults, gap, sourced=bool(draft.sources), method="model" if answers.sheets else "code")
    reports = [sheet for sheet in answers.sheets if isinstance(sheet, ReportFindings)]
    suggestions = dict.fromkeys(each.strip() for sheet in reports for each in sheet.suggestions if each.strip())
    return Review(
        artifact=_marked(draft, rulings).model_copy(update={"verdict": verdict}),
        faults=faults,
        unsupported_claims=[fault.quote for fault in faults if fault.quote],
        suggestions=list(suggestions)[:MOST_SUGGESTIONS],
        needs_more_research=any(sheet.needs_more_research for sheet in reports),
    )


def _by_code_alone(claim: Claim, sources: Sequence[Passage]) -> Ruling:
    cited = [sources[place] for place in claim.cited]
    checkable = sources and _is_statement(claim) and not is_block(claim.written)
    if checkable and (missing := missing_figures(claim.text, "\n".join(f"{s.section}\n{s.text}" for s in sources))):
        return wrong_number(missing, claim.text)
    return Ruling("unreviewed", [found for source in cited if (found := nearest_sentence(claim.text, source))])


def _too_little_found(claims: Sequence[Claim], rulings: Mapping[Name, Ruling]) -> str | None:
    if not any(ruling.kind == "supported" for ruling in rulings.values()):
        return "No sentence of it was confirmed."
    statements = [(count_words(claim.text), rulings[claim.name].kind) for claim in claims if _is_statement(claim)]
    if 3 * sum(size for size, kind in statements if kind == "no_claim") > 2 * sum(size for size, _ in statements):
        return "The review passed over most of it as claiming nothing."
    return None


def _is_statement(claim: Claim) -> bool:
    return not claim.is_heading and not claim.text.rstrip("*_").endswith(("?", ":", "？", "؟", "："))


def _marked(draft: Draft, rulings: Mapping[Name, Ruling]) -> Artifact:
    """The artifact with the review's citations, numbered as they first appear, and with its marks."""
    numbered: dict[Citation, int] = {}

    def suffix(claim: Claim) -> str:
        ruling = rulings[claim.name]
        if ruling.fault:
            return UNSUPPORTED_MARK
        if claim.is_heading or claim.name in headings:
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
