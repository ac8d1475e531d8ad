"""What tokens cost, in US dollars a million."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from studybus.contracts.records import Usage

CACHE_WRITE_FACTOR = 1.25


class Price(NamedTuple):
    input: float
    output: float
    cached: float


_LISTED = {
    "claude-haiku-4-5": Price(1, 5, 0.10),
    "claude-haiku-5-5": Price(0.10, 0.50, 0.01),
    "claude-sonnet-4-6": Price(3, 15, 0.30),
    "claude-sonnet-5": Price(2, 10, 0.20),
    "claude-sonnet-5-5": Price(2, 10, 0.20),
    "claude-sonnet-5-6": Price(2, 10, 0.20),
    **{f"claude-opus-4-{minor}": Price(5, 25, 0.50) for minor in (5, 6, 7, 8)},
    "claude-opus-5": Price(5, 25, 0.50),
    "claude-opus-5-5": Price(4, 20, 0.20),
    "claude-opus-5-6": Price(4, 20, 0.20),
    **dict.fromkeys(("claude-fable-5", "claude-mythos-5"), Price(10, 50, 1)),
    **{f"claude-{name}-5-{minor}": Price(10, 50, 0.25) for name in ("fable", "mythos") for minor in (1, 2)},
}
_LONG_PROMPT_TOKENS = 100_000
_LISTED_FOR_LONG_PROMPTS = _LISTED | {"claude-haiku-5-5": Price(0.50, 2.50, 0.05)}


def parse_prices(text: str) -> dict[str, Price]:
    """Reads `model=input/output[/cached], ...`."""
    prices = {}
    for entry in filter(str.strip, text.split(",")):
        model, _, amounts = entry.rpartition("=")
        try:
            numbers = [float(amount) for amount in amounts.split("/")]
        except ValueError:
            numbers = []
        if not model.strip() or len(numbers) not in (2, 3) or not all(0 <= number < math.inf for number in numbers):
            raise ValueError("write dollars a million tokens as model=input/output or model=input/output/cached")
        prices[model.strip()] = Price(*[*numbers, numbers[0]][:3])
    return prices


def priced(
    model: str, own: Mapping[str, Price], *, fresh: int, output: int, cache_read: int = 0, cache_written: int = 0
) -> Usage:
    """`own` are the user's prices, which come before the listed ones."""
    asked = fresh + cache_read + cache_written
    listed = _LISTED_FOR_LONG_PROMPTS if asked > _LONG_PROMPT_TOKENS else _LISTED
    cost = None
    if price := own.get(model) or listed.get(re.sub(r"-\d{8}$", "", model)):
        charged = (fresh + cache_written * CACHE_WRITE_FACTOR) * price.input
        cost = (charged + cache_read * price.cached + output * price.output) / 1e6
    return Usage(input_tokens=asked, cached_tokens=cache_read, output_tokens=output, cost_usd=cost)
