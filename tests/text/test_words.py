import pytest

from studybus.text.grammar import is_english
from studybus.text.words import holds_name, name_key


def test_a_last_a_is_a_letter_and_any_other_is_an_article():
    assert name_key("Hepatitis A") != name_key("hepatitis")
    assert name_key("the limit of a series") == name_key("limit of series")
    assert holds_name("Hepatitis A spreads in water.", "hepatitis a")
    assert not holds_name("Hepatitis B spreads in blood.", "hepatitis a")


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Steel rod d = 20 mm, E = 210 GPa. Stress?", True),
        ("w = mg sin(θ) = mg sin(25º)", True),
        ("a = Δv/Δt", True),
        ("Die Osmose ist die Diffusion von Wasser.", False),
        ("Η ώσμωση είναι η διάχυση του νερού.", False),
        ("परासरण क्या है", False),
        ("渗透是什么", False),
    ],
)
def test_a_formulas_letters_are_no_sign_of_another_language(text, english):
    assert is_english(text) is english
