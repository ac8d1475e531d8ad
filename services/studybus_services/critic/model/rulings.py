"""From claims to a ruling on each: the model's findings, held to what code can know."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from studybus.agents.context import Context
from studybus.contracts.checking import Draft, Passed
from studybus.contracts.library import Passage
from studybus.text.sentences import is_block
from studybus_services.critic.claims import Claim, Name
from studybus_services.critic.evidence import nearest_sentence, source_of
from studybus_services.critic.figures import missing_figures
from studybus_services.critic.model.background import Background, background_of
from studybus_services.critic.model.batches import Item, Sheet, ask
from studybus_services.critic.model.calculations import solve_blind
from studybus_services.critic.model.findings import (
    Finding,
    Ruling,
    TutorFinding,
    hold_to_evidence,
    recompute,
    refusal,
    rule,
    wrong_number,
)


@dataclass
class Rulings:
    by_claim: dict[Name, Ruling]
    sheets: list[Sheet[Any]]
    gap: str | None
    """Why the review is not whole."""

    @property
    def passed(self) -> list[Passed]:
        """What a second check need not ask again."""
        sound = {} if self.gap else {name: ruling for name, ruling in self.by_claim.items() if not ruling.fault}
        return [Passed(claim=name, kind=each.kind, citations=list(each.citations)) for name, each in sound.items()]


async def rule_on(
    ctx: Context,
    draft: Draft,
    claims: Sequence[Claim],
    sources: Sequence[Passage],
    prompt: str,
    shape: type[Sheet[Any]],
    beside: Sequence[int] = (),
) -> Rulings:
    """`beside` are the places of sources that every claim needs."""
    known = {
        each.claim: Ruling(each.kind, each.citations)
        for each in draft.passed
        if all(source_of(citation, sources) for citation in each.citations)
    }
    changed = [claim for claim in claims if claim.name not in known]
    background = background_of(ctx, draft)

    latest: dict[int, tuple[Finding | TutorFinding, Ruling]] = {}

    def judged(place: int, finding: Finding | TutorFinding, shown: Sequence[Passage]) -> Ruling:
        if place not in latest or latest[place][0] is not finding:
            latest[place] = finding, _ruling(changed[place], finding, shown, sources, draft, background)
        return latest[place][1]

    answers = await ask(
        ctx,
        prompt,
        shape,
        [Item(claim.written, claim.cited or beside, _preceding(claims, claim, known)) for claim in changed],
        sources,
        background=background.text,
        pictures=background.pictures,
        doubt=lambda *answer: judged(*answer).doubt,
    )

    def fresh() -> dict[Name, Ruling]:
        return {
            claim.name: judged(place, *answers.by_item[place])
            if place in answers.by_item
            else _by_code_alone(claim, sources, draft, background)
            for place, claim in enumerate(changed)
        }

    found = known | await asyncio.to_thread(fresh)
    rulings = Rulings({claim.name: found[claim.name] for claim in claims}, answers.sheets, answers.gap)
    if not rulings.gap and any(ruling.kind == "unreviewed" for ruling in rulings.by_claim.values()):
        rulings.gap = "A calculation in it could not be worked out again."
    await _compare_results(ctx, claims, rulings, sources, background)
    return rulings


def _ruling(
    claim: Claim,
    finding: Finding | TutorFinding,
    shown: Sequence[Passage],
    sources: Sequence[Passage],
    draft: Draft,
    background: Background,
) -> Ruling:
    ruling = rule(claim.text, finding, shown, sources)
    # A tutor may cite a source only to point at it.
    if ruling.kind == "no_claim" and claim.cited and _is_statement(claim) and not draft.tutoring:
        message = "This cites a source, but no words were found to support it."
        return refusal("unsupported", message, claim.text, "It cites a source, so find whether that supports it.")
    if ruling.kind == "pictured" and not background.pictures:
        return refusal("unsupported", "No picture shows this.", claim.text, "No picture was shown.")
    calculations = finding.calculations if isinstance(finding, TutorFinding) else []
    ruling = hold_to_evidence(claim.text, ruling, background.text, calculations)
    return recompute(claim.text, ruling, calculations)


async def _compare_results(
    ctx: Context, claims: Sequence[Claim], rulings: Rulings, sources: Sequence[Passage], background: Background
) -> None:
    results = [(claim, result) for claim in claims for result in rulings.by_claim[claim.name].results]
    if not results:
        return
    wrong = await solve_blind(ctx, background, sources, [result for _, result in results])
    if wrong is None:
        rulings.gap = rulings.gap or "The problem could not be solved a second time."
        return
    for (claim, _), message in zip(results, wrong, strict=True):
        if message:
            rulings.by_claim[claim.name] = refusal("wrong_result", message, claim.text)


def _preceding(claims: Sequence[Claim], claim: Claim, known: dict[Name, Ruling]) -> str:
    """The sentences just before a changed one that are not asked about again, without which it may make no sense."""
    before: list[str] = []
    for earlier in reversed(claims[: claims.index(claim)][-2:] if known else []):
        if earlier.name not in known:
            break
        before.insert(0, earlier.written)
    return " ".join(before)


def _by_code_alone(claim: Claim, sources: Sequence[Passage], draft: Draft, background: Background) -> Ruling:
    cited = [sources[place] for place in claim.cited if place < len(sources)]
    known = "\n".join([background.text, *(f"{source.section}\n{source.text}" for source in sources)])
    # A tutor's sentence that cites nothing may be working.
    checkable = (cited if draft.tutoring else sources) and _is_statement(claim) and not is_block(claim.written)
    if checkable and (missing := missing_figures(claim.text, known)):
        return wrong_number(missing, claim.text)
    return Ruling("unreviewed", [found for source in cited if (found := nearest_sentence(claim.text, source))])


def _is_statement(claim: Claim) -> bool:
    return not claim.is_heading and not claim.text.rstrip("*_").endswith(("?", ":", "？", "؟", "："))
