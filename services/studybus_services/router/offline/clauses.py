"""Cutting a request into the things that it asks for, in the order that they should run."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from studybus_services.router.offline.grammar import (
    QUOTED,
    REFUSAL,
    command,
    is_question,
    is_statement,
    opening,
    pattern,
)
from studybus_services.router.offline.matching import Match
from studybus_services.router.offline.topics import asks_outright, own_words
from studybus_services.router.steps import CHAT, TUTOR

Classify = Callable[[str], Awaitable[Match]]

_JOIN = pattern(
    r"(?P<swap>\b(?:but first|(?:only )?after (?:you've|you|u)|after(?= \w+ing\b))\b)|"
    r"(?P<then>\b(?:then|after (?:that|this|which)|followed by|finally|lastly)\b|(?<!\S)\(?\d[.)](?=\s)|\s-*>\s|→|"
    r"\n\s*[-*•]\s|(?:(?<=[,.;]\s)|(?<=\band\s))(?:next|after(?:wards?)?)\b)|"
    r"(?P<before>\bbefore(?: you\b| u\b|(?= \w+ing\b)))|&|(?<=[a-z]{3}) ?\+ ?(?=[a-z]{3}|a\b|\d+ [a-z]{3})|"
    r"\b(?:and|n|plus|also|as well as|but)\b|[,;\n]|[.?!:]+(?=\s)|\s[-–—]\s|"
    r"(?<=\s)(?<!\bto\s)(?<!\byou\s)(?<!\bu\s)(?<!n\Wt\s)(?<!dont\s)(?=(?:quiz|test|give|make|ask) me\b)"
)
_TWO_SIDES = pattern(
    r"\b((?:compare|between) (?:(?!(?:with|to|vs|and|them|these|those|both)\b)[^\s,.;?!]+ ){1,6})and\b"
)
"""That "and" joins no requests."""
_GOES_FIRST = pattern(r"\b(?:first|beforehand|before that)\W*$")
_MOST_PIECES = 24
_ANNOUNCED, _UNANNOUNCED = 0.25, 0.6
"""The score that makes a piece a request of its own, with and without a word such as "then" beside it."""


@dataclass(frozen=True)
class Clause:
    text: str
    match: Match
    context: str = ""
    """What was said before it that asks for nothing, such as "I just read about tides"."""


@dataclass(frozen=True)
class _Piece:
    start: int
    end: int
    joins: frozenset[str]


async def split_clauses(text: str, classify: Classify) -> list[Clause]:
    pieces = _pieces(text)
    heads: list[tuple[_Piece, Match]] = []
    for at, piece in enumerate(pieces if 1 < len(pieces) <= _MOST_PIECES else ()):
        words = text[piece.start : piece.end]
        match = await classify(words)
        follows = bool(piece.joins & {"then", "swap", "before"})
        leads = not heads and any(later.joins & {"then", "swap"} for later in pieces[at + 1 : at + 2])
        is_new = "then" in piece.joins and bool(own_words(words)) and (match.agent != TUTOR or asks_outright(words))
        repeats = heads and heads[-1][1].agent == match.agent and not is_new
        if not repeats and _asks(words, match, announced=follows or leads, is_first=not heads):
            heads.append((piece, match))
    if len(heads) < 2:
        # One piece may mislead as well as the whole, so both have a say.
        whole = await classify(text)
        for head, match in heads:
            joint = replace(
                match, agents={name: (score + whole.agents[name]) / 2 for name, score in match.agents.items()}
            )
            # In "easy and medium questions" what comes before the head is part of it.
            is_listed = text[: head.start].rstrip().endswith(" and") and not is_statement(text)
            if joint.agent == match.agent and not (whole.agent == match.agent and (match.agent == TUTOR or is_listed)):
                return [Clause(text[head.start :].strip(), joint, text[: head.start].strip())]
        return [Clause(text, whole)]
    context = text[: heads[0][0].start].strip()
    clauses: list[Clause] = []
    for (head, match), after in zip(heads, [*(piece.start for piece, _ in heads[1:]), len(text)], strict=True):
        end = max(piece.end for piece in pieces if piece.start < after)
        clauses.append(Clause(text[head.start : end].strip(), match, context))
        opens_with_before = len(clauses) == 2 and "before" in heads[0][0].joins
        if "swap" in head.joins or opens_with_before or _GOES_FIRST.search(text, head.start, head.end):
            clauses[-2:] = reversed(clauses[-2:])
    return clauses


def _asks(words: str, match: Match, *, announced: bool, is_first: bool) -> bool:
    if REFUSAL.match(opening(words)) or match.intent in ("aside", "again", "leave"):
        return False
    if match.score < (_ANNOUNCED if announced else _UNANNOUNCED):
        return False
    if match.agent == CHAT:
        return is_first and announced and len(command(words).split()) > 3 and not is_statement(words)
    if match.agent == TUTOR:
        # Any stray phrase looks like a topic to be explained.
        return asks_outright(words) or (is_first and (announced or is_question(words)))
    return announced or not is_statement(words)


def _pieces(text: str) -> list[_Piece]:
    hidden = _TWO_SIDES.sub(r"\1xxx", QUOTED.sub(lambda quoted: "x" * len(quoted[0]), text))
    pieces, start, joins = list[_Piece](), 0, set[str]()
    for join in [*_JOIN.finditer(hidden), None]:
        end = join.start() if join else len(text)
        if re.search(r"\w", text[start:end]):
            pieces.append(_Piece(start, end + text.startswith("?", end), frozenset(joins)))
            joins = set()
        if join:
            start = join.end()
            joins.add(join.lastgroup or "")
    return pieces
