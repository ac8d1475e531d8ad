"""The learner's material in the request's course, as an agent reads it."""

import base64
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from studybus.contracts import library
from studybus.contracts.parts import READ_PARTS, Parts
from studybus.errors import Declined

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from studybus.agents.context import Context

_MATERIAL: tuple[library.Role, ...] = ("material",)


class CourseLibrary:
    def __init__(self, ctx: "Context") -> None:
        self._ctx = ctx
        self._course = ctx.request.course

    async def search(self, query: str, limit: int = 8, *, roles: Sequence[library.Role] = _MATERIAL) -> library.Found:
        question = library.Search(query=query, course=self._course, limit=limit, roles=list(roles))
        return await self._ctx.call(library.SEARCH, question)

    async def gather(
        self,
        topic: str | None,
        max_words: int = 60_000,
        *,
        roles: Sequence[library.Role] = _MATERIAL,
        document: str | None = None,
        sections: Sequence[str] = (),
        subsections: bool = False,
        everywhere: bool = False,
    ) -> library.Material:
        """The passages on a topic, within `document` and `sections` where those are given."""
        question = library.Gather(
            topic=topic,
            course=self._course,
            max_words=max_words,
            roles=list(roles),
            document=document,
            sections=list(sections),
            subsections=subsections,
            everywhere=everywhere,
        )
        return await self._ctx.call(library.GATHER, question)

    async def read(
        self,
        document: str | None = None,
        sections: Sequence[str] = (),
        max_words: int = 60_000,
        *,
        roles: Sequence[library.Role] = _MATERIAL,
        subsections: bool = False,
    ) -> library.Material:
        """The course, a document or some of its sections, whole if they fit `max_words`."""
        return await self.gather(
            None, max_words, roles=roles, document=document, sections=sections, subsections=subsections
        )

    async def outline(
        self, topic: str | None = None, *, roles: Sequence[library.Role] = _MATERIAL
    ) -> list[library.Section]:
        question = library.OutlineQuery(topic=topic, course=self._course, roles=list(roles))
        return (await self._ctx.call(library.OUTLINE, question)).sections

    async def passages(self, ids: Sequence[str]) -> list[library.Passage]:
        return (await self._ctx.call(library.GET_PASSAGES, library.PassageIds(ids=list(ids)))).passages

    async def parts(self, passages: Sequence[library.Passage]) -> Parts:
        """The sentences, terms, rows, formulas and so on of any passages: stored, pasted or from the web."""
        return await self._ctx.call(READ_PARTS, library.Passages(passages=list(passages)))

    async def embed(self, texts: Sequence[str]) -> "NDArray[np.float32] | None":
        """A unit vector a text, or None where the embedding model is missing. Costs some milliseconds a text."""
        import numpy as np

        packed = (await self._ctx.call(library.EMBED, library.Texts(texts=list(texts)))).packed if texts else None
        return np.frombuffer(base64.b64decode(packed), np.float32).reshape(len(texts), -1) if packed else None

    async def compare(
        self, query: str, weights: Mapping[str, float], passages: Sequence[Sequence[str]]
    ) -> list[list[float]] | None:
        """How nearly each sentence, read in its passage, says what the query's words mean. None without the model."""
        question = library.Comparison(query=query, weights=dict(weights), passages=[list(each) for each in passages])
        return (await self._ctx.call(library.COMPARE, question)).scores

    async def find_answer(self, question: str, sentences: Sequence[str]) -> library.Finding:
        """Whether, and where, the sentences answer the question. Costs about a millisecond a word."""
        return await self._ctx.call(library.FIND_ANSWER, library.Excerpt(question=question, sentences=list(sentences)))

    def lacks(self, topic: str | None, *, empty: bool) -> Declined:
        """The error to raise when the material cannot serve."""
        where = f" in the course {self._course}" if self._course else ""
        if empty or topic is None:
            return Declined(f"There is no material{where} yet. Add your notes or a chapter, then ask again.")
        return Declined(
            f"Nothing on “{topic[:120]}” was found in your material{where}. Ask another way, or add a document on it."
        )
