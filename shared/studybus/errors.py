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
    """The model cannot do this work, so an agent may fall back. It is raised as one of the causes below."""

    code = "model_unavailable"


class NoModel(ModelUnavailable):
    """None is set up."""


class ModelCallFailed(ModelUnavailable):
    """The call itself failed, retries included."""


class UnusableReply(ModelUnavailable):
    """The model answered, but with nothing that the work can use."""


class ContextTooSmall(ModelUnavailable):
    """The least that the model must be shown does not fit its context."""


class NoCallsLeft(ModelUnavailable):
    """The request's budget cannot pay for the call."""


class Unavailable(StudybusError):
    """A service or its database cannot answer just now. Callers wait and try again."""

    code = "unavailable"


class DiskFull(Unavailable):
    code = "disk_full"

    def __init__(self, message: str = "The disk is full. Make room on it, then try again.") -> None:
        super().__init__(message)


class NotRunning(StudybusError):
    """There is no bus to connect to."""

    code = "not_running"


class Misconfigured(StudybusError):
    code = "misconfigured"
