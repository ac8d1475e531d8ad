"""What can go wrong, by who has to act on it."""


class StudybusError(Exception):
    """A failure with a stable `code` and a message that a learner can act on."""

    code = "failed"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        if code is not None:
            self.code = code


class Declined(StudybusError):
    """Nothing broke: the material cannot serve, or the learner is asked something (`needs_input`)."""

    code = "not_in_material"


class Failed(StudybusError):
    """The work cannot be done, and trying again would not help. A delegate's failure returns to its caller."""


class NotFound(Failed):
    code = "not_found"


class Invalid(Failed):
    code = "invalid_request"


class Fatal(StudybusError):
    """Ends the whole request at once, whoever was called by whom. Never shown to a model."""


class LimitExceeded(Fatal):
    code = "budget_exceeded"


class ModelRejected(Fatal):
    """A wrong key or model name: falling back would hide it."""

    code = "model_rejected"


class ModelUnavailable(Failed):
    """No usable reply came from the model, retries included."""

    code = "model_unavailable"


class Unavailable(StudybusError):
    """A service or its database cannot answer just now. Callers wait and try again."""

    code = "unavailable"


class NotRunning(StudybusError):
    """There is no bus to connect to."""

    code = "not_running"


class Misconfigured(StudybusError):
    code = "misconfigured"
