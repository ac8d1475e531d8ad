import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studybus.text.decoding import NotText, decode

NOTES = [
    ("cp1252", "The cell’s “powerhouse” is about 5 µm across, and works best at 37 °C – or so the café talk goes."),
    ("cp1252", "Die Größe der Zelle hängt davon ab, wie schnell Stoffe über ihre Oberfläche gelangen können."),
    ("cp1251", "Клетка является основой жизни, и все живые организмы состоят из клеток."),
    ("koi8-r", "Клетка является основой жизни, и все живые организмы состоят из клеток."),
    ("cp1250", "Buňka je základní jednotka života a všechny živé organismy se skládají z buněk."),
    ("cp1253", "Το κύτταρο είναι η μονάδα της ζωής."),
    ("cp1256", "الخلية هي وحدة الحياة"),
    ("cp932", "光合成は葉緑体で行われる。"),
    ("gbk", "光合作用在叶绿体中进行。"),
    ("cp949", "광합성은 엽록체에서 일어난다."),
]


@pytest.mark.parametrize(("encoding", "text"), NOTES, ids=[encoding for encoding, _ in NOTES])
def test_a_note_in_an_old_encoding_is_read(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_read_with_or_without_a_mark(encoding):
    assert decode("Cells are 5 µm across.".encode(encoding)) == "Cells are 5 µm across."


@pytest.mark.parametrize("text", ["a +AGE- b ~{ab~}", "plain words\n" * 30_000 + "café"], ids=["signs", "late accent"])
def test_utf8_is_not_taken_for_anything_else(text):
    assert decode(text.encode()) == text


@settings(max_examples=30, deadline=None)
@given(st.binary())
def test_any_bytes_give_storable_text_or_a_refusal(data):
    with suppress(NotText):
        assert b"\x00" not in decode(data).encode()


def test_every_line_end_becomes_a_line_feed():
    assert decode(b"a line\r\n" * 20 + b"b\rc\r\r\nd\n\x1a") == "a line\n" * 20 + "b\nc\nd\n"


def test_binary_data_is_refused():
    with pytest.raises(NotText):
        decode(random.Random(0).randbytes(2000))
