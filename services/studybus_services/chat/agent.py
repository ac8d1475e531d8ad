"""The chat agent. Its replies skip the critic, so none is ever `verified`."""

from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.agents.outcomes import Outcome, Reply
from studybus.contracts.tasks import ChatTask
from studybus.errors import ModelUnavailable
from studybus.models.engine import ModelRequest
from studybus.tools.loop import Answer, ToolUser
from studybus.tools.mcp_servers import McpSettings
from studybus.tools.tool import Tool
from studybus.tools.web_search import web_search, web_search_enabled
from studybus_services.chat import offline
from studybus_services.chat.model import prompting
from studybus_services.chat.model.weather import weather
from studybus_services.chat.replies import model_reply
from studybus_services.chat.situation import look_around


class Chat(ToolUser[ChatTask]):
    name = "chat"
    task = ChatTask
    description = (
        "Greets, says what the assistant can do, and takes small talk, the weather, errands and whatever fits no "
        "other agent."
    )
    uses_mcp = True

    async def start(self) -> None:
        self.host.settings.group(McpSettings)  # A wrong setting should stop the start, not the first request.

    def own_tools(self, ctx: Context) -> Sequence[Tool]:
        return (weather, web_search) if web_search_enabled(ctx.settings) else (weather,)

    async def handle(self, ctx: Context, task: ChatTask) -> Outcome:
        message = _message(ctx, task)
        if ctx.engine == "offline" or not message:
            return Reply(offline.reply(ctx, message, await look_around(ctx)))
        if ctx.request.reasoning:
            return await self._reason(ctx, message)
        prompt = prompting.to_chat(ctx, message, await look_around(ctx))
        return await self.use_tools(ctx, task, prompt, earlier=prompting.thread(ctx), then=self.answered)

    async def answered(self, ctx: Context, task: ChatTask, answer: Answer) -> Outcome:
        return Reply(model_reply(ctx, answer))

    async def on_model_unavailable(self, ctx: Context, task: ChatTask, error: ModelUnavailable) -> Outcome:
        message = _message(ctx, task)
        if not offline.is_courtesy_or_help(message):
            raise error
        reply = offline.reply(ctx, message, await look_around(ctx))
        return Reply(reply.model_copy(update={"notices": [f"{error.message} This reply was made without it."]}))

    async def _reason(self, ctx: Context, message: str) -> Outcome:
        prompt, sources = await prompting.to_reason(ctx, message)
        size = ctx.model.reply_tokens(prompting.REASONED_TOKENS)
        request = ModelRequest(prompt, earlier=prompting.thread(ctx), max_tokens=size, reasoning=True)
        turn = await ctx.model.complete(request, stream=True)
        notices = [] if turn.thinking else ["The model gave no summary of its thinking."]
        answer = Answer(text=turn.message.text, sources=sources, used=[], notices=notices)
        return Reply(model_reply(ctx, answer).model_copy(update={"thinking": turn.thinking}))


def _message(ctx: Context, task: ChatTask) -> str:
    return (task.message or ctx.request.text or "").strip()
