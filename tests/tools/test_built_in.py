import pytest

from studybus import Failed
from studybus.settings import Settings
from studybus.testing import Harness, ScriptedModel
from studybus.tools.web_search import search_web, web_search_enabled
from studybus_services.chat.agent import Chat
from studybus_services.cli.local.ports import free_port
from tests.tools.agents import call, results
from tests.tools.outside import PAGE


async def weather(outside, location=None, **arguments):
    model = ScriptedModel(call("weather", **arguments), "So much for the weather.")
    async with Harness(Chat(), model=model, settings=outside.env) as harness:
        await harness.ask("Weather?", steps=[{"agent": "chat"}], location=location)
    return results(model)[0]


async def test_the_forecast_is_told_in_words_with_its_place(outside):
    assert (await weather(outside, place="Paris", days=2)).text.splitlines() == [
        "Weather for Paris, Île-de-France, France, from Open-Meteo.",
        "Now (2026-10-26T09:15 local time): overcast, 11.4 °C, wind 8 km/h.",
        "2026-10-26: rain, 8.1 to 13.9 °C, chance of rain or snow 80%.",
        "2026-10-27: sky unknown, -2 to 4.5 °C, chance of rain or snow unknown.",
    ]
    assert outside.seen[-1][1]["forecast_days"] == "2"


@pytest.mark.parametrize(
    ("location", "place", "latitude"),
    [
        ("Paris", "Paris, texas", "33.66"),
        ("Paris", None, "48.85"),
        ({"latitude": 38.722252, "longitude": -9.139337}, " ", "38.72"),
    ],
)
async def test_the_place_named_comes_before_the_requests_hint(outside, location, place, latitude):
    assert not (await weather(outside, location, place=place)).failed
    assert outside.seen[-1][1]["latitude"] == latitude


@pytest.mark.parametrize(
    ("place", "instead", "words"),
    [
        (None, None, "Ask them"),
        ("Atlantis", None, "No place called “Atlantis”"),
        ("Paris", (400, {"error": True, "reason": "Parameter count is wrong"}), "Parameter count is wrong"),
        ("Paris", (502, b"<html>"), "status 502"),
        ("Paris", (200, {"results": [{"name": "Paris"}]}), "cannot be read"),
    ],
)
async def test_a_weather_failure_names_its_cause(outside, place, instead, words):
    outside.instead = instead
    result = await weather(outside, place=place)
    assert result.failed
    assert words in result.text


async def test_only_web_pages_with_text_are_returned(outside):
    odd = [{"url": "javascript:alert(1)"}, {"url": "https://a.example/ b"}, {"content": " "}, {"content": None}, {}]
    outside.pages = [*(PAGE | each for each in odd), None, PAGE | {"url": "http://b.example", "title": None}]
    pages = await search_web(Settings.load(outside.env), "q" * 900, 5)
    assert [(page.document, page.url) for page in pages] == [("Axolotls", PAGE["url"]), ("http://b.example",) * 2]
    assert outside.seen == [("/search", {"query": "q" * 400, "max_results": 5})]


async def test_without_a_key_nothing_is_sent(outside):
    settings = Settings.load(outside.env | {"TAVILY_API_KEY": ""})
    with pytest.raises(Failed, match="TAVILY_API_KEY"):
        await search_web(settings, "axolotl", 5)
    assert (web_search_enabled(settings), outside.seen) == (False, [])


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (401, {}, "Check TAVILY_API_KEY"),
        (429, {}, "too many"),
        (432, {}, "limit"),
        (500, b"oops", "status 500"),
        (200, b"<html>", "cannot be read"),
        (200, {"results": 3}, "cannot be read"),
        pytest.param(200, b" " * 3_000_000, "too large", id="huge"),
    ],
)
async def test_a_search_failure_names_its_cause(outside, status, body, words):
    outside.instead = (status, body)
    with pytest.raises(Failed, match=words):
        await search_web(Settings.load(outside.env), "axolotl", 5)


async def test_a_search_service_that_is_down_is_named(outside):
    settings = Settings.load(outside.env | {"STUDYBUS_TAVILY_BASE_URL": f"http://127.0.0.1:{free_port()}"})
    with pytest.raises(Failed, match="Tavily cannot be reached"):
        await search_web(settings, "axolotl", 5)
