"""Loading and calling the user's routing function."""

import asyncio
import inspect
import pkgutil
from typing import cast

from pydantic import Field

from studybus.agents.routing import Choice, Routing, RoutingFunction, Stop
from studybus.contracts.requests import Step
from studybus.errors import Failed, Misconfigured, StudybusError
from studybus.settings import Settings, SettingsGroup


class RoutingSettings(SettingsGroup):
    routing_function: str | None = Field(default=None, pattern=r"^[\w.]+:[\w.]+$")


def load_function(settings: Settings) -> RoutingFunction | None:
    name = settings.group(RoutingSettings).routing_function
    if name is None:
        return None
    try:
        function = pkgutil.resolve_name(name)
    except Exception as error:
        raise Misconfigured(
            f"STUDYBUS_ROUTING_FUNCTION names {name}, which could not be loaded ({type(error).__name__}: {error}). "
            "Install its package, or put its folder on PYTHONPATH."
        ) from error
    if not callable(function):
        raise Misconfigured(f"STUDYBUS_ROUTING_FUNCTION names {name}, which is not a function.")
    return cast(RoutingFunction, function)


async def choose(function: RoutingFunction, routing: Routing) -> Choice:
    try:
        # In a thread, so that a function that blocks holds up its own request alone.
        answer = await asyncio.to_thread(function, routing)
        choice: object = await answer if inspect.isawaitable(answer) else answer
    except StudybusError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        raise Failed(f"The routing function raised {cause}", code="misconfigured") from error
    if choice is None or isinstance(choice, Step | Stop):
        return choice
    raise Failed(
        f"The routing function returned {type(choice).__name__}. Return a Step, Stop() or None.", code="misconfigured"
    )
