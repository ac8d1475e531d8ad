"""LaTeX as MathML. The converter passes text and attributes through, so its tree is written out by an allow-list."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

_LONGEST = 2000
_TAGS = frozenset(
    "mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover "  # noqa: SIM905
    "mtable mtr mtd mstyle mpadded mphantom mmultiscripts mprescripts menclose".split()
)
_FLAG, _LENGTH = "true|false", r"-?\d?\.?\d{1,4}(?:em|ex|pt|px)?"
_ATTRIBUTES = {
    **dict.fromkeys(("stretchy", "fence", "accent", "displaystyle", "largeop", "movablelimits", "separator"), _FLAG),
    **dict.fromkeys(("width", "linethickness", "lspace", "rspace", "minsize", "maxsize"), _LENGTH),
    "form": "prefix|infix|postfix",
    "columnalign": "left|right|center",
    "notation": "[a-z ]{1,60}",
    "mathvariant": "[a-z-]{1,30}",
    "scriptlevel": "[0-2]",
}
# The converter lays out rows only under the plainest name for them.
_ROWS = re.compile(r"\\(begin|end)\{(?:aligned|align|flalign|gather|gathered|multline|eqnarray)\*?\}")
_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{1,6};")


def to_mathml(latex: str, *, block: bool) -> str:
    """What cannot be converted is shown as it was written."""
    if len(latex) <= _LONGEST:
        try:
            root = convert_to_element(_ROWS.sub(r"\\\1{align*}", latex), display="block" if block else "inline")
            return f'<math display="{"block" if block else "inline"}">{_inside(root)}</math>'
        except Exception:  # The converter's errors share no base, and bad input also raises built-in ones.
            pass
    return f"<code>{html.escape(latex)}</code>"


def _inside(element: Element) -> str:
    return _text(element.text) + "".join(_written(child) + _text(child.tail) for child in element)


def _written(element: Element) -> str:
    tag = element.tag if element.tag in _TAGS else "mrow"
    kept = [(name, value) for name, value in element.items() if name in _ATTRIBUTES]
    attributes = "".join(f' {name}="{value}"' for name, value in kept if re.fullmatch(_ATTRIBUTES[name], value))
    inside = _inside(element)
    if tag == "mtext":
        inside = re.sub(r"\\(?=[\s%$&#_])", "", inside).replace("~", "\N{NO-BREAK SPACE}")
    return f"<{tag}{attributes}>{inside}</{tag}>"


def _text(text: str | None) -> str:
    """The converter leaves symbols in the tree as character references."""
    return html.escape(_REFERENCE.sub(lambda reference: html.unescape(reference[0]), text or ""))
