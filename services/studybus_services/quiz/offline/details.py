"""Questions on how, why and to what end: a sentence that breaks off, and four phrases that could go on from there."""

import re
from collections.abc import Iterator, Sequence

from studybus.text import grammar
from studybus.text.noun_phrases import has_main_verb
from studybus.text.words import terms
from studybus_services.quiz.offline.claims import ASIDE, LOOSE_FRAMES, PREDICATE_ENDS, Claim, plain_clause
from studybus_services.quiz.offline.statements import SPEAKS_TO_READER, Statement, stands_alone
from studybus_services.quiz.offline.stems import SYMBOL

_FRAMES = {
    "cause": re.compile(r"(?<=\w) because (?!of )"),
    "action": re.compile(r"(?:^By| by| for|(?<=focus) on) (?=[a-z]{2,}ing (?!and |of |in |to ))"),
    "purpose": re.compile(r"(?<!led)(?<!leads)(?<!lead)(?<!due)(?<!ing) to (?=(?P<verb>[a-z]+) (?P<then>\w+))"),
    "means": re.compile(
        r" (?:using|via|requires?|needs|(?:rel(?:y|ies|ied)|depend(?:s|ed)?|based) on|consists? of|(?:caused|driven) by"
        r"|because of|due to|(?:leads?|led|translates?) to|result(?:s|ed)? (?:in|from)) (?!to |that |\w+ing )"
    ),
    **{word: re.compile(rf"(?<=\w) {word} (?=(?:the|an?) )") for word in LOOSE_FRAMES},
}
_TAKE_NOUNS = {"means", *LOOSE_FRAMES}
_PHRASE_ENDS = re.compile(r", (?!and |or |\w+,? (?:and|or) )| (?:which|where|when|while|because|as|but|so|and then) ")
_NOUN_ENDS = re.compile(r" (?:to [a-z]+|that|(?:and )?(?:is|are|was|were|can|may|has|have|will)) | \w+ly$")
_NO_PURPOSE = re.compile(r"\b(?:not|used|able|important|necessary|possible|difficult|easy|useful) to$")


def find_details(statements: Sequence[Statement]) -> list[Claim]:
    """One whose sentence cannot be asked has no opening, and serves only as a wrong option."""
    prose = (each for each in statements if each.english and each.text.endswith("."))
    return [detail for statement in prose for detail in _details(statement)]


def _details(statement: Statement) -> Iterator[Claim]:
    text = plain_clause(ASIDE.sub("", statement.text))
    for frame, pattern in _FRAMES.items():
        for joint in pattern.finditer(text):
            if frame == "purpose" and not _is_infinitive(joint["verb"], joint["then"]):
                continue
            ending = _PHRASE_ENDS.split(PREDICATE_ENDS.split(text[joint.end() :])[0])[0]
            ending = (_NOUN_ENDS.split(ending)[0] if frame in _TAKE_NOUNS else ending).strip(" ,")
            runs_on = has_main_verb(ending) if frame in _TAKE_NOUNS else frame != "cause" and " is " in ending
            if _is_option(ending) and not runs_on:
                opening = text[: joint.end()].rstrip()
                subject, clues = frozenset(terms(opening)), frozenset(terms(ending))
                asked = opening if _can_ask(statement, opening, ending, frame) else ""
                yield Claim(statement, asked, subject, ending, clues, "any", by_people=False, frame=frame)


def _is_infinitive(verb: str, then: str) -> bool:
    if verb.endswith(("s", "ing", "ed")) or verb in grammar.FUNCTION_WORDS:
        return False
    return grammar.is_verb(verb) or then in grammar.DETERMINERS


def _is_option(ending: str) -> bool:
    words = ending.split()
    if not 3 <= len(words) <= 16 or words[-1] in grammar.FUNCTION_WORDS or len(terms(ending)) < 3:
        return False
    points_away = re.search(r"\b(?:it|its|they|their|them)\b|[“\"]", ending) or SPEAKS_TO_READER.search(ending)
    return not points_away and not SYMBOL.search(ending) and stands_alone(ending, english=True)


def _can_ask(statement: Statement, opening: str, ending: str, frame: str) -> bool:
    if statement.is_example or _NO_PURPOSE.search(opening) or grammar.is_verb(opening.split()[0]):
        return False
    if SPEAKS_TO_READER.search(opening) or SYMBOL.search(opening):
        return False
    is_clause = has_main_verb(opening) or frame == "means" or any(map(grammar.is_past, opening.split()[1:]))
    is_open = re.match(r"(?:Although|As|Because|Given|If|Once|Since|When|While) [^,]*$", opening)
    says_enough = len(terms(opening)) >= 3 and len(opening.split()) <= 32
    return is_clause and says_enough and not is_open and stands_alone(f"{opening} {ending}", english=True)
