"""How surely each definition is of a key term, from how it is worded and how the material goes on to use the term."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from studybus.contracts.library import Passage
from studybus.contracts.parts import Part, Row, Sentence, Term
from studybus.text import grammar
from studybus.text.words import words
from studybus_services.library.parts.phrases import is_vague

_WEIGHTS = {
    "a heading": 0.6,
    "aliases": 0.9,
    "any": -3.2,
    "apposed": -0.6,
    "bare name": -0.8,
    "described": -1.5,
    "earlier uses": -0.25,
    "frames": 0.9,
    "in its heading": 0.8,
    "introduced": -1.2,
    "jotted": 3.0,
    "listed": -1.2,
    "long word": 0.55,
    "many words": -0.6,
    "marked by the writer": 2.0,
    "meaning": 0.2,
    "name": -1.2,
    "named": 0.9,
    "one word": -0.5,
    "of its page": -2.0,
    "opens": 0.7,
    "past": -1.3,
    "stated": 0.5,
    "used again": 1.3,
    "vague": -1.0,
    "vague head": -0.5,
    "marked": -0.5,
}
"""Log odds that a textbook's authors list the term, for each unit of a sign. Those of notes are by judgement."""
_WEAK = ("described", "introduced", "apposed")
_OF_ITS_PAGE = re.compile(r"(?i)\bthis (?:\w+ )?(?:chapter|section|module|example|case)\b")
_LEAST = 0.06
"""Below this, a sentence that only speaks of a thing is not taken to define it."""


def ranked(parts: Sequence[Part], passages: Mapping[str, Passage]) -> list[Part]:
    odds = (sum(_WEIGHTS[name] * value for name, value in each.items()) for each in signs(parts, passages))
    kept: list[Part] = []
    for part in parts:
        if not isinstance(part, Term):
            kept.append(part)
        elif (
            (importance := 1 / (1 + math.exp(-next(odds)))) >= _LEAST
            or part.cue not in _WEAK
            or (part.cue != "described" and part.aliases)
            # A law, a body, an event.
            or re.search(rf"\b[Tt]he (?=[A-Z]\S+ (?:of )?[A-Z]){re.escape(part.term)}", part.text)
        ):
            kept.append(part.model_copy(update={"importance": round(importance, 3)}))
    return kept


def signs(parts: Sequence[Part], passages: Mapping[str, Passage]) -> Iterator[dict[str, float]]:
    """For each term in turn, what speaks for and against it."""
    flow = [part for part in parts if isinstance(part, Sentence | Row)]
    places = {(part.passage, part.end): at for at, part in enumerate(flow)}
    said = [_key(part.text) for part in flow]
    holding: dict[str, set[int]] = defaultdict(set)
    for at, text in enumerate(said):
        for word in text.split():
            holding[word].add(at)
    titles = {_key(title) for section in {each.section for each in passages.values()} for title in _titles(section)}
    for term in parts:
        if not isinstance(term, Term):
            continue
        key, at = _key(term.term), places[term.passage, term.end]
        names, source = key.split() or [""], flow[at]
        uses = [each for each in min((holding[name] for name in names), key=len) if key in said[each]]
        earlier = sum(each < at for each in uses)
        before, _, after = source.text.partition(term.term)
        verb = after.strip().partition(" ")[0]
        yield {
            "any": 1,
            term.cue: 1,
            "meaning": bool(term.meaning),
            "aliases": bool(term.aliases),
            "marked by the writer": isinstance(source, Sentence) and term.term in source.marked,
            "jotted": term.cue == "listed" and _is_jotted(source),
            "used again": len(uses) > 1,
            "earlier uses": math.log1p(min(earlier, 20)),
            "a heading": key in titles,
            "in its heading": key in _key(" ".join(_titles(passages[term.passage].section)[-1:])),
            "one word": len(names) == 1,
            "many words": len(names) > 3 or "of" in names,
            "long word": min(max(map(len, names)), 12) / 4,
            "name": term.term.rsplit(" ", 1)[-1][0].isupper() and (bool(before) or len(names) > 1),
            "bare name": term.term.istitle() and len(names) > 1 and not before.lower().endswith(("the ", "“")),
            "vague": is_vague(term.term) or names[0] in grammar.VAGUE_MODIFIERS,
            "of its page": bool(_OF_ITS_PAGE.search(source.text)) and term.cue != "named",
            "opens": before.lower() in ("", "a ", "an ", "the "),
            "frames": before.lower().split()[:1] in (["in"], ["during"], ["with"])
            and len(before.split()) < 3
            and not (before.endswith(" the ") and term.term.islower()),
            "past": verb in ("was", "were", "had") or grammar.is_past(verb),
            "vague head": names[-1] in grammar.VAGUE_NOUNS,
        }


def _is_jotted(source: Sentence | Row) -> bool:
    """Whether it is a line of notes or of a glossary, which its writer set down in order to learn it."""
    return all(map(is_vague, source.header[:1])) if isinstance(source, Row) else source.is_note or source.is_item


def _titles(section: str | None) -> list[str]:
    return section.split(" > ") if section else []


def _key(text: str) -> str:
    return f" {' '.join(grammar.singular(word) for word in words(text) if word != 'the' and not word.isdigit())} "
