import datetime as dt
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from studybus.contracts.library import Section
from studybus.contracts.reviewing import Readiness, SectionReadiness
from studybus_services.planner.basis import Basis
from studybus_services.planner.description import describe
from studybus_services.planner.lessons import keyed
from studybus_services.planner.material import Material, informed
from studybus_services.planner.refitting import refit
from studybus_services.planner.schedule import lay_out

TODAY = dt.date(2026, 10, 26)


def day(number):
    return TODAY + dt.timedelta(days=number)


def section(name, words, document="book.pdf", pages=(None, None)):
    first, last = pages
    return Section(document=document, document_id=document, section=name, words=words, first_page=first, last_page=last)


def course(count=12, words=1500):
    return [section(f"Book > Part {n}", words) for n in range(count)]


def results(sections, standings):
    rows = [
        SectionReadiness(document=each.document, section=each.section, standing=standing)
        for each, standing in zip(sections, standings, strict=False)
    ]
    return Readiness(sections=rows)


def planned(sections, days=12, minutes=90, readiness=None, **terms):
    basis = Basis(series="s", first_day=TODAY, last_day=day(days - 1), exam_date=day(days), minutes=minutes, **terms)
    schedule = lay_out(informed(basis, Material(sections, readiness)), sections, TODAY)
    return describe(schedule), schedule.basis


def tick(plan, chosen):
    for week in plan.weeks:
        week.tasks[:] = [task.model_copy(update={"completed": task.completed or chosen(task)}) for task in week.tasks]


def by_day(tasks):
    minutes = Counter()
    for task in tasks:
        minutes[task.date] += task.minutes
    return minutes


def readings(plan):
    return [task for task in plan.tasks if task.activity == "read"]


def assert_sound(plan):
    assert all(plan.first_day <= task.date < plan.exam_date and task.minutes >= 5 for task in plan.tasks)
    assert max(by_day(plan.tasks).values(), default=0) <= plan.minutes_per_day
    assert len({task.id for task in plan.tasks}) == len(plan.tasks)


outlines = st.lists(
    st.builds(
        section,
        st.none() | st.lists(st.sampled_from("ABCD"), min_size=1, max_size=3).map(" > ".join),
        st.integers(0, 300) | st.integers(300, 15_000),
        st.sampled_from(["a.md", "b.pdf"]),
        st.sampled_from([(None, None), (1, 1), (3, 40)]),
    ),
    min_size=1,
    max_size=20,
).map(lambda sections: sorted(sections, key=lambda each: each.document))
standings = st.lists(st.sampled_from(["weak", "strong", "untested"]), max_size=20)
horizons = st.integers(1, 20) | st.integers(1, 100)
levels = st.sampled_from(["beginner", "basics", "intermediate", "advanced"])


@given(outlines, horizons, st.integers(30, 480), levels, standings)
def test_no_plan_overfills_a_day_passes_the_exam_or_loses_a_section_unsaid(sections, days, minutes, level, known):
    plan, basis = planned(sections, days, minutes, results(sections, known), level=level)
    assert_sound(plan)
    assert (plan.tasks[0].date, plan.tasks[0].activity, plan.tasks[-1].date) == (TODAY, "read", day(days - 1))
    read = {mark.split(":")[0] for task in readings(plan) for mark in basis.covers[task.id]}
    assert read == {span.key for span in keyed(sections)} or plan.dropped[0].startswith("Reading")


@given(outlines, st.integers(2, 20), st.integers(30, 480), st.data())
def test_no_run_of_refits_overfills_a_day_or_touches_finished_work(sections, days, minutes, data):
    plan, basis = planned(sections, days, minutes)
    for today in sorted(data.draw(st.lists(st.integers(0, days - 1), min_size=1, max_size=3))):
        chance = data.draw(st.randoms(use_true_random=True))
        tick(plan, lambda task, today=today, chance=chance: chance.random() < (0.6 if task.date <= day(today) else 0.1))
        done = {task.id: task for task in (*plan.tasks, *basis.shelved) if task.completed}
        sections = data.draw(st.just(sections) | outlines)
        now = informed(basis, Material(sections, results(sections, data.draw(standings))))
        plan, basis, _ = refit(plan, basis, now, sections, day(today))
        assert_sound(plan)
        assert {task.id: task for task in (*plan.tasks, *basis.shelved) if task.completed} == done
        assert all(task.completed for task in plan.tasks if task.date < day(today))


