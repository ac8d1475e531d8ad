"""One JSON object a line, with the trace id. An error's message may hold a learner's words, so it is left out."""

import datetime as dt
import json
import logging
import traceback
from typing import Literal

from opentelemetry import trace

from studybus.settings import Settings, SettingsGroup


class LogSettings(SettingsGroup):
    log_level: Literal["debug", "info", "warning", "error"] = "info"


class JsonLines(logging.Formatter):
    def __init__(self, service: str, with_content: bool) -> None:
        super().__init__()
        self._service = service
        self._with_content = with_content

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": dt.datetime.fromtimestamp(record.created, dt.UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": record.getMessage(),
        }
        if (current := trace.get_current_span().get_span_context()).is_valid:
            line |= {"trace_id": f"{current.trace_id:032x}", "span_id": f"{current.span_id:016x}"}
        if record.exc_info and (error := record.exc_info[1]):
            line |= {"error": type(error).__name__, "stack": "".join(traceback.format_tb(error.__traceback__))}
            if self._with_content:
                line["error_message"] = str(error)
        return json.dumps(line)


def log_as_json(service: str, settings: Settings, *, verbose: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(service, settings.trace_content))
    # Libraries log URLs and bodies below this level.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for package in ("studybus", "studybus_services"):
        logging.getLogger(package).setLevel("DEBUG" if verbose else settings.group(LogSettings).log_level.upper())
