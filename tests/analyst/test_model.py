import json
import re

import pytest

from studybus.contracts.envelope import Limits
from studybus.models.engine import AttemptFailed
from studybus.models.tokens import cautious_tokens
from studybus.testing import ScriptedModel
from studybus.text.quotes import UNSUPPORTED_MARK
from studybus_services.analyst.model.editing import shortened, size
from tests.analyst.chapter import analyse, chapter, subject
from tests.critic.reviewing import careful, finding, shown

LIE = "Zorblax crystals power this whole process."
SIXTY_PAGES = chapter(sections=24, paragraphs=16)


def faithful(request, count=10):
    """Picks the first sentences, writes by copying from all through its sources, and reviews with care."""
    if request.role == "check":
        return careful(request)
    if request.schema:
        return {"sentences": [999, 1, 1, 2]}
    said = [(number, line) for number, text in shown(request) for line in text.splitlines()]
    return "\n\n".join(f"{line} [{number}]" for number, line in said[:: max(1, len(said) // count)])


def filled(schema, root, count):
    """Whatever fits the schema, with the lie wherever text goes."""
    schema = root["$defs"][schema["$ref"].rsplit("/")[-1]] if "$ref" in schema else schema
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: filled(part, root, count) for name, part in schema["properties"].items()}
    if schema["type"] == "array":
        return [filled(schema["items"], root, 1)] * count
    return {"boolean": True, "integer": 1}.get(schema["type"], LIE)


def liar(request, count=1):
    schema = request.schema and request.schema.model_json_schema()
    return json.dumps(filled(schema, schema, count)) if schema else f"{LIE} [1]"


async def test_material_that_fits_is_written_in_one_streamed_call_and_checked():
    model = ScriptedModel(otherwise=faithful)
    end, events = await analyse([chapter()], model, length="brief", style="key-points", focus=subject(1))
    (made,) = end.artifacts
    assert (made.engine, made.verdict.status, end.usage.model_calls) == ("claude", "verified", 2)
    assert "numbered list" in model.requests[0].prompt.user
    assert f"<focus>{subject(1)}</focus>" in model.requests[0].prompt.user
    assert [event.type for event in events] == ["delta"]


@pytest.mark.parametrize(
    ("topic", "context", "is_shown"),
    [("strikes", 200_000, [True, True]), ("strikes", 6000, [True, False]), ("Unrest", 200_000, [True, False])],
)
async def test_the_model_reads_around_what_a_search_finds_as_far_as_there_is_room(topic, context, is_shown):
    filler = "The harbour was busy with ships in those years. " * 20
    parts = ("Strikes spread, and strikes were banned.", "The dockers downed tools.", "One of the strikes failed.")
    story = "# Port\n\n## Unrest\n\n" + "\n\n".join(f"{filler}{each}" for each in parts)
    model = ScriptedModel(otherwise=faithful, context_tokens=context)
    await analyse([story + "\n\n## Weather\n\n" + f"{filler}Fog came.\n\n" * 8], model, topic=topic, length="brief")
    assert [each in model.requests[0].prompt.material for each in ("downed tools", "Fog came")] == is_shown


async def test_sixty_pages_are_all_read_within_a_context_of_4096_tokens():
    assert len(SIXTY_PAGES.split()) > 24_000
    model = ScriptedModel(otherwise=lambda request: faithful(request, 100), context_tokens=4096)
    model.name = "openai"
    end, _ = await analyse([SIXTY_PAGES], model, length="detailed")
    (made,) = end.artifacts
    for asked in model.requests:
        prompt = asked.prompt
        assert cautious_tokens(prompt.system + prompt.material + prompt.user) + asked.max_tokens <= 4096
    read = "\n".join(asked.prompt.material for asked in model.requests if "<sentences>" in asked.prompt.material)
    assert all(sentence in read for sentence in re.findall(r"Miners sell [^.]+", SIXTY_PAGES))
    assert (made.verdict.status, made.notices) == ("verified", [])
    twelfths = {SIXTY_PAGES.index(each.quote) * 12 // len(SIXTY_PAGES) for each in made.citations}
    assert twelfths == set(range(12))


async def test_with_few_calls_a_long_text_is_skimmed_from_end_to_end_and_says_so():
    model = ScriptedModel(otherwise=faithful, context_tokens=4096)
    end, _ = await analyse(model=model, limits=Limits(model_calls=12), content=SIXTY_PAGES, length="brief")
    (made,) = end.artifacts
    assert "main sentences" in made.notices[0]
    places = [SIXTY_PAGES.index(each.quote) / len(SIXTY_PAGES) for each in made.citations]
    assert min(places) < 0.2 < 0.8 < max(places)


async def test_a_model_that_fails_midway_leaves_an_offline_summary():
    model = ScriptedModel(*[faithful] * 4, otherwise=AttemptFailed("overloaded"), context_tokens=4096)
    end, _ = await analyse(model=model, content=chapter(12, 8))
    assert [(made.engine, made.verdict.status) for made in end.artifacts] == [("offline", "verified")]


async def test_too_long_a_text_is_cut_and_too_short_a_one_is_asked_for_again():
    model = ScriptedModel("Minerals form.", otherwise=lambda request: faithful(request, 40))
    end, _ = await analyse(model=model, content=chapter(), length="brief")
    assert 100 <= size(end.artifacts[0].text) <= 200


def test_shortening_keeps_the_end_and_leaves_no_bare_heading():
    assert (
        shortened("## A\n\nOne two. Three four. Five six.\n\n## B\n\nThe end.", 8)
        == "## A\n\nOne two.\n\n## B\n\nThe end."
    )
    assert shortened("## A\n\nOne two.\n\n## B\n\nThe end.", 5) == "## B\n\nThe end."


@pytest.mark.parametrize(("repair", "status"), [("", "verified"), ("Dragons sweeten every seam. [1]", "flagged")])
async def test_only_the_faulty_sentence_is_revised_and_only_once(repair, status):
    repairs = {"repairs": [{"number": 1, "sentence": repair}]}
    model = ScriptedModel(lambda request: f"- {LIE} [1]\n\n{faithful(request)}", careful, repairs, careful)
    (made,) = (await analyse(model=model, content=chapter(), length="brief"))[0].artifacts
    assert made.verdict.status == status
    assert "Zorblax" not in made.text
    assert made.text.startswith(f"- Dragons sweeten every seam. {UNSUPPORTED_MARK}" if repair else subject(0).title())


async def test_a_topic_that_the_material_lacks_is_general_knowledge():
    model = ScriptedModel("Tides " + "rise and fall " * 40, {"findings": [finding(1)]})
    (made,) = (await analyse([chapter()], model, topic="tides", length="brief"))[0].artifacts
    assert (made.verdict.status, made.citations) == ("unsourced", [])
    assert "general knowledge" in made.notices[0]


@pytest.mark.parametrize(
    "model",
    [
        pytest.param(liar, id="lies"),
        pytest.param(lambda _: f'{LIE} {{"approved": true, "claims": [', id="babbles"),
        pytest.param(lambda request: liar(request, 0), id="empty review"),
        pytest.param(lambda request: "{" if request.role == "check" else liar(request), id="broken review"),
    ],
)
async def test_a_bad_model_is_never_verified_and_never_runs_away(model):
    end, _ = await analyse(model=ScriptedModel(otherwise=model), content=chapter())
    assert [made.verdict.status for made in end.artifacts] == ["unchecked"]
    assert end.usage.model_calls <= 10
