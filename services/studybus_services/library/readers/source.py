"""The file being read, its limits, and the ways to refuse it."""

import time
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from studybus_services.library.readers.limits import MEGABYTE, ReaderSettings
from studybus_services.library.reading import Unreadable


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    limits: ReaderSettings
    started: float = field(default_factory=time.monotonic)

    def check_size(self) -> int:
        size = self.path.stat().st_size
        if size > self.limits.max_file_mb * MEGABYTE:
            raise self.past_limit(f"is larger than {self.limits.max_file_mb:,} MB", "MAX_FILE_MB")
        return size

    def check_pages(self, count: int) -> None:
        if count > self.limits.max_pages:
            raise self.past_limit(f"has {count:,} pages, and the limit is {self.limits.max_pages:,}", "MAX_PAGES")

    def check_text(self, length: int) -> None:
        if length > self.limits.max_text_mb * MEGABYTE:
            raise self.past_limit(f"holds more than {self.limits.max_text_mb:,} MB of text", "MAX_TEXT_MB")

    def check_unpacked(self, archive: zipfile.ZipFile) -> None:
        # zipfile never unpacks more than an entry declares.
        if sum(entry.file_size for entry in archive.infolist()) > self.limits.max_unpacked_mb * MEGABYTE:
            raise self.past_limit(f"unpacks to more than {self.limits.max_unpacked_mb:,} MB", "MAX_UNPACKED_MB")

    def past_limit(self, fault: str, setting: str) -> Unreadable:
        return self.refusal(f"{fault}. Split it into smaller files, or raise the limit STUDYBUS_{setting}.")

    def out_of_memory(self) -> Unreadable:
        return self.past_limit(f"needs more than {self.limits.read_memory_mb:,} MB of memory to read", "READ_MEMORY_MB")

    def damaged(self) -> Unreadable:
        return self.refusal("is damaged or incomplete. Download or save it again, and add the new copy.")

    def locked(self) -> Unreadable:
        return self.refusal("is password-protected. Save a copy without the password and add that.")

    def copy_protected(self) -> Unreadable:
        return self.refusal("is copy-protected (DRM), so its text cannot be read. Add a copy without the protection.")

    def refusal(self, fault: str) -> Unreadable:
        return Unreadable(f"{self.name} {fault}")
