from studybus.text.words import holds_name, name_key


def test_a_last_a_is_a_letter_and_any_other_is_an_article():
    assert name_key("Hepatitis A") != name_key("hepatitis")
    assert name_key("the limit of a series") == name_key("limit of series")
    assert holds_name("Hepatitis A spreads in water.", "hepatitis a")
    assert not holds_name("Hepatitis B spreads in blood.", "hepatitis a")
