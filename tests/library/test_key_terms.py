"""The close reading, with the real reader."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation import fit_key_terms
from studybus.contracts.library import Passage
from studybus.contracts.parts import READ_CLOSELY, CloseQuery, Sentence, Term
from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.answering.model import load_reader
from studybus_services.library.key_terms import spotting
from studybus_services.library.key_terms.phrases import PLACES, phrases_in, prose_in
from studybus_services.library.parts.reader import Reader
from studybus_services.library.service import Library
from studybus_services.quiz.agent import QuizWriter
from tests.quiz import notes
from tests.support.material import KEYWORDS_ONLY, add_text

STORY = """Hungry towns soon turned against the crown. In 1823 the queen signed the Granary Act, which forced every
landowner to sell a tenth of the harvest at a fixed price. Many colonists hated the whole thing. A popular trick was the
hiding of sacks under barn floors. Ministers answered with requisitioning, the seizure of private goods for public use.
Few people spoke of requisitioning again. Some of the farmers took the cart road to the coast, and never came back."""


@pytest.fixture(autouse=True)
def reader():
    return load_reader(None)  # The first run on a machine fetches it, which the library would not wait for.


def passages_of(*texts):
    return [Passage(id=str(at), document="d", document_id="d", position=at, text=text) for at, text in enumerate(texts)]


async def read_closely(text, about="", **settings):
    async with Harness(Library(), settings=settings) as harness:
        return await harness.call(READ_CLOSELY, "me", CloseQuery(passages=passages_of(text), about=about))


def importances(reading):
    return {each.term.lower(): each.importance for each in reading.of(Term)}


async def test_a_storys_terms_outweigh_its_everyday_phrases_and_come_with_what_defines_them():
    reading = await read_closely(STORY)
    found = importances(reading)
    assert set(sorted(found, key=found.get)[-2:]) == {"granary act", "requisitioning"}
    sure = [each.text for each in reading.of(Term) if each.term == "requisitioning" and each.sureness > 0.7]
    assert sure == ["Ministers answered with requisitioning, the seizure of private goods for public use."]
    assert reading.of(Sentence) == Reader().read(passages_of(STORY)).of(Sentence)


async def test_a_phrase_that_is_asked_about_or_in_bold_counts_for_more():
    plain = importances(await read_closely(STORY)).get("cart road", 0)
    assert importances(await read_closely(STORY, about="Cart Roads"))["cart road"] > 5 * plain
    assert importances(await read_closely(STORY.replace("cart road", "**cart road**")))["cart road"] > 5 * plain


@pytest.mark.parametrize("text", [notes.GERMAN, notes.JAPANESE, notes.FORMULAS, notes.TABLE])
async def test_what_is_not_english_prose_keeps_the_rules_reading(text):
    assert (await read_closely(text)).parts == Reader().read(passages_of(text)).parts


async def test_without_the_reader_the_rules_reading_stands_and_only_its_absence_is_a_notice(tmp_path):
    missing = await read_closely(STORY, STUDYBUS_ANSWER_MODEL_DIR=str(tmp_path))
    off = await read_closely(STORY, **KEYWORDS_ONLY)
    assert missing.parts == off.parts == Reader().read(passages_of(STORY)).parts
    assert (["could not be loaded" in each for each in missing.notices], off.notices) == ([True], [])


async def test_a_folder_from_an_earlier_release_is_named_as_the_cause(reader, monkeypatch):
    monkeypatch.setattr(reader, "has_states", False)
    assert ["converted again" in each for each in (await read_closely(STORY)).notices] == [True]


async def test_a_quiz_is_made_from_the_close_reading_or_says_that_it_is_not(tmp_path):
    async def quiz(**settings):
        async with Harness(Library(), Critic(), QuizWriter(), settings=settings) as bus:
            await add_text(bus, "notes.md", notes.CHAPTER)
            return (await bus.run("quiz", count=12)).artifacts[0]

    close, by_rule = await quiz(), await quiz(STUDYBUS_ANSWER_MODEL_DIR=str(tmp_path))
    assert (len(close.questions), close.verdict.status, close.notices) == (12, "verified", [])
    assert ["picked by rule" in each for each in by_rule.notices] == [True]


SCRAPS = st.sampled_from([*STORY.split(), "\n\n", "$x_1$", "(", "液胞", "\u200b", "x" * 900, "- ", "**"])


@given(st.lists(st.lists(SCRAPS, max_size=12).map(" ".join) | st.text(max_size=20), max_size=2))
def test_any_text_gives_terms_that_it_holds(texts):
    reader, passages = load_reader(None), passages_of(*texts)
    parts = Reader().read(passages)
    prose = prose_in(parts)
    weighed = [spotting.weigh_words(reader, each.text) for each in prose]
    spotted = spotting.spotted(parts, prose, CloseQuery(passages=passages), weighed)
    for term in spotting.with_terms(parts, prose, [term for each in spotted for term in each.uses]).of(Term):
        assert texts[int(term.passage)][term.start :].startswith(term.quote)
        assert 0 <= term.importance <= 1


def test_a_head_fitted_to_a_chapter_ranks_its_key_terms_first(reader, monkeypatch):
    passages = passages_of(STORY)
    parts = Reader().read(passages)
    phrases = phrases_in(parts, prose_in(parts), passages)
    states = np.concatenate([spotting.states_of(reader, each.text) for each in prose_in(parts)])
    monkeypatch.setattr(fit_key_terms, "DECAY", 1)
    monkeypatch.setattr(fit_key_terms, "COMPONENTS", 12)
    head = fit_key_terms.fit([fit_key_terms.example(phrases, states, ["The barn floor (BF)"])])
    scores = phrases.scores((states - head["centre"]) @ head["states"][:, :PLACES], head["signs"])
    assert phrases.phrases[scores.argmax()].name == "barn floors"


async def test_terms_of_one_kind_lie_nearer_than_terms_that_only_stand_side_by_side():
    text = f"{STORY} A year later the **Harbour Act** closed the ports, which the **Duke of Orlen** had long urged."
    kinds = {term: np.array(kind) / np.linalg.norm(kind) for term, kind in (await read_closely(text)).kinds.items()}
    assert max(kinds.keys() - {"Harbour Act"}, key=lambda each: kinds[each] @ kinds["Harbour Act"]) == "Granary Act"
