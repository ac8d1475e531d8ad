"""Which files some paths mean, and what each is called as a document."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from studybus.contracts.documents import LONGEST_NAME
from studybus.contracts.records import derived_id

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_FOLDERS_IN_A_NAME = 2


@dataclass
class LocalFile:
    path: Path
    depth: int
    """How many of the path's last parts make its name."""
    named: bool
    """The user named it, and it was not just found in a folder."""

    @property
    def name(self) -> str:
        return document_name("/".join(self.path.parts[1:][-self.depth :]))

    def whereabouts(self) -> dict[str, object]:
        """What tells it from another file of its name. The library is not given the whole path."""
        above = self.path.parts[1:][: -self.depth][-_FOLDERS_IN_A_NAME:]
        path = unicodedata.normalize("NFC", os.path.join(os.path.realpath(self.path.parent), self.path.name))
        return {"name": self.name, "origin": derived_id(path), "folders": [document_name(each) for each in above]}


def document_name(name: str) -> str:
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("\ufffd", name))[-LONGEST_NAME:] or "document"


def local_files(paths: Iterable[str | os.PathLike[str]]) -> list[LocalFile]:
    """Files that would share a name get their folders' names too, so that none replaces another."""
    files: dict[Path, LocalFile] = {}
    for given in paths:
        path = Path(os.path.abspath(os.path.expanduser(given)))
        found = list(_in_folder(path)) if os.path.isdir(path) else []
        for file in found or [LocalFile(path, 1, named=True)]:
            files.setdefault(file.path, file).named |= file.named
    while True:
        uses = Counter(file.name for file in files.values())
        clashing = [file for file in files.values() if uses[file.name] > 1 and file.depth < len(file.path.parts)]
        if not clashing:
            return list(files.values())
        for file in clashing:
            file.depth += 1


def _in_folder(folder: Path) -> Iterator[LocalFile]:
    closed: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        for path in (Path(parent, name) for name in sorted(names) if not _is_hidden(name)):
            yield LocalFile(path, len(path.relative_to(folder).parts), named=False)
    # Passed on, so that trying to open them tells the user.
    for path in (Path(error.filename) for error in closed):
        yield LocalFile(path, max(1, len(path.relative_to(folder).parts)), named=True)


def _is_hidden(name: str) -> bool:
    """Also the lock files of Office and the resource forks in archives made on a Mac."""
    return name.startswith((".", "~$")) or name == "__MACOSX"
