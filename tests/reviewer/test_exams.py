import datetime as dt
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from benchmarks import study_simulation
from studybus.agents.service import answers
from studybus.contracts import history
from studybus.testing.memory import MemoryHistory
from studybus_services.reviewer.scheduling import DAY, Memory, due_days, reviewed, run_up_start
from tests.reviewer.stage import START, staged

TODAY = START.date()
EXAM = TODAY + DAY * 6
histories = st.lists(st.tuples(st.integers(0, 60), st.sampled_from(["again", "hard", "good", "easy"])), max_size=5)


async def well_known(stage, front, **fields):
    card = await stage.review((await stage.add(front, **fields)).id, "easy")
    return card.id


async def due_of(stage, card):
    return next(each.due for each in await stage.cards() if each.id == card)


@given(st.lists(histories, max_size=25), st.integers(2, 40), st.sets(st.integers(0, 37)))
def test_every_card_is_seen_in_the_run_up_whichever_days_are_missed(pasts, days, missed):
    exam, deck = TODAY + DAY * days, {}
    for number, past in enumerate(pasts):
        deck[str(number)] = Memory(wanted=TODAY)
        for ago, rating in sorted(past, reverse=True):
            deck[str(number)] = reviewed(deck[str(number)], rating, TODAY - DAY * ago)
    start = run_up_start(exam, len(deck))
    for today in (TODAY + DAY * ahead for ahead in range(days) if ahead not in missed or ahead == days - 1):
        for card, due in due_days(deck, today, start, exam, {}).items():
            assert due <= deck[card].wanted
            if due <= today:
                deck[card] = reviewed(deck[card], "easy", today)
    assert all(memory.seen >= start for memory in deck.values())


def test_a_large_deck_is_spread_evenly_with_the_firmest_cards_first():
    exam = TODAY + DAY * 12
    deck = {str(at): Memory(exam + DAY * 9, TODAY - DAY * 9, 3, 30 + at, 5) for at in range(400)}
    due = due_days(deck, TODAY, run_up_start(exam, 400), exam, {exam - DAY: 20})
    assert sorted(Counter(due.values()).values()) == [22] + [42] * 9
    assert (due["399"], due["0"]) == (exam - DAY * 10, exam - DAY)


async def test_cards_follow_an_exam_that_is_set_moved_and_dropped(stage):
    card = await well_known(stage, "Front")
    unhurried = await due_of(stage, card)
    assert unhurried > EXAM
    for exam in (EXAM, EXAM - DAY * 4):
        stage.planner.exam_on(exam)
        assert await due_of(stage, card) == exam - DAY
    stage.planner.plans = []
    assert await due_of(stage, card) == unhurried


async def test_a_days_cards_run_out_and_each_comes_up_once_more(stage):
    stage.planner.exam_on(EXAM)
    for number in range(9):
        await well_known(stage, f"Front {number}")
    sittings = []
    for _ in range(6):
        stage.wait(1)
        sittings.append([(await stage.review(card.id, "good")).id for card in await stage.cards(due=True)])
        assert await stage.cards(due=True) == []
    assert [len(sitting) for sitting in sittings] == [0, 0, 3, 3, 3, 0]
    assert len({card for sitting in sittings for card in sitting}) == 9


async def test_an_exam_moves_only_the_cards_that_it_is_about(stage):
    stage.planner.exam_on(EXAM, course="bio")
    ours, other = await well_known(stage, "One", course="bio"), await well_known(stage, "Two", course="art")
    assert await due_of(stage, ours) < EXAM < await due_of(stage, other)
    sourced = (await stage.review((await stage.answer(1, "a")).card, "easy")).id
    stage.planner.exam_on(EXAM, only="rome.md")
    assert await due_of(stage, sourced) > EXAM


async def test_the_exam_is_remembered_while_the_planner_is_down(stage):
    stage.planner.exam_on(EXAM)
    await well_known(stage, "One")
    stage.planner.down = True
    stage.wait(1)
    await well_known(stage, "Two")
    assert [card.due < EXAM for card in await stage.cards()] == [True, True]


async def test_an_exam_that_was_only_mentioned_counts_too():
    class Remembering(MemoryHistory):
        @answers(history.LIST_FACTS)
        async def told(self, learner, _nothing):
            values = ("soon", None, "2020-01-01", EXAM.isoformat())
            return history.Facts(facts=[history.Fact(id="e", kind="exam", text="Exam", value=each) for each in values])

    async with staged(Remembering()) as stage:
        assert await due_of(stage, await well_known(stage, "Front")) == EXAM - DAY
        assert "Sunday 7 March, in 6 days" in (await stage.made()).text


async def test_the_first_of_several_exams_does_not_pass_for_the_one_that_was_asked_about():
    async with staged() as stage:
        stage.planner.exam_on(EXAM + DAY)
        later = stage.planner.plans
        stage.planner.exam_on(EXAM, course="Law")
        stage.planner.plans += later
        assert "You have exams on 2 days. The first is on Sunday 7 March" in (await stage.made()).text


def test_a_date_lived_twice_does_not_run_a_card_backwards():
    memory = reviewed(Memory(wanted=TODAY), "good", TODAY)
    assert reviewed(memory, "good", TODAY - dt.timedelta(days=1)) == reviewed(memory, "good", TODAY)


def test_the_schedule_beats_plain_fsrs_given_the_same_minutes():
    runs = [study_simulation.compare(study_simulation.Scenario(cards=60, minutes=30), seed) for seed in range(12)]
    for baseline in ("FSRS, same total", "FSRS, same each day"):
        leads = {
            measure: study_simulation.lead(
                *([getattr(run[name], measure) for run in runs] for name in ("studybus", baseline))
            )
            for measure in ("on_exam_day", "later", "minutes")
        }
        assert leads["on_exam_day"][0] > leads["on_exam_day"][1]
        assert leads["later"][0] >= 0
        assert abs(leads["minutes"][0]) < 1


async def test_a_sitting_opens_with_new_cards_and_ends_with_those_brought_forward(stage):
    stage.planner.exam_on(EXAM)
    early = await well_known(stage, "Early")
    overdue = (await stage.review((await stage.add("Overdue")).id, "hard")).id
    stage.wait(5)
    new = (await stage.add("New")).id
    assert [card.id for card in await stage.cards(due=True)] == [new, overdue, early]
