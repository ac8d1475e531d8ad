"""Setting the material's own words in Markdown."""

from itertools import pairwise

from studybus.exports.markdown import literal
from studybus.text.quotes import without_markers
from studybus.text.sentences import verbatim_spans


def escaped(text: str) -> str:
    """Maths and code stay as they are. The document's own reference marks go, as they would pass for ours."""
    text = " ".join(without_markers(text).split())
    edges = [0, *(edge for span in verbatim_spans(text) for edge in span), len(text)]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    return "".join(each if at % 2 else each.replace(each.strip(), literal(each)) for at, each in enumerate(pieces))
