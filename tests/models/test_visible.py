import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studybus.models.visible import VisibleText, visible


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<think>key is C</think>\n\nHint", "Hint"),
        ("A <thinking>key is C</thinking>hint", "A hint"),
        ("key is C</think>Hint", "Hint"),
        ("<think>key is C", ""),
        ("<thi\x00nk>key is C</think>Hint", "Hint"),
        ("Models write `<think>` and `</think>`.", "Models write `<think>` and `</think>`."),
        ("The <think> tag opens it.", "The <think> tag opens it."),
        ("a<b and x <thin", "a<b and x <thin"),
        ("One\r\n\tTwo\x0c\x1b\x85", "One\n\tTwo"),
    ],
)
def test_what_a_learner_sees(text, shown):
    assert visible(text).text == shown


pieces = st.sampled_from(
    ["<think>", "</think>", "<thinking>", "<", "think>", "`", " ", "a", "\x00", "\ud83d", "\ude00"]
)


@settings(max_examples=400)
@given(st.lists(pieces).map("".join), st.lists(st.integers(1, 9), min_size=1))
def test_the_stream_shows_the_stored_text_wherever_it_is_cut(text, sizes):
    stream, shown, rest, turn = VisibleText(), {}, text, 0
    while rest:
        size, turn = sizes[turn % len(sizes)], turn + 1
        stream.feed(rest[:size])
        rest = rest[size:]
        shown[stream.restarts] = shown.get(stream.restarts, "") + stream.take()
    stream.end()
    last_draft = shown.get(stream.restarts, "") + stream.take()
    assert last_draft.encode().decode().rstrip() == visible(text).text
