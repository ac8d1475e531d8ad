"""How surely each definition is of a key term, from how it is worded and how the material goes on to use the term."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from studybus.contracts.library import Passage
from studybus.contracts.parts import Part, Row, Sentence, Term
from studybus.text import grammar
from studybus.text.plain import heading_of
from studybus.text.words import words
from studybus_services.library.parts.phrases import is_vague

_BY_CUE = {"stated": -2.5, "named": -2.2, "apposed": -3.7, "marked": -3.7, "described": -4.7}
_BY_ANOTHER_CUE = -4.3
_WEAK = ("described", "introduced", "apposed")
_OPENING = re.compile(r"(?i)(?:in |during |with )?(?:an? )?|the ")
_LEAST = 0.06
"""Below this, a sentence that only speaks of a thing is not taken to define it."""


def ranked(parts: Sequence[Part], passages: Mapping[str, Passage]) -> list[Part]:
    flow = [part for part in parts if isinstance(part, Sentence | Row)]
    places = {(part.passage, part.end): at for at, part in enumerate(flow)}
    said, holding = [_key(part.text) for part in flow], defaultdict[str, set[int]](set)
    for at, text in enumerate(said):
        for word in text.split():
            holding[word].add(at)
    kept: list[Part] = []
    for part in parts:
        if isinstance(part, Term):
            key, own = _key(part.term), places[part.passage, part.end]
            uses = [at - own for at in min((holding[x] for x in key.split()), key=len, default=()) if key in said[at]]
            importance = 1 / (1 + math.exp(-_log_odds(part, flow[own], uses, passages[part.passage])))
            # A law, a body or an event is kept for its name, as is a term for its other name.
            is_named = re.search(rf"\b[Tt]he (?=[A-Z]\S+ (?:of )?[A-Z]){re.escape(part.term)}", part.text)
            if importance < _LEAST and part.cue in _WEAK and not (is_named or part.aliases):
                continue
            part = part.model_copy(update={"importance": round(importance, 3)})
        kept.append(part)
    return kept


def _log_odds(term: Term, source: Sentence | Row, uses: Sequence[int], passage: Passage) -> float:
    """That a textbook's authors list it. Those of notes are by judgement. `uses` are counted from its `source`."""
    key, (before, _, after) = _key(term.term), source.text.partition(term.term)
    names, verb, heading = key.split() or [""], after.strip().partition(" ")[0], _key(heading_of(passage.section))
    return (
        _BY_CUE.get(term.cue, _BY_ANOTHER_CUE)
        + 2.0 * (isinstance(source, Sentence) and term.term in source.marked)
        + 3.0 * (term.cue == "listed" and _is_jotted(source))
        + 0.7 * bool(_OPENING.fullmatch(before))
        + 1.35 * (len(uses) > 1)
        - 0.3 * math.log1p(min(sum(each < 0 for each in uses), 20))
        + 0.8 * (key in heading)
        + 0.6 * (key == heading)
        - 0.6 * (len(names) not in (2, 3) or "of" in names)
        + 0.15 * min(max(map(len, names)), 12)
        - 1.3 * (term.term.rsplit(" ", 1)[-1][0].isupper() and (bool(before) or len(names) > 1))
        - 0.8 * (term.term.istitle() and len(names) > 1 and not before.lower().endswith(("the ", "“")))
        - 0.7 * (names[0] in grammar.VAGUE_MODIFIERS or names[-1] in grammar.VAGUE_NOUNS)
        - 1.4 * (verb in ("was", "were", "had") or grammar.is_past(verb))
    )


def _is_jotted(source: Sentence | Row) -> bool:
    """Whether it is a line of notes or of a glossary, which its writer set down in order to learn it."""
    return all(map(is_vague, source.header[:1])) if isinstance(source, Row) else source.is_note or source.is_item


def _key(text: str) -> str:
    return f" {' '.join(grammar.singular(word) for word in words(text) if word != 'the' and not word.isdigit())} "
