"""From the model's words to a draft for the critic, and from the checked draft to what the learner gets."""

from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.artifacts import Explanation
from studybus.contracts.checking import Draft, Review, Tutoring
from studybus.contracts.library import Passage
from studybus.contracts.tasks import TutorTask
from studybus.text.quotes import GENERAL_MARK, replace_markers
from studybus.text.sentences import sentences
from studybus.text.words import terms
from studybus_services.tutor import topics
from studybus_services.tutor.lessons import record_answer
from studybus_services.tutor.model import hints, notes
from studybus_services.tutor.model.fitted import FROM_WEB
from studybus_services.tutor.model.sitting import Sitting

_UNCITED_SOURCES = 3
_CHECKED_FIGURES = 4
_FROM_KNOWLEDGE = "None of this comes from your material: it is the model's general knowledge."


def draft_of(ctx: Context, task: TutorTask, sitting: Sitting, sources: Sequence[Passage]) -> Draft:
    """The critic reads the passages that are cited and the likeliest others, which costs far less than the chapter."""
    numbers: dict[int, int] = {}

    def renumbered(cited: list[int]) -> str | None:
        if max(cited) > len(sources):
            return None if len(cited) > 1 else ""
        return f" [{', '.join(str(numbers.setdefault(each, len(numbers) + 1)) for each in cited)}]"

    text = replace_markers(sitting.text, renumbered)
    cited = [sources[number - 1] for number in numbers]
    near = [source for name in sitting.found[:2] for source in sources if source.id == name]
    relied_on = {citation.passage for each in sitting.passed for citation in each.citations}
    others = [*_likeliest(text, cited, sources), *near, *(source for source in sources if source.id in relied_on)]
    shown = [*cited, *{each.id: each for each in others if each not in cited}.values()]
    order: dict[str | None, int] = {source.id: place for place, source in reversed(list(enumerate(shown)))}
    figures = sorted((each for each in sitting.figures if each.passage in order), key=lambda each: order[each.passage])
    key = notes.key_of(sitting.lesson, sitting.notes)
    reply = Explanation(
        title=topics.title_for(task.topic or ("Your work" if task.work or sitting.images else None)),
        text=text,
        engine=ctx.engine,
        notices=[*([FROM_WEB] if any(source.url for source in cited) else []), *sitting.notices],
        reading=sitting.chapters,
        lesson=sitting.lesson and notes.advanced(sitting.lesson, sitting.notes, told=sitting.told),
    )
    return Draft(
        artifact=reply,
        sources=shown,
        facts=sitting.facts(task.work if task.work and task.work not in (ctx.request.text or "") else None),
        images=sitting.images,
        figures=figures[:_CHECKED_FIGURES],
        tutoring=Tutoring(withholds=sitting.secret is not None, key=key and f"Question: {key[0]} Answer: {key[1]}"),
        passed=sitting.passed,
        kept=sitting.model_copy(update={"cited": [source.id for source in cited]}).model_dump(mode="json"),
    )


async def concluded(ctx: Context, task: TutorTask, sitting: Sitting, reply: Explanation) -> Explanation:
    review = None if ctx.result.error else ctx.result.read(Review)
    key = notes.key_of(sitting.lesson, sitting.notes)
    # A card is revised from for weeks, so none is made of an answer or a marking that failed its check.
    if key and review and review.key_citations is not None and not review.faults:
        await record_answer(ctx, *key, review.key_citations, correct=sitting.notes.marked == "right")
    if secret := sitting.secret:
        return hints.guarded(reply, secret)
    kinds = {each.kind for each in review.passed} if review else set()
    explains = task.approach not in ("hints", "lesson", "feedback") and kinds.isdisjoint(
        ("working", "solved", "pictured")
    )
    if not explains or "general" not in kinds or reply.citations or sitting.cited or sitting.on_topic:
        return reply
    text = reply.text.replace(f" {GENERAL_MARK}", "").replace(GENERAL_MARK, "")
    has_material = bool(sitting.shelved or sitting.more)
    notices = [_FROM_KNOWLEDGE, *reply.notices]
    return reply.model_copy(update={"text": text, "notices": notices, "answered": not has_material})


def _likeliest(text: str, cited: Sequence[Passage], sources: Sequence[Passage]) -> list[Passage]:
    """Passages that share far more of a sentence's words than the cited ones do, in case it was cited wrongly."""
    vocabulary = [(source, set(terms(source.text))) for source in sources]
    gains: dict[str, tuple[int, Passage]] = {}
    for sentence in sentences(text) if sources else ():
        wanted = set(terms(sentence))
        shared = [(len(wanted & known), source) for source, known in vocabulary]
        best, source = max(shared, key=lambda pair: pair[0])
        gain = best - max((count for count, each in shared if each in cited), default=0)
        if gain > max(1, gains.get(source.id, (0, source))[0]):
            gains[source.id] = (gain, source)
    return [source for _, source in sorted(gains.values(), key=lambda pair: -pair[0])[:_UNCITED_SOURCES]]
