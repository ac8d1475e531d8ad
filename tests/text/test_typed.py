import pytest

from studybus.text.typed import is_a_slip, unhedged


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("I think it’s osmosis", "osmosis"),
        ("um, maybe the answer is: -5", "-5"),
        ("is it a delta?", "a delta?"),
        ("levee, I reckon", "levee"),
        ("maybe... .5 N", ".5 N"),
        ("25% (I think)", "25%"),
        ("its", "its"),
        ("umbra", "umbra"),
        ("Itself", "Itself"),
    ],
)
def test_a_hedge_is_taken_off_and_the_answer_is_kept(typed, answer):
    assert unhedged(typed) == answer


@pytest.mark.parametrize(
    ("typed", "name", "is_one"),
    [
        ("oxbow laek", "oxbow lake", False),
        ("river meandre", "River meander", True),
        ("efferent", "afferent", False),
        ("type 100001", "type 100002", False),
        ("meander", "meander", False),
        ("meandre bendd", "meander bend", False),
    ],
)
def test_a_slip_is_one_letter_of_one_long_word_and_not_its_front(typed, name, is_one):
    assert is_a_slip(typed, name) is is_one
