import datetime as dt

import pytest

from studybus.contracts import classes as calls
from studybus.contracts.classes import ClassChange, Joining, NewClass, Removal, Renewal, WhichClass
from studybus.contracts.documents import LIST_COURSES, RENAME_COURSE, Renaming
from studybus.contracts.records import Nothing
from studybus.errors import Failed, Invalid, NotFound
from tests.support.classes import create, join
from tests.support.material import add_text

SEA = WhichClass(name="sea")


async def courses(harness, learner):
    return {each.name: each.documents for each in (await harness.call(LIST_COURSES, learner, Nothing())).courses}


async def rename(harness, learner, name, new_name):
    return await harness.call(RENAME_COURSE, learner, Renaming(name=name, new_name=new_name))


async def test_creating_says_what_members_can_read_already_and_a_repeat_changes_nothing(harness):
    await add_text(harness, "marks.md", "Marks so far.", learner="teacher", course="Sea")
    await add_text(harness, "final.md", "Why do tides rise?", learner="teacher", course="Sea", role="exam")
    first, again = await create(harness, "sea"), await create(harness)
    assert first.notices == [
        "Members can read what you already have in Sea: marks.md.",
        "Members cannot read exam papers: final.md.",
    ]
    assert (again.id, again.code, again.name) == (first.id, first.code, "Sea")


async def test_a_code_is_taken_however_it_is_typed_and_only_the_teacher_is_given_it(harness):
    code = (await create(harness)).code
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in code)
    typings = [
        code.lower(),
        f" {code.replace('-', ' ')}\n",
        code.replace("-", "–"),
        wide,
        f"https://a.test/#/join/{code}/",
    ]
    for typed in typings:
        joined = await harness.call(calls.JOIN_CLASS, "first", Joining(code=typed, member_name=" First\nStudent "))
        assert (joined.role, joined.code, joined.notices) == ("member", None, [calls.WHAT_THE_TEACHER_SEES])
    assert [each.name for each in (await harness.call(calls.LIST_MEMBERS, "teacher", SEA)).members] == ["First Student"]
    for wrong in ("", "%", code[:-1], f"{code}2", "\x00"):
        with pytest.raises(NotFound, match="No class has that code"):
            await harness.call(calls.JOIN_CLASS, "second", Joining(code=wrong))
    with pytest.raises(Invalid, match="You teach Sea"):
        await harness.call(calls.JOIN_CLASS, "teacher", Joining(code=code))


async def test_a_renewed_code_shuts_out_newcomers_with_the_old_and_lets_a_removed_member_back(harness):
    old = await create(harness)
    await join(harness, old, "first", "second")
    await harness.call(calls.REMOVE_MEMBER, "teacher", Removal(name="Sea", member="second"))
    with pytest.raises(NotFound):
        await harness.call(calls.LEAVE_CLASS, "second", WhichClass(name=old.id))
    with pytest.raises(Failed, match="You were removed"):
        await join(harness, old, "second")
    renewal = Renewal(name="Sea")
    new, again = [await harness.call(calls.RENEW_CODE, "teacher", renewal) for _ in range(2)]
    assert old.code != new.code == again.code
    with pytest.raises(NotFound):
        await join(harness, old, "third")
    await join(harness, new, "second")
    members = (await harness.call(calls.LIST_MEMBERS, "teacher", SEA)).members
    assert [each.learner for each in members] == ["first", "second"]


async def test_a_member_is_removed_by_name_only_where_it_is_theirs_alone(harness):
    code = (await create(harness)).code
    for learner, name in {"a": "Twin", "b": "Twin", "c": "Single"}.items():
        await harness.call(calls.JOIN_CLASS, learner, Joining(code=code, member_name=name))
    with pytest.raises(Invalid, match="a, b"):
        await harness.call(calls.REMOVE_MEMBER, "teacher", Removal(name="Sea", member="Twin"))
    assert (await harness.call(calls.REMOVE_MEMBER, "teacher", Removal(name="Sea", member="single"))).learner == "c"


async def test_what_is_the_teachers_is_refused_to_a_member_and_unknown_to_an_outsider(harness):
    sea = await create(harness)
    await join(harness, sea, "first")
    for call in (calls.LIST_MEMBERS, calls.REMOVE_MEMBER, calls.RENEW_CODE, calls.CHANGE_CLASS, calls.DELETE_CLASS):
        for learner, code in {"first": "teacher_only", "outsider": "not_found"}.items():
            with pytest.raises(Failed) as caught:
                await harness.call(call, learner, call.question(name=sea.id, member="first"))
            assert caught.value.code == code


async def test_members_have_the_settings_that_the_teacher_made(harness):
    await join(harness, await create(harness), "first")
    day = dt.date(2031, 6, 2)
    steps = [({"exam_date": day}, (day, False)), ({"hints_only": True}, (day, True)), ({}, (day, True))]
    for change, expected in [*steps, ({"no_exam_date": True, "hints_only": False}, (None, False))]:
        await harness.call(calls.CHANGE_CLASS, "teacher", ClassChange(name="Sea", **change))
        found = await harness.call(calls.GET_CLASS, "first", SEA)
        assert (found.exam_date, found.hints_only) == expected


@pytest.mark.parametrize("name", ["Sea", "s" * 200])
async def test_classes_of_one_name_are_told_apart_by_their_teachers(harness, name):
    names = []
    for teacher in "abc":
        created = await harness.call(calls.CREATE_CLASS, teacher, NewClass(name=name, teacher_name="Tutor"))
        names.append((await join(harness, created, "first")).name)
    assert names == [name, f"{name[:192]} (Tutor)", f"{name[:190]} (Tutor 2)"]
    with pytest.raises(Invalid, match="member of a class"):
        await harness.call(calls.CREATE_CLASS, "first", NewClass(name=name))


async def test_members_follow_a_teachers_new_name_unless_that_would_join_two_of_their_courses(harness):
    await join(harness, await create(harness), "plain", "noting", "renaming", "taken")
    await add_text(harness, "tides.md", "Tides rise.", learner="teacher", course="Sea")
    await add_text(harness, "mine.md", "Tides fall.", learner="noting", course="Sea")
    await add_text(harness, "mine.md", "Whales sing.", learner="taken", course="Oceans")
    await rename(harness, "renaming", "Sea", "Tuesdays")
    assert await courses(harness, "teacher") == {"Sea": 1}
    await rename(harness, "teacher", "Sea", "Oceans")
    assert [await courses(harness, learner) for learner in ("teacher", "plain", "noting", "renaming", "taken")] == [
        {"Oceans": 1},
        {"Oceans": 1},
        {"Oceans": 2},
        {"Tuesdays": 1},
        {"Oceans": 1, "Sea": 1},
    ]


async def test_renaming_never_shows_a_class_another_courses_documents(harness):
    await create(harness)
    await create(harness, "Land")
    await add_text(harness, "diary.md", "A hard day.", learner="teacher", course="Private")
    for names in (("Private", "sea"), ("Sea", "private"), ("Sea", "Land")):
        with pytest.raises(Invalid):
            await rename(harness, "teacher", *names)
    await rename(harness, "teacher", "Land", "LAND")
    assert await courses(harness, "teacher") == {"LAND": 0, "Private": 1, "Sea": 0}
