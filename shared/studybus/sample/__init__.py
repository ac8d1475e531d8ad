"""A short chapter to try the product on."""

from pathlib import Path

CHAPTER = Path(__file__).with_name("cell-transport.md")
REQUEST = "Explain osmosis, then quiz me on it"
