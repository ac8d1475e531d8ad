from examples.grades import Goal
from studybus import Routing, Step, Stop


def route(routing: Routing) -> Step | Stop | None:
    """A learner who needs a high mark also gets a study plan."""
    if routing.calls >= 3:
        return Stop()
    if routing.last and routing.last.agent == "grades" and routing.state(Goal).mark_needed > 80:
        return Step.model_validate({"agent": "planner", "hours_per_day": 2})
    return None
