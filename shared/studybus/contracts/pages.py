"""What a document's numbered parts are called."""

_SLIDES = (".pptx", ".pptm", ".ppsx", ".potx", ".odp")


def page_unit(document: str) -> str:
    """Goes by the name, so that it holds for citations that are already stored too."""
    return "slide" if document.lower().endswith(_SLIDES) else "page"


def page_label(document: str, page: int | None) -> str | None:
    return f"{page_unit(document)} {page}" if page else None
