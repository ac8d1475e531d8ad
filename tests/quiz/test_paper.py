from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from studybus.contracts.library import Passage
from studybus.contracts.tasks import QuizTask
from studybus.text.questions import question_fault
from studybus_services.quiz import paper
from studybus_services.quiz.earlier import Earlier
from studybus_services.quiz.offline.selection import Selection
from tests.quiz import notes


def questions(count):
    return [paper.new_question(f"Stem {n}?", f"key {n}", ["x", "y", "z"], "Because.", []) for n in range(count)]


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
    assert paper.printed([question]) == paper.printed([other]) == "**1.** Stem 0?\n\n- A) key 0\n- B) x\n- C) y\n- D) z"


WORDS = sorted(
    {*notes.LECTURE_NOTES.split(), *notes.HISTORY.split(), "\n\n", "(", ";", "_____", "is called", "液胞", "1821"}
)
SCRAPS = st.one_of(st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join), st.text(max_size=60))


@given(st.lists(st.tuples(SCRAPS, st.none() | SCRAPS), max_size=4))
def test_any_material_gives_only_well_formed_questions_with_exact_quotes(scraps):
    passages = [
        Passage(id=str(at), document="d", document_id="d", position=at, text=text, section=section)
        for at, (text, section) in enumerate([*scraps, (notes.HISTORY, None)])
    ]
    made, _ = Selection(passages, {each.id: 1.0 for each in passages}, QuizTask(), Earlier([]), "seed").questions(None)
    for question in made:
        assert question_fault(question) is None
        assert question.citations[0].quote in passages[int(question.citations[0].passage)].text
