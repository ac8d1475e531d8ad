"""A scripted Ollama: the compatible API, its list of models and its downloads."""

import asyncio
import json

from tests.support.model_servers import HttpError, OpenAIServer

GB = 10**9


class OllamaServer(OpenAIServer):
    """A download stops half way until `rest` is set, and then fails with `pull_error` if there is one."""

    def __init__(self, *replies, otherwise=None, context_tokens=16384):
        super().__init__(*replies, otherwise=otherwise, context_tokens=context_tokens)
        self.installed, self.pull_error, self.rest = (
            {"small:latest": GB, "nomic-embed-text:latest": GB},
            None,
            asyncio.Event(),
        )

    def objection(self, headers, body):
        if body["model"] not in self.installed:
            return HttpError(404, "not_found_error", f"model '{body['model']}' not found")
        return None

    async def answer(self, connection, path, headers, content):
        loaded = [{"name": name, "context_length": self.context_tokens} for name in self.installed]
        listed = [{"name": name, "size": size} for name, size in self.installed.items()]
        self.pages = {"/api/tags": {"models": listed}, "/api/ps": {"models": loaded}}
        if path != "/api/pull":
            return await super().answer(connection, path, headers, content)

        def say(**fields):
            connection.chunk([json.dumps(fields).encode() + b"\n"])

        connection.transport.write(b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n")
        say(status="pulling manifest")
        say(status="pulling a", digest="a", total=GB, completed=GB)
        say(status="pulling b", digest="b", total=3 * GB, completed=GB)
        await self.rest.wait()
        if self.pull_error:
            say(error=self.pull_error)
        else:
            self.installed[json.loads(content)["model"]] = 4 * GB
            say(status="success")
        return connection.transport.write(b"0\r\n\r\n")
