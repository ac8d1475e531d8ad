"""The planner's table. A plan that was dropped or replaced leaves its row, so that a repeat cannot bring it back."""

import datetime as dt
from collections.abc import Callable
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from pydantic import Field

from studybus.contracts.agenda import Agenda
from studybus.contracts.artifacts import Plan
from studybus.contracts.planning import CurrentPlan, Dropped
from studybus.contracts.records import Record, derived_id
from studybus.errors import Invalid, NotFound
from studybus.storage.columns import Words, format_column, learner_column
from studybus.storage.database import lock
from studybus_services.planner.basis import Basis

TABLES = sa.MetaData()
_PLANS = sa.Table(
    "planner_plans",
    TABLES,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("title", Words, nullable=False),
    sa.Column("ends", sa.Date, nullable=False),
    sa.Column("ended_by", sa.String(64)),
    sa.Column("state", sa.Text),
)


class Kept(Record):
    plan: Plan
    basis: Basis
    timezone: str
    revision: int = 0
    updated: dt.datetime
    fitted: dt.date = Field(description="The learner's day on which it was last found to fit")
    changes: list[str] = []

    @property
    def ends(self) -> dt.date:
        return self.plan.exam_date or self.plan.last_day

    def today(self, now: dt.datetime) -> dt.date:
        return now.astimezone(ZoneInfo(self.timezone)).date()

    def shown(self, now: dt.datetime) -> CurrentPlan:
        time = self.basis.time or Agenda()
        return CurrentPlan(
            plan=self.plan,
            series=self.basis.series,
            course=self.basis.course,
            topic=self.basis.topic,
            timezone=self.timezone,
            today=self.today(now),
            revision=self.revision,
            updated=self.updated,
            changes=self.changes if self.fitted == self.today(now) else [],
            exam=self.basis.exam,
            own_minutes=self.basis.own,
            total_minutes=time.minutes,
            days_off=time.days_with(0),
            minutes_by_day={day: minutes for day, minutes in time.by_day.items() if minutes},
            skipped=self.basis.skip,
        )


def current(connection: sa.Connection, learner: str, now: dt.datetime, zone: str | None = None) -> list[Kept]:
    """With `zone`, as they stand for a learner who is now there."""
    in_any_zone = _PLANS.c.ends >= now.date() - dt.timedelta(days=2)
    query = sa.select(_PLANS.c.state).where(_PLANS.c.learner == learner, _PLANS.c.state.is_not(None), in_any_zone)
    plans = map(Kept.model_validate_json, connection.scalars(query.order_by(_PLANS.c.ends, _PLANS.c.id)))
    moved = (kept.model_copy(update={"timezone": zone or kept.timezone}) for kept in plans)
    return [kept for kept in moved if kept.ends >= kept.today(now)]


def choose(plans: list[Kept], name: str | None) -> Kept:
    """The plan whose id starts with `name`; with no name, the only one."""
    if not plans:
        raise NotFound("You have no current plan. Ask for one, such as “my exam is in 12 days, make me a plan”.")
    matching = [kept for kept in plans if kept.plan.id.startswith(name or "")]
    if len(matching) == 1:
        return matching[0]
    choices = "; ".join(f"{kept.plan.id} ({kept.plan.title})" for kept in matching or plans)
    if matching:
        raise Invalid(f"Say which plan: {choices}.")
    raise NotFound("That is not one of your current plans. It may have been dropped or replaced.")


def add(connection: sa.Connection, learner: str, new: Kept) -> None:
    """Ends any plan on the same subject. Its revisions go on counting, since calendars know its tasks by their ids."""
    lock(connection, f"planner/{learner}")
    if connection.scalar(sa.select(_PLANS.c.id).where(_row(learner, new.plan.id))):
        return
    for old in current(connection, learner, new.updated):
        if old.basis.series == new.basis.series or old.basis.is_on(new.basis.course, new.basis.topic):
            _end(connection, learner, old, new.plan.id)
            new = new.model_copy(update={"revision": old.revision + 1})
    connection.execute(sa.insert(_PLANS).values(learner=learner, id=new.plan.id, **_values(new)))


def change(connection: sa.Connection, learner: str, plan: str, now: dt.datetime, edit: Callable[[Kept], Kept]) -> Kept:
    """`edit` sees the plan under the lock, so that a tick and a refit never undo one another."""
    lock(connection, f"planner/{learner}")
    old = choose(current(connection, learner, now), plan)
    return _save(connection, learner, old, edit(old), now)


def change_all(
    connection: sa.Connection,
    learner: str,
    now: dt.datetime,
    zone: str | None,
    edit: Callable[[list[Kept]], list[Kept]],
) -> list[Kept]:
    """In one transaction, since what one plan gets of a day depends on the others."""
    lock(connection, f"planner/{learner}")
    stored = {kept.plan.id: kept for kept in current(connection, learner, now - dt.timedelta(days=1))}
    edited = edit(current(connection, learner, now, zone))
    saved = [_save(connection, learner, stored.get(new.plan.id, new), new, now) for new in edited]
    return sorted(saved, key=lambda kept: (kept.ends, kept.plan.id))


def _save(connection: sa.Connection, learner: str, old: Kept, new: Kept, now: dt.datetime) -> Kept:
    if new.plan != old.plan:
        new = new.model_copy(update={"revision": old.revision + 1, "updated": now})
    if new != old:
        connection.execute(sa.update(_PLANS).where(_row(learner, old.plan.id)).values(_values(new)))
    return new


def drop(connection: sa.Connection, learner: str, name: str | None, attempt: str | None, now: dt.datetime) -> Dropped:
    lock(connection, f"planner/{learner}")
    cause = derived_id("drop", attempt, name)
    earlier = sa.select(_PLANS.c.id, _PLANS.c.title).where(_PLANS.c.learner == learner, _PLANS.c.ended_by == cause)
    if (attempt or name) and (row := connection.execute(earlier).first()):
        return Dropped(plan=row.id, title=row.title)
    kept = choose(current(connection, learner, now), name)
    _end(connection, learner, kept, cause)
    return Dropped(plan=kept.plan.id, title=kept.plan.title)


def _end(connection: sa.Connection, learner: str, kept: Kept, cause: str) -> None:
    connection.execute(sa.update(_PLANS).where(_row(learner, kept.plan.id)).values(state=None, ended_by=cause))


def _row(learner: str, plan: str) -> sa.ColumnElement[bool]:
    return sa.and_(_PLANS.c.learner == learner, _PLANS.c.id == plan)


def _values(kept: Kept) -> dict[str, object]:
    return {"title": kept.plan.title, "ends": kept.ends, "state": kept.model_dump_json()}
