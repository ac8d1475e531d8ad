"""What a clause is about: the words that are left once those that frame the request are taken away."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from studybus.text.date_words import EXAM
from studybus.text.grammar import word_set
from studybus.text.numbers import whole_number
from studybus.text.phrases import NUMBER, phrase
from studybus.text.words import STOP_WORDS, stem
from studybus_services.router.offline.grammar import (
    ASKED_FOR,
    FRAME,
    QUOTED,
    TEACHING_VERBS,
    command,
    is_question,
    opening,
)

_LEADS_IN = word_set("on about covering of over from through thru for")
_OPENS_TAIL = word_set("with in using like for to but and from into please pls thanks now again after first step")
_MATERIAL = r"(?:notes|material|course|document|file|pdf|chapter|reading|lecture|slides|(?:text)?book|article|unit)s?"
_EVERYTHING = phrase(
    rf"(?:(?:everything|all)(?: (?:in|of|from))? ?)?(?:(?:(?:my|the|this|these|that|whole|lecture) )*{_MATERIAL})?"
    r"(?: ?i(?:'ve)? uploaded)?"
)
_IN_MATERIAL = phrase(
    rf" (?:from|in|using) (?:my|the) (?:\w+ )?{_MATERIAL}$| stuff$|"
    rf"^(?:(?:the )?(?:{_MATERIAL}|section)|everything) (?:on|about) "
)
_REFERS = phrase(r"it|that|this|them|those|these|the (?:same|above)|(?:what|the ones) (?:you|u|we|i)\b.*")
_PRONOUN = phrase(r"\b(?:it(?! true)|its|they|them|their|s?he|that's|(?:that|this)(?=(?: \w+)?\W*$| is\b| differ))\b")
_ASIDE = phrase(
    r"[.?!;](?:\s|$)|\n|, (?:no|not|but|with)\b|(?:,| and| because| so| but| like) ?\b(?:i|i'm|my)\b|"
    rf",? (?:and )?(?:focus\w*|(?:make|keep) (?:it|them))\b|,? (?:for|before) (?:my|the|an?) (?:\w+ )?{EXAM}\b|"
    r" for my \w+\W*$"
)
# Many a subject is called a test, so a named one is the learner's only with "my" or a time.
_AN_EXAM = phrase(
    rf"(?!(?:the|an?) .+ tests?$)(?:my|the|an?) (?!.*past )(?:\w+ ){{0,3}}{EXAM}(?: (?:is|in|on|next)\b.*)?"
)
_ASKS_FOR = phrase(
    r"\b(?:lesson|hints?|explanation|analogy|example|(?:me|i|i'm)\b.*\b(?:get|understand|learn|on|about|with))\b"
)
_PROBLEM = re.compile(r"[=\n]|\d\D+\d|\w[.?!]\s+\w|\d\s*[a-z]?\s*[-+*/^]")
_TOKEN = re.compile(r"\w+(?:['’.;]\w+)*")
_AMOUNT = phrase(rf"(?!\d{{4}}){NUMBER}(?:mins?|h|hrs?)?|couple")


@dataclass(frozen=True)
class Subject:
    topic: str | None
    frame: str
    """The clause without its topic. Parameters are read here, so that "hard water" sets no difficulty."""
    refers: bool = False
    """It points to something said before."""
    everything: bool = False


def find_subject(text: str, cues: Collection[str] = ()) -> Subject:
    """`cues` are the stems that frame the requests in an agent's examples."""
    text = command(text)
    if (quoted := QUOTED.search(text)) and all(_frames(word, cues) for word in own_words(QUOTED.sub("", text))):
        return Subject(quoted[0][1:-1], QUOTED.sub("…", text))
    topic = _IN_MATERIAL.sub("", _topic(text, cues).strip(" ,:;-–—?!."))
    if _REFERS.fullmatch(topic):
        return Subject(None, text, refers=True)
    if _EVERYTHING.fullmatch(topic) or _AN_EXAM.fullmatch(topic):
        everything = bool(topic or phrase(rf"\b(?:everything|(?:my|whole) {_MATERIAL})\b").search(text))
        return Subject(None, text, refers=not everything and bool(_PRONOUN.search(text)), everything=everything)
    return Subject(topic, "…".join(text.rsplit(topic, 1)))


