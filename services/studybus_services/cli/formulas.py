"""LaTeX as text that a terminal can show, without changing what it says."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from studybus.text.sentences import verbatim_spans

_DELIMITED = re.compile(r"\s*(?:\$\$?|\\[(\[])(.*?)(?:\$\$?|\\[)\]])\s*", re.DOTALL)
_SCRIPTS = {
    "^": dict(zip("0123456789+-−()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿⁱ", strict=True)),
    "_": dict(zip("0123456789+-−()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎", strict=True)),
}
_MARKUP = re.compile(r"([\\*_`\[\]<>|~])")


def readable(text: str, *, in_markdown: bool = False) -> str:
    """`text` with each formula written out. One that cannot be is left as LaTeX."""
    pieces, done = [], 0
    for start, end in [*verbatim_spans(text), (len(text), len(text))]:
        prose, span = text[done:start], text[start:end]
        if (found := _DELIMITED.fullmatch(span)) and (written := _written_out(found[1])):
            span = _MARKUP.sub(r"\\\1", written) if in_markdown else written
        # Beside formulas, a price's sign is escaped.
        pieces += [prose if in_markdown else prose.replace("\\$", "$"), span]
        done = end
    return "".join(pieces)


def _written_out(latex: str) -> str | None:
    from pylatexenc.latexwalker import LatexWalkerError

    convert, knows = _converter()
    # The converter drops a macro that it does not know, and lays a matrix out flat.
    if "\\begin" in latex or not all(map(knows, re.findall(r"\\([A-Za-z]+)", latex))):
        return None
    latex = re.sub(r"(?<=[_^])\\[A-Za-z]+\{[^{}]*\}", r"{\g<0>}", latex)
    scripted = re.sub(r"(?<!\\)([_^])", lambda sign: r"\raised " if sign[1] == "^" else r"\lowered ", latex)
    try:
        return " ".join(convert(scripted.replace("%", r"\%").replace(r"\\%", r"\%")).split())
    except (LatexWalkerError, AttributeError, IndexError, TypeError, RecursionError):
        return None


@cache
def _converter() -> tuple[Callable[[str], str], Callable[[str], bool]]:
    from pylatexenc import latex2text, latexwalker, macrospec

    def fraction(above: str, below: str) -> str:
        return f" {_bracketed(above)}/{_bracketed(below)} "

    ours: dict[str, Any] = {
        **dict.fromkeys(("frac", "dfrac", "tfrac"), (2, fraction)),
        **dict.fromkeys(("text", "mathrm", "mathbf", "operatorname"), (1, str)),
        **dict.fromkeys(("left", "right", "displaystyle"), (0, str)),
        "binom": (2, "C({}, {})".format),
        "raised": (1, lambda text: "°" if text == "∘" else _script("^", text)),
        "lowered": (1, lambda text: _script("_", text)),
    }

    def replace(node: Any, l2tobj: Any) -> str:
        parts = [l2tobj.nodelist_to_text([each]) for each in node.nodeargd.argnlist]
        return str(ours[node.macroname][1](*parts))

    def root(node: Any, l2tobj: Any) -> str:
        degree, of = (l2tobj.nodelist_to_text([each]) if each else "" for each in node.nodeargd.argnlist)
        return f"{_script('^', degree.strip('[]')) if degree else ''}√({of})"

    parsing, writing = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    shapes = [macrospec.MacroSpec(name, "{" * count) for name, (count, _) in ours.items()]
    parsing.add_context_category("ours", macros=shapes, prepend=True)
    texts = [*(latex2text.MacroTextSpec(name, replace) for name in ours), latex2text.MacroTextSpec("sqrt", root)]
    writing.add_context_category("ours", macros=texts, prepend=True)
    writer = latex2text.LatexNodes2Text(writing, strict_latex_spaces={"between-macro-and-chars": False})
    return (
        lambda latex: writer.latex_to_text(latex, latex_context=parsing, tolerant_parsing=False),
        lambda name: writing.get_macro_spec(name) is not None,
    )


def _script(sign: str, text: str) -> str:
    text, small = text.strip(), _SCRIPTS[sign]
    if all(each in small for each in text):
        return "".join(small[each] for each in text)
    return f"{sign}{text} " if len(text) == 1 else f"{sign}({text})"


def _bracketed(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[\d.]+|[^\W\d][₀-₉⁰¹²³⁴-⁹]*", text) else f"({text})"
