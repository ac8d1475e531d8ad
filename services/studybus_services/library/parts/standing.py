"""Whether a sentence can be quoted alone. The cues are mostly English; in other languages its shape decides."""

import re

from studybus.text.grammar import FUNCTION_WORDS, is_past

_CONNECTIVE = re.compile(
    r"(?:(?:However|Thus|Therefore|Hence|Moreover|Furthermore|Also|Additionally|In addition|In fact|Indeed|Finally|"
    r"First|Second|Third|Next|Then|Now|So|Again|Similarly|Likewise|Meanwhile|Nevertheless|Nonetheless|Instead|Rather|"
    r"Conversely|Consequently|As a result|In contrast|By contrast|On the other hand|In other words|That is|Of course|"
    r"In summary|In short|In general|In particular|Importantly|Interestingly|Specifically|More specifically|Still|"
    r"Yet|Lastly|Simply put|In the same way|In essence|In sum|As (?:(?:we|you)(?: have|['’]ve| may| will| might)? )?"
    r"(?:\w+ly |just )?(?:saw|seen|learned|recall|discussed|mentioned|noted)(?: (?:\w+ly|earlier|above|before))?"
    r"(?: in (?:an?|the|this) (?:\w+ )?(?:chapter|section|module|lecture))?),"
    r"|But|And|Yet|Thus|Note that|Notice that|Recall that|Remember that) (?=\w)"
)
"""An opening that only ties a sentence to the one before. The sentence says the same without it."""
_LEANS = re.compile(
    r"^\W*(?:(?:[\w’'-]+ ){0,6}[\w’'-]+, )?(?:it(?! is (?:\w+ ){1,2}(?:that|to)\b)|its|they|their|he|his|she|her|"
    r"that|those|both(?= (?:are|were|have|of)\b)|each(?= (?:is|has|of)\b)|(?:many |on the )?others?|another|here|then|"
    r"one \w+ is|the (?:other|former|latter|same|next|first|second|third)(?! (?-i:[A-Z]))|"
    r"the (?:result|reason|answer|problem|idea|process|method|rule|law)(?=,| is| was)|the \w+ shows)\b"
    r"|^\W*(?:[\w’'-]+,? ){0,7}(?:this|these|such(?! as)|them|him|also|too|however|therefore|thus|instead)\b"
    r"|^\W*(?:[\w’'-]+ ){2,4}(?:by|with|without|of|from|on) it\b"
    r"|^\W*the (?:most \w+|main) \w+ (?:is|are|was|were)\b"
    r"|^\W*(?:when|while|after|before|once|if|because|since|although|though|as) (?:they|their)\b"
    r"|^\W*(?:for (?:example|instance)|in (?:turn|response)|so|later|dann|dies\w*|cel\w+|cet?t?e?s?|est[aeo]s?)\b"
    r"|^\W*(?:[\w’'-]+ ){1,4}is (?:one|another|the (?:second|third|other))(?: example,|[.—]| and\b| example\.)"
    r"|^(?:これ|それ|この|その|这|它)",
    re.IGNORECASE,
)
_FROM_A_DATE = re.compile(
    r"\b(?:(?:[Tt]he (?:following|next|previous|same)|[Tt]hat) (?:day|week|month|year"
    r"|(?:Jan|Febr)uary|March|April|May|Ju(?:ne|ly)|August|[A-Z]\w+ber)|(?:day|week|month|year)s? (?:later|earlier))\b"
)
"""Such a sentence takes its date from whichever is shown before it."""
_THE_THING_DID = re.compile(r"The [a-z]+ ([a-z]+)\b")
_PRONOUN_FIRST = re.compile(r"(\w+) (?:[a-z\d]+ ){1,3}(?:s?he|they)\b")
"""As in "In 1912 she", where the first word names nobody."""
_REBUTTAL = re.compile(r"(?:It|They|This|That|These)(?:['’]\w+| \w+)?(?: not|n['’]t| wrong| false)(?: so| true)?[.!]")
_SIGNPOST = re.compile(
    r"\b(?:this|next|previous|later|earlier|last) (?:chapter|section|module|text|book|lecture|video|page|examples?)\b"
    r"|https?://|\bwww\.|©|\b(?:click|let['’]s|let us|we will|we shall|we['’]ll|you will learn)\b"
    r"|\b(?:shown|see|seen|illustrated) (?:in|here|below|above)\b"
    r"|\b(?:described|discussed|mentioned|noted) (?:above|below|earlier|later)\b"
    r"|\bthe (?:figure|diagram)\b|\b(?:fig(?:ure|\.)|table) \d|^(?:To see|TODO|Redo|Revise|Now|Try|Read|Look|See)\b",
    re.IGNORECASE,
)
_SUPPOSITION = re.compile(r"\bimagine\b|^\W*(?:suppose|assume|consider|think)\b", re.IGNORECASE)
_PARTICULAR = re.compile(r"\b(?:[Yy]our?|my|me|[Ff]or (?:example|instance))\b|\d ?[=×]|=[\\ ]*\d")
_BROUGHT_IN = re.compile(r"\b[Aa]n? ((?:[a-z-]+ ?){1,3})")
_FULL_STOP = re.compile(r"[.!。！।][\"'”’)*_]*(?: ?\[\d+\])*$")


