"""Questions for prose that defines few terms: a subject, and four things that the text says of different subjects."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from studybus.text import grammar
from studybus.text.words import terms
from studybus_services.quiz.offline.gaps import GAP
from studybus_services.quiz.offline.statements import SPEAKS_TO_READER, Statement, capitalised, stands_alone
from studybus_services.quiz.offline.stems import doubts

PREDICATE_ENDS = re.compile(
    r"[;:—]|, (?:which|who|where|while|whereas|but|so|though|although|however|as|because|since|with|such as"
    r"|it|they|there|no one|including|and (?:it|the|is|are|was|were|in)|\w+ing)\b| and it is |\.$"
)
ASIDE = re.compile(r" \((?:[^()]|\([^()]*\))*\)")
_PARTICULAR = re.compile(
    r"\d\.\d|“|http|not only|\b(?:called|known as|referred to)\b|^(?:is|are) the \w+ and\b"
    r"|\b(?:obviously|he|she|his|her|him)\b"
)
_CLAUSE_OPENS = re.compile(
    r"^(?:Although|While|Because) |^(?:Although|While|Because) [^,]+, |; |, (?:while|whereas|but) |,? because "
    r"|^(?:When|With|Through|By|[A-Z][a-z]+ing) [^,]+, "
)
_REPORTS = re.compile(
    r"^(?:(?:We|Our results) (?:show|demonstrate|verify|confirm|find)|It is (?:\w+ly )?(?:known|accepted)) "
    r"that(?:, in [^,]+,)? "
)
_RELATIVE = re.compile(r"(?<=[a-z] )(?<!of )(?<!or )(?<!and )([A-Z]{3,}), which ")
_OUR = re.compile(r"^[Oo]ur (?=\S+ \S+ )")
_IDLE_ADVERBS = grammar.word_set("actually also clearly indeed successfully")
_INTRODUCTION = re.compile(r"(?:In|During|Under|According to) [^,]{3,40}, ")
_TO_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do"}
_TO_SINGULAR = {plural: single for single, plural in _TO_PLURAL.items()}
_OPINES = re.compile(r"(?:argue|believe|claim|conclude|propose|suggest|attribute|view|estimate|note|f[io]u?nd|show)")
LOOSE_FRAMES = ("by", "for", "from", "in", "into", "on", "to", "with")
"""Any sentence has such a phrase, but it seldom holds the point, so these come last."""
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
    frame: str = ""
    """What a phrase tells, such as a cause or a purpose. Empty for a whole predicate."""

    @property
    def stem(self) -> str:
        return f"{self.opening} {GAP}."

    @property
    def verb(self) -> str:
        return self.predicate.split(" ", 1)[0]

    @property
    def is_past(self) -> bool:
        return self.verb in ("was", "were", "had") or (self.number == "any" and self.verb not in grammar.AUXILIARIES)


def find_claims(statements: Sequence[Statement], known: Collection[str]) -> list[Claim]:
    """`known` holds the single words that are terms of the text, and so name their thing without help."""
    prose = (each for each in statements if each.english and each.text.endswith(".") and not each.is_example)
    return [claim for statement in prose for claim in _claims(statement, known)]


def plain_clause(text: str) -> str:
    """Without the author, who has no place in a question."""
    return capitalised(_OUR.sub("the ", _REPORTS.sub("", text)))


def wrong_endings(claim: Claim, claims: Sequence[Claim]) -> tuple[list[str], float]:
    """Three that fit the subject's grammar and sort, with their appeal from 0 to 1, or none."""
    ranked = sorted(
        ((_appeal(claim, other), other) for other in claims if _may_rival(claim, other)), key=lambda pair: -pair[0]
    )
    chosen: list[tuple[float, Claim]] = []
    for appeal, other in ranked:
        if len(chosen) < 3 and all(len(other.clues & taken.clues) < 3 for _, taken in chosen):
            chosen.append((appeal, other))
    # One at least must be about as long as the key.
    long = [pair for pair in ranked if len(pair[1].predicate) * 1.2 >= len(claim.predicate)]
    if len(chosen) == 3 and not any(pair in long for pair in chosen):
        chosen[2:] = [pair for pair in long if all(len(pair[1].clues & taken.clues) < 3 for _, taken in chosen[:2])][:1]
    endings = [_agreeing(other, claim) for _, other in chosen]
    if len(chosen) < 3:
        return [], 0
    appeal = sum(appeal for appeal, _ in chosen) / 3
    is_echoed = claim.subject & claim.clues and not any(claim.subject & other.clues for _, other in chosen)
    return endings, (appeal - 0.15 * bool(is_echoed)) * (0.35 if claim.frame in LOOSE_FRAMES else 1)


