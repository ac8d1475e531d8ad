import pytest

from studybus.models.engine import AttemptFailed
from studybus.testing import ScriptedModel
from studybus.text.words import estimate_tokens
from tests.critic.reviewing import careful
from tests.tutor.teaching import taught

TRUE = "Erosion is the removal of soil and rock [1]."
FALSE = "Penguins invented it on Tuesday [1]."


def writer(*drafts, **options):
    waiting = list(drafts)
    return ScriptedModel(otherwise=lambda asked: careful(asked) if asked.role == "check" else waiting.pop(0), **options)


def writing(model):
    return [request for request in model.requests if request.role == "write"]


async def test_an_explanation_is_streamed_in_the_approach_asked_for_and_cited():
    model = writer(TRUE)
    end, events = await taught(model, topic="erosion", approach="analogy")
    (made,), (request,) = end.artifacts, writing(model)
    assert "".join(event.text for event in events if event.type == "delta") == TRUE
    assert (made.engine, made.verdict.status, made.citations[0].document) == ("claude", "verified", "land.md")
    assert "one analogy" in request.prompt.user
    assert "ploughed slope" in request.prompt.material


async def test_a_revision_is_told_what_failed_and_sees_the_same_sources():
    model = writer(f"{TRUE} {FALSE}", TRUE)
    (made,) = (await taught(model, topic="erosion"))[0].artifacts
    first, second = (request.prompt for request in writing(model))
    assert "Penguins" in second.user.partition("<faults>")[2]
    assert (second.system, second.material) == (first.system, first.material)
    assert (made.verdict.status, "Penguins" in made.text) == ("verified", False)


@pytest.mark.parametrize("size", [4096, 200_000])
async def test_the_model_may_find_that_the_passages_do_not_treat_the_topic(size):
    model = writer("[Not in the material]", "Enamel wears away.", context_tokens=size)
    (made,) = (await taught(model, topic="erosion"))[0].artifacts
    assert "general knowledge" in made.notices[0]
    assert (made.text, made.verdict.status) == ("Enamel wears away.", "unsourced")


async def test_earlier_turns_are_shown_without_their_markers():
    model = writer(TRUE, TRUE)
    await taught(model, asks=["erosion"], topic="Why is erosion fastest on bare ground?")
    assert [turn.role for turn in writing(model)[1].earlier] == ["user", "assistant"]
    assert writing(model)[1].earlier[1].text == "Erosion is the removal of soil and rock."


async def test_a_draft_and_its_revision_fit_a_small_context():
    long = "\n\n".join(f"Erosion is the removal of soil and rock at site {number}. " * 20 for number in range(60))
    model = writer(TRUE * 80, f"{TRUE} " * 70 + FALSE, TRUE, context_tokens=4096)
    end, _ = await taught(model, notes={"long.md": long}, asks=["erosion"], topic="What removes soil and rock?")
    assert (end.status, len(writing(model))) == ("done", 3)
    for request in writing(model):
        said = (
            request.prompt.system,
            request.prompt.material,
            request.prompt.user,
            *(turn.text for turn in request.earlier),
        )
        assert "<source number" in request.prompt.material
        assert estimate_tokens("".join(said)) + request.max_tokens <= 4096


async def test_an_unavailable_model_leaves_an_answer_by_quotation():
    (made,) = (await taught(ScriptedModel(otherwise=AttemptFailed("overloaded")), topic="erosion"))[0].artifacts
    assert (made.engine, made.text[:22]) == ("offline", "Erosion is the removal")
