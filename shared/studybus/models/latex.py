r"""LaTeX with single backslashes, which JSON would read as controls (`\frac`) or refuse (`\alpha`)."""

import re

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[a-zA-Z]+|.)", re.DOTALL)
_MATHS = re.compile(r"\$\$.+?\$\$|\$(?!\s)[^$]+?(?<!\s)\$(?!\d)|\\\(.+?\\\)|\\\[.+?\\\]", re.DOTALL)
# After a tab or a newline, the rest of these is no word.
_COMMANDS = re.compile(
    r"t(?:imes|heta|au|anh|ilde|frac|binom|herefore|riangle[a-z]*|ext(?:bf|it|rm|tt|sf|style|color|degree|su[a-z]+)?)"
    r"|n(?:abla|eq|ot|otin|ewline|[lg]eq|[lg]eqslant|gtr|earrow|warrow|atural|onumber|olimits|eg(?![.,:]))"
)
# These may as well be a tab or a newline before "an", "u = 3" or "e.g.".
_DOUBTFUL = re.compile(r"t(?:an|o|op|ag|iny)|n(?:u|e|i|mid|less|sim|cong|parallel|exists|su[bp]seteq|rightarrow)")
_OPERAND_DUE = re.compile(r"(?:[^\s.:] |[=+*/^_({]|(?<![\w'’])[a-zA-Z])$")
_LINE_OPENING = re.compile(r"[.):]| ?=")
_ROW_END = re.compile(r"(?:\$\$|\\\[|\\\\|\\begin\{[\w*]+\}) *$")
_LOOK_BACK = 24


def with_latex_escaped(string: str) -> str:
    """`string` is a JSON string as written. The result is a valid one, in which real newlines and tabs survive."""
    if "\\" not in string:
        return string
    escapes = [escape[1] for escape in _ESCAPE.finditer(string)]
    careful = re.search(r"(?<!\\)\\\\[a-zA-Z]", string) is not None and not any(map(_is_latex, escapes))
    doubtful = not careful and any(map(_DOUBTFUL.fullmatch, escapes))
    maths = [found.span() for found in _MATHS.finditer(string)] if doubtful else []

    def mend(escape: re.Match[str]) -> str:
        name = escape[1]
        if name == "'":
            return name
        if _is_latex(name) or (doubtful and _DOUBTFUL.fullmatch(name) and _stands_in_formula(escape, maths)):
            return "\\" + escape[0]
        return escape[0]

    return _ESCAPE.sub(mend, string)


def _is_latex(name: str) -> bool:
    if name[0] in "bfr":
        return name[1:2].islower()
    if name[0] in "nt":
        return _COMMANDS.fullmatch(name) is not None
    return name not in ('"', "\\", "/", "'") and not re.fullmatch("u[0-9a-fA-F]{4}", name)


def _stands_in_formula(escape: re.Match[str], maths: list[tuple[int, int]]) -> bool:
    string, at = escape.string, escape.start()
    before = string[max(0, at - _LOOK_BACK) : at]
    for start, end in maths:
        if start < at < end:
            set_out_in_lines = string[start:end].endswith(("\\n$$", "\\n\\]", "\\n\\\\]"))
            return not (set_out_in_lines and _ROW_END.search(before))
    if before.endswith(("\\n", "\\t", "\\r")):
        return False
    if string.startswith(("_", "^"), escape.end()) and before.endswith((" ", '"')):
        return True
    opens_line = _LINE_OPENING.match(string, escape.end()) is not None and not string.startswith('."', escape.end())
    return before == '"' or (_OPERAND_DUE.search(before) is not None and (not opens_line or before[-1] in " =("))
