import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus.agents.prompts import Prompts
from studybus.contracts.library import Passage
from studybus.errors import Failed

SHIPPED = """
answer:
  system: Teach in $language.
  material: $sources
  user: <question>$question</question>
tone: Be kind.
"""
VALUES = {"language": "English", "sources": [], "question": "Why?"}


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    path = tmp_path_factory.mktemp("agent") / "prompts.yaml"
    path.write_text(SHIPPED)
    return path


@pytest.fixture
def overridden(shipped, tmp_path):
    def write(text, encoding="utf-8", name="tutor.yaml"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return Prompts(shipped, tmp_path / "tutor.yaml")

    return write


def test_an_override_replaces_only_the_parts_that_it_gives(overridden):
    prompts = overridden("answer:\n  system: Charge $$5, in $language.\ntone: Be brief.")
    prompt = prompts.render("answer", VALUES)
    assert (prompt.system, prompt.user) == ("Charge $5, in English.", "<question>Why?</question>")
    assert prompts.snippet("tone") == "Be brief."


def test_an_edit_takes_effect_without_a_restart(overridden):
    prompts = overridden("tone: Be brief.")
    assert prompts.snippet("tone") == "Be brief."
    overridden("tone: Be thorough.")
    assert prompts.snippet("tone") == "Be thorough."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_override_is_read_as_windows_saves_it(overridden, encoding):
    assert overridden("tone: |\r\n  Réponds en français.\r\n", encoding).snippet("tone") == "Réponds en français."


def test_an_override_copied_from_a_web_page_is_read(overridden):
    assert overridden("answer:\n\xa0\xa0system:\xa0Shout.").render("answer", VALUES).system == "Shout."


def test_the_short_extension_serves_too(overridden):
    assert overridden("tone: Be brief.", name="tutor.yml").snippet("tone") == "Be brief."


@pytest.mark.parametrize("text", ["", "# tone: Be brief.", "answer:\n  # system: Shout."])
def test_an_override_that_says_nothing_changes_nothing(overridden, text):
    assert overridden(text).render("answer", VALUES).system == "Teach in English."


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("anser:\n  system: Hi", "no prompt called 'anser'. Use one of: answer, tone"),
        ("answer: Hi", "must hold text under system, user, material"),
        ("answer:\n  sistem: Hi", "must hold text under"),
        ("answer:\n  user: $qestion", r"uses \$qestion, which is not one of: language, question, sources"),
        ("answer:\n  user:", "answer.user must be text"),
        ("tone: [a, b]", "tone must be text"),
        ("tone: a\ntone: b", "line 2: tone is given twice"),
        ("answer:\n\tsystem: Hi", "line 2.*Indent with spaces"),
        ("- tone", "must map each prompt's name"),
        ("tone: !!python/name:os.getcwd", "not valid YAML"),
    ],
)
def test_a_faulty_override_names_the_file_and_the_fault(overridden, text, fault):
    with pytest.raises(Failed, match=f"tutor.yaml.*{fault}") as raised:
        overridden(text).render("answer", VALUES)
    assert raised.value.code == "misconfigured"


def test_an_override_that_cannot_be_opened_is_named(shipped, tmp_path):
    with pytest.raises(Failed, match="cannot be read"):
        Prompts(shipped, tmp_path).snippet("tone")


def test_placeholders_and_maths_in_a_value_stay_as_they_are(overridden):
    question = "Is $language ${sources} $$ a<b \\1?"
    assert overridden("").render("answer", VALUES | {"question": question}).user == f"<question>{question}</question>"


@given(st.lists(st.sampled_from(["<", "/", " ", "\n", ">", '"', "source", "QUESTION", "</source>", "</question>"])))
def test_a_value_can_neither_open_nor_close_a_tag(shipped, pieces):
    text = "".join(pieces)
    passage = Passage(id="p", document=text, document_id="d", section=text, text=text)
    prompt = Prompts(shipped, shipped.with_name("none.yaml")).render("answer", {"sources": [passage], "question": text})
    whole = "".join((prompt.material + prompt.user).lower().split())
    assert [whole.count(tag) for tag in ("<sourcenumber", "</source>", "<question>", "</question>")] == [1, 1, 1, 1]
