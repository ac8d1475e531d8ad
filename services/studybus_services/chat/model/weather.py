"""The weather, from Open-Meteo."""

from typing import Annotated, Any

from pydantic import Field

from studybus.agents.context import Context
from studybus.contracts.requests import Location
from studybus.errors import Failed
from studybus.models.options import Address
from studybus.settings import SettingsGroup
from studybus.tools.fetching import fetch_json
from studybus.tools.tool import tool

_DAILY = ("weather_code", "temperature_2m_min", "temperature_2m_max", "precipitation_probability_max")
_REGIONS = ("country", "country_code", "admin1", "admin2")
_SKIES = {
    (0,): "clear",
    (1,): "mainly clear",
    (2,): "partly cloudy",
    (3,): "overcast",
    (45, 48): "fog",
    (51, 53, 55): "drizzle",
    (56, 57, 66, 67): "freezing rain",
    (61, 63): "rain",
    (65,): "heavy rain",
    (71, 73, 77): "snow",
    (75,): "heavy snow",
    (80, 81, 82): "rain showers",
    (85, 86): "snow showers",
    (95, 96, 99): "thunderstorms",
}


class WeatherSettings(SettingsGroup):
    weather_base_url: Address = "https://api.open-meteo.com"
    geocoding_base_url: Address = "https://geocoding-api.open-meteo.com"


@tool(repeatable=True)
async def weather(
    ctx: Context,
    place: Annotated[
        str | None, Field(max_length=200, description="'Town' or 'Town, Country'. Leave out for where the learner is")
    ] = None,
    days: Annotated[int, Field(ge=1, le=16, description="Days to forecast, today included")] = 3,
) -> str:
    """The weather now, and the daily forecast."""
    options, hint = ctx.settings.group(WeatherSettings), (place or "").strip() or ctx.request.location
    if not hint:
        raise Failed("The learner's location is not known. Ask them which place they mean.")
    try:
        where = hint if isinstance(hint, Location) else await _locate(options, hint)
        forecast = await _get(
            f"{options.weather_base_url}/v1/forecast",
            latitude=round(where.latitude, 2),
            longitude=round(where.longitude, 2),
            current="temperature_2m,weather_code,wind_speed_10m",
            daily=",".join(_DAILY),
            forecast_days=days,
            timezone="auto",
        )
        return _told(where.name or "the learner's location", forecast)
    except (KeyError, TypeError, ValueError, AttributeError):
        raise Failed("Open-Meteo sent a reply that cannot be read.") from None


async def _locate(options: WeatherSettings, place: str) -> Location:
    """The search takes a bare name, so what follows a comma picks among the places found."""
    name, *regions = (part.strip() for part in place.split(","))
    found = (await _get(f"{options.geocoding_base_url}/v1/search", name=name, count=20)).get("results")
    if not found:
        raise Failed(f"No place called “{name}” was found.")
    wanted = {region.casefold() for region in regions}
    best = max(found, key=lambda each: len(wanted & {str(each.get(key)).casefold() for key in _REGIONS}))
    label = ", ".join(dict.fromkeys(filter(None, (best["name"], best.get("admin1"), best.get("country")))))
    return Location(latitude=best["latitude"], longitude=best["longitude"], name=label[:200])


async def _get(url: str, **parameters: str | float) -> dict[str, Any]:
    status, reply = await fetch_json("Open-Meteo", "GET", url, params=parameters)
    if status != 200 or reply.get("error"):
        raise Failed(f"Open-Meteo refused: {str(reply.get('reason') or f'status {status}')[:200]}")
    return reply


def _told(place: str, forecast: dict[str, Any]) -> str:
    now, daily = forecast["current"], forecast["daily"]
    lines = [
        f"Weather for {place}, from Open-Meteo.",
        f"Now ({now['time']} local time): {_sky(now['weather_code'])}, {_amount(now['temperature_2m'], ' °C')}, "
        f"wind {_amount(now['wind_speed_10m'], ' km/h')}.",
    ]
    for day, code, low, high, rain in zip(daily["time"], *(daily[name] for name in _DAILY), strict=True):
        span = f"{_amount(low, '')} to {_amount(high, ' °C')}"
        lines.append(f"{day}: {_sky(code)}, {span}, chance of rain or snow {_amount(rain, '%')}.")
    return "\n".join(lines)


def _sky(code: int | None) -> str:
    return next((words for codes, words in _SKIES.items() if code in codes), "sky unknown")


def _amount(value: float | None, unit: str) -> str:
    return "unknown" if value is None else f"{value:g}{unit}"
