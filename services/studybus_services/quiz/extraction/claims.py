"""Questions for prose that defines few terms: a subject, and four things that the text says of different subjects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from studybus.text import grammar
from studybus.text.words import terms
from studybus_services.quiz.extraction.gaps import GAP
from studybus_services.quiz.extraction.statements import SPEAKS_TO_READER, Statement, stands_alone
from studybus_services.quiz.extraction.stems import doubts

_PREDICATE_ENDS = re.compile(
    r"[;:—]|, (?:which|who|where|while|whereas|but|so|though|although|however|as|because|since|with|such as"
    r"|including|and (?:it|the|is|are|was|were|in)|\w+ing)\b|\.$"
)
_ASIDE = re.compile(r" \([^()]*\)")
_PARTICULAR = re.compile(r"\d\.\d|\bcalled\b|^(?:is|are) the \w+ and\b|\bobviously\b")
_INTRODUCTION = re.compile(r"(?:In|During|Under|According to) [^,]{3,40}, ")
_PLURAL_VERBS = grammar.word_set("are were have do")
_SINGULAR_VERBS = grammar.word_set("is was has does")
_OPINES = re.compile(r"(?:argue|believe|claim|conclude|propose|suggest|attribute|view|estimate|note|f[io]u?nd|show)")
REACH = 25
"""In passages. Claims from further off are too easily told apart by their subject matter."""


@dataclass(frozen=True, eq=False)
class Claim:
    statement: Statement
    opening: str
    """Up to the verb."""
    subject: frozenset[str]
    predicate: str
    clues: frozenset[str]
    number: str
    """"one", "many", or "any" for a verb that fits both."""
    by_people: bool

    @property
    def stem(self) -> str:
        return f"{self.opening} {GAP}."

    @property
    def verb(self) -> str:
        return self.predicate.split(" ", 1)[0]

    @property
    def is_past(self) -> bool:
        return self.verb in ("was", "were", "had") or (self.number == "any" and self.verb not in grammar.AUXILIARIES)


def find_claims(statements: Sequence[Statement]) -> list[Claim]:
    prose = (each for each in statements if each.english and each.text.endswith(".") and not each.is_example)
    return [claim for statement in prose for claim in _claim(statement)]


def wrong_endings(claim: Claim, claims: Sequence[Claim]) -> tuple[list[str], float]:
    """Three that fit the subject's grammar and sort, with their appeal from 0 to 1, or none."""
    ranked = sorted(
        ((_appeal(claim, other), other) for other in claims if _may_rival(claim, other)), key=lambda pair: -pair[0]
    )
    chosen: list[tuple[float, Claim]] = []
    for appeal, other in ranked:
        if len(chosen) < 3 and all(len(other.clues & taken.clues) < 3 for _, taken in chosen):
            chosen.append((appeal, other))
    if len(chosen) < 3 or len(claim.predicate) > 1.15 * max(len(other.predicate) for _, other in chosen):
        return [], 0
    if claim.subject & claim.clues and not any(claim.subject & other.clues for _, other in chosen):
        return [], 0
    return [other.predicate for _, other in chosen], sum(appeal for appeal, _ in chosen) / 3


def _may_rival(claim: Claim, other: Claim) -> bool:
    here, there = claim.statement.passage, other.statement.passage
    if here.document_id != there.document_id or abs(here.position - there.position) > REACH:
        return False
    fits = other.number in ("any", claim.number) or other.number == _number_of(claim.opening)
    # The sentence next door is often about the same thing under another name.
    is_next = other.statement in (claim.statement.previous, claim.statement.following)
    same_subject = claim.subject <= other.statement.stems or other.subject <= claim.statement.stems or is_next
    alike = other.by_people == claim.by_people and other.is_past == claim.is_past
    return fits and alike and not same_subject and len(claim.clues & other.clues) * 2 < len(claim.clues)


