"""What every call passes before any route sees it, so that a new route is closed by default."""

from pydantic_core import from_json
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from studybus_services.gateway import problems
from studybus_services.gateway.access.origins import check_host, check_origin
from studybus_services.gateway.problems import Refused
from studybus_services.gateway.settings import MAX_BODY_BYTES
from studybus_services.gateway.state import GatewayState

PROBES = ("/healthz", "/readyz")
_PUBLIC = ("/", "/openapi.json", "/auth", "/auth/callback")  # The provider's site sends the browser to the last.
_SIGNING_IN_OR_OUT = (
    ("POST", "/api/v1/session"),
    ("DELETE", "/api/v1/session"),
    ("POST", "/auth/login"),
    ("POST", "/auth/logout"),
)
_UPLOADS = (("POST", "/api/v1/documents"), ("POST", "/api/v1/images"), ("POST", "/api/v1/cards/import"))
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; media-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types rendered"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp, state: GatewayState) -> None:
        self._app = app
        self._state = state

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, path = Request(scope, receive), scope["path"]
        public = scope["method"] in ("GET", "HEAD") and (path in _PUBLIC or path.startswith("/page/"))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (_HEADERS | {"Cache-Control": "no-cache" if public else "no-store"}).items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            if path not in PROBES:  # They are called by a pod's address, and tell nothing.
                check_host(request.headers, self._state.address)
                if not public:
                    receive = await self._admit(request)
        except problems.EXPECTED as error:
            await (await problems.respond(request, error))(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    async def _admit(self, request: Request) -> Receive:
        route = (request.method, request.scope["path"])
        check_origin(request.headers, self._state.address)
        if route not in _SIGNING_IN_OR_OUT:
            request.state.person = await self._state.sign_in.person_of(request)
            request.state.learner = request.state.person.learner
            # Windows share a cookie, so one that still shows a learner must not act as the next who signed in.
            if request.headers.get("studybus-learner", request.state.learner) != request.state.learner:
                raise Refused(401, "other_learner", "Someone else has signed in on this browser. Sign in again.")
            self._state.calls.spend(request.state.learner)
        if route in _UPLOADS:
            return request.receive
        unread = [await _json_body(request)]

        async def receive() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await request.receive()

        return receive


async def _json_body(request: Request) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MAX_BODY_BYTES:
            message = f"A body holds at most {MAX_BODY_BYTES >> 20} MiB. Add longer text as a document."
            raise Refused(413, "too_large", message)
    try:
        # Stricter than the routes' parser, which lets through half characters, NaN and endless nesting.
        from_json(body or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise Refused(422, "invalid_request", f"The body is not JSON: {error}.") from None
    return bytes(body)
