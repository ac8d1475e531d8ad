"""What a term means, as a phrase that can be read with nothing around it."""

import re

from studybus.text import grammar
from studybus.text.definitions import Definition
from studybus.text.words import count_words, terms
from studybus_services.quiz.offline.statements import Statement, capitalised, stands_alone
from studybus_services.quiz.offline.terms import Term

_MEANING_ENDS = re.compile(
    r"[;:—]|, (?:which|but|so|and (?:it|they|the \w+ (?:is|are)))\b| and (?:is|are|was|must|has|can|does|do) | as they "
    r"|, (?:and )?(?:\S+ ){1,3}(?:involves|describes) | and, "
)
_SAID_AFTER = (
    r"(?: \([^()]*\))?(?:, which)? (?:(?:describes|involves) (?!how|wh)|(?:occurs?|happens?|arises?) (?=when ))(.+)\.$"
)
_ELABORATION = re.compile(r" \([^()]*\)|,? (?:such as|especially|including) .*")
_RANKS_IT = re.compile(r"the (?:\w+er|\w+est|final|first|last|next|dominant|foundation|basis) ")
LONGEST_OPTION = 120


def description(statement: Statement, definition: Definition) -> str:
    """The definition's meaning, fit to follow "Which term refers to"."""
    meaning = _MEANING_ENDS.split(definition.meaning)[0].strip(" ,")
    if meaning.startswith(("when ", "those ", "one in", "one that")):
        return ""
    if (first := meaning.split(" ", 1)[0]).istitle():
        if definition.cue != "listed" and first not in ("The", "A", "An"):
            return ""
        meaning = meaning[0].lower() + meaning[1:]
    return _complete(meaning, statement, definition)


def as_option(statement: Statement, definition: Definition) -> str:
    """The meaning as one of four. It need not follow a stem's words, so more definitions serve."""
    meaning, head = definition.meaning, grammar.head_word(definition.term).lower()
    if not meaning and (said := re.search(re.escape(definition.term) + _SAID_AFTER, statement.text)):
        meaning = said[1]
    # "A town's whole stock of houses is called its fabric" has a subject short enough to pass for another name.
    if not meaning and definition.cue == "named":
        meaning = next((alias for alias in definition.aliases if " of " in alias and len(alias.split()) > 3), "")
        meaning = (
            found[0] if meaning and (found := re.match(rf"(?:An?|The) {re.escape(meaning)}", statement.text)) else ""
        )
    if " " in definition.term:
        meaning = re.sub(r"^those (?=that|who|which|we|in )", f"{head} ", meaning)
        meaning = re.sub(r"^one (?=in which|that)", f"{'an' if head[0] in 'aeio' else 'a'} {head} ", meaning)
    meaning = re.sub(r"^(?:an?|the) (?:\w+ )?(?:name|term|word) for ", "", meaning)
    meaning = _complete(_MEANING_ENDS.split(meaning)[0].strip(" ,"), statement, definition)
    if len(meaning) > LONGEST_OPTION:
        meaning = _ELABORATION.sub("", meaning)
    is_name = sum(word.istitle() for word in meaning.split()[1:]) * 2 >= len(meaning.split())
    is_unsure = definition.cue == "apposed" and (len(terms(meaning)) < 3 or _RANKS_IT.match(meaning))
    names_itself = set(terms(definition.term)) <= set(terms(meaning))
    if is_name or is_unsure or names_itself or meaning.startswith(("those ", "one in", "one that")):
        return ""
    return capitalised(meaning)


def option_for(term: Term) -> str:
    """From the surest of its definitions."""
    found = [(where, each) for where, _ in term.definitions if (each := term.is_defined_by(where))]
    found.sort(key=lambda pair: pair[1].cue == "apposed")
    return next(filter(None, (as_option(*pair) for pair in found)), "")


def _complete(meaning: str, statement: Statement, definition: Definition) -> str:
    if meaning.rsplit(" ", 1)[-1] in ("that", "which", "who", "and", "or"):
        meaning = meaning.rpartition(",")[0]
    clues = terms(meaning)
    if not statement.english or statement.is_example or len(clues) < 2 or count_words(meaning) > 32:
        return ""
    # "An external force" describes many things, where "the encoding of images" sets one encoding apart.
    sets_apart = " of " in meaning and not set(clues).isdisjoint(terms(definition.term))
    if len(clues) < 3 and definition.cue != "listed" and not sets_apart:
        return ""
    # Within a bare description, an early "they" has nothing to stand for.
    return meaning if stands_alone(meaning.removeprefix("one "), english=True) else ""
