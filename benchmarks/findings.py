"""How a benchmark reports: medians with their spread, and targets met or missed."""

import os
import statistics
from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    name: str
    figure: str
    target: str = ""
    met: bool | None = None
    """None for a figure that has no target."""


def sized(whole, tiny):
    """`tiny` under `--tiny`, which only shows that a benchmark works."""
    return tiny if os.environ.get("BENCH_TINY") else whole


def spread(values, digits=1):
    """The median, then the least and the most."""
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f}–{max(values):.{digits}f})"


def ratios(ours, theirs):
    """Round by round, as each pair ran back to back."""
    return [mine / other for mine, other in zip(ours, theirs, strict=True)]


def percentile(values, share):
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


async def interleaved(rounds, *sides):
    """Each side's results. The order turns round every round, so that drift favours neither."""
    results = {side: [] for side in sides}
    for number in range(rounds):
        for side in sides if number % 2 == 0 else reversed(sides):
            results[side].append(await side())
    return [results[side] for side in sides]
