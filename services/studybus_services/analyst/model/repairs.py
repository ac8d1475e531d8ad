"""Asking the model to mend the sentences that the critic refused."""

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.contracts.checking import Draft, Review
from studybus.contracts.tasks import AnalystTask
from studybus.text.quotes import replace_markers
from studybus.text.words import terms
from studybus_services.analyst.material import LENGTHS
from studybus_services.analyst.model import editing

REPAIR_TOKENS = 2000
MOST_REPAIRS = 12


class Repair(BaseModel):
    number: int
    sentence: str = Field(description="The corrected sentence with its marker; empty to delete it")


class Repairs(BaseModel):
    repairs: list[Repair] = Field(json_schema_extra={"maxItems": MOST_REPAIRS})


async def repair(ctx: Context, task: AnalystTask, draft: Draft, review: Review) -> Draft | None:
    """Only the faulty sentences are written again: the rest has passed, and this fits a small context."""
    text, faults = draft.artifact.text, review.faults[: min(MOST_REPAIRS, ctx.model.context_tokens // 700)]
    places = editing.find_sentences(text, [fault.quote or "" for fault in faults])
    if not places:
        return None
    listed = "\n".join(f"{n}. {fault.quote}\n   Fault: {fault.message}" for n, fault in enumerate(faults, 1))
    said = set(terms(listed))
    nearest = sorted(draft.sources, key=lambda source: -len(said.intersection(terms(source.text))))
    shown = ctx.model.fit(nearest, ctx.prompt("repair", sources=[], faults=listed), REPAIR_TOKENS)
    prompt = ctx.prompt("repair", sources=shown, faults=listed)
    reply = await ctx.model.structured(prompt, Repairs, max_tokens=REPAIR_TOKENS)

    def marker(numbers: list[int]) -> str:
        return "".join(f" [{draft.sources.index(shown[n - 1]) + 1}]" for n in numbers if n <= len(shown))

    repairs = {each.number - 1: replace_markers(each.sentence.strip(), marker) for each in reply.repairs}
    mended = editing.repaired(text, {span: repairs[place] for span, place in places.items() if place in repairs})
    if not mended or mended == text:
        return None
    mended = editing.shortened(mended, LENGTHS[task.length][1])
    await ctx.new_draft()(mended)
    return draft.model_copy(update={"artifact": draft.artifact.model_copy(update={"text": mended})})
