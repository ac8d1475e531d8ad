"""What a clause is about: the words that are left once those that frame the request are taken away."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from studybus.text.grammar import word_set
from studybus.text.words import STOP_WORDS, stem
from studybus_services.router.grammar import EXAM, NUMBER, command, is_question, opening, pattern

_VERBS = word_set(
    """explain explaining teach tutor describe define clarify understand summarize summarise summarizing summarising
    condense shorten analyze analyse research researching investigate learn master memorize memorise eli5 distil
    critique learning"""
)
"""Their object is the topic, whatever its words: "explain simple harmonic motion"."""
_NOUNS = word_set(
    """quiz quizzed test questions question mcq mcqs problems exercises trivia drill grill challenge practice practise
    plan schedule timetable roadmap calendar routine summary overview recap rundown synopsis gist tldr outline points
    takeaways ideas notes guide sheet cheatsheet analysis report brief briefing sources evidence studies papers dive
    literature flashcards flashcard cards deck review explanation analogy example examples hint hints"""
)
_FRAME = (
    (STOP_WORDS - {"why", "how"})
    | _NOUNS
    | word_set(
        """give gimme get make create build write generate prepare produce draft compile put together come set start
    take see
    turn convert show tell say ask throw hit find look dig go going walk talk break sum boil pull list help check
    try let lets want wanna need like know got dont im ive id ill whats cant still really please pls plz thanks thank
    u now today first next another one ones couple several bit little lot lots quick quickly short shorter long longer
    briefly detailed detail details depth deep deeper thorough full concise simple simpler simply simplest plain plainly
    easy easier hard harder tough tougher difficult tricky challenging medium mixed moderate difficulty level basic
    basics beginner beginners intermediate advanced technical technically step steps terms words word english language
    multiple choice mock pop exam exams final finals midterm style key main big important bullet bullets study studying
    revise revision cheat flash anki day days daily week weeks weekly month months hour hours minutes page paragraph
    sentence single lines
    sentences new fresh different using use based covering regarding citations references cited sourced knowledge
    understanding myself well remember understood learned learnt confused lost stuck struggling way time round instead
    maybe ok okay later afterwards something stuff things someone year old kid child dumb elaborate version weak due
    topics areas spots progress ready mistakes wrong missed miss left keep tomorrow tonight
    stand topic overall reviews picture"""
    )
)
_LEADS_IN = word_set("on about regarding covering into of over from through")
_OPENS_TAIL = word_set(
    """with in using like for to but and at as from please pls plz thanks again briefly simply quickly step now too
    instead after afterwards first technically so into down up more today"""
)
_MATERIAL = (
    r"(?:notes?|materials?|course|class|documents?|docs?|files?|pdfs?|uploads?|chapters?|readings?|lectures?|slides|"
    r"(?:text)?book|text|article|paper|unit|syllabus|content|passage|essay|stuff|things?|key terms)"
)
_ADDED = r"(?: (?:that )?(?:i|we)(?:'ve| have)?(?: just)? (?:uploaded|added|sent|gave you|have|covered|read)| so far)?"
_EVERYTHING = pattern(
    rf"(?:(?:everything|anything|all(?: of it)?|it all|what)(?: (?:in|of|from))? ?)?"
    rf"(?:(?:(?:my|the|our|this|these|that|whole|entire|lecture|class|course|uploaded) )*{_MATERIAL})?{_ADDED}"
)
_FROM_MATERIAL = pattern(rf" (?:from|in|of|using|based on) (?:my|the|our) (?:\w+ )?{_MATERIAL}{_ADDED}$")
_PART_ON = pattern(
    rf"^(?:(?:my|the|our|this) )?(?:{_MATERIAL}|section|part|everything|topic|concept|subject) (?:on|about|of) "
)
_REFERS = pattern(
    r"(?:all (?:of )?)?(?:it|that|this|them|those|these|both|(?:the|that|this) (?:same(?: \w+)?|above|topic|subject|"
    r"summary|report|explanation|results?|findings|last \w+|(?:\w+est|first|second) (?:part|bit|point|topic)s?)|"
    r"same \w+|how (?:much|well) i .*|"
    r"(?:what|whatever|everything|the (?:stuff|things?|ones?)) (?:you|u|we|i (?:miss|g[eo]t|just|learn))\w*\b.*)"
)
_PRONOUN = pattern(
    r"\b(?:it|its|they|them|their|he|she|his|her)\b|"
    r"\b(?:that|this|those|these)\b(?=\W*$| (?:is|work|mean|happen|matter))"
)
_ASIDE = pattern(
    r"[.?!;](?:\s|$)|\n|(?:,| and| because| since| as| so| but| cause| for when) ?\b(?:i|i'm|i've|my|we|it\W\w)\b|"
    r",? (?:and |but |with a )?(?:focus\w*|especially|concentrat\w+|emphasi\w+)\b|"
    r",? (?:and |but )?(?:make|keep) (?:it|them)\b|"
    r",? like i(?:'m| am)\b|"
    rf",? (?:for|before|until) (?:my|the|an?|\w+'s) (?:\w+ ){{0,2}}(?:{EXAM}|essay|class|homework|presentation)\b"
)
_AN_EXAM = pattern(rf"(?:\w+ ){{0,4}}{EXAM}(?:'s)?(?: (?:is|are|in|on|that's|week|next|this|coming)\b.*)?")
_MENTION = pattern(
    r"\b(?:(?:read|reading|learned|learnt|learning|confused|lecture|class) (?:about|on)|studying|covered|doing|"
    rf"(?:don't|do not|can't) (?:get|understand)|struggling with|(?:stuck|lost|{EXAM}) (?:on|about)) ([^,.;?!]+)"
)
_WHAT_IS = pattern(r"(?:what|who)(?:'s| is| are| was| were) (?:an? )?([\w-]+(?: [\w-]+){0,3})\??")
_COMPARISON = pattern(
    r"(?:compare(?: and contrast)?|(?:what(?:'s| is| are) )?(?:the )?differences? between) ([^?.!]+)\W*"
)
_ONE_COMPARED = pattern(
    r"\b(?:between|compare) (it|that|this)(?= (?:and|with|to) )|\bbetween [^?.!]+ and (it|that|this)\W*$|"
    r"\bhow (?:is|does) (it|that|this)(?= (?:differ\w*|compare|similar|related?) )"
)
_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”')
_TOKEN = re.compile(r"\w+(?:['’;.]\w+)*")
_AMOUNT = pattern(NUMBER)
_LONGEST_TAIL = 20


@dataclass(frozen=True)
class Subject:
    topic: str | None
    frame: str
    """The clause without its topic. Parameters are read here, so that "hard water" sets no difficulty."""
    refers: bool = False
    """It points to something said before."""
    everything: bool = False
    """It names the whole of the material."""


def find_subject(text: str, cues: Collection[str] = ()) -> Subject:
    """`cues` are the stems that frame a request to an agent whose words are not known here."""
    start, end = _topic_span(text, cues)
    topic = text[start:end].strip(" ,:;-–—?!.")
    frame = f"{text[:start]} … {text[end:]}"
    if quoted := _QUOTED.fullmatch(topic):
        return Subject(quoted[1] or quoted[2], frame)
    topic = _PART_ON.sub("", _FROM_MATERIAL.sub("", topic))
    if _REFERS.fullmatch(topic):
        return Subject(None, text, refers=True)
    if topic and _EVERYTHING.fullmatch(topic):
        return Subject(None, frame, everything=True)
    if (
        not re.search(r"\w", topic)
        or topic.lower() in ("topic", "overall")
        or (_AN_EXAM.fullmatch(topic) and re.match(r"(?i)my|the|an?\b", topic))
    ):
        everything = re.search(rf"(?i)\b(?:everything|(?:my|whole|entire) {_MATERIAL})\b", text) is not None
        refers = re.search(r"(?i)\b(?:it|that|this|them|those|these|again|same|more|another)\b", text) is not None
        return Subject(None, text, refers=refers and not everything, everything=everything)
    return Subject(topic, frame)


def find_question(text: str) -> Subject:
    """The subject of a request to be taught. A question keeps its wording."""
    subject = find_subject(text)
    first = next(iter(command(text).lower().split()), "")
    framed = any(_plain(word) not in STOP_WORDS for word in _TOKEN.findall(subject.frame.partition("…")[0]))
    if first in _VERBS or (framed and not is_question(text) and "?" not in text.rstrip("? ")):
        leans = subject.topic is not None and is_question(subject.topic) and leans_on_earlier(subject.topic)
        return Subject(subject.topic, subject.frame, subject.refers or leans, subject.everything)
    if subject.topic is None and not is_question(text):
        return subject
    wording = opening(text).strip()
    end = _before_tail(wording, 0, len(wording), after_pause=True)
    return Subject(wording[:end].strip(" ,;"), wording[end:], refers=leans_on_earlier(wording))


def leans_on_earlier(question: str) -> bool:
    """As "why does it happen?" does, and "what is DNA and why does it matter?" does not."""
    pronoun = _PRONOUN.search(question)
    if pronoun and re.match(r"(?i)it (?:true|possible|that|mean (?:to|when|for))\b", question[pronoun.start() :]):
        return False
    before = _TOKEN.findall(question[: pronoun.start()] if pronoun else question)
    return all(_plain(word) in _FRAME or _plain(word) in ("why", "how", "mean", "come") for word in before)


def named_subject(topic: str) -> str:
    """What a bare question such as "what is inflation?" is about."""
    named = _COMPARISON.fullmatch(topic) or _WHAT_IS.fullmatch(topic)
    return named[1].strip() if named else topic


def without_follow_up(topic: str) -> str:
    """A follow-up carries the topic that it leans on, as in "why? (tides)", and that is the subject."""
    carried = re.fullmatch(r"(.+?)\s\((.+)\)", topic)
    return carried[2] if carried and (is_question(carried[1]) or leans_on_earlier(carried[1])) else topic


def with_compared(question: str, earlier: str) -> str:
    """With the earlier topic in place of the "that" of "how is that different from meiosis?"."""
    if (found := _ONE_COMPARED.search(question)) is None:
        return question
    start, end = found.span(found.lastindex or 0)
    return f"{question[:start]}{earlier}{question[end:]}"


def mentioned_topic(context: str) -> str | None:
    """From an aside such as "I just read about osmosis"."""
    mention = _MENTION.search(context)
    return find_subject(f"explain {mention[1]}").topic if mention else None


def _plain(word: str) -> str:
    return re.sub(r"['’;]", "", word.casefold())


def _frames(word: str, cues: Collection[str] = ()) -> bool:
    is_amount = (_AMOUNT.fullmatch(word) and len(word) != 4) or word.lower() in ("four", "five", "nine")
    return bool(is_amount) or _plain(word) in _FRAME or _plain(word) in _VERBS or stem(_plain(word)) in cues


def _topic_span(text: str, cues: Collection[str]) -> tuple[int, int]:
    quoted = _QUOTED.search(text)
    tokens = list(_TOKEN.finditer(text, len(text) - len(command(text)) if text.endswith(command(text)) else 0))
    anchor = next(
        (
            at
            for at, token in enumerate(tokens)
            if _plain(token[0]) in _VERBS | _NOUNS or stem(_plain(token[0])) in cues
        ),
        0,
    )
    start = _topic_start(text, tokens[anchor:], cues)
    if quoted and quoted.start() <= start < quoted.end() and _ends_plainly(text[quoted.end() :]):
        return quoted.span()
    aside = _ASIDE.search(text, max(0, start - 2))
    end = _before_tail(text, start, max(start, aside.start()) if aside else len(text))
    if start < end:
        return start, end
    # The topic may stand before the thing asked for: "a biology quiz", "turn chapter 3 into cards".
    named = [token for token in tokens[:anchor] if not _frames(token[0], cues)]
    if named and named[0] is not tokens[0]:
        last = next((token for token in tokens[:anchor] if token.start() == named[-1].end() + 1), named[-1])
        return named[0].start(), (last if last[0].isdigit() else named[-1]).end()
    return start, start


def _topic_start(text: str, tokens: list[re.Match[str]], cues: Collection[str]) -> int:
    for at, token in enumerate(tokens):
        word, rest = _plain(token[0]), [_plain(each[0]) for each in tokens[at + 1 : at + 3]]
        if not _frames(token[0], cues):
            if rest[:1] in (["on"], ["about"]) and at and _plain(tokens[at - 1][0]) not in ("for", "the"):
                continue  # An unknown word for the thing asked for: "ten items about tides".
            # A word such as "short" belongs to the topic in "cards for short-term memory".
            while at > 1 and text[tokens[at].start() - 1] == "-":
                at -= 1
            return tokens[at - (at > 0 and _plain(tokens[at - 1][0]) in ("the", "my"))].start()
        is_verb = word in _VERBS and not (
            rest and rest[0] in {"me", "to", "and", "in", "report", "brief", "for"} | _LEADS_IN
        )
        if is_verb or (at and word in _LEADS_IN | {"for"}):
            following = tokens[at + 1 :]
            if word not in ("of", "for") or not all(_frames(each[0]) for each in following[:2]):
                return following[0].start() if following else len(text)
    return len(text)


def _ends_plainly(rest: str) -> bool:
    return all(_frames(word) for word in _TOKEN.findall(rest))


def _before_tail(text: str, start: int, end: int, *, after_pause: bool = False) -> int:
    """Where the closing words that only say how begin: "in simple terms", ", 5 hard ones please"."""
    tokens = list(_TOKEN.finditer(text, start, end))[-_LONGEST_TAIL:]
    cut = end
    for at in range(len(tokens) - 1, -1, -1):
        if not _frames(tokens[at][0]):
            break
        tail = [_plain(token[0]) for token in tokens[at:]]
        paused = text[: tokens[at].start()].rstrip().endswith((",", "?", ".", "(", " -"))
        manner = re.match(r"step by step|in (?:simple|plain) |(?:with|using) an analogy|please|pls", " ".join(tail))
        opens = manner or (tail[0] in _OPENS_TAIL and not after_pause)
        if (paused or opens) and not all(_AMOUNT.fullmatch(word) for word in tail[1:] or tail):
            cut = tokens[at].start()
    return len(text[:cut].rstrip(" ("))
