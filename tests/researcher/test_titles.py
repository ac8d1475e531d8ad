from studybus.agents.lines import lines_in
from studybus.contracts.library import Material, Passage
from studybus_services.library.parts.reader import Reader
from studybus_services.researcher.themes import find_themes, title_from

TEXTS = [
    "The crust is the brittle outer shell of a planet. It was brittle 3 billion years ago.",
    "The mantle is a layer of hot rock. Drilling to the mantle is difficult, and was difficult before.",
]


def test_a_part_with_no_heading_is_titled_by_a_term_of_its_own():
    texts = [text for text in TEXTS for _ in range(4)]
    passages = [Passage(id=str(n), document="a", document_id="a", position=n, text=x) for n, x in enumerate(texts)]
    subtasks, _ = find_themes(Material(passages=passages), lines_in(Reader().read(passages), passages), None)
    assert [each.title for each in subtasks] == ["Crust", "Mantle"]


def test_a_title_names_only_what_its_section_speaks_of():
    assert title_from(["basalt", "magma", "magma chamber"], "The magma chamber is hot.") == "Magma"
