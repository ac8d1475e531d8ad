"""What a clause is about: the words that are left once those that frame the request are taken away."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from studybus.text.grammar import word_set
from studybus.text.words import STOP_WORDS, stem
from studybus_services.router.offline.grammar import (
    ASKED_FOR,
    EXAM,
    FRAME,
    NUMBER,
    QUOTED,
    TEACHING_VERBS,
    command,
    is_question,
    is_statement,
    opening,
    pattern,
)

_ONWARD = word_set("through thru over down about understand explain")
_LEADS_IN = word_set("on about regarding covering of over from through for")
_OPENS_TAIL = word_set("with in using like for to but and at as from by into down up more thanks briefly simply")
_OPENS_TAIL |= word_set("now again too instead after afterwards first next so today")
_MATERIAL = (
    r"(?:notes?|materials?|course|documents?|files?|pdfs?|chapters?|readings?|lectures?|slides|(?:text)?book|text)"
)
_EVERYTHING = pattern(
    r"(?:(?:everything|anything|all(?: of it)?|it all|what)(?: (?:in|of|from))? ?)?"
    rf"(?:(?:(?:my|the|our|this|these|that|whole|entire|lecture|class|course) )*(?:{_MATERIAL}|article|unit|stuff))?"
    r"(?: (?:that )?(?:i|we)(?:'ve| have)?(?: just)? (?:uploaded|added|sent|have|covered|read)| so far)?"
)
_IN_MATERIAL = pattern(
    rf" (?:from|in|of|using|based on) (?:my|the|our) (?:\w+ )?{_MATERIAL}$| stuff$|"
    rf"^(?:(?:my|the|our|this) )?(?:{_MATERIAL}|section|part|everything|topic|concept) (?:on|about|of) "
)
_REFERS = pattern(
    r"(?:all (?:of )?)?(?:it|that|this|them|those|these|both|(?:the|that) (?:same|above|topic|last)(?: \w+)?|"
    r"(?:what|whatever|everything|the (?:stuff|things?|ones?)) (?:you|u|we|i (?:miss|g[eo]t|just|learn))\w*\b.*)"
)
_PRONOUN = pattern(
    r"\b(?:it(?! (?:true|possible|mean (?:to|when)))|its|they|them|their|he|she|his|her)\b|"
    r"\b(?:that|this|those|these)\b(?=\W*$| (?:is|work|mean|happen|matter|differ|compare|similar|relate|and\b))"
)
_ASIDE = pattern(
    r"[.?!;](?:\s|$)|\n|,\s*(?:no|not|but|with|without)\b|(?:,| and| because| as| so| but| like) ?\b(?:i|i'm|my)\b|"
    r",? (?:and |but )?(?:focus\w*|especially|(?:make|keep) (?:it|them))\b|"
    rf",? (?:for|before|until) (?:my|the|an?|\w+'s) (?:\w+ ){{0,2}}(?:{EXAM}|essay|class|homework)\b"
)
# Many a subject is called a test, so a named one is the learner's only with "my" or a time.
_AN_EXAM = pattern(
    rf"(?!(?:the|an?) .+ tests?$)(?:my|the|an?) (?!past |previous )(?:\w+ ){{0,3}}{EXAM}(?:'s)?"
    r"(?: (?:is|are|in|on|next|this|tomorrow)\b.*)?"
)
_MENTION = pattern(r"\b(?:about|on|studying|covered|doing|(?:n't|not) (?:get|understand)|with) ([^,.;?!]+)")
_ASKS_FOR = pattern(
    r"\b(?:lesson|hints?|explanation|analogy|tutor|(?:me|i|i'm|we|don't)\b.*\b(?:get|understand|learn|on|about|with))\b"
)
_THEN_ASKS = pattern(r"[^,.;?!]{1,40}[,.;!]+ (?=(?:wh(?:at|y|o|ere|en|ich)|how)\b)")
_PROBLEM = re.compile(r"[=\n]|\d\D+\d|\w[.?!]\s+\w|\d\s*[a-z]?\s*[-+*/^]")
_TOKEN = re.compile(r"\w+(?:['’.]\w+)*")
_AMOUNT = pattern(rf"(?!\d{{4}}){NUMBER}(?:mins?|m|h|hrs?)?")


@dataclass(frozen=True)
class Subject:
    topic: str | None
    frame: str
    """The clause without its topic. Parameters are read here, so that "hard water" sets no difficulty."""
    refers: bool = False
    """It points to something said before."""
    everything: bool = False


def find_subject(text: str, cues: Collection[str] = ()) -> Subject:
    """`cues` are the stems that frame a request to an agent whose words are not known here."""
    start, end = _topic_span(text, cues)
    topic, frame = text[start:end].strip(" ,:;-–—?!."), f"{text[:start]} … {text[end:]}"
    if quoted := QUOTED.fullmatch(topic):
        return Subject(quoted[1] or quoted[2], frame)
    topic = _IN_MATERIAL.sub("", topic)
    if _REFERS.fullmatch(topic):
        return Subject(None, text, refers=True)
    if not re.search(r"\w", topic) or _EVERYTHING.fullmatch(topic) or _AN_EXAM.fullmatch(topic):
        everything = bool(topic or re.search(rf"(?i)\b(?:everything|(?:my|whole|entire) {_MATERIAL})\b", text))
        return Subject(None, text, refers=not everything and bool(_PRONOUN.search(text)), everything=everything)
    return Subject(topic, text[:start] + text[start:].replace(topic, "…", 1))


def find_question(text: str) -> Subject:
    """The subject of a request to be taught. A question keeps its wording, and a problem every word."""
    remark = _THEN_ASKS.match(text)
    if remark and is_statement(remark[0]) and not own_words(remark[0]) and not re.search(r"\d", remark[0]):
        text = text[remark.end() :]  # As in "I don't get it, what does calcium do?".
    if _PROBLEM.search(text) and not (asks_outright(text) and len(text.split()) < 12 and "=" not in text):
        return Subject(text.strip(), text)
    subject = find_subject(text)
    framed = _ASKS_FOR.search(subject.frame.partition("…")[0])
    if asks_outright(text) or (framed and not is_question(text) and "?" not in text.rstrip("? ")):
        leans = subject.topic is not None and is_question(subject.topic) and _leans(subject.topic)
        return Subject(subject.topic, subject.frame, subject.refers or leans, subject.everything)
    wording = opening(text).strip()
    end = _before_tail(wording, 0, len(wording), after_pause=True)
    return Subject(wording[:end].strip(" ,;"), wording[end:], refers=_leans(wording))


def asks_outright(text: str) -> bool:
    """It opens with a verb of teaching."""
    said = [_plain(word) for word in _TOKEN.findall(command(text))[:3]]
    return bool(said) and (
        said[0] in TEACHING_VERBS or (said[0] in FRAME - STOP_WORDS and not _ONWARD.isdisjoint(said[1:]))
    )


def own_words(text: str) -> list[str]:
    """Those that could name a subject."""
    return [_plain(word) for word in _TOKEN.findall(text) if not _frames(word) and _plain(word) not in ("why", "how")]


def mentioned_topic(context: str) -> str | None:
    """From an aside such as "I just read about osmosis"."""
    mention = _MENTION.search(context)
    return find_subject(f"explain {mention[1]}").topic if mention and not re.search(r"\d|day\b", mention[1]) else None


def _leans(question: str) -> bool:
    """As "why does it happen?" does, and "what is DNA and why does it matter?" does not."""
    pronoun = _PRONOUN.search(question)
    if pronoun is None:
        return not own_words(question) and not re.match(r"(?i)what(?:'?s| is| are) (?!the\b)", question)
    return len(own_words(question[: pronoun.start()])) <= (len(question.split()) < 8 and " and " not in question)


def _plain(word: str) -> str:
    return re.sub(r"['’]", "", word.casefold())


def _frames(word: str, cues: Collection[str] = ()) -> bool:
    return bool(_AMOUNT.fullmatch(word)) or _plain(word) in FRAME or stem(_plain(word)) in cues


def _topic_span(text: str, cues: Collection[str]) -> tuple[int, int]:
    tokens = list(_TOKEN.finditer(text, len(text) - len(command(text)) if text.endswith(command(text)) else 0))
    asking = (
        at
        for at, each in enumerate(tokens)
        if _plain(each[0]) in TEACHING_VERBS | ASKED_FOR or stem(_plain(each[0])) in cues
    )
    anchor = next(asking, 0)
    start = _topic_start(text, tokens[anchor:], cues)
    if (quoted := QUOTED.search(text)) and quoted.start() <= start < quoted.end():
        return quoted.span()
    aside = _ASIDE.search(text, max(0, start - 2))
    end = _before_tail(text, start, max(start, aside.start()) if aside else len(text))
    # The topic may stand before the thing asked for: "a biology quiz", "turn chapter 3 into cards".
    named = [at for at, token in enumerate(tokens[:anchor]) if not _frames(token[0], cues)]
    if start < end or not named:
        return start, end
    return tokens[named[0]].start(), tokens[named[-1] + tokens[named[-1] + 1][0].isdigit()].end()


def _topic_start(text: str, tokens: list[re.Match[str]], cues: Collection[str]) -> int:
    said = [_plain(token[0]) for token in tokens]
    for at, word in enumerate(said):
        rest = said[at + 1 : at + 3]
        if not _frames(word, cues):
            if rest[:1] in (["on"], ["about"]) and not {"for", "the"}.intersection(said[:at]):
                continue  # An unknown word for the thing asked for: "ten items about tides".
            # Between "the" and the topic's noun, a word such as "main" or "simple" is part of its name.
            named = at - (said[at - 2 : at - 1] == ["the"] and said[at - 1] not in STOP_WORDS | ASKED_FOR)
            return tokens[named - (named > 0 and said[named - 1] in ("the", "my"))].start()
        is_verb = word in TEACHING_VERBS and not (
            rest and rest[0] in {"me", "to", "and", "in", "report", "brief"} | _LEADS_IN
        )
        if (is_verb or (at and word in _LEADS_IN)) and (word not in ("of", "for") or not all(map(_frames, rest))):
            return tokens[at + 1].start() if rest else len(text)
    return len(text)


def _before_tail(text: str, start: int, end: int, *, after_pause: bool = False) -> int:
    """Where the closing words that only say how begin: "in simple terms", ", 5 hard ones please"."""
    tokens, cut = list(_TOKEN.finditer(text, start, end))[-20:], end
    for at in reversed(range(len(tokens))):
        if not _frames(tokens[at][0]):
            break
        tail = [_plain(token[0]) for token in tokens[at:]]
        paused = text[: tokens[at].start()].rstrip().endswith((",", "?", ".", "(", " -"))
        manner = re.match(r"step by step|in (?:simple|plain) |(?:with|using) an analogy|please|pls", " ".join(tail))
        opens = manner or (tail[0] in _OPENS_TAIL and not after_pause)
        if (paused or opens) and not all(_AMOUNT.fullmatch(word) for word in tail[1:] or tail):
            cut = tokens[at].start()
    return len(text[:cut].rstrip(" ("))
