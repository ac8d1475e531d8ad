"""Jupyter notebooks: their text, their code, and what the code printed or drew."""

import base64
import json
import re
from typing import Any

from studybus.text.decoding import decode
from studybus_services.library.readers.blocks import Blocks, fenced
from studybus_services.library.readers.markup import parse_html, write_blocks
from studybus_services.library.readers.source import Source
from studybus_services.library.readers.text import COLOUR_CODE, write_markdown
from studybus_services.library.reading import Reading

_LONGEST_OUTPUT = 3000
_PICTURE_LINK = re.compile(r"!\[([^\]]*)\]\((?:attachment|data):[^)]*\)")
_OBJECT_NAME = re.compile(r"\[?<[^\n]*>\]?")


def read_notebook(source: Source) -> Reading:
    notebook, blocks = json.loads(decode(source.path.read_bytes())), Blocks()
    if "cells" not in notebook and "worksheets" in notebook:
        raise source.refusal("is a notebook of an old kind. Open it in Jupyter, save it again, and add that.")
    language = re.sub(r"\W", "", notebook.get("metadata", {}).get("language_info", {}).get("name", ""))
    for cell in notebook["cells"]:
        text = _text(cell.get("source", ""))
        if cell["cell_type"] == "code":
            blocks.add(fenced(text, language))
        else:
            write_markdown(_PICTURE_LINK.sub(r"\1", text), blocks)
        for forms in (cell.get("attachments") or {}).values():
            _write_output(forms, blocks, source)
        for output in cell.get("outputs", ()):
            if output.get("name") != "stderr":
                error = f"{output['ename']}: {output.get('evalue', '')}" if "ename" in output else ""
                _write_output(output.get("data") or {"text/plain": output.get("text", error)}, blocks, source)
    return blocks.reading("notebook")


def _write_output(forms: dict[str, Any], blocks: Blocks, source: Source) -> None:
    plain, page = COLOUR_CODE.sub("", _text(forms.get("text/plain", ""))), _text(forms.get("text/html", ""))
    if picture := forms.get("image/png") or forms.get("image/jpeg"):
        blocks.figure(base64.b64decode(_text(picture)))
    elif marked := forms.get("text/markdown") or forms.get("text/latex"):
        write_markdown(_text(marked), blocks)
    elif "<table" in page:
        write_blocks(parse_html(page), blocks, source)
    elif len(plain) > _LONGEST_OUTPUT:
        blocks.add(fenced(f"{plain[:_LONGEST_OUTPUT].rpartition(chr(10))[0]}\n…"))
        blocks.notice(f"What a cell printed was cut after {_LONGEST_OUTPUT:,} characters.")
    elif not _OBJECT_NAME.fullmatch(plain.strip()):
        blocks.add(fenced(plain))


def _text(lines: str | list[str]) -> str:
    return "".join(lines).replace("\r\n", "\n")
