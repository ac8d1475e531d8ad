"""How much one file may cost."""

from pydantic import Field

from studybus.settings import SettingsGroup

MEGABYTE = 1024 * 1024


class ReaderSettings(SettingsGroup):
    max_file_mb: int = Field(default=500, ge=1)
    max_pages: int = Field(default=5000, ge=1)
    max_unpacked_mb: int = Field(default=1000, ge=1)
    max_text_mb: int = Field(default=30, ge=1)
    read_seconds: float = Field(default=600, gt=0)
    read_memory_mb: int = Field(default=2048, ge=1)
    ocr: bool = True
    ocr_languages: str | None = Field(default=None, pattern=r"^[\w/]+(\+[\w/]+)*$")