def find_question(text: str) -> Subject:
    """The subject of a request to be taught. A question keeps its wording, and a problem every word."""
    if _PROBLEM.search(text) and not (asks_outright(text) and len(text.split()) < 12 and "=" not in text):
        return Subject(text.strip(), text[: text.find(":") + 1])
    remark, _, rest = text.partition(", ")
    if is_question(rest) and not own_words(remark) and not is_question(remark):
        text = rest  # As in "I don't get it, what does calcium do?".
    subject = find_subject(text)
    if asks_outright(text) or (_ASKS_FOR.search(subject.frame.partition("…")[0]) and not is_question(text)):
        return replace(
            subject, refers=subject.refers or (is_question(subject.topic or "") and _leans(subject.topic or ""))
        )
    wording = opening(text).strip()
    manner = phrase(r",? (?:step by step|in (?:simple|plain) \w+|(?:with|us\w+) an analogy|please|pls)\W*$").search(
        wording
    )
    return Subject(wording[: manner.start()] if manner else wording, manner[0] if manner else "", _leans(wording))


def asks_outright(text: str) -> bool:
    """It opens with a verb of teaching."""
    verb, *rest = _plain_words(command(text))[:3] or [""]
    leads_on = {"through", "thru", "over", "down", "about", "understand", "explain"}.intersection(rest)
    return verb in TEACHING_VERBS or (verb in FRAME - STOP_WORDS and bool(leads_on))


def own_words(text: str) -> list[str]:
    """Those that could name a subject."""
    return [word for word in _plain_words(text) if not _frames(word) and word not in ("why", "how")]


def _leans(question: str) -> bool:
    """As "why does it happen?" does, and "what is DNA and why does it matter?" does not."""
    pronoun = _PRONOUN.search(question)
    if pronoun is None:
        return not own_words(question) and not re.match(r"(?i)what(?:'?s| is| are) (?!the\b)", question)
    return len(own_words(question[: pronoun.start()])) <= (len(question.split()) < 8 and " and " not in question)


def _plain_words(text: str) -> list[str]:
    return [re.sub(r"['’;]", "", word.casefold()) for word in _TOKEN.findall(text)]


def _frames(word: str, cues: Collection[str] = ()) -> bool:
    return word in FRAME or stem(word) in cues or bool(_AMOUNT.fullmatch(word))


def _topic(text: str, cues: Collection[str]) -> str:
    """What follows a verb of teaching or a word such as "on". Failing that, the words that frame no request."""
    starts, said = [*(token.start() for token in _TOKEN.finditer(text)), len(text)], _plain_words(text)
    own = [at for at, word in enumerate(said) if not _frames(word, cues) and said[at + 1 : at + 2] != ["me"]]
    asked = next((at for at, word in enumerate(said) if word in TEACHING_VERBS or word in ASKED_FOR), 0)
    named = next((at for at in own if at > asked), len(said))
    if (led := next((at for at in range(asked, len(said)) if _leads_in(said, at, named)), None)) is not None:
        aside = _ASIDE.search(text, starts[led + 1] - 1)
        return _without_tail(text[starts[led + 1] : aside.start() if aside else None])
    if not own:
        return ""
    first, last = named if named < len(said) else own[0], own[-1]
    first -= said[first - 1 : first] in (["the"], ["my"])
    last += any(whole_number(word) or said[last] == "past" for word in said[last + 1 : last + 2])
    return _ASIDE.split(text[starts[first] : starts[last + 1]])[0]


def _leads_in(said: list[str], at: int, named: int) -> bool:
    """`named` is the place of the first unknown word, which may be the thing asked for: "ten items about tides"."""
    word, rest = said[at], said[at + 1 : at + 3]
    if at > named:
        return word in ("on", "about") and not {"of", "for"} & {*said[:at]} and not all(map(_frames, rest))
    if word in ("of", "for"):
        return any(map(str.isdigit, rest[1:])) or not all(map(_frames, said[at + 1 : at + 4]))
    is_verb = word in TEACHING_VERBS or (word == "me" and said[at - 1] in TEACHING_VERBS)
    return (is_verb and not {"me", "to", "and", "report", *_LEADS_IN} & {*rest[:1]}) or (at > 0 and word in _LEADS_IN)


def _without_tail(topic: str) -> str:
    """The closing words may only say how: "in simple terms", ", 5 hard ones please"."""
    for token in list(_TOKEN.finditer(topic))[-20:]:
        before, tail = topic[: token.start()].rstrip(), _plain_words(topic[token.start() :])
        opens = tail[0] in _OPENS_TAIL or before.endswith((",", "(", " -"))
        # As in "lock and key".
        is_a_pair = tail[:-1] == ["and"] and tail[-1] not in ASKED_FOR | TEACHING_VERBS
        if opens and not is_a_pair and all(map(_frames, tail)) and not all(map(_AMOUNT.fullmatch, tail[1:] or tail)):
            return before.rstrip("(")
    return topic
