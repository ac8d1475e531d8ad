"""The sections of a document that hold nothing to learn."""

import re

_TITLE = re.compile(
    r"\W*(?:(?:[\d.]+|[IVX]+\.|appendix \w\W?) )?(?:(?:notes and |selected )?(?:references|bibliography)(?: and notes)?"
    r"|(?:works|literature) cited|acknowledge?ments?|(?:table of )?contents|index|see also|external links"
    r"|(?:further|suggested|recommended) readings?|citations|(?:foot|end)notes|imprint|colophon|(?:un)?copyright"
    r"(?: notice)?|licen[cs]e|about the authors?|(?:image|photo) credits|list of (?:figures|tables|illustrations)"
    r"|literatur(?:verzeichnis)?|(?:inhalts|stichwort)verzeichnis|bibliograph?[ií][ea]|références|referencias"
    r"|table des matières|índice|(?:any )?questions\?)\W*",
    re.IGNORECASE,
)


def is_back_matter(section: str | None) -> bool:
    """Whether a passage's or an outline's `section` is, or stands under, references, contents or the like."""
    path = (section or "").split(" > ")
    # A document's own title is its subject, even where that is "Copyright".
    return any(_TITLE.fullmatch(title) for title in path[1:] or path)
