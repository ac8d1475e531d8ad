"""Just enough grammar to tell where a noun phrase ends: English first, and the small words of its neighbours."""

import re
from functools import lru_cache

from studybus.text.words import STOP_WORDS

Key = tuple[str, ...]


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_set("its their his her our your this these those each every any all some no")
AUXILIARIES = word_set("is are was were has have had do does did can cannot could may might must will would should")
PREPOSITIONS = word_set(
    """about above across after against along among amongst around as at before behind below beneath beside between
    beyond by despite during except for from in including inside into like near of on onto outside over per since
    through throughout to toward towards under unlike until upon versus via with within without"""
)
SUBORDINATORS = word_set("although as because if once since though unless when whenever where whereas whether while")
_SMALL_WORDS = word_set(
    """almost alone already always another anyone anything away back better best either else enough even ever everyone
    everything far few fewer hence herself himself however indeed instead later least less many maybe much neither never
    none nothing now often one others perhaps quite rather several someone something sometimes somewhat soon still
    themselves therefore thus today together twice well whatever yet two three four five six seven eight nine ten
    hundred thousand million moreover furthermore meanwhile nevertheless overall otherwise due using etc e.g i.e"""
)
FUNCTION_WORDS = (STOP_WORDS - {"s", "t"}) | DETERMINERS | AUXILIARIES | PREPOSITIONS | SUBORDINATORS | _SMALL_WORDS
FOREIGN_FUNCTION_WORDS = word_set(
    """dann also daher somit hier so aber der die das den dem des ein eine einer eines einem einen und oder ist sind
    wird werden nicht mit von zu zum zur im auf für aus bei nach als auch wenn dass sich es man durch über um wie hat
    haben kann sei seien le la les un une du de et ou est sont dans par pour sur avec qui que au aux se ne pas ce
    cette ces elle il el los las una y del en con por para su sus al lo como son gli di che è sono della nel per os um
    uma da dos em não são com het een van zijn wordt voor op и в на с не что это по для из как от к о или في من على
    إلى عن هو هي التي الذي"""
)
VAGUE_MODIFIERS = word_set(
    """actual additional certain different entire final first following former given good important key last main major
    new next numerous particular possible previous recent resulting second similar third typical useful various"""
)
VAGUE_NOUNS = word_set(
    """advantage amount answer approach area article aspect basis benefit case change chapter concept conclusion
    consequence course definition detail difference discussion effect end example fact factor feature figure form goal
    group idea information instance introduction issue item kind level lot matter name note number objective outcome
    overview page part people person place point problem process purpose question reason reference result role section
    situation solution source stage step strategy study summary table task term text thing time topic type unit use
    value version view way word"""
)
_REGULAR_VERBS = word_set(
    """accept achieve add affect agree allow appear apply argue arise ask assume attach avoid become begin believe
    belong bind bring call carry choose combine come compare comprise conclude consider consist constitute contain
    continue contribute convert create define demonstrate denote depend describe determine develop differ disappear
    discover discuss divide emerge enable encourage ensure enter establish examine exist explain extend fail find follow
    generate get give go grow happen help hold identify illustrate imply improve include indicate introduce involve keep
    know learn lose maintain make mean move observe obtain occur oppose perform possess predict prepare prevent produce
    propose protect prove provide receive recognize reduce refer reflect relate rely remain remember remove replace
    represent require respond retain reveal say see seem send serve show solve speak suggest take teach tell tend think
    try undergo understand vary want write"""
)
_IRREGULAR_VERBS = word_set(
    """became began begun broke brought built came chose drew drawn fell felt fought found gave given gone got grew
    grown held kept knew known led lost made meant met paid ran said saw seen sent shown sought spent stood taken told
    took understood went won written wrote"""
)
_ADVERB = re.compile(r"(?:\wal|ul|[ai]b|[cdeghkmnrstwx]|[ardstv]i|[emr]p|ef)ly$")
"""After an adjective's ending. Nouns, such as "monopoly" and "supply", mostly have other letters there."""
_AFTER_HEAD = re.compile(r" (?:of|for|in) ")
_SYMBOL = re.compile(r"(?<![ά-ώ])[ά-ώ]{1,2}(?![ά-ώ])")
"""A Greek letter of a formula."""
_UNSPACED = "\u3400-\u9fff"
TOKEN = re.compile(
    rf"\b[lLdD]['’](?=\w)|[{_UNSPACED}]|[\u30a0-\u30ff]+|[\u3040-\u309f]+"
    rf"|(?:[^\W_\u3040-\u9fff]|[\u0900-\u0963\u0966-\u0dff])+(?:[-‐–'’][^\W_\u3040-\u9fff]+)*|\S"
)


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    """The lower-case singular of an English noun, as far as its spelling tells."""
    word = word.casefold().replace("’", "'").replace("–", "-")
    if word.endswith("ae") and len(word) > 4:
        return word[:-1]
    if (
        len(word) < 4
        or not word.endswith("s")
        or word.endswith(("ss", "us", "is", "ics", "ias", "lens", "'s", "species", "series"))
    ):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return (
        word[:-2] if word.endswith(("sses", "xes", "ches", "shes", "uses")) and word[-5:-4] not in "ao" else word[:-1]
    )


@lru_cache(maxsize=50_000)
def key_of(name: str) -> Key:
    """The same for a name in any case or number."""
    return tuple(map(singular, re.split(r"[\s–-]+", name.strip())))


def is_plural(phrase: str) -> bool:
    word = head_word(phrase).casefold()
    return len(singular(word)) < len(word) or word in ("people", "children", "women", "men")


def head_word(phrase: str) -> str:
    """The noun that a phrase is about: "law" in "first law of motion"."""
    return _AFTER_HEAD.split(phrase, 1)[0].rsplit(" ", 1)[-1] if " " in phrase else phrase


@lru_cache(maxsize=50_000)
def is_verb(word: str) -> bool:
    """Whether a word is a verb wherever it stands. Participles are left to the caller: they also modify nouns."""
    word = word.casefold()
    return word in _IRREGULAR_VERBS or word in _REGULAR_VERBS or singular(word) in _REGULAR_VERBS


def is_past(word: str) -> bool:
    return is_participle(word) or word in _IRREGULAR_VERBS


def is_participle(word: str) -> bool:
    return len(word) > 3 and word.endswith("ed") and not word.endswith("eed") and word.islower()


@lru_cache(maxsize=50_000)
def may_be_in_term(word: str) -> bool:
    """False for punctuation, numbers, small words, plain verbs and adverbs."""
    lower = word.casefold()
    if not word[0].isalpha() or "\u3040" <= word[0] <= "\u309f":
        return False
    if word.isupper() and len(word) > 1:
        return True
    adverb = _ADVERB.search(lower)
    contraction = re.search(r"n['’]t$|['’](?:re|ve|ll|d|m)$|^(?:it|let|that|there|he|she|what)['’]s$", lower)
    return not (lower in FUNCTION_WORDS or is_verb(lower) or adverb or contraction)


def is_english(text: str) -> bool:
    """Terse English notes have few small words, so text is English unless it shows signs of being something else."""
    sample = _SYMBOL.sub(" ", text[:20_000].casefold())
    letters = [letter for letter in sample if letter.isalpha()]
    if sum(letter > "\u024f" for letter in letters) * 3 > len(letters):
        return False
    found = re.findall(r"[^\W\d_]{2,}", sample)
    english, foreign = (sum(word in each for word in found) for each in (STOP_WORDS, FOREIGN_FUNCTION_WORDS))
    return english >= foreign + sum(not word.isascii() for word in found) // 2