def without_connective(sentence: str) -> str:
    if not (connective := _CONNECTIVE.match(sentence)):
        return sentence
    rest = sentence[connective.end() :]
    first = rest.split(" ", 1)[0]
    # A symbol keeps its case.
    return rest[0].upper() + rest[1:] if first.islower() and (len(first) > 1 or first == "a") else rest


def leans(sentence: str) -> bool:
    """Whether it makes sense only after the sentence before."""
    opening, told = _PRONOUN_FIRST.match(sentence), _THE_THING_DID.match(sentence)
    is_undated = _FROM_A_DATE.search(sentence) and not re.search(r"\d{4}", sentence)
    # In a story, "The party won" is of the one that was named last.
    is_told_on = told and is_past(told[1]) and told[1] not in FUNCTION_WORDS
    is_a_pronoun = opening and opening[1].casefold() in FUNCTION_WORDS
    # As in the note "Made by the liver".
    lacks_subject = (passive := re.match(r"(\w+) (?:by|from) [^,]*$", sentence)) and is_past(passive[1].lower())
    return bool(_LEANS.search(sentence) or is_a_pronoun or is_undated or is_told_on or lacks_subject)


def is_particular(sentence: str, before: str) -> bool:
    """Whether it speaks of the reader or of one case, as "the cart" does where `before` has brought in "a cart"."""
    brought_in = {word for phrase in _BROUGHT_IN.findall(before) for word in phrase.split()} - FUNCTION_WORDS
    return bool(_PARTICULAR.search(sentence) or brought_in.intersection(re.findall(r"\b[Tt]he ([a-z]+)", sentence)))


def with_rebuttals(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A mistaken belief and the "It is not." after it are one sentence, so that it is never quoted alone."""
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        joined.append((joined.pop()[0] if joined and _REBUTTAL.fullmatch(text[start:end]) else start, end))
    return joined


def is_signpost(sentence: str) -> bool:
    """Whether it speaks of the document, and not of its subject."""
    return bool(_SIGNPOST.search(sentence))


def is_supposition(sentence: str) -> bool:
    return bool(_SUPPOSITION.search(sentence))


def is_whole(sentence: str) -> bool:
    """Whether it ends as a statement does."""
    return bool(_FULL_STOP.search(sentence))


def is_fragment(sentence: str) -> bool:
    """Whether it was cut from a longer sentence, a bracket or a quotation."""
    unpaired = any(sentence.count(opens) != sentence.count(closes) for opens, closes in ("()", "“”"))
    return sentence[:1].islower() or unpaired or sentence.count('"') % 2 == 1
