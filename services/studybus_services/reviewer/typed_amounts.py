"""Finding the amount in what a learner typed."""

import re
from contextlib import suppress

from studybus.calculation.quantities import CalculationError, Quantity, quantity, split_amount
from studybus.calculation.questions import is_money
from studybus.calculation.typed_units import parse_like
from studybus.errors import Invalid
from studybus.text.numbers import CARDINALS, SCALES
from studybus.text.typed import PAUSE, unhedged
from studybus.text.words import words
from studybus_services.reviewer.spelt_amounts import FRACTIONS, in_figures

_ROUGHLY = re.compile(rf"^(?:(?:about|approx\w*|around|roughly)\b{PAUSE})+", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?:(?:[^\W\d]|['’])+[,:]? ){1,12}(?=[-−+$€£¥]{0,2}\.?\d)")
_MOST_WORDS_AFTER = 8
_PLAIN_WORDS = re.compile(r"(?:[^\W\d]|[\s,.'’()?!-])+")
_CHANGES_AN_AMOUNT = frozenset(
    {*SCALES, *CARDINALS, "per", "or", "not", "squared", "cubed", "times", "over", "pi", "half"}
    | {f"{fraction}{plural}" for fraction in FRACTIONS for plural in ("", "s")}
) - {"one"}
_CHANGES_WHAT_FOLLOWS = frozenset(
    {*("than", "least", "most", "under", "above", "below", "between", "twice", "double", "plus", "no", "never", "t")}
    | {"root", "sqrt", "log", "ln", "exp", "sin", "cos", "tan"}
)
"""A bound, a denial (the t is that of "isn't") or a function."""
_SO = re.compile(r"(?<=\S) so (?=\W{0,2}\d)")
_TWO_UNITS = re.compile(r"(?i)(\d+ ?[a-z]+),? (?:and )?(\d+(?:\.\d+)? ?[a-z]+)")
_FACTORS = SCALES | {"k": 1e3, "grand": 1e3, "m": 1e6, "bn": 1e9, "cent": 0.01, "pence": 0.01, "p": 0.01}
_CURRENCIES = ("dollar", "buck", "euro", "pound")
_PERCENT = re.compile(r"(?i)(?<=[\d ])(?:per ?cent|pct?)\b")
_EACH = r"(?:/ ?|\b(?:per|an?|each|every) )"
_A_RATE = re.compile(rf"(?i)(.+?) ?({_EACH}([a-z]+)|\bp\.?a)\.?")
_PERIODS = {"hour": "hourly", "day": "daily", "week": "weekly", "month": "monthly", "year": r"yearly|annu\w+|p\.?a"}
_LOSS = re.compile(r"(?i)\b(?:los[est]|deficit)")
_FALL = re.compile(rf"{_LOSS.pattern}|\b(?:f[ae]ll|drop|down|decreas|declin|reduc|shr[iau]nk)(?!\w* (?:\w+ )?to$)")
"""What falls to 5 is at 5."""
_IN_A_SCALE = re.compile(rf"(?i)\b(?:in|many) ({'|'.join(SCALES)})")


def read_amount(answer: str, key: Quantity, asked: str) -> tuple[Quantity, str]:
    """The amount, and the words beside it that were not read. Raises Invalid where there is none."""
    said = _SO.sub("= ", _ROUGHLY.sub("", in_figures(unhedged(answer)))).rstrip("? ")
    lead_in, rest = _split_lead_in(_PERCENT.sub("%", said) if key.dimensionless else said)
    plain = _price_or_count(rest, key, asked) if is_money(key) or str(key.units) == "dimensionless" else None
    amount, unread = plain or _rate(rest, key, asked) or _in_two_units(rest, key) or _among_words(rest.split(), key)
    _refuse_another_period(f"{lead_in} {unread}", asked)
    is_a_loss = bool(plain and _LOSS.search(said))
    if (is_a_loss or _FALL.search(lead_in)) and amount.magnitude > 0 and (key.magnitude < 0 or not _FALL.search(asked)):
        if key.magnitude > 0 and not is_a_loss:  # A ball that falls 5 m, or a price that falls 5%?
            raise Invalid("Give the amount alone, with a minus sign if it has one. Nothing was recorded.")
        amount = -amount
    return amount, " … ".join(filter(None, (lead_in, unread)))


def _refuse_another_period(unread: str, asked: str) -> None:
    """4% a month is not 4% a year, though the key has no unit to show it."""
    named = {x for x, rate in _PERIODS.items() if re.search(rf"(?i)\b(?:{x}s?|{rate})\b", asked)}
    rates = {x for x, rate in _PERIODS.items() if re.search(rf"(?i)(?:{_EACH}{x}|\b(?:{rate}))\b", unread)}
    if named and rates and rates.isdisjoint(named):
        raise Invalid(f"The question names no {min(rates)}. Give the amount for its own period. Nothing was recorded.")


def _split_lead_in(said: str) -> tuple[str, str]:
    """As in "she swims for 33 min", unless those words could change the amount."""
    found = _LEAD_IN.match(said)
    if not found or {*words(found[0])} & (_CHANGES_AN_AMOUNT - {"per"} | _CHANGES_WHAT_FOLLOWS):
        return "", said
    return found[0].strip(), said[found.end() :]


def _rate(said: str, key: Quantity, asked: str) -> tuple[Quantity, str] | None:
    """As in "4% a year" and "90 J each second", where the key leaves the period to the question."""
    found = _A_RATE.fullmatch(said)
    if found and (found[1].endswith("%") or re.search(rf"(?i){_EACH}{found[3]}\b", asked)):
        with suppress(CalculationError):
            if (amount := parse_like(found[1], key)).dimensionality == key.dimensionality:
                return amount, found[2]
    return None


def _in_two_units(said: str, key: Quantity) -> tuple[Quantity, str] | None:
    """As in "33 min 20 s"."""
    if found := _TWO_UNITS.fullmatch(said):
        with suppress(CalculationError):
            large, small = (parse_like(each, key) for each in found.groups())
            if large.dimensionality == small.dimensionality == key.dimensionality and small < 1 * large.units:
                return large + small, ""
    return None


def _price_or_count(said: str, key: Quantity, asked: str) -> tuple[Quantity, str] | None:
    """As in "$72k", "305 cents" and "390 melons per week". The key has no unit to be "per"."""
    try:
        amount, after = split_amount(said)
    except CalculationError:
        return None
    first, *rest = words(after) or [""]
    factor = _FACTORS.get(first.removesuffix("s"))
    unread = [word for word in (rest if factor else words(after)) if word.removesuffix("s") not in _CURRENCIES]
    is_changed = {*unread} & (_CHANGES_AN_AMOUNT - {"per"} | {"percent"})
    if is_changed or not re.fullmatch(r"(?:[^\W\d]|[\s/,.'’])*", after):
        return None
    amounts = [amount * (factor or 1)]
    # Asked in millions, both 128 and 128 million say the same.
    amounts += [amounts[0] / SCALES[scale[1].lower()] for scale in _IN_A_SCALE.finditer(asked)]
    nearest = min(amounts, key=lambda each: abs(abs(each) - abs(key.magnitude)))
    return quantity(float(f"{nearest:.12g}")), " ".join(unread)


def _among_words(said: list[str], key: Quantity) -> tuple[Quantity, str]:
    """The amount in "about 16 µC on each", and the words after it. Some are units too, as "in" and "at" are."""
    try:
        return parse_like(" ".join(said), key), ""
    except CalculationError as error:
        readings = []
        for cut in range(max(1, len(said) - _MOST_WORDS_AFTER), len(said)):
            rest = " ".join(said[cut:])
            if _PLAIN_WORDS.fullmatch(rest) and not {*words(rest)} & _CHANGES_AN_AMOUNT:
                with suppress(CalculationError):
                    readings.append((parse_like(" ".join(said[:cut]).rstrip(","), key), rest))
        fitting = [each for each in readings if each[0].dimensionality == key.dimensionality]
        # Without a unit that is known, the first of the words may be one that is misspelt.
        if not (readings := fitting or [each for each in readings if not each[0].unitless]):
            raise Invalid(f"{error.message} Nothing was recorded.") from None
        return readings[0]