def _agreeing(other: Claim, claim: Claim) -> str:
    """Another subject's predicate with its verb in this subject's number, or nothing where that would not do."""
    number = _number_of(claim.opening) if claim.number == "any" else claim.number
    if other.number in ("any", number):
        return other.predicate
    rest = other.predicate.removeprefix(other.verb)
    if re.search(r"\b(?:and|or|its?|their|they|them\w*|itself)\b", rest):
        return ""
    if other.verb in ("is", "are", "was", "were") and not re.match(
        r"(?: \w+ly| often)? \w+(?:ed|ble|ive|ant|ent)\b", rest
    ):
        return ""
    verb = (_TO_PLURAL if number == "many" else _TO_SINGULAR).get(other.verb)
    if not verb and re.search(r"[^aeiou](?:y|ies)$", other.verb):
        verb = re.sub(r"(?:y|ies)$", "y" if number == "many" else "ies", other.verb)
    if not verb and re.search(r"(?:[^sxzhyoie]|[^sxzhio]e)s?$", other.verb):
        verb = other.verb.removesuffix("s") + "s" * (number == "one")
    return verb + rest if verb else ""


def _may_rival(claim: Claim, other: Claim) -> bool:
    here, there = claim.statement.passage, other.statement.passage
    if here.document_id != there.document_id or abs(here.position - there.position) > REACH:
        return False
    if other.frame != claim.frame or other.statement is claim.statement:
        return False
    if claim.frame:
        same_ground = len(claim.subject & other.statement.stems) > 0.6 * len(claim.subject)
        return not same_ground and claim.clues.isdisjoint(other.clues) and not other.clues <= claim.statement.stems
    if other.by_people != claim.by_people or other.is_past != claim.is_past:
        return False
    # The sentence next door is often about the same thing under another name.
    is_next = other.statement in (claim.statement.previous, claim.statement.following)
    shared = len(claim.subject & other.subject)
    same_subject = claim.subject <= other.statement.stems or other.subject <= claim.subject | claim.clues or shared > 1
    is_apart = not (same_subject or is_next) and len(claim.clues & other.clues) * 2 < len(claim.clues)
    return is_apart and bool(_agreeing(other, claim))


def _appeal(claim: Claim, other: Claim) -> float:
    distance = abs(claim.statement.passage.position - other.statement.passage.position)
    lengths = sorted((len(claim.predicate), len(other.predicate)))
    return (
        0.25 / (1 + distance / 4)
        + 0.3 * lengths[0] / lengths[1]
        + 0.15 * (claim.verb == other.verb)
        - 0.15 * (claim.is_past and not claim.frame and _number_of(claim.opening) != _number_of(other.opening))
        + (0.05 if claim.frame else 0.2) * bool(claim.subject & other.subject)
        + 0.1 * min(2, len((claim.clues | claim.subject) & other.clues))
    )


def _claims(statement: Statement, known: Collection[str]) -> Iterator[Claim]:
    """What the sentence and each of its asserted clauses says of its subject."""
    text = ASIDE.sub("", statement.text)
    starts = [0, *(match.end() for match in _CLAUSE_OPENS.finditer(text))]
    clauses = [plain_clause(text[start:]) for start in starts]
    if len(clauses) > 1 and text.startswith(("Although ", "While ", "Because ")):
        clauses[1] = clauses[1].partition(", ")[0]
    # "... X, which does Y" says of X what a sentence of its own would.
    for relative in _RELATIVE.finditer(text):
        clauses.append(f"{relative[1]} {text[relative.end() :]}")
    for clause in clauses:
        yield from _claim(statement, clause, known)


