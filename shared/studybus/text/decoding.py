"""Text files, in whatever encoding they were saved."""

import codecs
import re
from contextlib import suppress

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Programs write the wider encoding under the narrower one's name.
_WIDER = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "big5": "cp950",
}
_LATIN = ("cp1250", "cp1252", "cp1254", "cp1257", "cp1258", "iso8859-2", "iso8859-4", "iso8859-13")
_WESTERN = ("cp1252", "mac-roman", "cp850")
_SAMPLE = 200_000

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_STRAY = re.compile(r"[\udc80-\udcff]")
_JAPANESE_ESCAPE = re.compile(rb"\x1b\$[B@]")
_EAST_ASIAN = re.compile(r"[\n\r -~\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff00-\uffef]")
# What no Western text has: a sign within a word, a capital after a small letter, a byte with no meaning.
_ODD = re.compile(
    r"[A-Za-z](?:[^\w\s\x00-\x7f’‘´–—…·°×\xad]|[¹²³¼½¾])+[a-z]|[a-z][À-ÖØ-ÞŒŠŽŸ]|(?<![^\s(])[ÒÔ][A-Za-z]+\b(?=.{0,80}[ÓÕ])|"
    r"[\x80-\x9f\ufffd\u2500-\u259f]"
)


class NotText(ValueError):
    pass


def decode(data: bytes, *, declared: str | None = None) -> str:
    """The text, with Unix line ends. Raises NotText, a ValueError, where the bytes are not text.

    `declared` is the encoding that the file claims. It counts only where the bytes are not Unicode and fit it.
    """
    text = _as_wide_unicode(data)
    if text is None:
        data = data.removeprefix(codecs.BOM_UTF8).rstrip(b"\x00")
        text = _as_utf8(data)
    if text is None:
        text = _as_declared(data, declared) or _as_guessed(data)
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 1 + len(sample) / 50 or sample.count("\ufffd") > 1 + len(sample) / 5:
        raise NotText("not text in any known encoding")
    # Files that were joined have a mark in the middle, and DOS ended a file with Ctrl-Z.
    text = text.replace("\ufeff", "").replace("\x00", "").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _as_wide_unicode(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    sample = data[:_SAMPLE]
    if sample.count(0) > len(sample) / 2:
        for encoding in ("utf-32-le", "utf-32-be"):
            with suppress(UnicodeError):
                return data.decode(encoding)
    # In UTF-16, every other byte names the alphabet, and looks like a control character.
    even, odd = (len(re.findall(rb"[\x00-\x06\x0e]", sample[start::2])) for start in (0, 1))
    if max(even, odd) > max(len(sample) / 8, 4 * min(even, odd), 1):
        return data.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    return _as_east_asian_utf16(data) if _CONTROL.search(sample.rstrip(b"\x00").decode("latin-1")) else None


def _as_east_asian_utf16(data: bytes) -> str | None:
    """Any two letters of ASCII also make a Chinese character, so a line end or a full stop has to show too."""
    for encoding in ("utf-16-le", "utf-16-be"):
        sample = data[:_SAMPLE].decode(encoding, "replace")
        stops = sum(map(sample.count, "\n 。，"))
        if stops > len(sample) / 200 and len(_EAST_ASIAN.findall(sample)) > 0.95 * len(sample):
            return data.decode(encoding, "replace")
    return None


def _as_utf8(data: bytes) -> str | None:
    if data.isascii() and _JAPANESE_ESCAPE.search(data):
        return data.decode("iso2022_jp_ext", "replace")
    with suppress(UnicodeError):
        return data.decode()
    # A few stray bytes, pasted from elsewhere or left by a cut, do not make the rest another encoding.
    text = data.decode(errors="surrogateescape")
    sample = text[:_SAMPLE]
    strays = len(_STRAY.findall(sample))
    sound = len(re.findall(r"[^\x00-\x7f]", sample)) - strays
    if sound < 2 * strays and (sound < strays / 4 or re.search(r"[\udc80-\udcff]{2}|[\u0180-\u1fff]", sample)):
        return None
    return _STRAY.sub(lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "replace"), text)


def _as_declared(data: bytes, declared: str | None) -> str | None:
    with suppress(LookupError, UnicodeError):
        if declared and not (encoding := _codec(declared)).startswith(("utf", "unicode", "raw", "puny", "idna")):
            return data.decode(encoding)
    return None


def _as_guessed(data: bytes) -> str:
    telling = b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE]
    guess = _codec(_detect(telling + b"\n"))
    # One or two odd characters say little about the language, and Windows' Western encoding is the commonest.
    has_evidence = len({byte for byte in telling if byte > 127}) > 2
    candidates = [guess, *_WESTERN] if has_evidence else [*_WESTERN[:1], guess, *_WESTERN[1:]]
    if guess in _LATIN or not re.search(rb"[\x80-\xff]{2}|[\x81-\x9f].[\x81-\x9f]", telling):
        guess = min(candidates, key=lambda encoding: len(_ODD.findall(telling.decode(encoding, "replace"))))
    return data.decode(guess, "replace")


def _detect(data: bytes) -> str:
    try:
        # Firefox's detector, much the better on short texts, is not built for every platform.
        from chardetng_py import detect  # type: ignore[import-untyped, unused-ignore]
    except ImportError:
        from charset_normalizer import from_bytes

        best = from_bytes(data).best()
        return best.encoding if best else "cp1252"
    return str(detect(data))


def _codec(label: str) -> str:
    name = codecs.lookup(label.lower().replace("windows-874", "cp874")).name
    return _WIDER.get(name, name)
