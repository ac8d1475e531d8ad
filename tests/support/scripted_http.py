"""The HTTP side of a scripted model server: plain asyncio, so that hundreds of slow streams cost little."""

import asyncio
import contextlib
import inspect
import json
import threading

from tests.support.model_script import HttpError, as_reply


class ScriptedServer:
    """Gives `replies` in order, then `otherwise` for ever.

    A reply is text, a dict or pydantic model (sent as JSON), a Reply, an HttpError, or a function (async too) from the
    request's body to one of those. `requests` holds the bodies that passed the API's rules and `refused` why others
    did not. `active` and `peak` count requests in progress; `abandoned` those whose client hung up.
    """

    path: str
    KEY = "dummy-key"

    def __init__(self, *replies, otherwise=None):
        self.replies = list(replies)
        self.otherwise = otherwise
        self.pages = {}
        self.requests = []
        self.refused = []
        self.active = self.peak = self.abandoned = self.connections = 0
        self._open = set()

    async def __aenter__(self):
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: _Connection(self), "127.0.0.1", 0, backlog=2048)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_error):
        self._server.close()
        for connection in list(self._open):
            connection.transport.abort()
        while self._open or self.active:
            await asyncio.sleep(0)

    @contextlib.contextmanager
    def in_thread(self):
        """For tests that block, or run no event loop."""
        loop = asyncio.new_event_loop()
        thread = threading.Thread(target=loop.run_forever, daemon=True)
        thread.start()
        try:
            yield asyncio.run_coroutine_threadsafe(self.__aenter__(), loop).result()
        finally:
            asyncio.run_coroutine_threadsafe(self.__aexit__(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    def objection(self, headers, body):
        """The HttpError that the real API would answer with, if any."""
        raise NotImplementedError

    def error_body(self, error):
        raise NotImplementedError

    def events(self, body, reply):
        """The stream as three lists of bytes: before the first token, the tokens, and the end."""
        raise NotImplementedError

    def error_event(self):
        raise NotImplementedError

    async def answer(self, connection, path, headers, content):
        if path in self.pages:
            return connection.send(200, json.dumps(self.pages[path]))
        if path != self.path:
            return connection.send(404, "404 page not found")
        body = json.loads(content)
        if reply := self.objection(headers, body):
            self.refused.append(reply.message)
        else:
            self.requests.append(body)
            reply = await self._next_reply(body)
        if isinstance(reply, HttpError):
            return connection.send(reply.status, json.dumps(self.error_body(reply)), reply.headers)
        return await self._stream(connection, body, reply)

    async def _next_reply(self, body):
        line = self.replies.pop(0) if self.replies else self.otherwise
        line = line(body) if callable(line) else line
        line = await line if inspect.isawaitable(line) else line
        return HttpError(400, message="The script has no reply left") if line is None else as_reply(line)

    async def _stream(self, connection, body, reply):
        if reply.fault == "hang":
            await asyncio.Future()
        connection.transport.write(
            b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
        )
        opening, tokens, ending = ([], [], []) if reply.fault == "empty" else self.events(body, reply)
        connection.chunk(opening)
        if reply.hold:
            await reply.hold.wait()
        if reply.first_token_seconds:
            await asyncio.sleep(reply.first_token_seconds)
        if reply.chunk_seconds:
            for token in tokens:
                connection.chunk([token])
                await asyncio.sleep(reply.chunk_seconds)
        else:
            connection.chunk(tokens)
        if reply.fault == "stall":
            await asyncio.Future()
        if reply.fault == "reset":
            return connection.transport.close()
        endings = {"cut": [], "error": [self.error_event()], "garbage": [b"event: message\ndata: {oops\n\n"]}
        connection.chunk(endings.get(reply.fault, ending))
        return connection.transport.write(b"0\r\n\r\n")


class _Connection(asyncio.Protocol):
    def __init__(self, server):
        self._server = server
        self._received = b""
        self._answering = None

    def connection_made(self, transport):
        self.transport = transport
        self._server.connections += 1
        self._server._open.add(self)

    def connection_lost(self, _error):
        self._server._open.discard(self)
        if self._answering and self._answering.cancel():
            self._server.abandoned += 1

    def data_received(self, data):
        self._received += data
        head, whole, content = self._received.partition(b"\r\n\r\n")
        if not whole:
            return
        first, *lines = head.decode().split("\r\n")
        headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
        if len(content) < int(headers.get("content-length", 0)):
            return
        self._received, server = b"", self._server
        server.active += 1
        server.peak = max(server.peak, server.active)
        self._answering = asyncio.create_task(server.answer(self, first.split()[1].partition("?")[0], headers, content))
        self._answering.add_done_callback(self._answered)

    def _answered(self, task):
        self._server.active -= 1
        if not task.cancelled() and task.exception():
            self.transport.abort()
            task.result()

    def send(self, status, text, headers=None):
        content = text.encode()
        fields = {"content-type": "application/json", "content-length": len(content), **(headers or {})}
        head = f"HTTP/1.1 {status} Scripted\r\n" + "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        self.transport.write(f"{head}\r\n".encode() + content)

    def chunk(self, events):
        if content := b"".join(events):
            self.transport.write(b"%x\r\n%b\r\n" % (len(content), content))