def _claim(statement: Statement, text: str, known: Collection[str]) -> Iterator[Claim]:
    begins = introduction.end() if (introduction := _INTRODUCTION.match(text)) else 0
    tokens = list(grammar.TOKEN.finditer(text, begins))
    words = [token[0] for token in tokens]
    at = next((at for at in range(1, min(10, len(words) - 3)) if _is_main_verb(words, at)), 0)
    if not at or not _is_subject(words[: at - _is_adverb(words[at - 1])], known):
        return
    opening = text[: tokens[at - _is_adverb(words[at - 1])].start()].rstrip()
    predicate = PREDICATE_ENDS.split(text[tokens[at].start() :])[0].strip(" ,")
    if "," in predicate and f"{predicate}, and " in text:
        return  # It would break off within a list.
    said, clues = f"{opening} {predicate}", frozenset(terms(predicate))
    if not 5 <= len(predicate.split()) <= 26 or predicate.rsplit(" ", 1)[-1] in grammar.FUNCTION_WORDS:
        return
    if len(clues & statement.telling) < 2 or doubts(said) > 0.4 or SPEAKS_TO_READER.search(said):
        return
    # A denial mostly holds only of the case in hand.
    if not begins and re.search(r"\b(?:no|not|never|unnecessary)\b", predicate):
        return
    if stands_alone(said, english=True) and not _PARTICULAR.search(predicate):
        verb, subject = words[at], " ".join(words[:at])
        is_past_deed = grammar.is_past(verb) and not _OPINES.match(verb)
        by_people = bool(_OPINES.match(verb) or re.search(r"(?:ists?|ians?|phers?)$", subject)) and not is_past_deed
        yield Claim(statement, opening, frozenset(terms(subject)), predicate, clues, _verb_number(verb), by_people)


def _is_adverb(word: str) -> bool:
    """One that can be left out: "rarely" and "partly" would change the claim."""
    return word in _IDLE_ADVERBS


def _is_main_verb(words: list[str], at: int) -> bool:
    word, before, following = words[at], words[at - 1], words[at + 1]
    if word in grammar.AUXILIARIES:
        return True
    if _is_adverb(before) and at > 1:
        return _is_main_verb([*words[: at - 1], *words[at:]], at - 1)
    if not word.islower() or word in grammar.FUNCTION_WORDS or before.casefold() in grammar.FUNCTION_WORDS:
        return False
    if any(map(grammar.is_plural, words[: at - 1])) and "of" not in words[:at]:
        return False
    after_name = at > 1 and before.istitle()
    if after_name and grammar.is_past(word) and following not in grammar.PREPOSITIONS and not following.endswith("ed"):
        return True
    takes_object = following in grammar.DETERMINERS or (following == "that" and not _has_verb_first(words[at + 2 :]))
    if grammar.is_participle(word) or word.endswith("ing"):
        return takes_object and not word.endswith("ing")
    return (grammar.is_verb(word) or takes_object) and word.endswith("s") != grammar.is_plural(before)


def _has_verb_first(words: list[str]) -> bool:
    return words[0] in grammar.AUXILIARIES or grammar.is_verb(words[0])


def _is_subject(words: list[str], known: Collection[str]) -> bool:
    """A plain noun phrase that names its thing, where "the act" or "many people" would not."""
    content = [word for word in words if word.casefold() not in grammar.ARTICLES and word not in ("of", "and", "in")]
    if not content or not all(map(grammar.may_be_in_term, content)) or words[-1] in ("of", "and", "in"):
        return False
    head = grammar.head_word(" ".join(words))
    is_vague = grammar.singular(head) in grammar.VAGUE_NOUNS or content[0].casefold() in grammar.VAGUE_MODIFIERS
    if is_vague or grammar.is_participle(words[-1]) or (words[0] in ("In", "A", "An") and len(content) < 2):
        return False
    return len(content) > 1 or (
        len(words) == 1 and (len(head) > 8 or head.isupper() or grammar.singular(head) in known)
    )


def _verb_number(verb: str) -> str:
    if verb in _TO_PLURAL or (verb not in grammar.AUXILIARIES and verb.endswith("s")):
        return "one"
    is_present = verb not in grammar.AUXILIARIES and not grammar.is_past(verb)
    return "many" if verb in _TO_SINGULAR or is_present else "any"


def _number_of(opening: str) -> str:
    return "many" if grammar.is_plural(opening) or " and " in opening else "one"
