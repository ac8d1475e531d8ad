"""A request's model budget, as one hop spends it."""

from studybus.contracts.envelope import Limits
from studybus.contracts.records import Usage
from studybus.errors import Fatal, LimitExceeded

_NOTHING = Usage()


class Meter:
    def __init__(self, limits: Limits, before: Usage) -> None:
        self._limits = limits
        self._before = before
        self.spent = _NOTHING
        self.broken: Fatal | None = None
        """Kept, so that an agent that swallows the error still ends the request."""

    @property
    def total(self) -> Usage:
        return self._before + self.spent if self.spent.model_calls else self._before

    @property
    def calls_left(self) -> int:
        return self._limits.model_calls - self.total.model_calls

    def begin_call(self) -> None:
        """Counts the call before it is made, so that concurrent calls cannot pass the limit together."""
        total, limits = self.total, self._limits
        if total.model_calls >= limits.model_calls:
            self._break(f"{limits.model_calls} model calls", "MODEL_CALLS")
        if total.input_tokens + total.output_tokens >= limits.tokens:
            self._break(f"{limits.tokens:,} tokens", "TOKENS")
        if (total.cost_usd or 0) >= limits.cost_usd:
            self._break(f"${limits.cost_usd:g}", "COST_USD")
        self.spent += Usage(model_calls=1)

    def add(self, usage: Usage) -> None:
        self.spent += usage.model_copy(update={"model_calls": 0})

    def _break(self, limit: str, setting: str) -> None:
        self.broken = LimitExceeded(
            f"The request reached its limit of {limit}. Ask for less at once, or raise STUDYBUS_MAX_{setting}."
        )
        raise self.broken
