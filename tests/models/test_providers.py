"""What each provider's documentation asks of a client."""

import base64
import io
import json
from dataclasses import replace
from typing import get_args

import pytest
from anthropic.types import Model as Listed
from PIL import Image

from studybus.errors import ModelUnavailable
from studybus.models.engine import PICTURES_UNSEEN, Message, ModelRequest, Picture
from studybus.models.prices import priced
from tests.models.calling import PROMPT, SEARCH, answered, calling
from tests.support.model_servers import ClaudeServer, HttpError, OpenAIServer, Reply
from tests.support.pictures import picture_bytes

WITH_PHOTO = replace(PROMPT, pictures=(Picture(label="The learner's photo", upload="p"),))
REFUSAL = Reply("I", stop="refusal", refused_as="bio")


async def test_claudes_refusal_is_put_to_another_model_and_its_category_is_named():
    async with calling(server := ClaudeServer(REFUSAL, "It stores energy.")) as caller:
        assert await caller.model.text(PROMPT) == "It stores energy."
    assert [body["model"] for body in server.requests] == ["claude-sonnet-5-6", "claude-haiku-5-5"]
    assert caller.notices == [
        "Claude declined to answer this (as “bio”), so claude-haiku-5-5 was asked in place of claude-sonnet-5-6."
    ]


async def test_a_second_refusal_is_final():
    async with calling(server := ClaudeServer(otherwise=REFUSAL), STUDYBUS_REFUSAL_MODEL="claude-opus-5-6") as caller:
        with pytest.raises(ModelUnavailable, match=r"declined to answer this \(as “bio”\)"):
            await caller.model.text(PROMPT)
    assert [body["model"] for body in server.requests] == ["claude-sonnet-5-6", "claude-opus-5-6"]


async def test_the_material_is_the_same_cached_prefix_at_each_turn_of_a_thread():
    prompt, said = replace(PROMPT, material="The chapter."), [Message(role=r, text=r) for r in ("user", "assistant")]
    async with calling(server := ClaudeServer("One.", "Two.")) as caller:
        await caller.model.text(prompt)
        await caller.model.text(prompt, earlier=said)
    first, second = (body["messages"] for body in server.requests)
    cached = {"type": "text", "text": "The chapter.", "cache_control": {"type": "ephemeral"}}
    assert first[0]["content"][0] == second[0]["content"][0] == cached
    assert "cache_control" in second[1]["content"][-1]


async def test_a_history_saved_with_its_correction_keeps_its_thinking_valid():
    calls = Reply(thinking="Search first.", tool_calls=[("search", {"query": "ATP"})])
    async with calling(server := ClaudeServer(Reply("So", stop="max_tokens"), calls, "Done.")) as caller:
        turn = await caller.model.complete(request := ModelRequest(PROMPT, tools=[SEARCH]))
        await caller.model.complete(replace(request, later=[*turn.corrections, *answered(turn, "Found.")]))
    assert len(server.requests) == 3
    assert server.requests[2]["messages"][1]["content"][0]["type"] == "thinking"


@pytest.mark.parametrize("serve", [ClaudeServer, OpenAIServer])
async def test_a_picture_is_sent_with_its_label_and_no_larger_than_a_model_reads(serve):
    async with calling(server := serve("A cell.")) as caller:
        caller.pictures["p"] = picture_bytes((3136, 100))
        await caller.model.text(WITH_PHOTO)
    label, image, question = server.requests[0]["messages"][-1]["content"]
    packed = image["source"]["data"] if serve is ClaudeServer else image["image_url"]["url"].partition(",")[2]
    assert (label["text"], question["text"]) == ("The learner's photo", PROMPT.user)
    assert Image.open(io.BytesIO(base64.b64decode(packed))).size == (1568, 50)


async def test_a_model_that_takes_no_pictures_answers_without_them_and_both_are_told():
    server = OpenAIServer(HttpError(500, message="this model is missing data required for image input"), "I cannot.")
    async with calling(server) as caller:
        caller.pictures["p"] = picture_bytes()
        assert await caller.model.text(WITH_PHOTO) == "I cannot."
    assert caller.notices == [PICTURES_UNSEEN]
    assert "cannot see" in server.requests[1]["messages"][-1]["content"]


async def test_a_picture_that_has_expired_is_a_notice():
    async with calling(ClaudeServer("Fine.")) as caller:
        await caller.model.text(WITH_PHOTO)
    assert "no longer kept" in caller.notices[0]


async def test_a_compatible_server_is_told_not_to_think_unless_asked_or_it_refuses():
    refusal = HttpError(400, message="Unsupported value: 'reasoning_effort' does not support 'none'")
    async with calling(server := OpenAIServer("A.", refusal, "B.", "C.")) as caller:
        await caller.model.complete(ModelRequest(PROMPT, reasoning=True))
        assert [await caller.model.text(PROMPT) for _ in range(2)] == ["B.", "C."]
    assert [body.get("reasoning_effort") for body in server.requests] == [None, "none", None, None]


async def test_a_failed_tool_call_from_groq_is_corrected_like_any_malformed_reply():
    failed = HttpError(400, "invalid_request_error", "Failed to call a function.", code="tool_use_failed")
    async with calling(server := OpenAIServer(failed, "Done.")) as caller:
        assert (await caller.model.complete(ModelRequest(PROMPT, tools=[SEARCH]))).message.text == "Done."
    assert "did not fit the tool's schema" in json.dumps(server.requests[1])


def test_every_model_that_the_sdk_lists_has_a_price():
    names = get_args(get_args(Listed)[0])
    assert len(names) > 10
    assert [name for name in names if not priced(name, {}, fresh=1000, output=1000).cost_usd] == []
