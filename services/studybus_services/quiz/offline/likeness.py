"""What the embedding model tells of a glossary's terms."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from studybus_services.quiz.offline.glossary import Entry, Glossary
from studybus_services.quiz.offline.key_terms import definedness

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SORTS = (
    "people",
    "a country, state or city",
    "a process or activity",
    "a stage, phase or period",
    "a structure, organ or part",
    "a substance, molecule or material",
    "a law, theory or principle",
    "a measurable quantity or property",
    "a person",
    "a group of people or organisation",
    "an event, war or protest",
    "a document, statute or treaty",
    "a disease, disorder or error",
    "a method, tool or technique",
    "a living organism",
)
"""An embedding mostly tells a term's subject. How it leans among these tells what sort of thing the term is."""
EVERYDAY = 2
"""A name that is near the first so many of SORTS is seldom a term."""


@dataclass(frozen=True)
class Likeness:
    rows: dict[Entry, int] = field(default_factory=dict)
    tables: tuple[list[list[float]], ...] = ()
    specialness: dict[Entry, float] = field(default_factory=dict)
    """Above 0 for a term that is nearer than most to the material's subject, and further from everyday names."""

    def between(self, one: Entry, other: Entry) -> list[float]:
        """Of their names, of their last nouns and of their sorts. Middling where there is no model."""
        return [table[self.rows[one]][self.rows[other]] for table in self.tables] or [0.3, 0.35, 0.5]


def to_embed(glossary: Glossary) -> list[str]:
    entries = glossary.entries if glossary.is_english else []
    texts = [text for each in entries for text in (each.name, each.head, each.sort or each.head)]
    return [*SORTS, *texts] if texts else []


def likeness_of(glossary: Glossary, vectors: "NDArray[np.float32] | None") -> Likeness:
    """`vectors` are of `to_embed`."""
    if vectors is None:
        return Likeness()
    import numpy as np

    def products(one: "NDArray[np.float32]", other: "NDArray[np.float32]") -> "NDArray[np.float32]":
        # On matrices this small, `@` spends far longer waking its threads than multiplying.
        return np.asarray(np.einsum("ik,jk->ij", one, other))

    entries, sorts = glossary.entries, vectors[: len(SORTS)]
    names, heads, kinds = (vectors[len(SORTS) + at :: 3] for at in range(3))
    leaning = products(names + kinds, sorts)
    leaning -= leaning.mean(axis=0) / 2
    leaning -= leaning.mean(axis=1, keepdims=True)
    leaning /= np.linalg.norm(leaning, axis=1, keepdims=True) + 1e-9
    subject = np.average(names, axis=0, weights=[definedness(each) for each in entries])
    special = 2 * (names * subject).sum(axis=1) / np.linalg.norm(subject)
    special -= 3.6 * products(names, sorts[:EVERYDAY]).sum(axis=1)
    return Likeness(
        {entry: row for row, entry in enumerate(entries)},
        tuple(products(each, each).tolist() for each in (names, heads, leaning)),
        dict(zip(entries, (special - special.mean()).tolist(), strict=True)),
    )
