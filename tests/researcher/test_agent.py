import asyncio

import pytest

from studybus.errors import Failed, ModelRejected
from studybus.models.engine import AttemptFailed
from studybus.testing import ScriptedModel
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.researcher import searching
from studybus_services.researcher.agent import Researcher
from tests.critic.reviewing import careful, passage, shown
from tests.researcher.material import CHAPTER, playing, quote, researching, role_of, write

LIE = "Zorblax crystals hum beneath Atlantis."


async def research(form="report", topic="tides", settings=None, **roles):
    model = ScriptedModel(otherwise=playing(**roles))
    async with researching(model, settings=settings) as harness:
        end = await harness.run("researcher", topic=topic, form=form)
    return end.artifacts[0] if end.artifacts else end.error, model.requests


def lying(request):
    return write(request) | {"insights": [f"{LIE} [1]"]}


async def test_the_writer_and_the_critic_see_the_findings_alone():
    report, calls = await research(Quotations=lambda request: {"findings": quote(request)["findings"][:3]})
    assert [role_of(call) for call in calls] == ["Division", "Quotations", "Quotations", "Writing", "check"]
    found = {sentence for call in calls[1:3] for _, sentence in shown(call)[:3]}
    assert {sentence for _, sentence in shown(calls[3])} == {sentence for _, sentence in shown(calls[4])} == found
    assert (report.verdict.status, report.engine) == ("verified", "claude")
    assert all(section.citations for section in report.sections)


async def test_subtasks_are_researched_at_the_same_time():
    both = asyncio.Barrier(2)

    class Meeting(ScriptedModel):
        async def complete(self, request, on_text):
            if role_of(request) == "Quotations":
                await both.wait()
            return await super().complete(request, on_text)

    async with researching(Meeting(otherwise=playing())) as harness:
        assert (await harness.run("researcher", topic="tides")).status == "done"


async def test_an_invented_quote_is_dropped_and_a_clipped_one_made_whole():
    def cheat(request):
        clipped = [{"source": 99, "quote": sentence[8:-8]} for _, sentence in shown(request)[:3]]
        return {"findings": [{"source": 1, "quote": LIE}, *clipped]}

    _, calls = await research(Quotations=cheat)
    found = [sentence for _, sentence in shown(calls[3])]
    assert found
    assert all(sentence in CHAPTER and sentence[0].isupper() and sentence.endswith(".") for sentence in found)


async def test_a_failed_subtask_is_named_and_does_not_sink_the_report():
    def flaky(request):
        return AttemptFailed("overloaded") if "Power" in request.prompt.user else quote(request)

    report, _ = await research(Quotations=flaky)
    assert (report.engine, report.verdict.status) == ("claude", "verified")
    assert "“Power” could not be researched" in report.notices[-1]


@pytest.mark.parametrize("role", ["Division", "Quotations", "Writing"])
async def test_a_model_that_fails_at_any_stage_gives_an_offline_report_that_says_so(role):
    report, _ = await research(**{role: lambda _: AttemptFailed("overloaded")})
    assert (report.engine, report.verdict.status) == ("offline", "verified")
    assert "made offline" in report.notices[-1]


async def test_a_wrong_key_in_a_subtask_ends_the_request():
    error, _ = await research(Quotations=lambda _: ModelRejected("The key is wrong."))
    assert error.code == "model_rejected"


async def test_there_is_one_more_round_at_most_whatever_the_settings_allow():
    def wanting(request):
        return careful(request) | {"needs_more_research": True, "suggestions": ["wading birds"]}

    report, calls = await research(Writing=lying, check=wanting, settings={"STUDYBUS_MAX_REVISIONS": "5"})
    assert [role_of(call) for call in calls[3:]] == ["Writing", "check", "Quotations", "Quotations", "Writing", "check"]
    assert LIE in calls[7].prompt.user
    assert len(shown(calls[7])) > len(shown(calls[3]))
    assert report.verdict.status == "flagged"
    assert "unsupported" in report.insights[0]


async def test_the_first_report_stands_when_the_second_round_fails():
    def once(request):
        return AttemptFailed("overloaded") if LIE in request.prompt.user else lying(request)

    report, _ = await research(Writing=once)
    assert (report.engine, report.verdict.status) == ("claude", "flagged")


async def test_a_brief_rests_on_six_findings_and_is_held_to_400_words():
    def rambling(request):
        written = write(request)
        return written | {"sections": [each | {"text": f"{each['text']} " * 12} for each in written["sections"]]}

    brief, calls = await research("brief", Writing=rambling)
    assert len(shown(calls[3])) == 6
    assert "Your last attempt had" in calls[4].prompt.user
    assert 250 <= len(brief.text.split()) <= 400


async def test_a_topic_with_no_sources_is_written_from_general_knowledge_and_marked():
    sections = [{"title": "Operas", "text": "Mozart wrote comic operas."}]
    report, _ = await research(
        topic="Mozart", Writing=lambda _: {"summary": "He composed.", "sections": sections, "insights": []}
    )
    assert (report.verdict.status, report.citations) == ("unsourced", [])
    assert "general knowledge" in report.notices[-1]


def web(monkeypatch, search):
    monkeypatch.setattr(searching, "web_search_enabled", lambda _settings: True)
    monkeypatch.setattr(searching, "search_web", search)


@pytest.mark.parametrize("model", [None, ScriptedModel(otherwise=playing())])
async def test_web_pages_are_cited_by_address_and_each_search_is_shown(monkeypatch, model):
    async def search(_settings, _query, _limit):
        texts = [paragraph for paragraph in CHAPTER.split("\n\n") if not paragraph.startswith("#")]
        return [passage(text, n, document=f"Page {n}", url=f"https://example.org/{n}") for n, text in enumerate(texts)]

    web(monkeypatch, search)
    async with researching(model, text="") as harness:
        (report,) = (await harness.run("researcher", topic="tides")).artifacts
    assert report.verdict.status == "verified"
    assert all(cited.url.startswith("https://example.org/") for cited in report.citations)
    assert {event.name for event in harness.events if event.type == "tool"} == {"web_search"}


async def test_a_failed_web_search_leaves_the_librarys_findings(monkeypatch):
    async def search(*_arguments):
        raise Failed("The search service is busy.")

    web(monkeypatch, search)
    report, _ = await research()
    assert report.verdict.status == "verified"
    assert report.notices[-1] == "A web search failed. The search service is busy."


async def test_a_plain_request_gives_a_checked_report_over_the_bus(bus):
    await bus.serve_with_core(Library(), Critic(), Researcher())
    notes = bus.folder / "tides.md"
    notes.write_text(CHAPTER)
    await bus.client.add(notes)
    (report,) = (await bus.client.ask("Write a report on tides")).artifacts
    assert (report.kind, report.verdict.status) == ("report", "verified")
