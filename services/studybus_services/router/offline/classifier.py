"""Keeps what was learnt from the cards, and asks the library only about clauses that words leave in doubt."""

import asyncio
import base64
from collections.abc import Sequence

import numpy as np

from studybus.agents.context import Context
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.library import EMBED, SEARCH, Search, Texts
from studybus.errors import Failed, Unavailable
from studybus.text.grammar import is_english
from studybus_services.router.grammar import is_question
from studybus_services.router.matching import Matcher, Matrix, Scores
from studybus_services.router.offline import vector_file
from studybus_services.router.steps import CHAT, TUTOR

_SURE_MARGIN = 0.55
_WAIT_SECONDS = 2
_BATCH = 128


class Classifier:
    """All that it holds is derived from the cards, so every replica comes to the same."""

    def __init__(self) -> None:
        self._matcher: Matcher | None = None
        self._vectors: dict[str, Matrix] = {}
        self._fitting = asyncio.Lock()
        self._embedding = asyncio.Lock()

    async def matcher(self, cards: Sequence[AgentCard]) -> Matcher:
        async with self._fitting:
            if self._matcher is None or list(self._matcher.cards.values()) != list(cards):
                self._matcher = await asyncio.to_thread(Matcher, cards)
            return self._matcher

    async def agent_for(self, ctx: Context, matcher: Matcher, text: str) -> str:
        scores = matcher.scores(text)
        is_sure = _margin(scores) >= _SURE_MARGIN and matcher.has_cue(text, _ranked(scores)[0])
        try:
            if not is_english(text) and not is_sure and {CHAT, TUTOR} <= scores.keys():
                scores = {CHAT: 1.0}  # Neither the examples nor the embeddings know the language.
                return TUTOR if await _is_treated(ctx, text) else CHAT
            if not is_sure and (vector := await self._meaning(ctx, matcher, text)) is not None:
                scores = matcher.scores(text, vector)
            # Only the material tells whether "who won in 1066?" is study or small talk.
            in_doubt = _ranked(scores)[:2] == [CHAT, TUTOR] and _margin(scores) < _SURE_MARGIN / 2
            if in_doubt and is_question(text) and await _is_treated(ctx, text):
                return TUTOR
        except (Unavailable, Failed):
            pass  # The words' best guess stands.
        return _ranked(scores)[0]

    async def _meaning(self, ctx: Context, matcher: Matcher, text: str) -> Matrix | None:
        vectors = await _embed(ctx, [text])
        if not vectors:
            return None
        async with self._embedding:
            if not matcher.knows_meaning:
                self._vectors = self._vectors or await _kept_vectors(ctx)
                missing = [example for example in matcher.examples if example not in self._vectors]
                for start in range(0, len(missing), _BATCH):
                    batch = missing[start : start + _BATCH]
                    if not (embedded := await _embed(ctx, batch)):
                        return None
                    self._vectors.update(zip(batch, embedded, strict=True))
                self._vectors = {example: self._vectors[example] for example in matcher.examples}
                if missing:
                    await asyncio.to_thread(vector_file.save, ctx.settings.home, self._vectors)
                known = np.stack([self._vectors[example] for example in matcher.examples])
                await asyncio.to_thread(matcher.learn_meaning, known)
        return vectors[0]


async def _kept_vectors(ctx: Context) -> dict[str, Matrix]:
    """None of them where the library now embeds with another model."""
    kept = await asyncio.to_thread(vector_file.load, ctx.settings.home)
    for text, then in list(kept.items())[:1]:
        if not any(now.shape == then.shape and np.allclose(now, then, atol=0.01) for now in await _embed(ctx, [text])):
            return {}
    return kept


async def _is_treated(ctx: Context, text: str) -> bool:
    search = Search(query=text, course=ctx.request.course, limit=1)
    return (await ctx.call(SEARCH, search, wait_seconds=_WAIT_SECONDS)).on_topic


async def _embed(ctx: Context, texts: list[str]) -> list[Matrix]:
    packed = (await ctx.call(EMBED, Texts(texts=texts), wait_seconds=_WAIT_SECONDS)).packed
    return list(np.frombuffer(base64.b64decode(packed), np.float32).reshape(len(texts), -1)) if packed else []


def _ranked(scores: Scores) -> list[str]:
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _margin(scores: Scores) -> float:
    first, second, *_ = [*sorted(scores.values(), reverse=True), 0.0]
    return first - second
