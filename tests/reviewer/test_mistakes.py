from studybus.contracts.lessons import RECENT_MISTAKES
from tests.reviewer.stage import OPTIONS


async def test_a_mistake_names_the_option_that_was_chosen_until_it_is_put_right(stage):
    await stage.answer(1, "A")
    (mistake,) = (await stage.call(RECENT_MISTAKES)).mistakes
    assert (mistake.number, mistake.chosen, mistake.answer) == (1, OPTIONS[0], OPTIONS[1])
    assert not (await stage.call(RECENT_MISTAKES, "other")).mistakes
    await stage.answer(1, "B")
    assert not (await stage.call(RECENT_MISTAKES)).mistakes
