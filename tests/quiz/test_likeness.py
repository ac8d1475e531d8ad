import numpy as np

from studybus.contracts.library import Passage
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.offline.likeness import SORTS, Likeness
from studybus_services.quiz.offline.relations import Relations
from studybus_services.quiz.offline.statements import read_statements

TEXT = """Basalt is a dark lava that cools fast. A kiln is an oven that hardens clay.
A lathe is a tool that turns wood. Marble is a stone that heat has changed."""


def test_vectors_put_terms_of_the_same_sort_first():
    glossary = Glossary(read_statements([Passage(id="1", document="d", document_id="d", text=TEXT)]))
    pool = [glossary.terms[name,] for name in ("basalt", "kiln", "lathe", "marble")]
    sorts = np.eye(len(SORTS), dtype=np.float32)
    likeness = Likeness(pool, np.vstack([sorts[[0, 1, 1, 0]], sorts]), Relations(glossary))
    assert [next(likeness.rivals(term))[0].name for term in pool] == ["marble", "lathe", "kiln", "basalt"]


def test_terms_are_of_a_kind_only_where_the_text_shows_it():
    text = f"{TEXT} A chisel is a tool that splits blocks."
    glossary = Glossary(read_statements([Passage(id="1", document="d", document_id="d", text=text)]))
    lathe, chisel, marble = pool = [glossary.terms[name,] for name in ("lathe", "chisel", "marble")]
    likeness = Likeness(pool, None, Relations(glossary))
    assert likeness.are_of_a_kind(lathe, chisel)
    assert not likeness.are_of_a_kind(lathe, marble)
