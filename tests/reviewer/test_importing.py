import datetime as dt

import pytest
from anki.collection import Collection, ExportAnkiPackageOptions

from studybus.card_files.found import MOST_CARDS
from studybus.card_files.reading import read_cards
from studybus.contracts import reviewing
from studybus.contracts.artifacts import Artifact
from studybus.errors import Invalid
from studybus.exports.anki import _field, to_anki
from studybus.exports.markdown import to_markdown
from tests.reviewer.stage import START

PAIRS = [("Ion", "An atom, charged"), ("Café", "2*3*4")]


def sides(found):
    return [(card.front, card.back) for card in found.cards]


@pytest.mark.parametrize("legacy", [True, False])
def test_a_package_from_anki_keeps_its_cards_and_their_schedule(tmp_path, legacy):
    collection = Collection(str(tmp_path / "c.anki2"))
    for kind, fields in (
        ("Basic (and reversed card)", ["H<sub>2</sub>O", "<b>Water</b><br>&lt;wet&gt; \\(x^2\\)"]),
        ("Cloze", ["{{c1::Paris::city}} is in {{c2::France}}", ""]),
        ("Basic", ['<img src="a.png">', "A heart"]),
    ):
        note = collection.new_note(collection.models.by_name(kind))
        note.fields = fields
        collection.add_note(note, 1)
    first, second, *_ = sorted(collection.find_cards(""))
    collection.sched.set_due_date([first], "12!")
    collection.sched.suspend_cards([second])
    options = ExportAnkiPackageOptions(with_scheduling=True, legacy=legacy)
    collection.export_anki_package(out_path=str(tmp_path / "d.apkg"), options=options, limit=None)
    collection.close()

    found, water = read_cards(tmp_path / "d.apkg"), "**Water**\n<wet> $x^2$"
    assert sides(found) == [
        ("H₂O", water),
        (water, "H₂O"),
        ("_____ (city) is in France", "**Paris** is in France"),
        ("Paris is in _____", "Paris is in **France**"),
    ]
    schedule = found.cards[0].schedule
    assert 10 <= (schedule.due - dt.datetime.now(dt.UTC).date()).days <= 13  # Anki's day turns at 4 in the morning.
    assert (schedule.stability, found.cards[1].suspended, found.cards[2].schedule) == (12, True, None)
    assert "the question is a picture" in found.notices[0]


@pytest.mark.parametrize(
    "content",
    [
        "Ion\tAn atom, charged\nCafé\t2*3*4".encode(),
        "Ion\tAn atom, charged\r\n\r\nCafé\t2*3*4\r\n".encode("utf-16"),
        'Term,Definition\nIon,"An atom, charged"\nCafé,2*3*4\n'.encode("utf-8-sig"),
        "sep=;\nMy cards;;\n;Ion;An atom, charged\n;Café;2*3*4\n".encode(),
        "Definition;Term\nAn\xa0atom, charged;Ion\n2*3*4;Café\n".encode(),
        "Ion,An atom, charged\nCafé,2*3*4\n".encode(),
        b"#separator:tab\n#html:true\n#guid column:1\nx\tIon\tAn atom, charged\ny\tCaf&eacute;\t2*3*4\n",
    ],
)
def test_two_columns_however_they_were_saved(content):
    assert sides(read_cards(content)) == PAIRS


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "No cards"),
        (b"just a line\nand another\n", "No cards"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"a\tb\n" * (MOST_CARDS + 1), "over 20,000"),
    ],
    ids=["empty", "prose", "damaged", "many"],
)
def test_a_file_without_usable_cards_says_why(content, why):
    with pytest.raises(Invalid, match=why):
        read_cards(content)


async def test_a_second_import_doubles_nothing_and_new_cards_come_forty_a_day(stage):
    cards = read_cards("".join(f"Front {at}\tBack\n" for at in range(50)).encode()).cards
    due = START.date() + dt.timedelta(9)
    cards[0] = cards[0].model_copy(
        update={"schedule": reviewing.Schedule(due=due, seen=START.date(), stability=9, difficulty=5)}
    )
    for order, added in (("a", 50), ("a", 50), ("b", 0)):
        assert (await stage.call(reviewing.IMPORT_CARDS, order=order, cards=cards)).added == added
    held = await stage.cards()
    assert (len(held), len(await stage.cards(due=True)), held[0].due) == (50, 40, due)
    own = read_cards(to_anki(held, "me")).cards
    assert (await stage.call(reviewing.IMPORT_CARDS, order="c", cards=own)).added == 0


def test_exports_keep_text_as_text_and_bold_as_bold():
    assert _field("**Bold $a*b$** 2*3*4 <b> *it*") == r"<b>Bold \(a*b\)</b> 2*3*4 &lt;b&gt; <i>it</i>"
    text = "<script>x</script> List<String> `a<b` $a<b$ \\<i>\n\n```\n<p>\n```"
    exported = to_markdown(Artifact(kind="note", title="T", text=text))
    assert "\\<script>x\\</script> List\\<String> `a<b` $a< b$ \\<i>\n\n```\n<p>\n```" in exported
