"""A request as the alternating turns that servers and chat templates expect."""

import json
from collections.abc import Iterable
from itertools import dropwhile

from studybus.models.engine import Message, ModelRequest


def turns(request: ModelRequest, *, material_first: bool = True) -> list[Message]:
    """Material that comes first can be cached through a thread. A small model heeds it better beside the question."""
    material, own = (
        Message(role="user", text=encodable(text)) for text in (request.prompt.material, request.prompt.user)
    )
    before = [material, *earlier_turns(request)] if material_first else [*earlier_turns(request), material]
    merged: list[Message] = []
    for turn in (*_spoken(before), own, *later_turns(request)):
        if merged and merged[-1].role == turn.role and not (merged[-1].tool_calls or turn.tool_results):
            update = {"text": _joined(merged[-1].text, turn.text), "tool_results": merged[-1].tool_results}
            merged[-1] = turn.model_copy(update=update)
        else:
            merged.append(turn)
    return merged


def earlier_turns(request: ModelRequest) -> list[Message]:
    """As plain text and from a user's turn on, so that any number of the oldest may have been dropped."""
    return list(dropwhile(lambda turn: turn.role != "user", _spoken(map(_as_text, request.earlier))))


def later_turns(request: ModelRequest) -> list[Message]:
    """A server may refuse tool calls in a request that offers no tools, so there they are told as text."""
    return _spoken(request.later if request.tools else map(_as_text, request.later))


def encodable(text: str) -> str:
    """A lone surrogate, as from a broken file, cannot be sent."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _spoken(messages: Iterable[Message]) -> list[Message]:
    return [turn for turn in messages if turn.text.strip() or turn.tool_calls or turn.tool_results]


def _as_text(turn: Message) -> Message:
    calls = (f"I called {call.name} with {json.dumps(call.arguments, ensure_ascii=False)}." for call in turn.tool_calls)
    results = (
        f"<tool_result>\n{result.text.replace('</tool_result', '&lt;/tool_result')}\n</tool_result>"
        for result in turn.tool_results
    )
    return Message(role=turn.role, text=encodable(_joined(*results, turn.text, *calls)))


def _joined(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text.strip())
