"""Drafts, reloads, lost connections, approvals and hostile text, with agents that wait on the test."""

import asyncio
import json
import re
import uuid

import pytest
import pytest_asyncio
from playwright.async_api import expect

from studybus import Artifact
from studybus.contracts.artifacts import Citation, Issue, Verdict
from tests.browser.pages import ask, ask_to_the_end, button, faults_of
from tests.critic.reviewing import finding
from tests.support.agents import Careful, step
from tests.support.bus import eventually
from tests.support.model_servers import ClaudeServer, Reply, text_of
from tests.support.website import FirstWordRouter, Puppet, shared_website, upload

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.timeout(300)]
HOSTILE = '<img src="https://elsewhere.example/x" onerror="window.ran=1"><script>window.ran=1</script>'


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def claude():
    async with ClaudeServer() as server:
        yield server


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory, claude):
    services = ("history", "library", "tutor", "critic", "chat", "reviewer", FirstWordRouter(), Puppet(), Careful())
    async with shared_website(tmp_path_factory, *services, **claude.env) as running:
        yield running


def note(text, **fields):
    return Artifact(kind="note", title="Note", text=text, **fields)


async def start_draft(page, text):
    topic = uuid.uuid4().hex[:8]
    await ask(page, f"puppet {topic}")
    await expect(page.locator("main .agents .active")).to_contain_text("Puppet")
    Puppet.pull(topic, text)
    await expect(page.locator("main .draft .prose")).to_have_text(text)
    return topic


async def test_a_models_draft_outlives_a_reload_and_is_then_shown_flagged(page, learner, claude):
    true, false = "Osmosis is the movement of water across a membrane.", "Osmosis makes cells sing."
    await upload(learner, "cells.md", true.encode())
    watching, reviewed = asyncio.Event(), asyncio.Event()

    def script(body):
        claims = re.findall(r'^(\d+)\. "(.*)"$', text_of(body), re.MULTILINE)
        if not claims:
            return Reply(f"{true} [1] {false} [1]", hold=watching)
        findings = [
            finding(int(n), "unsupported", problem="Not said.")
            if "sing" in claim
            else finding(int(n), "supported", true)
            for n, claim in claims
        ]
        return Reply(json.dumps({"findings": findings}), hold=reviewed)

    claude.otherwise = script
    await ask(page, "tutor osmosis")
    await expect(page.locator(".agents .active")).to_contain_text("Tutor")
    watching.set()
    for _ in ("before the reload", "after it"):
        await expect(page.locator(".agents li")).to_have_text(["Router: idle", "Tutor: idle", "Critic: active"])
        await expect(page.locator(".draft .prose")).to_have_text(f"{true} {false}")
        await page.reload()
    reviewed.set()
    await expect(page.locator(".badge.flagged")).to_be_visible()
    await expect(page.locator(".artifact")).to_have_count(1)
    await expect(page.locator("mark.at-fault").first).to_contain_text("Osmosis makes")
    await expect(page.locator(".mark.unsupported")).to_have_count(1)
    await expect(page.locator(".agents .done")).to_have_count(3)
    await page.get_by_role("link", name="Timeline").click()
    await expect(page.locator(".hop-usage").first).to_contain_text(re.compile(r"\d in · \d+ out · \$0\.\d+"))
    assert await faults_of(page) == []


async def test_reasoning_is_asked_for_and_shown_folded(page, claude):
    claude.otherwise = Reply("It is four.", thinking="Two and two.")
    await page.goto("/")
    await button(page, "Reasoning").click()
    await ask_to_the_end(page, "chat Why is it so?")
    await expect(page.locator(".badge.unsourced")).to_be_visible()
    await page.locator("summary", has_text="Reasoning").click()
    await expect(page.get_by_text("Two and two.")).to_be_visible()


async def test_a_new_attempt_replaces_the_draft_and_a_reload_repeats_nothing(page, learner):
    topic = await start_draft(page, "Wrong start")
    Puppet.pull(topic, None, "Right start")
    await expect(page.locator(".draft .prose")).to_have_text("Right start")
    await page.reload()
    await expect(page.locator(".agents .active")).to_contain_text("Puppet")
    Puppet.pull(topic, note("Whole"))
    await expect(page.locator(".artifact .prose")).to_have_text(["Whole"])
    [thread] = await learner.bus.threads()
    assert len((await learner.bus.thread(thread.id)).exchanges) == 1


async def test_a_request_that_ends_while_the_page_catches_up_shows_all_its_hops(page):
    topic, asked, ended = await start_draft(page, "Half"), asyncio.Event(), asyncio.Event()

    async def hold(route):
        if route.request.url.endswith("/approvals"):
            asked.set()
        await ended.wait()
        await route.continue_()

    await page.route(re.compile(r"/api/v1/(approvals$|threads/)"), hold)
    await page.reload()
    await asked.wait()
    Puppet.pull(topic, note("Whole"))
    await expect(page.locator(".artifact .prose")).to_have_text(["Whole"])
    await expect(page.locator(".agents .active, .agents .idle")).to_have_count(0)
    ended.set()
    await page.get_by_role("link", name="Timeline").click()
    await expect(page.locator(".hop-name").first).to_contain_text("Router")
    await expect(page.locator(".hop-name", has_text="Puppet")).to_have_count(1)


