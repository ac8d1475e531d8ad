"""A measured figure, its target, and how both are shown."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    basis: str
    """What was counted."""
    at_least: float | None = None
    at_most: float | None = None
    is_share: bool = True

    @classmethod
    def share(
        cls, name: str, hits: list[bool], *, at_least: float | None = None, at_most: float | None = None
    ) -> list["Figure"]:
        """None where there was nothing to count."""
        return [cls(name, sum(hits) / len(hits), f"{sum(hits)} of {len(hits)}", at_least, at_most)] if hits else []

    @property
    def met(self) -> bool | None:
        if self.at_least is not None:
            return self.value >= self.at_least
        return None if self.at_most is None else self.value <= self.at_most

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("name", "value", "basis", "at_least", "at_most", "met")}

    def as_line(self) -> str:
        line = f"  {self.name:<48}{self._shown(self.value):>7}  {self.basis:<14}"
        for words, bound in (("at least", self.at_least), ("at most", self.at_most)):
            if bound is not None:
                line += f"  {'met' if self.met else 'MISSED'}: {words} {self._shown(bound)}"
        return line.rstrip()

    def _shown(self, value: float) -> str:
        return f"{value:.1%}" if self.is_share else f"{value:.3f}"
