"""A saved web page, without the site around it."""

import base64
import email
import re
from contextlib import suppress

from studybus.text.decoding import decode
from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.equations import in_dollars
from studybus_services.library.readers.markup import Element, parse_html, write_blocks
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading

_SITE_ROLES = ("navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SITE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav\w*|menu|sidebar|breadcrumbs?|\w*footer|toc|share|sharing|social|related|skip|jump|\w*links|"
    r"editsection|\w*backlink|dropdown|pagination|ads?|headerlink)(?:$|[\s_-])",
    re.IGNORECASE,
)
_NOTICE_NAME = re.compile(r"(?:cookie|consent)s?[_-]?(?:banner|bar|notice|consent|popup)|\bnoprint\b", re.IGNORECASE)


def read_webpage(source: Source) -> Reading:
    return _read(source, decode(source.path.read_bytes()), {})


def read_web_archive(source: Source) -> Reading:
    """MHTML, which browsers call "Webpage, Single File"."""
    parts = list(email.message_from_bytes(source.path.read_bytes()).walk())
    contents = {part: data for part in parts if isinstance(data := part.get_payload(decode=True), bytes)}
    page = next(data for part, data in contents.items() if part.get_content_type() == "text/html")
    return _read(source, decode(page), {str(part["Content-Location"]): data for part, data in contents.items()})


def _read(source: Source, page: str, files: dict[str, bytes]) -> Reading:
    root = parse_html(page)
    title = root.findtext("head/title") or ""
    for script in root.xpath("//script[starts-with(@type, 'math/tex')]"):
        script.tag, script.text = "span", in_dollars(script.text or "", is_displayed="display" in script.get("type"))
    for element in list(root.iter("script", "style", "template", "head")):
        element.drop_tree()
    whole = _length(root)
    # Whatever holds most of the page is the page, whatever it is called.
    for element in [element for element in root.iterdescendants() if _is_site(element)]:
        if _length(element) < 0.7 * whole and (element.tag != "header" or element.find(".//h1") is None):
            element.drop_tree()
    main = max(root.xpath("//main | //*[@role='main']"), key=_length, default=root)
    if _length(main) < 0.5 * _length(root):
        main = root
    blocks = Blocks()
    if main.find(".//h1") is None:
        heading = root.find(".//h1")
        blocks.heading(1, title if heading is None else heading.text_content())

    def keep(link: str, description: str) -> None:
        """Only a picture that the file itself holds."""
        if link.startswith("data:"):
            with suppress(ValueError):
                blocks.figure(base64.b64decode(link.partition(",")[2]), description)
        elif link in files:
            blocks.figure(files[link], description)

    write_blocks(main, blocks, source, keep)
    # A page that a script fills in is saved with a title and nothing else.
    return (blocks if _length(main) else Blocks()).reading("html")


def _is_site(element: Element) -> bool:
    if element.tag in ("nav", "noscript", "dialog") or element.get("role") in _SITE_ROLES:
        return True
    if element.tag == "button":
        # An accordion's button holds the heading or the question.
        return _length(element) < 20 and not element.xpath("ancestor::h2 | ancestor::h3 | ancestor::h4")
    # KaTeX and MathJax draw an equation beside its source.
    if re.search(r"katex-html|MathJax_Preview", element.get("class", "")) or element.tag == "mjx-math":
        return True
    if "MathJax" in element.get("class", "") and element.xpath("following-sibling::*[1][starts-with(@type, 'math/')]"):
        return True
    if element.get("hidden") not in (None, "until-found") or _HIDDEN.search(element.get("style", "")):
        return element.find(".//math") is None
    if element.tag in ("header", "footer") and not element.xpath(
        "ancestor::main | ancestor::article | ancestor::section | ancestor::blockquote"
    ):
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}"
    if _NOTICE_NAME.search(names):
        return True
    # A name is only a hint: a textbook's sidebar is part of the lesson. A site's is mostly links.
    is_suspect = element.tag == "aside" or _SITE_NAME.search(names) is not None
    is_heading = element.xpath("ancestor::h1 | ancestor::h2 | ancestor::h3") if is_suspect else None
    if is_heading and element.tag == "a":
        return _length(element) < 2
    return is_suspect and 2 * sum(map(_length, element.iter("a"))) > _length(element)


def _length(element: Element) -> int:
    return len("".join(element.text_content().split()))
