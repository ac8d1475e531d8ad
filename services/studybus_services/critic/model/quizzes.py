"""A model's question is shown only if it passes code's checks, is solved without its key, and is explained rightly."""

import asyncio
from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.checking import Draft, Passed, Review
from studybus.contracts.library import Passage
from studybus.text.fitting import shortened
from studybus_services.critic.model.batches import Item, ask
from studybus_services.critic.model.findings import Findings, rule
from studybus_services.critic.model.solving import Checked, cited, posed, solve
from studybus_services.critic.questions import NONE_PASSED, code_checks, keeping
from studybus_services.critic.verdicts import verdict_of

PASSED = "question"
_TOPIC_TOKENS = 60


async def review_quiz(ctx: Context, draft: Draft, quiz: Quiz) -> Review:
    kept, faults = await asyncio.to_thread(code_checks, quiz, draft.sources)
    # A revised draft still holds the questions that passed the first check.
    before = {each.claim[0] for each in draft.passed if each.kind == PASSED}
    new = [question for question in kept if question.question not in before]
    gap, by_model = None, len(new) < len(kept)
    for check in (solve, _check_explanations):
        if new and (by_model or not gap):
            checked = await check(ctx, new, draft.sources)
            new = list(checked.passed.values())
            faults += [fault for _, fault in sorted(checked.faults.items())]
            gap, by_model = gap or checked.gap, by_model or checked.answered
    sound = {question.question: question for question in new}
    kept = [sound.get(each.question, each) for each in kept if each.question in sound or each.question in before]
    passed = [Passed(claim=(each.question, 0), kind=PASSED) for each in kept if not gap or each.question in before]
    gap = gap if kept else NONE_PASSED
    verdict = verdict_of([], gap, sourced=bool(draft.sources), method="model" if by_model else "code")
    return Review(artifact=keeping(quiz, kept, verdict), faults=faults, passed=passed)


async def _check_explanations(ctx: Context, questions: Sequence[QuizQuestion], sources: Sequence[Passage]) -> Checked:
    items = [Item(_with_its_key(question), cited(question, sources)) for question in questions]
    prompt = "explanations" if sources else "general_explanations"
    answers = await ask(ctx, prompt, Findings, items, sources, background=_on_the_topic(ctx))
    checked = Checked(dict(enumerate(questions)), gap=answers.gap, answered=bool(answers.sheets))
    for place, (finding, shown) in answers.by_item.items():
        ruling = rule(items[place].text, finding, shown, sources)
        if ruling.kind != "supported":
            reason = ruling.fault.message if ruling.fault else ""
            checked.fail(place, "unsupported_explanation", f"The explanation was not confirmed. {reason}")
    return checked


def _on_the_topic(ctx: Context) -> str:
    """The writer reads around the topic, and may stray from it."""
    topic = ctx.callers_task.get("topic")
    if ctx.engine == "offline" or not isinstance(topic, str) or not topic:
        return ""
    return ctx.prompt("quiz_topic", topic=shortened(topic, _TOPIC_TOKENS)).user


def _with_its_key(question: QuizQuestion) -> str:
    parts = [posed(question), f"Answer: {question.key}"]
    if question.accepted:
        parts.append(f"Also accepted: {'; '.join(question.accepted)}")
    if question.scheme:
        parts.append("Mark scheme: " + " ".join(f"({each.marks}) {each.point}" for each in question.scheme))
    if question.explanation:
        parts.append(f"Explanation: {question.explanation}")
    return " ".join(parts)
