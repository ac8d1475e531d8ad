from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from studybus.exports.markdown import printed
from studybus_services.quiz import paper


def questions(count):
    return [paper.choice(f"Stem {n}?", f"key {n}", ["x", "y", "z"], "Because.", []) for n in range(count)]


@given(st.integers(1, 40), st.text(max_size=8))
def test_shuffling_keeps_each_key_and_balances_the_letters(count, seed):
    shuffled = paper.shuffled(questions(count), seed)
    assert [question.key for question in shuffled] == [f"key {n}" for n in range(count)]
    places = Counter(question.answer_index for question in shuffled)
    assert max(places.values()) - min(places[place] for place in range(4)) <= 1


def test_the_order_depends_on_the_seed_alone():
    once = paper.shuffled(questions(12), "one")
    assert paper.shuffled(paper.shuffled(questions(12), "two"), "one") == once != paper.shuffled(once, "two")


def test_the_text_is_the_same_whichever_option_is_the_key():
    (question,) = questions(1)
    other = question.model_copy(update={"answer_index": 2, "explanation": "Otherwise."})
    assert printed([question]) == printed([other]) == "**1.** Stem 0?\n\n- A) key 0\n- B) x\n- C) y\n- D) z"
