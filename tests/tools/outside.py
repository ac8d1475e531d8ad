"""Loopback stand-ins for Tavily and Open-Meteo, which follow their documented replies and errors."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

KEY = "tvly-dummy"
PLACES = [
    {"name": "Paris", "latitude": 48.85341, "longitude": 2.3488, "country": "France", "admin1": "Île-de-France"},
    {"name": "Paris", "latitude": 33.66094, "longitude": -95.55551, "country": "United States", "admin1": "Texas"},
]
FORECAST = {
    "current": {"time": "2026-10-26T09:15", "temperature_2m": 11.4, "weather_code": 3, "wind_speed_10m": 8.0},
    "daily": {
        "time": ["2026-10-26", "2026-10-27"],
        "weather_code": [61, None],
        "temperature_2m_min": [8.1, -2.0],
        "temperature_2m_max": [13.9, 4.5],
        "precipitation_probability_max": [80, None],
    },
}
PAGE = {"url": "https://example.org/axolotl", "title": "Axolotls", "content": "Axolotls regrow lost limbs in weeks."}


class Outside(ThreadingHTTPServer):
    """`instead`, as (status, body), replaces every reply. `seen` holds each path with its parameters."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.seen, self.instead, self.pages = [], None, [PAGE]
        url = f"http://127.0.0.1:{self.server_port}"
        self.env = {f"STUDYBUS_{name}_BASE_URL": url for name in ("TAVILY", "WEATHER", "GEOCODING")}
        self.env["TAVILY_API_KEY"] = KEY


@contextlib.contextmanager
def serving():
    with Outside() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        asked = dict(parse_qsl(url.query))
        self.server.seen.append((url.path, asked))
        if url.path == "/v1/forecast":
            return self._send(200, FORECAST)
        found = [place for place in PLACES if place["name"] == asked["name"]]
        return self._send(200, {"generationtime_ms": 0.5} | ({"results": found} if found else {}))

    def do_POST(self):
        self.server.seen.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        if self.headers["Authorization"] != f"Bearer {KEY}":
            return self._send(401, {"detail": {"error": "Unauthorized: missing or invalid API key."}})
        return self._send(200, {"results": self.server.pages})

    def _send(self, status, body):
        status, body = self.server.instead or (status, body)
        self.send_response(status)
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_arguments): ...
