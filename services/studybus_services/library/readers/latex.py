"""LaTeX, which pandoc turns into a web page with its macros resolved and without its comments or preamble."""

import re
from contextlib import suppress

from studybus.text.decoding import decode
from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.equations import in_dollars
from studybus_services.library.readers.markup import Element, parse_html, write_blocks
from studybus_services.library.readers.pandoc import NotConverted, convert
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading

# What pandoc does not know of common packages, on one line so that its errors name the right one.
_KNOWN = r"\newcommand{\ce}[1]{\texttt{#1}}\newcommand{\pu}[1]{#1}\newcommand{\marginpar}[1]{ #1 }"
_KNOWN += r"\newcommand{\only}[1]{#1}\newcommand{\uncover}[1]{#1}"
_EXAM_LISTS = {"questions": "1.", "parts": "(a)", "subparts": "i.", "choices": "A.", "oneparchoices": "A."}
_EXAM_LIST = re.compile(rf"\\(begin|end)\{{({'|'.join(_EXAM_LISTS)})\}}")
_EXAM_ITEM = re.compile(r"\\(?:question|part|subpart|choice|[Cc]orrect[Cc]hoice)\b(?:\[(\d+)\])?")
# pandoc takes a number after a command that it passes over for that command's argument.
_BEFORE_NUMBER = re.compile(
    r"(\\(?:end(?:first|last)?(?:head|foot)|pause|noindent|centering|raggedright|[hv]fill|(?:small|med|big)skip|"
    r"(?:new|clear)page|tiny|small|(?:script|footnote|normal)size|[lL]arge|LARGE|[hH]uge))(?=\s+[-\d])"
)
_OVERLAY = re.compile(r"(\\[a-z]+|\\begin\{\w+\})<[\w+.,{}\\|:-]*[\d+-]>(?:\[frame\])?")
_FRAME = re.compile(r"\\begin\{frame\}(?:\[[^\]]*\])?[ \t]*(?=\{)")
_BLOCK = re.compile(r"\\begin\{((?:alert|example)?block)\}\{((?:[^{}]|\{[^{}]*\})+)\}")
_DEFINITION = re.compile(r"\s*\\(?:(?:re)?newcommand|def|DeclareMathOperator|newtheorem|title)\b[^@]*$")
_CLASS = re.compile(r"(?m)^[^%\n]*\\documentclass\s*(?:\[[^\]]*\])?\s*\{([^}]*)\}")
_SKIPPED = re.compile(r"Skipped '\\([A-Za-z]+)((?:\{(?:[^{}]|\{[^{}]*\})*\})*)' at")
_LAYOUT = re.compile(
    r"style|colou?r|bibliog|counter|index|label|space|skip|size|font|theme|setup|length|contents|cite|page|^(?:set|use|begin$|end$)"
)
_NOT_WORDS = re.compile(r"(?:\{\s*(?:-?[\d.]*\s*(?:pt|em|ex|cm|mm|in|\\\w+)|[^{}]*=[^{}]*)?\s*\})*")
# pandoc passes over the whole of an environment that it cannot parse.
_PASSED_OVER = re.compile(
    r"Skipped '\\begin\{(?!tikz|comment|ps)([\w*]+)\}(?!' at )(?:(?!\[INFO\]).)*?\\end\{\1\}' at line (\d+)", re.DOTALL
)
_NOT_INCLUDED = re.compile(r"Could not load include file (.+?) at ")
_NUMBERED = re.compile(r"\\begin\{(equation|multline|align|gather|eqnarray)\}")
_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_INNER = re.compile(r"\\begin\{(cases|split|aligned|array|\w?matrix)\}.*?\\end\{\1\}", re.DOTALL)


