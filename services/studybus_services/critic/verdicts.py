"""The one rule that turns faults into a verdict."""

from collections.abc import Sequence
from typing import Literal

from studybus.contracts.artifacts import Issue, Verdict


def verdict_of(faults: Sequence[Issue], gap: str | None, *, sourced: bool, method: Literal["code", "model"]) -> Verdict:
    """`gap` says why the review is not whole."""
    if gap:
        issue = Issue(type="not_reviewed", message=f"This was not fully checked. {gap}")
        return Verdict(status="unchecked", method=method, issues=[*faults, issue])
    if faults:
        return Verdict(status="flagged", method=method, issues=list(faults))
    return Verdict(status="verified" if sourced else "unsourced", method=method)
