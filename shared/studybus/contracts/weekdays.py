"""Days of the week, as a step or a refit names them."""

import datetime as dt
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

_Name = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
WEEKDAYS: tuple[_Name, ...] = get_args(_Name)


def _in_full(typed: object) -> object:
    start = typed.strip().capitalize() if isinstance(typed, str) else ""
    return next((name for name in WEEKDAYS if len(start) >= 3 and name.startswith(start)), typed)


def _day_off(typed: object) -> object:
    if isinstance(typed, dt.date) or (typed := _in_full(typed)) in WEEKDAYS:
        return typed
    try:
        return dt.date.fromisoformat(str(typed).strip())
    except ValueError:
        raise ValueError("a day off is a weekday's name, or a date as YYYY-MM-DD") from None


Weekday = Annotated[_Name, BeforeValidator(_in_full)]
DayOff = Annotated[_Name | dt.date, BeforeValidator(_day_off)]
Hours = Annotated[float, Field(ge=0.25, le=12)]
