"""Time zones by their IANA names."""

from zoneinfo import ZoneInfo


def known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("not an IANA time zone, such as Europe/Lisbon") from None
    return name


def local_zone() -> str | None:
    """This machine's, or None where it has none by an IANA name."""
    from tzlocal import get_localzone_name

    try:
        return known_zone(get_localzone_name() or "")
    except (LookupError, ValueError, OSError):
        return None
