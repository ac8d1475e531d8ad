"""Cutting a request into the things that it asks for, in the order that they should run."""

import re
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass

from studybus.text.phrases import blanked, phrase
from studybus_services.router.offline.grammar import QUOTED, is_question, is_statement, opening
from studybus_services.router.offline.matching import Match
from studybus_services.router.offline.topics import asks_outright, own_words
from studybus_services.router.steps import CHAT, TUTOR

Classify = Callable[[str], Awaitable[Match]]

_JOIN = phrase(
    r"\b(?P<swap>but first|after you|after(?= \w+ing\b))\b|\b(?P<before>before(?: you\b|(?= \w+ing\b)))|"
    r"(?P<then>\b(?:then|after (?:that|this)|followed by|finally|lastly)\b|(?<!\S)\(?\d[.)](?=\s)|\s-*>\s|→|\n[-*•]\s|"
    r"(?:(?<=[,.;]\s)|(?<=\band\s))(?:next|after(?:wards)?)\b)|(?<=[a-z]{3}) ?\+|[,;&\n]|[.?!:]+(?=\s)|\s[-–—]\s|"
    r"\b(?:and|n|plus|also|as well as|but|so)\b|(?<!\bto)(?<!u)(?<!n\Wt)(?<!dont)\s(?=(?:quiz|test|give|make|ask) me\b)"
)
_TWO_SIDES = phrase(r"\b(?:compare|between) (?:[^\s,.;?!]+ ){1,4}?and\b")
"""That "and" joins no requests."""
_REFUSAL = phrase(r"(?:don't|do not|no(?! idea)|not|skip)\b")
_MOST_PIECES = 24
_ANNOUNCED, _UNANNOUNCED = 0.25, 0.6
"""The score that makes a piece a request of its own, with and without a word such as "then" beside it."""


@dataclass(frozen=True)
class Clause:
    text: str
    match: Match
    context: str = ""
    """What was said before it that asks for nothing, such as "I just read about tides"."""


async def split_clauses(text: str, classify: Classify) -> list[Clause]:
    pieces = list(_pieces(text))
    heads: list[tuple[int, set[str], Match]] = []
    for at, (start, end, joins) in enumerate(pieces if 1 < len(pieces) <= _MOST_PIECES else ()):
        words = text[start:end]
        match = await classify(words)
        leads = not heads and any(later - {"before"} for *_, later in pieces[at + 1 : at + 2])
        is_new = "then" in joins and own_words(words) and (match.agent != TUTOR or asks_outright(words))
        repeats = heads and heads[-1][2].agent == match.agent and not is_new
        if not repeats and _asks(words, match, announced=bool(joins) or leads, is_first=not heads):
            heads.append((start, joins | ({"swap"} if words.strip().endswith(" first") else set()), match))
    if len(heads) < 2:
        whole = await classify(text)
        for start, _, match in heads:
            # One piece may mislead as well as the whole, so both have a say.
            best = max(match.agents, key=lambda name: match.agents[name] + whole.agents[name])
            if best == match.agent and (best != whole.agent or (best != TUTOR and is_statement(text))):
                return [Clause(text[start:].strip(), match, text[:start])]
        return [Clause(text, whole)]
    clauses: list[Clause] = []
    for (start, joins, match), after in zip(heads, [*(head[0] for head in heads[1:]), len(text)], strict=True):
        end = max(last for first, last, _ in pieces if first < after)
        clauses.append(Clause(text[start:end].strip(), match, text[: heads[0][0]]))
        if "swap" in joins or (len(clauses) == 2 and "before" in heads[0][1]):
            clauses[-2:] = reversed(clauses[-2:])
    return clauses


def _asks(words: str, match: Match, *, announced: bool, is_first: bool) -> bool:
    if _REFUSAL.match(opening(words)) or match.intent in ("aside", "again", "leave"):
        return False
    if match.score < (_ANNOUNCED if announced else _UNANNOUNCED):
        return False
    if match.agent == CHAT:
        return is_first and announced and len(words.split()) > 3 and not is_statement(words)
    if match.agent == TUTOR:  # Any stray phrase looks like a topic to be explained.
        is_plain = announced or is_question(words) if is_first else announced and match.score >= _UNANNOUNCED
        return is_plain or asks_outright(words)
    return announced or not is_statement(words)


def _pieces(text: str) -> Iterator[tuple[int, int, set[str]]]:
    """Where each starts and ends, and what the words before it say of its turn."""
    hidden = blanked(text, *(each.span() for form in (QUOTED, _TWO_SIDES) for each in form.finditer(text)))
    start, joins = 0, set[str]()
    for join in [*_JOIN.finditer(hidden), None]:
        end = join.start() if join else len(text)
        if re.search(r"\w", text[start:end]):
            yield start, end + text.startswith("?", end), joins
            joins = set()
        if join:
            start, joins = join.end(), joins | ({join.lastgroup} if join.lastgroup else set())
