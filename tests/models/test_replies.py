import json
import unicodedata
from typing import Any, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, create_model

from studybus.models.engine import Malformed
from studybus.models.replies import read_json, read_shape
from studybus.models.schemas import output_schema
from tests.models.calling import Card


class Deck(BaseModel):
    cards: list[Card] = []
    level: Literal["easy", "very hard"] | None = None


class Tree(BaseModel):
    branches: list["Tree"]


DECK = '{"cards": [{"front": "a {", "back": "b \\" }"}]}'
plain_text = st.text(st.characters(exclude_categories=["Cc", "Cs"]))
jumble = st.lists(
    st.sampled_from([*'{}[]",:\\$ \n\f\x00nubt1', '"cards"', '"front"', '"back"', '{"level":', "\\u0000", "\\ud800"])
).map("".join)


@pytest.mark.parametrize(
    "text",
    [
        DECK,
        f"Here it is:\n```json\n{DECK}\n```\nAnything else?",
        f'The set {{1, 2}}, an empty {{}} and "a quote: {DECK}',
        f'{{"cards": []}} No, rather: {DECK} as in {{"example": 1}}',
        DECK.replace("}]}", "},],}"),
    ],
)
def test_json_is_found_wherever_it_stands(text):
    assert read_shape(text, Deck).cards == [Card(front="a {", back='b " }')]


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        ("No JSON, only \\frac{}{}.", "no JSON object"),
        ('{"result": {"cards": []}}', "none of the fields cards, level"),
        ('{"cards": [{"front": "a"}]}', "cards.0.back: Field required"),
        ('{"cards": NaN}', "not valid"),
        ('{"cards": ' + "[" * 50_000 + "]" * 50_000 + "}", "nested too deeply"),
    ],
    ids=range(5),
)
def test_the_correction_says_what_was_wrong(text, correction):
    with pytest.raises(Malformed) as raised:
        read_shape(text, Deck)
    assert correction in raised.value.correction


def test_a_choice_in_other_capitals_is_taken():
    assert read_shape('{"level": "Very Hard"}', Deck).level == "very hard"


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1}{2}",
        r"\beta, \times and \nu",
        r"$\nu$",
        r"\nu",
        r"E = h\nu",
        r"the frequency \nu of light",
        r"$a \ne b$, $x \to 0$, $\tan\theta$",
        r"\(\alpha \cdot \rho\) \left( \right) \underline{x} \,\%",
        r"$$\nabla \cdot \text{E} \neq \bar{x}$$",
        r"$$\nu = c / \lambda$$",
    ],
)
def test_latex_is_the_same_with_one_backslash_or_two(latex):
    assert read_json(f'"{latex}"') == read_json(json.dumps(latex)) == latex


@pytest.mark.parametrize(
    "text",
    [
        "One.\nuse this\nnot that\nequal\ne.g. so",
        "Given:\nu = 3 m/s\nv = u + a t\nu = 0",
        "Parts\ni) first\nii) second",
        "It costs $5\ne) or $6",
        "$$\nu = 3\n$$",
        "$$\ne^{i \\pi}\n$$",
        "for x in y:\n\treturn x\n\tan = 1\ni = 0",
        "name\tan\tage",
        "C:\\new\\table",
    ],
)
def test_real_newlines_tabs_and_backslashes_survive(text):
    assert read_json(json.dumps(text)) == text


def test_other_slips_in_strings_are_forgiven():
    assert read_json('"it\\\'s\nso\\r\\n\\u000crac{1}{2}\\u0000"') == "it's\nso\n\\frac{1}{2}"


@given(plain_text, plain_text, st.booleans())
def test_valid_json_is_read_unchanged(front, back, ensure_ascii):
    written = json.dumps({"front": front, "back": f"{back}\nNext"}, ensure_ascii=ensure_ascii)
    assert read_shape(f"So: {written}.", Card) == Card(front=front, back=f"{back}\nNext")


@given(st.lists(st.builds(Card, front=plain_text, back=plain_text), max_size=3), st.data())
def test_no_part_of_a_cut_reply_passes_for_the_whole(cards, data):
    written = Deck(cards=cards).model_dump_json()
    cut = written[: data.draw(st.integers(0, len(written) - 1))]
    for shape in (Deck, Card):
        with pytest.raises(Malformed):
            read_shape(cut, shape)


@settings(max_examples=400)
@given(jumble | st.text(st.characters()), st.booleans())
def test_any_text_gives_a_clean_value_or_a_correction(text, within_string):
    try:
        card = read_shape(f'{{"front": "{text}", "back": ""}}' if within_string else text, Card)
    except Malformed:
        return
    assert not [each for each in card.front if unicodedata.category(each) in ("Cc", "Cs") and each not in "\n\t"]


@pytest.mark.parametrize(
    ("shape", "fault"),
    [
        (create_model("Odd", counts=(dict[str, int], ...)), "Odd.counts .* always be empty"),
        (create_model("Odd", pair=(tuple[int, str], ...)), "tuple"),
        (create_model("Odd", whatever=(Any, ...)), "no type"),
        (create_model("Odd", **{f"field{at}": (int | None, None) for at in range(17)}), "over 16"),
        (Tree, "recursive"),
    ],
)
def test_a_shape_that_a_server_would_refuse_is_its_authors_error(shape, fault):
    with pytest.raises(TypeError, match=fault):
        output_schema(shape)
