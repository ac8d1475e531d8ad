"""The page as a whole: choosing a model, several windows, its messages, phones and keyboards."""

import asyncio
import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from studybus import saved_model
from tests.browser.conftest import PLAIN_HOST, page_of
from tests.browser.pages import ask_to_the_end, button, faults_of, misfits_of
from tests.support.agents import step
from tests.support.bus import Bus
from tests.support.model_servers import ClaudeServer
from tests.support.ollama import OllamaServer
from tests.support.teacher import teacher
from tests.support.website import STUDY_SERVICES, finish, open_website

pytestmark = pytest.mark.asyncio(loop_scope="module")
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# Returns once the last screen has been taken down.
GO = "(to) => new Promise((done) => { addEventListener('hashchange', () => done()); location.hash = to })"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    """With sign-in. Its `own` is a second gateway with none, as on a learner's own computer.

    Its `plain` is a third, on plain HTTP.
    """
    async with (
        ClaudeServer(otherwise=teacher) as claude,
        OllamaServer(otherwise=teacher) as ollama,
        Bus(tmp_path_factory.mktemp("website")) as bus,
    ):
        bus.configure(ANTHROPIC_BASE_URL=claude.url, ollama_url=ollama.url)
        site = await open_website(bus, *STUDY_SERVICES, "chat", auth="token")
        site.plain = await open_website(bus, public_url=f"http://{PLAIN_HOST}")
        site.plain.url = f"http://{PLAIN_HOST}:{site.plain.gateway.port}"
        del bus.values["STUDYBUS_PUBLIC_URL"]
        site.own, site.claude, site.ollama = await open_website(bus, auth="none"), claude, ollama
        yield site


