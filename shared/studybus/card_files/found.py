"""The cards of one file, what had to be left out, and the limits."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from studybus.contracts.reviewing import ImportedCard
from studybus.errors import Invalid

MOST_BYTES = 200 << 20
MOST_TEXT_BYTES = 20 << 20
MOST_CARDS = 20_000
LONGEST_SIDE = 4000
TOO_LARGE = f"That file is over {MOST_BYTES >> 20} MB. In Anki, export one deck at a time, without media."
TOO_MANY = f"That file has over {MOST_CARDS:,} cards. Export one deck at a time, or split the file."


@dataclass
class Found:
    cards: list[ImportedCard] = field(default_factory=list)
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The places in the file to which each remark applies."""

    def add(self, place: str, name: str, front: str, back: str, **state: Any) -> None:
        front, back = (side.replace("\x00", "").replace("\xa0", " ").strip() for side in (front, back))
        if not front or not back:
            self.remarks["Left out, as a side is empty"].append(place)
        elif max(len(front), len(back)) > LONGEST_SIDE:
            self.remarks[f"Left out, as a side is over {LONGEST_SIDE:,} characters"].append(place)
        elif len(self.cards) >= MOST_CARDS:
            raise Invalid(TOO_MANY)
        else:
            self.cards.append(ImportedCard(name=name, front=front, back=back, **state))

    @property
    def notices(self) -> list[str]:
        return [
            f"{remark}: {', '.join(places[:3])}{f' and {len(places) - 3:,} more' if places[3:] else ''}."
            for remark, places in self.remarks.items()
        ]
