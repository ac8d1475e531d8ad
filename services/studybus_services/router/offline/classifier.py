"""Keeps what was learnt from the cards, and asks the library for the embeddings of whatever words leave in doubt."""

import asyncio
import base64
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from studybus.agents.context import Context
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.library import EMBED, Texts
from studybus.errors import Failed, Unavailable
from studybus_services.router.offline import vector_file
from studybus_services.router.offline.grammar import mended
from studybus_services.router.offline.matching import Match, Matcher, Matrix

_PLAIN = 0.85


class Classifier:
    """All that it holds is derived from the cards, so every replica comes to the same."""

    def __init__(self) -> None:
        self._by_words: Matcher | None = None
        self._by_meaning: Matcher | None = None
        self._fitting, self._embedding = asyncio.Lock(), asyncio.Lock()

    async def matcher(self, cards: Sequence[AgentCard]) -> Matcher:
        async with self._fitting:
            if self._by_words is None or list(self._by_words.cards.values()) != list(cards):
                self._by_words = await asyncio.to_thread(_by_words, *(card.model_dump_json() for card in cards))
            return self._by_words

    async def match(self, ctx: Context, matcher: Matcher, text: str) -> Match:
        """A plainly worded request never waits for the examples to be embedded."""
        text = mended(text[:1000])
        found = matcher.match(text)
        if found.score < _PLAIN or sorted(found.agents.values())[-2:][0] > 1 - _PLAIN:
            with suppress(Unavailable, Failed):
                for vector in await _embed(ctx, [text]):
                    return (await self._with_meaning(ctx, matcher)).match(text, vector)
        return found

    async def _with_meaning(self, ctx: Context, matcher: Matcher) -> Matcher:
        async with self._embedding:
            if self._by_meaning is None or self._by_meaning.cards != matcher.cards:
                kept = await _kept_vectors(ctx)
                missing = [example for example in matcher.examples if example not in kept]
                for batch in (missing[at : at + 64] for at in range(0, len(missing), 64)):
                    kept.update(zip(batch, await _embed(ctx, batch), strict=False))
                if not kept.keys() >= set(missing):
                    return matcher
                if missing:
                    await asyncio.to_thread(vector_file.save, ctx.settings.home, {t: kept[t] for t in matcher.examples})
                vectors = np.stack([kept[example] for example in matcher.examples])
                self._by_meaning = await asyncio.to_thread(Matcher, list(matcher.cards.values()), vectors)
            return self._by_meaning


@lru_cache(maxsize=2)
def _by_words(*cards: str) -> Matcher:
    """Fitting takes a second, so the routers of one process share it."""
    return Matcher([AgentCard.model_validate_json(card) for card in cards])


async def _kept_vectors(ctx: Context) -> dict[str, Matrix]:
    """None of them where the library now embeds with another model."""
    kept = await asyncio.to_thread(vector_file.load, ctx.settings.home)
    for text, then in list(kept.items())[:1]:
        if not any(now.shape == then.shape and np.allclose(now, then, atol=0.01) for now in await _embed(ctx, [text])):
            return {}
    return kept


async def _embed(ctx: Context, texts: Sequence[str]) -> list[Matrix]:
    packed = (await ctx.call(EMBED, Texts(texts=list(texts)), wait_seconds=2)).packed
    return list(np.frombuffer(base64.b64decode(packed), np.float32).reshape(len(texts), -1)) if packed else []
