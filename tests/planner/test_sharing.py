import datetime as dt

from hypothesis import given, settings
from hypothesis import strategies as st

from studybus.contracts.agenda import Agenda, Exam
from studybus.contracts.weekdays import WEEKDAYS
from studybus_services.planner.basis import Basis
from studybus_services.planner.drafts import apart, computed_draft
from studybus_services.planner.material import Material
from studybus_services.planner.service import fit_together
from studybus_services.planner.sharing import Claim, minutes_by_day, shared
from studybus_services.planner.store import Kept
from tests.planner.test_schedule import TODAY, course, day, tick

MATERIAL = Material(course(5))
days = st.sampled_from(WEEKDAYS) | st.integers(0, 20).map(lambda ahead: day(ahead).isoformat())
agendas = st.builds(
    lambda minutes, by_day, ends: Agenda(
        minutes=minutes, by_day=by_day, exams=[Exam(id=f"exam-{at}", date=day(end)) for at, end in enumerate(ends)]
    ),
    st.none() | st.integers(30, 240),
    st.dictionaries(days, st.just(0) | st.integers(15, 300), max_size=6),
    st.lists(st.integers(1, 20), min_size=4, max_size=4),
)


def noon(date):
    return dt.datetime.combine(date, dt.time(12), dt.UTC)


def basis_for(at, agenda, today, own=None):
    time = Agenda(minutes=agenda.minutes)
    return Basis(series=f"s{at}", first_day=today, last_day=today, exam=f"exam-{at}", own=own, time=time)


def with_another(plans, agenda, today, own):
    new = basis_for(len(plans), agenda, today, own and min(own, agenda.minutes or own))
    *_, new = shared([*(Claim(kept.basis, kept.plan.tasks) for kept in plans), Claim(new)], agenda, today)
    plan, basis = apart(computed_draft(new, MATERIAL, today, []).artifact.model_copy(update={"id": new.series}))
    return [*plans, Kept(plan=plan, basis=basis, timezone="UTC", updated=noon(today), fitted=today)]


def fitted(plans, agenda, today):
    return fit_together(plans, noon(today), agenda, {kept.plan.id: MATERIAL for kept in plans}, {})


@settings(max_examples=80)
@given(agendas, st.data())
def test_plans_together_never_overfill_a_day_use_a_day_off_or_lose_a_tick(agenda, data):
    plans, today = [], TODAY
    chance = data.draw(st.randoms())
    for _ in range(4):
        if not plans or data.draw(st.booleans()):
            plans = with_another(plans, agenda, today, data.draw(st.none() | st.integers(30, 120)))
        ticked = {task.id for kept in plans for task in (*kept.plan.tasks, *kept.basis.shelved) if task.completed}
        plans = fitted(plans, agenda, today)

        tasks = [task for kept in plans for task in kept.plan.tasks]
        minutes = minutes_by_day(tasks)
        for kept in plans:
            for task in (task for task in kept.plan.tasks if not task.completed and task.date >= today):
                assert task.date < agenda.exam(kept.basis.exam).date
                limit = agenda.minutes_on(task.date)
                assert limit is None or minutes[task.date] <= limit
        shelved = [task for kept in plans for task in kept.basis.shelved]
        assert {task.id for task in (*tasks, *shelved) if task.completed} == ticked
        assert fitted(plans, agenda, today) == plans

        for kept in plans:
            tick(kept.plan, lambda _task: chance.random() < 0.3)
        assert [kept.plan for kept in fitted(plans, agenda, today)] == [kept.plan for kept in plans]
        agenda = data.draw(st.just(agenda) | agendas)
        today += dt.timedelta(days=data.draw(st.integers(0, 2)))


def test_the_nearer_exam_gets_more_and_leaves_the_whole_day_to_the_other():
    agenda = Agenda(minutes=120, exams=[Exam(id="exam-0", date=day(4)), Exam(id="exam-1", date=day(16))])
    near, far = shared([Claim(basis_for(at, agenda, TODAY)) for at in range(2)], agenda, TODAY)
    assert near.room_on(TODAY) > far.room_on(TODAY) == 120 - near.room_on(TODAY)
    assert (near.room_on(day(4)), far.room_on(day(4))) == (0, 120)


def test_with_no_total_each_plan_keeps_its_own_minutes():
    agenda = Agenda(exams=[Exam(id=f"exam-{at}", date=day(9)) for at in range(2)])
    bases = shared([Claim(basis_for(at, agenda, TODAY, own)) for at, own in enumerate((90, 45))], agenda, TODAY)
    assert [basis.minutes for basis in bases] == [90, 45]
