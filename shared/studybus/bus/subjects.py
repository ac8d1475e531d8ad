"""Every subject and header. Those under `studybus.v1` are public; ids are checked before they get here."""

DEPTH = "Studybus-Depth"
PAYLOAD = "Studybus-Payload"
"""Names the blob that holds a body too large for one message."""
ERROR = "Studybus-Error"
MORE = "Studybus-More"
TRACEPARENT = "traceparent"
MESSAGE_ID = "Nats-Msg-Id"


def requests(learner: str) -> str:
    return f"studybus.v1.requests.{learner}"


def events(learner: str, request: str, kind: str) -> str:
    return f"studybus.v1.events.{learner}.{request}.{kind}"


def replay(learner: str, request: str) -> str:
    return f"studybus.v1.replay.{learner}.{request}"


def control(learner: str, request: str) -> str:
    return f"studybus.v1.control.{learner}.{request}"


def public_call(learner: str, name: str) -> str:
    return f"studybus.v1.calls.{learner}.{name}"


def stored_events(learner: str, request: str, kind: str) -> str:
    """The stream republishes what it stores here under `events`, so a rejected duplicate is never heard."""
    return f"studybus.internal.events.{learner}.{request}.{kind}"


def handoffs(agent: str) -> str:
    return f"studybus.internal.handoff.{agent}"


def deliveries(consumer: str) -> str:
    return f"studybus.internal.deliver.{consumer}"


def holding(consumer: str) -> str:
    """Asks every replica about one delivered message. Only the one that is working on it answers."""
    return f"studybus.internal.holding.{consumer}"


def call(service: str, name: str, learner: str) -> str:
    return f"studybus.internal.call.{service}.{name}.{learner}"


def ping(service: str) -> str:
    return f"studybus.internal.ping.{service}"
