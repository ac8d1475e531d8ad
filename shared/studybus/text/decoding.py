"""Text files, in whatever encoding they were saved."""

# Nobody saves notes in these, and plain ASCII can look like them.
_UNLIKELY = ("hz", "utf-7")


class NotText(ValueError):
    pass


def decode(data: bytes) -> str:
    """The text, with Unix line ends. Raises NotText, a ValueError, where the bytes are not text."""
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, prefer_superset=True, compat_names=False, exclude_encodings=_UNLIKELY
    )
    if found["encoding"] is None:
        raise NotText("not text in any known encoding")
    # Files that were joined have a mark in the middle, and DOS ended a file with Ctrl-Z.
    text = data.decode(found["encoding"], "replace").replace("\ufeff", "").replace("\x00", "").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
