"""Which files are recordings, and the type under which a browser plays each."""

from pathlib import PurePosixPath

_SUFFIXES = {
    "audio/mpeg": ".mp3",
    "audio/mp4": ".m4a .m4b",
    "audio/aac": ".aac",
    "audio/wav": ".wav",
    "audio/flac": ".flac",
    "audio/ogg": ".ogg .oga .opus",
    "audio/webm": ".weba",
    "audio/aiff": ".aif .aiff",
    "audio/x-caf": ".caf",
    "audio/amr": ".amr",
    "audio/x-ms-wma": ".wma",
    "video/mp4": ".mp4 .m4v .mov .3gp",
    "video/webm": ".webm .mkv",
    "video/ogg": ".ogv",
    "video/mpeg": ".mpg .mpeg",
    "video/x-msvideo": ".avi",
    "video/x-ms-wmv": ".wmv",
}
_TYPES = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
NO_SPEECH = "no_speech"
"""The code for a file that is named as a recording and holds no speech. One found in a folder is skipped."""


def recording_type(name: str) -> str | None:
    return _TYPES.get(PurePosixPath(name).suffix.lower())