def read_latex(source: Source) -> Reading:
    source.check_text(source.path.stat().st_size)
    text, blocks = decode(source.path.read_bytes()), Blocks()
    kind = found[1] if (found := _CLASS.search(text)) else ""
    text = _BEFORE_NUMBER.sub(r"\1{}", text)
    if kind == "exam":
        text = _EXAM_LIST.sub(lambda found: _as_list(*found.groups()), text)
        text = _EXAM_ITEM.sub(lambda found: f"\\item{{}} ({found[1]} marks) " if found[1] else "\\item{} ", text)
    if kind == "beamer":
        text = _FRAME.sub(r"\\begin{frame}\\frametitle", _OVERLAY.sub(r"\1", text))
        text = _BLOCK.sub(r"\\begin{\1}\\par \2:\\par ", text)
    # A chapter on its own does not say what its numbers are.
    options = ["--number-sections"] if kind not in ("", "beamer") and "secnumdepth" not in text else []
    page, log = _converted(source, _KNOWN, text, options)
    unknown = _unknown_commands(log, text.rpartition("\\begin{document}")[2])
    if unknown:
        # pandoc drops a command that it does not know along with its words.
        page, log = _converted(source, _KNOWN + "".join(map(_as_its_words, unknown.items())), text, options)
        blocks.notice(f"Commands that the file does not define were read as their words: {_some(list(unknown))}.")
    if lost := [f"{name} at line {line}" for name, line in _PASSED_OVER.findall(log)]:
        blocks.notice(f"Some parts could not be read: {_some(lost)}. To keep them, add the PDF instead.")
    if missing := [name for name in _NOT_INCLUDED.findall(log) if not name.endswith(".sty")]:
        blocks.notice(f"Files that it includes were not read, and can be added on their own: {_some(missing)}.")
    if "tikzpicture" in log or "includegraphics" in text:
        blocks.notice("Its pictures were not read. To keep them, add the PDF instead.")
    root = parse_html(page)
    _resolve(root, has_numbers=kind.endswith(("article", "artcl")) and "numberwithin" not in text)
    write_blocks(root, blocks, source)
    return blocks.reading("latex")


def _converted(source: Source, macros: str, text: str, options: list[str]) -> tuple[str, str]:
    """A preamble may hold TeX that pandoc cannot follow. It is then tried with only its one-line definitions."""
    options = ["--from=latex", "--to=html", "--standalone", "--mathjax", "--verbose", *options]
    with suppress(NotConverted):
        page, log = convert(source, (macros + text).encode(), *options)
        if re.search(r"<(?:p|li|td|pre)\b", page):
            return page, log
    preamble, start, body = text.rpartition("\\begin{document}")
    kept = (
        line * bool(_DEFINITION.match(line) and line.count("{") == line.count("}")) for line in preamble.split("\n")
    )
    try:
        return convert(source, (macros + "\n".join(kept) + start + body).encode(), *options)
    except NotConverted as error:
        line = re.search(r"\(line (\d+), column", str(error))
        where = f" at line {line[1]}" if line else ""
        raise source.refusal(f"has LaTeX that could not be read{where}. Add the PDF that it makes instead.") from None


def _as_list(end: str, name: str) -> str:
    return f"\\begin{{enumerate}}[{_EXAM_LISTS[name]}]" if end == "begin" else "\\end{enumerate}"


def _unknown_commands(log: str, body: str) -> dict[str, int]:
    """Each with the number of its arguments."""
    return {
        name: min(len(re.findall(r"\{(?:[^{}]|\{[^{}]*\})*\}", arguments)), 9)
        for name, arguments in _SKIPPED.findall(log)
        if f"\\{name}" in body and not _LAYOUT.search(name) and arguments and not _NOT_WORDS.fullmatch(arguments)
    }


def _as_its_words(command: tuple[str, int]) -> str:
    name, count = command
    return f"\\newcommand{{\\{name}}}[{count}]{{{' '.join(f'#{at + 1}' for at in range(count))}}}"


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(name[:60] for name in names))
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


def _resolve(root: Element, *, has_numbers: bool) -> None:
    """Writes out equations, their numbers, and what refers to them or to other works."""
    numbers: dict[str, int] = {}
    count = 0
    for span in root.find_class("math"):
        latex, first = re.sub(r"(?<!\\)%.*", "", span.text_content()[2:-2]), count + 1
        if has_numbers and (numbered := _NUMBERED.search(latex)):
            is_one = numbered[1] in ("equation", "multline")
            for row in [latex] if is_one else _INNER.sub("", latex).split("\\\\"):
                if not re.search(r"\\(?:nonumber|notag|tag)\b", row):
                    count += 1
                    numbers |= dict.fromkeys(_LABEL.findall(row), count)
        span.text = in_dollars(latex, is_displayed="display" in span.classes)
        if count >= first and _LABEL.search(latex):
            span.text += f" ({', '.join(map(str, range(first, count + 1)))})"
    for link in root.xpath("//a[@data-reference]"):
        if number := numbers.get(link.get("data-reference", "")):
            link.text = f"({number})" if link.get("data-reference-type") == "eqref" else str(number)
    for citation in root.find_class("citation"):
        citation.text = f"({citation.get('data-cites', '').replace(' ', ', ')})"