def test_days_are_well_used_and_a_mock_exam_comes_near_the_end():
    plan, _ = planned(course())
    assert len(by_day(plan.tasks)) == 12
    assert sum(by_day(plan.tasks).values()) > 0.85 * 12 * 90
    assert [task.date for task in plan.tasks if task.activity == "mock-exam"] == [day(10)]
    assert not plan.dropped


def test_a_section_is_read_then_practised_then_reviewed_on_later_days():
    plan, _ = planned(course(4), days=30)
    own = [task for task in plan.tasks if "Book > Part 0" in task.sections]
    assert [task.activity for task in own[:2]] == ["read", "practice"]
    reviews = [(task.date - TODAY).days for task in own if task.activity == "review"]
    assert 0 < reviews[0] < reviews[1] - reviews[0] < reviews[2] - reviews[1]


def test_a_long_section_is_split_by_its_pages_and_tiny_ones_are_merged():
    plan, _ = planned([section(None, 7000, pages=(1, 30))])
    assert [task.task for task in readings(plan)] == [f"Read pages {n}–{n + 9} in book.pdf" for n in (1, 11, 21)]
    plan, _ = planned(course(30, words=40))
    assert [len(task.sections) for task in readings(plan)] == [30]


def test_a_heading_that_every_chapter_has_is_named_with_its_chapter():
    plan, _ = planned([section(f"{chapter} > Summary", 2000) for chapter in ("Heat", "Light")])
    assert readings(plan)[1].task == "Read “Light: Summary” in book.pdf"


def test_reading_time_follows_length_and_level():
    sections = [section("Short", 1200, "a.md"), section("Long", 2400, "b.md")]
    assert [task.minutes for task in readings(planned(sections)[0])] == [20, 40]
    assert [task.minutes for task in readings(planned(sections, level="advanced")[0])] == [10, 20]


def test_weak_sections_and_goals_get_more_time_and_strong_ones_less():
    sections = [section(name, 2000) for name in ("Atoms", "Bonds", "Crystals", "Diffusion")]
    plan, _ = planned(sections, readiness=results(sections, ["weak", "strong"]), goals=["master diffusion"])
    weak, strong, plain, wanted = (task.minutes for task in readings(plan))
    assert weak > wanted > plain > strong
    assert "“Atoms”" in plan.tips[0]


def test_with_too_little_time_the_weak_stays_and_the_rest_is_named():
    sections = course(20, words=4000)
    plan, _ = planned(sections, days=2, minutes=60, readiness=results(sections[-1:], ["weak"]))
    assert "Book > Part 19" in readings(plan)[-1].sections
    read = {name for task in readings(plan) for name in task.sections}
    first, *_, last = (each.section.removeprefix("Book > ") for each in sections if each.section not in read)
    assert plan.dropped[0] == f"Reading “{first}” to “{last}” in book.pdf"


def test_a_huge_course_over_a_year_stays_a_plan_of_readable_size():
    sections = [section(f"Book > Chapter {n // 20} > Part {n}", 1000) for n in range(1000)]
    plan, _ = planned(sections, days=366, minutes=120)
    assert_sound(plan)
    assert not plan.dropped
    assert len(plan.tasks) < 4 * 366


def test_a_year_for_one_chapter_has_days_of_rest():
    plan, _ = planned(course(3), days=366)
    assert len(by_day(plan.tasks)) < 100


def test_missed_readings_move_and_keep_their_ids():
    sections = course(30, words=500)
    before, basis = planned(sections)
    tick(before, lambda task: task.date == TODAY)
    after, _, changes = refit(before, basis, basis, sections, day(3))
    assert [(task.id, task.task) for task in readings(after)] == [(task.id, task.task) for task in readings(before)]
    assert min(task.date for task in after.tasks if not task.completed) == day(3)
    assert any(change.startswith("Dropped") and "questions and review" in change for change in changes)


def test_a_plan_on_course_is_left_alone():
    plan, basis = planned(course())
    tick(plan, lambda task: task.date < day(2))
    assert refit(plan, basis, informed(basis, Material(course())), course(), day(2)) == (plan, basis, [])


def test_an_earlier_exam_and_shorter_days_do_not_set_finished_reading_again():
    sections = course()
    plan, basis = planned(sections)
    last = readings(plan)[-1]
    tick(plan, lambda task: task.id == last.id)
    terms = {"exam_date": day(3), "last_day": day(2), "minutes": 45}
    after, _, _ = refit(plan, basis, basis.model_copy(update=terms), sections, TODAY)
    assert_sound(after)
    assert all(last.sections[0] not in task.sections for task in readings(after))
    assert "Part 11" not in " ".join(item for item in after.dropped if item.startswith("Reading"))
