"""Words as search compares them, in any script."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

import Stemmer

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_HAN, _HIRAGANA, _KATAKANA = "\u3400-\u9fff", "\u3041-\u309f", "\u30a1-\u30fa\u30fc"
_TOKEN = re.compile(
    rf"[{_HAN}]+|[{_HIRAGANA}]+|[{_KATAKANA}]+|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7af]+|"
    rf"(?:(?![{_UNSPACED}])[^\W_]|[\u0900-\u0963\u0966-\u0dff])+"
)
_ASCII_TOKEN = re.compile("[a-z0-9]+")
_HAN_CHARACTER = re.compile(f"[{_HAN}]")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_PLURAL = re.compile(r"(?<=\w[sxzho])es?$|(?<=\w\w[^s])s$")
SAME_STEMS = {"gase": "gas", "buse": "bus", "len": "lens"}
"""Of a short noun that ends in s, Snowball gives the singular and the plural different stems."""
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670]")

STOP_WORDS = frozenset(
    """a about above after again all also am an and any are as at be because been before being below between both but
    by can could did do does doing down during each few for from further had has have having he her here hers him his
    how i if in into is it its itself just may me might more most must my no nor not of off on once only or other our
    out over own s same shall she should so some such t than that the their them then there these they this those
    through to too under until up upon us very was we were what when where which while who whom whose why will with
    would you your""".split()  # noqa: SIM905
)
_ASKING = re.compile(
    r"^\W*(?:(?:please|(?:can|could|would) you|help me|i (?:do not|don.t|want to|need to))\s+)*"
    r"(?:explain|describe|define|understand|(?:tell|teach|show) me)\b|\bplease\b|\bmeant by\b|"
    r"(?<=\w )mean\W*$|\bdifferences? between\b|\bin (?:simple|plain) (?:terms|words|english)\b|"
    r"\b(?:basics|fundamentals|overview|introduction to|in detail|briefly)\b",
    re.IGNORECASE,
)
_ASKING_UNSPACED = re.compile(
    f"[{_HIRAGANA}]+|[为為]?什[么麼]|怎[么麼][样樣]?|如何|哪[里裡个個些]?|多少|解[释釋]|説明|[请請的了是在吗嗎呢谁誰何]|"
    "무엇\\w*|어디\\w*|어떻게|언제|누구\\w*|설명\\w*|อะไร|ที่ไหน|อย่างไร|คือ"
)
_FOREIGN_GRAMMAR = frozenset(
    """was wie wo wer wann warum welche welcher welches ist sind ein eine einer einen der die das den dem des und von
    mit zu im in an es man wird werden erklare mir que quoi quel quelle quels qui qu est sont ce le la les l d un une
    du de et dans ou comment pourquoi quand explique moi cual cuales quien como donde cuando por para son el los las
    una del en y a se me explica o os as um uma do da no na em e qual onde quando che cosa cos il lo gli di della dove
    come perche wat waar hoe het een van is что как где кто когда почему зачем какои какая какие такое это и в на с
    по из объясни ما ماذا من اين متى كيف لماذا هل كم هو هي في على عن الى اشرح מה מי איפה איך למה זה של את
    क्या कहाँ कहां कैसे क्यों कौन कब है हैं में का की के""".split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """Words without case or accents. A script written without spaces gives overlapping pairs of characters."""
    folded = text.casefold()
    if folded.isascii():
        return _ASCII_TOKEN.findall(folded)
    folded = unicodedata.normalize("NFKC", _ACCENTS.sub("", unicodedata.normalize("NFKD", folded)).casefold())
    found = []
    for token in _TOKEN.findall(folded):
        if len(token) > 1 and _UNSPACED_CHARACTER.match(token):
            found += [token[at : at + 2] for at in range(len(token) - 1)]
        else:
            found.append(token)
    return found


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


def text_terms(text: str) -> list[str]:
    """What a query's terms are looked for in: the text's own, and each Chinese character, which may be a word."""
    return terms(text) + ([] if text.isascii() else _HAN_CHARACTER.findall(text))


def query_terms(query: str) -> list[str]:
    """The distinct terms that say what a query is about, without those that only make it a question."""
    subject = _ASKING_UNSPACED.sub(" ", _ASKING.sub(" ", query))
    kept = [word for word in words(subject) if word not in STOP_WORDS]
    # "die" and "war" mean something in English, so these go only from a query that has no English grammar.
    said = set(words(query))
    if STOP_WORDS.isdisjoint(said - _FOREIGN_GRAMMAR) and (len(said & _FOREIGN_GRAMMAR) > 1 or not query.isascii()):
        kept = [word for word in kept if word not in _FOREIGN_GRAMMAR]
    return list(dict.fromkeys(map(stem, kept) if kept else terms(query)))


def name_key(text: str) -> str:
    """A name without its case, articles, possessives and plurals. Unlike a stem, it tells "organ" from "organism"."""
    said = words(text)
    # No article ends a name, so a last "a" is a letter that tells it from its fellows.
    letter = ["a"] if said[1:] and said[-1] == "a" else []
    return " ".join([*(_singular(word) for word in said if word not in ("a", "an", "the", "s")), *letter])


def holds_name(text: str, name: str) -> bool:
    """Whether the words of `name` stand in `text`, together and in order."""
    key = name_key(name)
    said = " ".join(map(_singular, words(text))) if key.endswith(" a") else name_key(text)
    return bool(key) and (key in said if _UNSPACED_CHARACTER.match(key) else f" {key} " in f" {said} ")


def respell(text: str, spellings: Mapping[str, str]) -> str:
    """The keys are words or phrases, in lower case."""
    phrases = (r"\b" + r"\W+".join(map(re.escape, key.split())) + r"\b|" for key in spellings if " " in key)
    typed = re.compile("".join(phrases) + r"[^\W\d_]+", re.IGNORECASE)
    return typed.sub(lambda found: spellings.get(re.sub(r"\W+", " ", found[0].casefold()), found[0]), text)


@lru_cache(maxsize=100_000)
def _singular(word: str) -> str:
    """Not always a word, but the same for a singular and its plural."""
    return _PLURAL.sub("", _PLURAL.sub("", re.sub(r"(?<=\w\w)ies?$", "y", word)))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    # A stemmer is not safe across threads, and the cache makes a new one rare.
    language = "arabic" if "\u0600" <= word[0] <= "\u06ff" else "russian" if "а" <= word[0] <= "я" else "english"
    found = str(Stemmer.Stemmer(language, 0).stemWord(word))
    return SAME_STEMS.get(found, found)


def count_words(text: str) -> int:
    """Length as a reader feels it: two characters of an unspaced script count as a word."""
    return len(text.split()) + (0 if text.isascii() else len(_UNSPACED_CHARACTER.findall(text)) // 2)


def estimate_tokens(text: str) -> int:
    """On the high side for the usual tokenizers, so that a prompt fitted with it does fit."""
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return (len(text) - beyond_ascii) * 3 // 10 + beyond_ascii * 3 // 2 + 1
