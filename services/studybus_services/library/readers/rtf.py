"""RTF, which pandoc turns into a web page.

pandoc knows only the Western code pages, and no font of symbols or automatic number, so those are spelled out first.
"""

import codecs
import re
from dataclasses import dataclass, replace

from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.equations import UNREAD_EQUATION
from studybus_services.library.readers.inline import as_drawn, signs_of
from studybus_services.library.readers.markup import parse_html, write_blocks
from studybus_services.library.readers.pandoc import convert
from studybus_services.library.readers.pictures import Pictures
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading

_TOKEN = re.compile(
    r"(?P<picture>\{\\pict\b(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\})"
    r"|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|(?P<text>(?:\\'[0-9a-fA-F]{2}|[^\\{}]+)+)|\\.|[{}]",
    re.DOTALL,
)
_FONT = re.compile(r"\\f(\d+)((?:\s*\\[a-z]+-?\d*|\s*\{\\\*[^{}]*\})+) ?([^;{}\\]*)")
_BYTE = re.compile(r"\\'([0-9a-fA-F]{2})|[\r\n]")
_WORD = re.compile(r"\\[a-z]+-?\d*")
_PICTURE = re.compile(r"(?:[0-9a-fA-F]{2}\s*){40,}(?=\}$)")
_CODE_PAGES = {0: 1252, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
# A row may keep the design of the one before, which pandoc takes for more of the same row.
_ROW_GOES_ON = re.compile(r"[\s{}]*(?:\\pard\s*)?(?:\\plain\s*)?\\intbl")
_NUMBER_TEXT = ("listtext", "pntext")
_MARK = "\ue000"


@dataclass
class _State:
    font: str = ""
    stand_ins: int = 1
    """How many characters follow a Unicode one, for programs that do not know it."""
    is_number: bool = False
    is_unprinted: bool = False


def read_rtf(source: Source) -> Reading:
    text, found = source.path.read_bytes().decode("latin-1"), list[bytes]()
    text = text.replace("{\\*\\footnote", "{\\footnote")
    page, _ = convert(source, _spelled_out(text, found, source).encode(), "--from=rtf", "--to=html")
    page = re.sub(rf"{_MARK}(\d+){_MARK}", r'<img src="\1">', page)
    blocks = Blocks()
    pictures = Pictures(source, blocks)
    write_blocks(parse_html(page), blocks, source, lambda link, _: pictures.add(found[int(link)]))
    return pictures.reading("rtf")


def _spelled_out(text: str, pictures: list[bytes], source: Source) -> str:
    """With every character as Unicode, and each picture as its place in `pictures`."""
    usual = int(page[1]) if (page := re.search(r"\\ansicpg(\d+)", text)) else 1252
    table = text[max(text.find("\\fonttbl"), 0) :].partition("\\pard")[0]
    fonts = {number: (name.strip(), _encoding(words, usual)) for number, words, name in _FONT.findall(table)[::-1]}
    default = first[1] if (first := re.search(r"\\deff(\d+)", text)) else ""
    states, written, skipped, number = [_State(default)], list[str](), 0, ""
    for token in _TOKEN.finditer(text):
        state, word = states[-1], token["word"]
        # pandoc takes whatever follows a word for its end, so each is given a space.
        piece = f"{token[0].rstrip()} " if word else token[0]
        name, encoding = fonts.get(state.font, ("", _encoding("", usual)))
        if piece == "{":
            states.append(replace(state))
        elif piece == "}":
            states.pop()
            if len(states) < 2:
                return "".join(written) + "}"
        elif token["picture"]:
            data = _PICTURE.search(_WORD.sub("", piece)) if re.search(r"\\(?:png|jpeg)blip", piece) else None
            pictures.append(bytes.fromhex(data[0]) if data else b"")
            piece = _escaped(f"{_MARK}{len(pictures) - 1}{_MARK}")
        elif word in ("f", "plain"):
            state.font = token["number"] or default
        elif word == "uc":
            state.stand_ins, piece = int(token["number"] or 1), ""
        elif word == "u":
            piece = _escaped(as_drawn(chr(int(token["number"] or 32) % 0x10000), "", name))
        elif word in ("ls", "ilvl", *_NUMBER_TEXT):
            state.is_number, piece = state.is_number or word in _NUMBER_TEXT, ""
        elif word == "row" and _ROW_GOES_ON.match(text, token.end()):
            piece += "\\trowd "
        elif word == "mmath":
            piece = f"{_escaped(UNREAD_EQUATION)}}}{{\\*\\mmath "
        elif token["text"]:
            raw = _BYTE.sub(lambda byte: chr(int(byte[1], 16)) if byte[1] else "", piece)[skipped:]
            is_signs = signs_of(name) is not None and ";" not in raw
            piece = _escaped(as_drawn(raw, name) if is_signs else raw.encode("latin-1").decode(encoding, "replace"))
        skipped = state.stand_ins if word == "u" else 0
        state.is_unprinted |= piece == "\\*"
        is_text = bool(token["text"] or word == "u") and bool(piece)
        # A number stands before its paragraph's settings, and is moved to its first word.
        if state.is_number and piece not in ("{", "}"):
            number, piece = number + piece * is_text, ""
        elif number and is_text and not state.is_unprinted:
            number, piece = "", f"{number} {piece}"
        written.append(piece)
    raise source.damaged()


def _encoding(font: str, usual: int) -> str:
    charset = re.search(r"\\fcharset(\d+)", font)
    page = _CODE_PAGES.get(int(charset[1]), usual) if charset else usual
    try:
        return codecs.lookup("mac-roman" if page == 10000 else f"cp{page}").name
    except LookupError:
        return "cp1252"


def _escaped(text: str) -> str:
    def unit(found: re.Match[str]) -> str:
        data = found[0].encode("utf-16-be", "surrogatepass")
        return "".join(f"\\u{int.from_bytes(data[at : at + 2], signed=True)} ?" for at in range(0, len(data), 2))

    return re.sub(r"[^\t -\[\]-z|~]", unit, text)