@pytest_asyncio.fixture(loop_scope="module")
async def own(browser, website):
    async with page_of(browser, website.own) as page:
        yield page
    (website.bus.settings.home / saved_model.FILE).unlink(missing_ok=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


async def with_threads(learner, *names):
    await learner.post("/sample")
    return [await finish(learner, thread=name, text=f"Explain {name}") for name in names]


async def test_from_an_empty_home_through_the_model_screen_to_a_model_s_answer(own, website):
    await own.goto("/")
    await button(own, "Try a sample chapter").click()
    await expect(own.locator("h1")).to_have_text("What shall we study?")
    await ask_to_the_end(own, "Explain diffusion")
    pointed = own.url
    await ask_to_the_end(own, "Explain active transport")
    await expect(link(own, "Choose a model")).to_have_count(0)
    await own.goto(pointed)
    await link(own, "Choose a model").click()

    await own.get_by_role("radio", name="Claude").check()
    await own.get_by_label("Your key").fill("not-the-key")
    await own.keyboard.press("Enter")
    await expect(own.locator(".notice.bad")).to_have_text("Anthropic does not accept the key. Nothing was changed.")
    assert saved_model.version(website.bus.settings.home) is None
    assert await faults_of(own) == []

    await own.get_by_label("Your key").fill(f" {website.claude.KEY} ")
    await own.keyboard.press("Enter")
    await expect(own.get_by_label("In use")).to_contain_text("claude-sonnet")
    await expect(own.get_by_label("In use")).to_be_focused()
    await expect(own.locator(".sidebar .tag")).to_have_text("Claude")
    await expect(own.locator("input[type=password]")).to_have_count(0)
    assert website.claude.KEY not in await (await own.request.get("/api/v1/model")).text()

    await ask_to_the_end(own, "Explain osmosis")
    await expect(own.locator("main .artifact")).to_contain_text("Remember it as")
    await expect(own.locator("main .verdict")).to_contain_text("Claude")
    await own.goto("/#/model")
    await expect(own.locator(".costs li")).to_have_text([re.compile(r"1 request to a model\$0\.\d*[1-9]")] * 2)


async def test_a_local_model_is_downloaded_with_progress_while_the_learner_looks_elsewhere(own, website):
    await own.goto("/#/model")
    await own.get_by_role("radio", name="On this computer").check()
    await expect(own.get_by_role("radio", name="small:latest Installed")).to_be_visible()
    await expect(own.get_by_role("radio", name="embed")).to_have_count(0)
    await own.get_by_role("radio", name="qwen3.5:4b").check()
    assert await faults_of(own) == []
    await button(own, "Try it and save").click()
    await expect(own.locator(".model-forms progress")).to_have_attribute("value", "0.5")
    await button(own, "Stop").click()
    await expect(own.locator(".model-forms progress")).to_be_hidden()

    await button(own, "Try it and save").click()
    await link(own, "Library").click()
    await expect(own.locator("h1")).to_have_text("Library")
    await own.go_back()
    await expect(own.get_by_text("Downloading qwen3.5:4b: 2.0 of 4.0 GB")).to_be_visible()
    website.ollama.rest.set()
    await expect(own.get_by_label("In use")).to_contain_text("qwen3.5:4b")

    await own.get_by_role("radio", name="Another server").check()
    await own.get_by_label("Address").fill(website.ollama.url)
    await own.get_by_role("combobox", name="Model").fill("small:latest")
    await button(own, "Try it and save").click()
    await expect(own.get_by_label("In use")).to_contain_text("small:latest")


async def test_a_learner_on_a_shared_server_cannot_make_it_call_an_address(page, learner, website):
    await page.goto("/#/model")
    await expect(page.get_by_text("Whoever runs this server chooses its model.")).to_be_visible()
    await expect(page.get_by_role("radio")).to_have_count(0)
    before, server = website.ollama.connections, {"address": website.ollama.url}
    replies = [
        await learner.put("/model", json={"engine": "openai", "model": "small:latest", **server}),
        await learner.post("/model/offers", json=server),
        await learner.post("/model/downloads", json={"model": "any"}),
    ]
    assert ([reply.status_code for reply in replies], website.ollama.connections) == ([403] * 3, before)


async def test_the_screen_says_when_the_environment_has_chosen(browser, website, monkeypatch):
    monkeypatch.setattr(website.bus, "values", dict(website.bus.values))
    fixed = await open_website(website.bus, engine="offline")
    async with page_of(browser, fixed) as page:
        await page.goto("/#/model")
        await expect(page.locator("main .notice")).to_contain_text("sets STUDYBUS_ENGINE, and that wins")
        await expect(page.get_by_role("radio")).to_have_count(0)
    await fixed.stop()


@pytest.mark.parametrize("plain_http", [False, True])
async def test_signing_out_in_one_window_signs_out_the_others(browser, learner, website, plain_http):
    await with_threads(learner, "osmosis")
    async with page_of(browser, website.plain if plain_http else website, learner.token) as page:
        second = await page.context.new_page()
        await second.goto("/#/thread/osmosis")
        assert await second.evaluate("isSecureContext") is not plain_http
        await second.get_by_label("Your request").fill("Half typed")
        await page.goto("/#/settings")
        await button(page, "Sign out").click()
        async with website.learner() as other:
            await page.get_by_label("Your token").fill(other.token)
            await page.keyboard.press("Enter")
            await expect(page.locator(".welcome")).to_be_visible()
        await expect(second.locator("h1")).to_have_text("Sign in")
        assert "osmosis" not in (await second.content() + second.url).lower()
        assert await second.evaluate("sessionStorage.length") == 0


@pytest.mark.parametrize("act", ["ask", "upload"])
async def test_a_window_that_missed_the_change_of_learner_does_nothing_as_the_next(page, learner, website, act):
    await finish(learner, text="Hello")
    await page.goto("/")
    await expect(page.locator(".threads li")).to_have_count(1)
    await page.get_by_label("Your request").fill("Explain osmosis")
    async with website.learner() as other:
        await page.context.add_cookies([{"name": "studybus_token", "value": other.token, "url": website.url}])
        if act == "ask":
            await page.keyboard.press("Enter")
        else:
            file = {"name": "a.md", "mimeType": "text/markdown", "buffer": b"Tides rise twice a day."}
            await page.locator("input[type=file]").first.set_input_files(file)
        await expect(page.locator("h1")).to_have_text("Sign in")
        assert (await other.bus.threads(), await other.bus.documents.list()) == ([], [])


async def test_a_deleted_thread_leaves_every_window_and_the_way_back(page, learner):
    await with_threads(learner, "osmosis", "diffusion")
    second = await page.context.new_page()
    await second.goto("/#/thread/osmosis")
    await second.get_by_label("Your request").fill("Half typed")
    for place in ("today", "thread/osmosis", "thread/diffusion", "thread/osmosis"):
        await page.goto(f"/#/{place}")
    await button(page, "Delete this thread").click()
    await button(page, "Delete").click()

    await expect(second.locator(".welcome").get_by_label("Your request")).to_have_value("Half typed")
    await expect(second.locator(".threads li")).to_have_text(["Explain diffusion"])
    await expect(page.locator(".welcome")).to_be_visible()
    await page.go_back()
    await expect(page.locator("main .asked")).to_have_text("Explain diffusion")
    await page.go_back()
    await expect(page.locator(".toast")).to_have_text("That thread has been deleted.")
    await expect(page.locator(".welcome")).to_be_visible()


async def test_a_thread_that_another_device_deleted_is_caught_up_with_when_it_is_used(page, learner):
    await with_threads(learner, "osmosis", "diffusion")
    looking = asyncio.Lock()

    async def in_turn(route):
        async with looking:
            await route.fulfill(response=await route.fetch())

    # The page looks again when its live stream opens, and might else learn of the deletion before it is used.
    await page.route("**/threads/osmosis", in_turn)
    await page.goto("/#/thread/osmosis")
    await expect(page.locator("main .artifact")).to_be_visible()
    async with looking:
        await learner.delete("/threads/osmosis")
        await page.get_by_label("Your request").fill("Explain active transport")
        await page.keyboard.press("Enter")
    await expect(page.locator("main .asked")).to_have_text(["Explain active transport"])
    await page.unroute_all(behavior="wait")

    await link(page, "Explain diffusion").click()
    await expect(page.locator("main .asked")).to_have_text(["Explain diffusion"])
    await learner.delete("/threads/diffusion")
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(page.locator(".welcome")).to_be_visible()
    await expect(page.locator(".threads li")).to_have_text(["Explain active transport"])


async def test_no_message_shows_an_id_a_field_path_or_a_command(page):
    await page.goto("/")
    await expect(page.locator(".welcome")).to_be_visible()
    gone = "0123456789abcdef"
    calls = [["get", f"{kind}/{gone}"] for kind in ("requests", "threads", "artifacts", "documents", "quizzes")]
    calls += [["remove", f"{kind}/{gone}"] for kind in ("cards", "memory", "plans")]
    calls += [
        ["post", f"requests/{gone}/control", {"action": "cancel"}],
        ["patch", f"tasks/{gone}", {"completed": True}],
        ["get", f"threads/{gone * 5}"],
        ["post", "cards", {"front": "", "back": "x" * 100_000}],
    ]
    said = await page.evaluate(
        "async (calls) => { const api = await import('./page/state/api.js');"
        "return Promise.all(calls.map(([how, ...rest]) => api[how](...rest).catch((error) => error.message))) }",
        calls,
    )
    assert [each for each in said if re.search(r"0123|`|\w\.\w|_|did not work", each)] == []
    assert said[-1].startswith("The front cannot be empty. The back can be at most")

    reworded = {
        "x has no model called y. Check STUDYBUS_MODEL; with Ollama, run `ollama pull y`.": "x has no model called y.",
        "It fell silent (STUDYBUS_MODEL_IDLE_SECONDS).": "It fell silent.",
        "MY_NOTES.pdf (2 MB) is locked. Save it again.": "MY_NOTES.pdf (2 MB) is locked. Save it again.",
    }
    reword = "(texts) => import('./page/state/plain.js').then(({plainly}) => texts.map(plainly))"
    assert await page.evaluate(reword, list(reworded)) == list(reworded.values())


async def test_the_focus_stays_where_a_keyboard_user_left_it(page, learner):
    await with_threads(learner, "osmosis", "diffusion")
    await page.goto("/#/thread/osmosis")
    await expect(page.get_by_label("Your request")).to_be_focused()
    row = page.locator(".threads a", has_text="Explain diffusion")
    await row.focus()
    await finish(learner, thread="diffusion", text="Explain active transport")
    await expect(page.locator(".threads .unread")).to_have_count(1)
    await expect(row).to_be_focused()

    await page.locator(".chips .chip", has_not_text=re.compile("Quiz|cards")).first.focus()
    await page.keyboard.press("Enter")
    await expect(page.locator("main .exchange[data-status=done]")).to_have_count(2)
    await expect(page.locator("main .exchanges :focus")).to_have_count(1)


async def test_a_quiz_that_opens_by_itself_leaves_a_keyboard_user_in_their_place(page, learner):
    await with_threads(learner, "osmosis")
    await page.goto("/#/thread/osmosis")
    await expect(page.get_by_label("Your request")).to_be_focused()
    row, timeline = page.locator(".threads a").first, link(page, "Timeline and cost").first
    await row.focus()
    await finish(learner, thread="osmosis", text="Quiz me on osmosis")
    await expect(page.locator(".panel .stem")).to_be_visible()
    await page.evaluate("new Promise((done) => setTimeout(done))")  # When the quiz would take the focus.
    await expect(row).to_be_focused()

    await timeline.focus()
    await page.keyboard.press("Enter")
    await expect(page.locator(".panel :focus")).to_have_count(1)
    await page.keyboard.press("Escape")
    await expect(timeline).to_be_focused()


async def test_every_screen_fits_a_phone_with_large_text(browser, website):
    async with website.own.client() as me:
        document = (await me.post("/sample")).json()["document"]["id"]
        told = await finish(me, thread="all", text="I am a beginner. Explain osmosis, then quiz me on it")
        plan = await finish(me, thread="all", steps=step("planner", days=5))
        await me.post("/cards", json={"front": "What is an aquaporin?", "back": "A channel for water."})
    screens = ["new", "thread/all", "today", "cards", "review", "readiness", "library", "memory", "settings", "model"]
    beside = [f"artifact={each['artifacts'][-1]['id']}" for each in (told, plan)]
    beside += [f"trace={told['request']}", f"document={document}"]
    found = {}
    async with page_of(browser, website.own, **PHONE) as phone:
        await phone.goto("/#/settings")
        await expect(phone.locator("h1")).to_have_text("Settings")
        for place in screens + [f"memory?{each}" for each in beside]:
            await phone.evaluate(GO, f"#/{place}")
            await expect(phone.locator(".panel h2" if "?" in place else "main h1").first).to_be_attached()
            await expect(phone.locator(".pending")).to_have_count(0)
            found[place] = await misfits_of(phone)
            if place == "memory":  # The other screens meet axe-core in the tests of what they show.
                found[place] += await faults_of(phone)
        await phone.goto("/#/model")
        await phone.get_by_role("radio", name="Another server").check()
        found["a server's form"] = await faults_of(phone) + await misfits_of(phone)
        await button(phone, "Menu").click()
        found["menu"] = await misfits_of(phone)
    async with page_of(browser, website, **PHONE) as phone:
        await phone.goto("/")
        await expect(phone.locator("h1")).to_have_text("Sign in")
        found["sign-in"] = await faults_of(phone) + await misfits_of(phone)
    faults = [f"{place}: {fault}" for place, each in found.items() for fault in each]
    assert not faults, "\n".join(faults)