def _appeal(claim: Claim, other: Claim) -> float:
    distance = abs(claim.statement.passage.position - other.statement.passage.position)
    lengths = sorted((len(claim.predicate), len(other.predicate)))
    return (
        0.25 / (1 + distance / 4)
        + 0.3 * lengths[0] / lengths[1]
        + 0.15 * (claim.verb == other.verb)
        + 0.2 * bool(claim.subject & other.subject)
        + 0.1 * min(2, len((claim.clues | claim.subject) & other.clues))
    )


def _claim(statement: Statement) -> Iterator[Claim]:
    text = statement.text
    begins = introduction.end() if (introduction := _INTRODUCTION.match(text)) else 0
    tokens = [token for token in statement.tokens if token.start() >= begins]
    words = [token[0] for token in tokens]
    at = next((at for at in range(1, min(9, len(words) - 5)) if _is_main_verb(words, at)), 0)
    if not at or not _is_subject(words[:at]):
        return
    opening = text[: tokens[at].start()].rstrip()
    predicate = _PREDICATE_ENDS.split(_ASIDE.sub("", text[tokens[at].start() :]))[0].strip(" ,")
    said, clues = f"{opening} {predicate}", frozenset(terms(predicate))
    if not 6 <= len(predicate.split()) <= 26 or predicate.rsplit(" ", 1)[-1] in grammar.FUNCTION_WORDS:
        return
    if (
        len(clues & statement.telling) < 2
        or doubts(said) > 0.4
        or SPEAKS_TO_READER.search(said)
        or _PARTICULAR.search(predicate)
    ):
        return
    if stands_alone(said, english=True) and not re.search(r"\b(?:he|she|his|her|him)\b", predicate):
        verb, subject = words[at], " ".join(words[:at])
        by_people = bool(_OPINES.match(verb) or re.search(r"(?:ists?|ians?|phers?)$", subject))
        yield Claim(statement, opening, frozenset(terms(subject)), predicate, clues, _verb_number(verb), by_people)


def _is_main_verb(words: list[str], at: int) -> bool:
    word, before, following = words[at], words[at - 1], words[at + 1]
    if word in grammar.AUXILIARIES:
        return True
    if not word.islower() or word in grammar.FUNCTION_WORDS or before.casefold() in grammar.FUNCTION_WORDS:
        return False
    if any(map(grammar.is_plural, words[: at - 1])) and "of" not in words[:at]:
        return False
    takes_object = following in grammar.DETERMINERS or (following == "that" and not _has_verb_first(words[at + 2 :]))
    if grammar.is_participle(word) or word.endswith("ing"):
        return takes_object and not word.endswith("ing")
    return (grammar.is_verb(word) or takes_object) and word.endswith("s") != grammar.is_plural(before)


def _has_verb_first(words: list[str]) -> bool:
    return words[0] in grammar.AUXILIARIES or grammar.is_verb(words[0])


def _is_subject(words: list[str]) -> bool:
    """A plain noun phrase that names its thing, where "the act" or "many people" would not."""
    content = [word for word in words if word.casefold() not in grammar.ARTICLES and word not in ("of", "and", "in")]
    if not content or not all(map(grammar.may_be_in_term, content)) or words[-1] in ("of", "and", "in"):
        return False
    head = grammar.head_word(" ".join(words))
    is_vague = grammar.singular(head) in grammar.VAGUE_NOUNS or content[0].casefold() in grammar.VAGUE_MODIFIERS
    if is_vague or grammar.is_participle(words[-1]) or (words[0] in ("In", "A", "An") and len(content) < 2):
        return False
    return len(content) > 1 or (len(words) == 1 and len(head) > 8)


def _verb_number(verb: str) -> str:
    if verb in _SINGULAR_VERBS or (verb not in grammar.AUXILIARIES and verb.endswith("s")):
        return "one"
    is_present = verb not in grammar.AUXILIARIES and not grammar.is_past(verb)
    return "many" if verb in _PLURAL_VERBS or is_present else "any"


def _number_of(opening: str) -> str:
    return "many" if grammar.is_plural(opening) or " and " in opening else "one"
