"""Cutting a request into the things that it asks for, in the order that they should run."""

import re
from dataclasses import dataclass

from studybus.text.words import terms
from studybus_services.router.grammar import REFUSAL, command, is_question, is_statement, is_wish, opening, pattern
from studybus_services.router.matching import Matcher
from studybus_services.router.steps import CHAT, TUTOR

_SEQUENCE = (
    r"\b(?:then|after (?:that|this|which)|afterwards?(?= \w)|followed by|follow (?:it |that )?(?:up )?with|finally|"
    r"lastly|secondly|thirdly|(?<!the\s)(?:second|third)(?= \w+ (?:me|it|that)\b)|(?:finish|end)(?: off| up)? with|"
    r"(?:when|once|after) (?:you're |you are |that's |i'm |we're )(?:done|finished))\b|"
    r"(?<!\S)\d[.)](?=\s)|-+>|→|(?<=[,.;])\s*next\b"
)
_JOIN = pattern(
    rf"(?P<sequence>{_SEQUENCE})|\b(?P<swap>but first|after(?= (?:you |u |\w+ing\b)))(?: you\b| u\b)?|"
    r"\b(?P<before>before)(?: you\b| u\b|(?= \w+ing\b))|[,;\n+&]|[.?!]+(?=\s)|\s[-–—]\s|"
    r"\b(?:and|n|plus|also|but|as well as|along with|so (?:that )?(?:you|u) can)\b|"
    r"(?<=\s)(?<!\bto\s)(?<!\byou\s)(?<!\bu\s)(?=(?:quiz|test|give|make|ask) me\b)"
)
_QUOTED = re.compile(r'"[^"]{1,400}"|“[^”]{1,400}”')
_ADJUSTS = pattern(r"(?:make|keep) (?:it|them|the \w+) (?!into\b|flash)|(?:focus|include|use|using|with|in|for)\b")
_RULED_OUT = pattern(r"^(?:please )?(?:don't|do not|no need to|no|stop) (?:(?!answer|solution)\w+ ){1,5}(?=just|only)")
_GOES_FIRST = pattern(r"\b(?:first|beforehand|before that)\W*$")
_ORDER = pattern(r"\w+ (?:me|my|it|them|that|the|an?|some)\b|make\b")
_LISTS = pattern(r"\b(?:plan|schedule)\b.*\b(?:includ\w+|time for)\b")
_ARTICLE = pattern(r"\s*(?:an?|the|my)\b")
_ASKS = 0.4
_SURE = 0.75


@dataclass(frozen=True)
class Clause:
    text: str
    context: str = ""
    """What was said around it that asks for nothing, such as "my exam is on Friday"."""
    agent: str | None = None
    """The specialist that its words point to."""
    sure: bool = False

    @property
    def whole(self) -> str:
        return f"{self.context} {self.text}".strip()


@dataclass(frozen=True)
class _Piece:
    start: int
    end: int
    joins: frozenset[str]
    agent: str | None


def asked_agent(text: str, matcher: Matcher) -> str | None:
    """The specialist that these words ask for outright, if any."""
    if not re.search(r"\w", text) or is_statement(text) or REFUSAL.match(opening(text)):
        return None
    agent, score = matcher.best(text)
    if agent == CHAT or score < _ASKS:
        return TUTOR if is_question(text) and score < _SURE and terms(command(text)) else None
    if is_question(text) or matcher.opens_like(text, agent) or (is_wish(text) and agent != TUTOR):
        return agent
    first_words = command(text).split()[:5]
    is_bare_topic = agent == TUTOR and len(first_words) < 3
    return agent if not is_bare_topic and matcher.has_cue(" ".join(first_words), agent) else None


def split_clauses(text: str, matcher: Matcher) -> list[Clause]:
    text = _RULED_OUT.sub("", text, count=1)
    pieces = _pieces(text, matcher)
    heads: list[_Piece] = []
    for piece in pieces:
        if piece.agent is None or (heads and _continues(heads[-1], piece, text, matcher)):
            continue
        heads.append(piece)
    if not heads:
        return [Clause(text)]
    clauses = []
    context = text[: heads[0].start].strip()
    if heads[0].joins & {"sequence", "and"} and (first := _leading_request(text, pieces, heads[0], matcher)):
        clauses, context = [first], ""
    for head, following in zip(heads, [*heads[1:], None], strict=True):
        end = max(piece.end for piece in pieces if following is None or piece.start < following.start)
        sure = matcher.best(text[head.start : head.end])[1] >= _SURE
        clauses.append(Clause(text[head.start : end if following else None].strip(), context, head.agent, sure))
        opens_with_before = len(clauses) == 2 and "before" in heads[0].joins
        goes_first = "swap" in head.joins or opens_with_before or _GOES_FIRST.search(text, head.start, head.end)
        if len(clauses) > 1 and goes_first:
            clauses[-2:] = reversed(clauses[-2:])
    return clauses


def _pieces(text: str, matcher: Matcher) -> list[_Piece]:
    hidden = _QUOTED.sub(lambda quoted: "x" * len(quoted[0]), text)
    pieces: list[_Piece] = []
    start, joins = 0, set[str]()
    for join in [*_JOIN.finditer(hidden), None]:
        end = join.start() if join else len(text)
        words = text[start:end]
        if re.search(r"\w", words):
            adjusts = bool(pieces) and _ADJUSTS.match(command(words))
            refused = join is not None and not join[0] and REFUSAL.match(opening(words))
            if refused:
                continue
            # "I have an exam and a quiz" tells of two things, and "a plan with reviews and quizzes" asks for one.
            before = text[pieces[-1].start : pieces[-1].end] if pieces else ""
            goes_on = joins == {"and"} and not _ORDER.match(command(words)) and len(words.split()) < 7
            listed = goes_on and (_LISTS.search(before) or (is_statement(before) and _ARTICLE.match(words)))
            agent = None if adjusts or listed else asked_agent(words, matcher)
            ends_question = join is not None and join[0].startswith("?")
            pieces.append(_Piece(start, end + ends_question, frozenset(joins), agent))
            joins = set()
        if join:
            start = join.end()
            joins |= {join.lastgroup or ("and" if join[0].lower() in ("and", "&") else "stop")}
    return pieces


def _continues(head: _Piece, piece: _Piece, text: str, matcher: Matcher) -> bool:
    """Whether `piece` is more of what `head` asks for."""
    words = text[piece.start : piece.end]
    if piece.agent == head.agent:
        return "sequence" not in piece.joins or is_question(words) or len(words.split()) < 2
    if is_question(words) and "sequence" not in piece.joins and matcher.best(words)[1] < _SURE:
        return True
    # "Summarise the war and why it began" asks for one thing.
    indirect = is_question(words) and "?" not in words and "and" in piece.joins
    return piece.agent == TUTOR and indirect


def _leading_request(text: str, pieces: list[_Piece], head: _Piece, matcher: Matcher) -> Clause | None:
    """What stands before "then" is a request too, however it is put: "I don't get osmosis, then quiz me"."""
    leading = text[: max((piece.end for piece in pieces if piece.start < head.start), default=0)].strip()
    if len(leading.split()) < 3 or REFUSAL.match(opening(leading)):
        return None
    agent, _ = matcher.best(leading)
    if "sequence" not in head.joins:
        # "Check the weather and plan my day" asks for two things; "thanks and quiz me" for one.
        is_errand = agent == CHAT and len(terms(command(leading))) > 2 and not is_statement(leading)
        return Clause(leading) if is_errand and "," not in text[len(leading) : head.start] else None
    return None if agent == head.agent or (agent == CHAT and is_statement(leading)) else Clause(leading)
