import random
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus.text.decoding import NotText, decode

ENGLISH = "Notes on the cell and its parts, from the lecture.\n" * 30
WESTERN = [
    *["Café au lait", "The cell’s “powerhouse” – 5 µm, 37 °C", "Größe und Maß", "El niño comió paella.", "naïve"],
    *["Price: £5", "Água é vida, não é?", "Blåbær på øya", "½ cup", "It costs 5 €", "Élève à l'école", "x² ± 3"],
    *["Wait…what—now?", "« Déjà vu »", "¿Qué?", "• one • two", "It’s the cell’s", "Ångström", "“É”", "PÂTÉ™"],
]
OTHERS = [
    ("cp1251", "Клетка — основа жизни."),
    ("koi8-r", "Клетка это основа жизни."),
    ("cp866", "Клетка это основа жизни."),
    ("cp932", "光合成は葉緑体で行われる。"),
    ("euc_jp", "光合成は葉緑体で行われる。"),
    ("iso2022_jp", "光合成は葉緑体で行われる。"),
    ("gbk", "光合作用在叶绿体中进行。"),
    ("big5", "光合作用在葉綠體中進行。"),
    ("cp949", "광합성은 엽록체에서 일어난다."),
    ("cp1250", "Buňka je základní jednotka života."),
    ("iso8859-2", "Komórka jest podstawową jednostką życia."),
    ("cp1254", "Hücre yaşamın temel birimidir."),
    ("cp1253", "Το κύτταρο είναι η μονάδα της ζωής."),
    ("cp1255", "התא הוא יחידת החיים"),
    ("cp1256", "الخلية هي وحدة الحياة"),
    ("cp874", "เซลล์เป็นหน่วยของชีวิต"),
    ("mac-roman", "Die Größe der Zelle ist für uns schön."),
    ("mac-roman", "The cell’s “powerhouse” is no café."),
    ("cp850", "Die Größe der Zelle ist für uns schön."),
]


@pytest.mark.parametrize("around", ["", ENGLISH], ids=["alone", "among English"])
@pytest.mark.parametrize(("encoding", "text"), [*(("cp1252", text) for text in WESTERN), *OTHERS])
def test_a_short_note_in_an_old_encoding_is_read(encoding, text, around):
    assert decode((around + text).encode(encoding)) == around + text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"])
@pytest.mark.parametrize("text", ["Cells", "Клетка это основа", "الخلية هي وحدة", "光合成は葉緑体で行われる。\n"])
def test_unicode_is_read_with_or_without_a_mark(encoding, text):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff\ufffd")))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


@given(st.binary())
def test_any_bytes_give_storable_text_or_a_refusal(data):
    with suppress(NotText):
        assert b"\x00" not in decode(data).encode()


def test_a_stray_byte_does_not_spoil_utf8():
    assert decode("Größe, ".encode() + "café".encode("cp1252")) == "Größe, café"


def test_every_line_end_becomes_a_line_feed():
    assert decode(b"a\r\nb\rc\r\r\nd\n\x1a") == "a\nb\nc\nd\n"


@pytest.mark.parametrize("seed", range(5))
def test_binary_data_is_refused(seed):
    with pytest.raises(NotText):
        decode(random.Random(seed).randbytes(2000))


def test_the_second_detector_serves_where_the_first_is_not_built(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardetng_py", None)
    text = "Клетка является основой жизни, и все живые организмы состоят из клеток."
    assert decode(text.encode("cp1251")) == text
