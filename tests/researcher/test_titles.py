from studybus.contracts.library import Material, Passage
from studybus_services.researcher.themes import find_themes, title_from

TEXTS = [
    "The crust is brittle, and the crust is old. It was brittle 3 billion years ago. It is present somewhere.",
    "The mantle is difficult to reach. Drilling to the mantle is difficult, and was difficult before.",
]


def test_a_title_is_no_adjective_amount_or_adverb():
    texts = [text for text in TEXTS for _ in range(4)]
    passages = [Passage(id=str(n), document="a", document_id="a", position=n, text=x) for n, x in enumerate(texts)]
    subtasks, _ = find_themes(Material(passages=passages), None)
    assert [each.title for each in subtasks] == ["Crust", "Mantle"]


def test_a_theme_far_down_the_list_is_not_tacked_on():
    themes = ["magma", *(f"rock{number}" for number in range(10)), "tourism"]
    assert title_from(themes, "The magma is hot. There the tourism is new.") == "Magma"