async def test_a_request_whose_reply_was_lost_runs_once(page, learner):
    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await page.route("**/api/v1/events", lambda route: route.abort())
    await page.route("**/api/v1/requests", lose_the_reply)
    Puppet.pull(learner.name, note("Once"))
    await ask(page, f"puppet {learner.name}")
    await expect(page.get_by_text("Reconnecting")).to_be_visible()
    [thread] = await eventually(learner.bus.threads)
    await page.unroute_all(behavior="ignoreErrors")
    await page.reload()
    await expect(page.locator(".artifact .prose")).to_have_text(["Once"])
    assert len((await learner.bus.thread(thread.id)).exchanges) == 1


async def test_what_happened_while_the_connection_was_down_arrives_after_it(page, learner, website):
    topic = await start_draft(page, "Half")
    await page.route("**/api/v1/events", lambda route: route.abort())
    website.gateway.state.closing.set()
    try:
        await expect(page.get_by_text("Reconnecting")).to_be_visible()
    finally:
        website.gateway.state.closing.clear()
    Puppet.pull(topic, note("Whole"))
    [thread] = await learner.bus.threads()
    request = (await learner.bus.thread(thread.id)).exchanges[0].request
    await eventually(lambda: learner.bus.result(request))
    await page.unroute_all(behavior="ignoreErrors")
    await expect(page.locator(".artifact .prose")).to_have_text(["Whole"])
    await expect(page.get_by_text("Reconnecting")).to_be_hidden()


async def test_threads_stream_side_by_side_and_one_that_ends_unseen_is_marked(page):
    first, second = [await start_draft(page, text) for text in ("One", "Two")]
    await page.get_by_role("button", name=f"Open beside: puppet {first}").click()
    Puppet.pull(first, " more"), Puppet.pull(second, " further")
    await expect(page.locator(".draft .prose")).to_have_text(["Two further", "One more"])
    await button(page, "Close").click()
    await expect(page.locator(".panel")).to_be_hidden()
    Puppet.pull(first, note("Done"))
    await expect(page.locator(".threads .unread")).to_have_text(f"puppet {first}")
    await button(page, "Stop").click()
    await expect(page.get_by_text("Stopped.")).to_be_visible()
    await page.locator(".threads .unread a").click()
    await expect(page.locator(".threads .dot")).to_have_count(0)


async def test_more_paused_threads_and_tabs_than_connections_do_not_hang_the_page(page, learner):
    for number in range(7):
        await learner.post("/requests", json={"thread": f"t{number}", "steps": step("careful", text=f"job {number}")})
    tabs = [page, *[await page.context.new_page() for _ in range(6)]]
    for number, tab in enumerate(tabs):
        await tab.goto(f"/#/thread/t{number}")
        await expect(tab.locator(".approval")).to_contain_text(f"job {number}")
    await expect(tabs[-1].locator(".threads .paused")).to_have_count(7)
    assert await faults_of(tabs[-1]) == []
    for tab, verb, outcome in ((tabs.pop(), "Deny", "False job 6"), (page, "Approve", "True job 0")):
        await button(tab, verb).click()
        await expect(tab.locator(".artifact .prose")).to_have_text(outcome)
        await tab.close()


async def test_hostile_text_stays_text_and_maths_and_hebrew_are_set(page, learner):
    await upload(learner, "<img src=x onerror=alert(1)>.txt", f"Cells {HOSTILE}".encode(), course=HOSTILE)
    await learner.post("/cards", json={"front": HOSTILE, "back": HOSTILE})
    source = Citation(document=HOSTILE, document_id="d", quote=HOSTILE, section=HOSTILE, url="javascript:window.ran=1")
    links = "![x](https://elsewhere.example/y) [x](javascript:window.ran=1)"
    text = "\n\n".join([f"{HOSTILE} [1]", links, r"$\frac{1}{2}$", "שלום עולם"])
    verdict = Verdict(status="flagged", issues=[Issue(type="x", message=HOSTILE, quote=HOSTILE)])
    Puppet.pull(
        HOSTILE,
        Artifact(kind=HOSTILE, title=HOSTILE, text=text, citations=[source], notices=[HOSTILE], verdict=verdict),
    )

    await ask_to_the_end(page, f"puppet {HOSTILE}")
    await expect(page.locator(".artifact h2")).to_have_text(HOSTILE)
    await expect(page.locator(".artifact math mfrac")).to_be_visible()
    await expect(page.get_by_text("שלום עולם")).to_have_css("direction", "rtl")
    await button(page, "Source 1").click()
    await expect(page.locator("dialog mark")).to_have_text(HOSTILE)
    markup = page.locator("body :is(script, img:not(.brand img), [onerror], [href^=javascript])")
    assert await markup.count() == 0
    await page.keyboard.press("Escape")
    for screen, holder in {"cards": ".card-back", "library": "main h2", "review": ".flashcard"}.items():
        await page.goto(f"/#/{screen}")
        await expect(page.locator(f"{holder}:not(:has(.pending))")).to_have_text(HOSTILE)
        assert await markup.count() == 0
    assert await page.evaluate("window.ran") is None


async def test_dictation_fills_the_request_and_an_answer_is_read_without_its_markers(page):
    # Headless Chromium has neither a microphone nor a voice, so both ends are stood in for.
    await page.add_init_script("""
        window.SpeechRecognition = class {
            start() { this.onresult({results: [[{transcript: "puppet aloud"}]]}); }
            abort() {}
        };
        window.spoken = [];
        speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
    """)
    Puppet.pull(
        "aloud",
        note("Water **moves**. [1] Salt stays.", citations=[Citation(document="a", document_id="a", quote="x")]),
    )
    await page.goto("/")
    await button(page, "Dictate").click()
    await button(page, "Send").click()
    await expect(button(page, "Source 1")).to_be_visible()
    await button(page, "Read aloud").click()
    assert await page.evaluate("spoken") == ["Water moves.", "Salt stays."]
