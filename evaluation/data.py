"""The data folder. All of it is read and checked before the first model call is paid for."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError

from studybus.contracts.records import describe
from studybus.errors import Invalid, NotFound
from studybus.text.decoding import NotText, decode

Row = TypeVar("Row", bound=BaseModel)
Item = TypeVar("Item")


class KeyTerm(BaseModel):
    term: str = Field(min_length=1)
    definition: str = ""


class Gold(BaseModel):
    key_terms: list[KeyTerm] = Field(min_length=1)
    summary: str = Field(min_length=1)


@dataclass(frozen=True)
class Chapter:
    path: Path
    gold: Gold


@dataclass(frozen=True)
class Folder:
    """Methods raise NotFound for what is absent, and Invalid for what is malformed."""

    path: Path
    limit: int | None = None

    def documents(self, subfolder: str) -> list[Path]:
        if found := sorted((self.path / subfolder).glob("*.md")):
            return found
        raise NotFound(f"there is no {subfolder}/*.md")

    def chapters(self) -> list[Chapter]:
        chapters = []
        for path in self.sample(self.documents("course")):
            name = f"course/{path.stem}.gold.json"
            if not (self.path / name).is_file():
                raise Invalid(f"course/{path.name} needs {name} beside it.")
            chapters.append(Chapter(path, _parsed(Gold, self._text(name), name)))
        return chapters

    def rows(self, name: str, shape: type[Row], *, optional: bool = False) -> list[Row]:
        lines = self._text(name).split("\n") if (self.path / name).is_file() else []
        rows = [_parsed(shape, line, f"{name}, line {at}") for at, line in enumerate(lines, 1) if line.strip()]
        if not rows and not optional:
            raise NotFound(f"{name} is missing or empty")
        return self.sample(rows)

    def record(self, name: str, shape: type[Row]) -> Row:
        return _parsed(shape, self._text(name), name)

    def _text(self, name: str) -> str:
        try:
            return decode((self.path / name).read_bytes())
        except OSError as error:
            raise Invalid(f"{name} cannot be read: {error.strerror}.") from None
        except NotText:
            raise Invalid(f"{name} is not text.") from None

    def sample(self, items: Sequence[Item]) -> list[Item]:
        """The same every time, and not the first few, as files are often sorted."""
        if self.limit is None or self.limit >= len(items):
            return list(items)
        return random.Random(0).sample(items, self.limit)


def _parsed(shape: type[Row], text: str, place: str) -> Row:
    try:
        return shape.model_validate_json(text)
    except ValidationError as error:
        raise Invalid(f"{place}: {describe(error)}.") from None
