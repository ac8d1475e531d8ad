"""Every error leaves as `{"error": {"code", "message"}}`."""

from collections.abc import Mapping

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from studybus import disk
from studybus.bus.retrying import TRANSIENT_ERRORS
from studybus.contracts.records import Problem, Record, describe
from studybus.errors import DiskFull, NotFound, StudybusError, Unavailable

EXPECTED = (StudybusError, RequestValidationError, ValidationError, HTTPException, ClientDisconnect, *TRANSIENT_ERRORS)


class Failure(Record):
    error: Problem


class Refused(StudybusError):
    """By the gateway itself."""

    def __init__(self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message, code=code)
        self.status = status
        self.headers = headers


def refusal_for(error: Exception) -> Refused:
    if disk.was_full(error) or (isinstance(error, TRANSIENT_ERRORS) and disk.is_full()):
        return Refused(507, DiskFull.code, DiskFull().message)
    match error:
        case Refused():
            return error
        case NotFound():
            return Refused(404, error.code, error.message)
        case Unavailable():
            return Refused(503, error.code, error.message, {"Retry-After": "2"})
        case StudybusError(code="teacher_only" | "removed"):
            return Refused(403, error.code, error.message)
        case StudybusError():
            return Refused(500 if error.code == "internal_error" else 422, error.code, error.message)
        case RequestValidationError() | ValidationError():
            return Refused(422, "invalid_request", f"That is not valid: {describe(error)}.")  # type: ignore[arg-type]
        case HTTPException():
            code = "not_found" if error.status_code == 404 else "invalid_request"
            return Refused(error.status_code, code, f"{error.detail}.", error.headers)
        case ClientDisconnect():
            return Refused(400, "invalid_request", "The body ended early.")
    if isinstance(error, TRANSIENT_ERRORS):
        return refusal_for(Unavailable("The bus cannot be reached just now."))
    return Refused(500, "internal_error", "The gateway hit an internal error. Its log has the cause.")


def failure_of(error: Exception) -> Failure:
    refusal = refusal_for(error)
    return Failure(error=Problem(code=refusal.code, message=refusal.message.encode(errors="replace").decode()))


async def respond(_request: Request, error: Exception) -> Response:
    refusal = refusal_for(error)
    return Response(failure_of(refusal).model_dump_json(), refusal.status, refusal.headers, "application/json")
