"""What a teacher hands out, and what a member may have of it."""

import csv
import datetime as dt
import io

import pytest

from studybus.agents.service import erase_call
from studybus.contracts import assignments, classes, reviewing
from studybus.contracts.lessons import RECENT_MISTAKES
from studybus.contracts.records import derived_id
from studybus.errors import Failed, Invalid, NotFound
from studybus.exports.markdown import to_markdown
from studybus.settings import Settings
from studybus.storage.archive import read_backup, write_backup
from studybus.storage.database import engine_for_owner
from studybus_services.library.service import Library
from studybus_services.reviewer.agent import Reviewer
from studybus_services.reviewer.assignments.gradebook import _cell
from studybus_services.reviewer.tables import TABLES
from tests.reviewer.classroom import classroom
from tests.reviewer.stage import QUESTIONS, START
from tests.support.material import KEYWORDS_ONLY

TOMORROW = START + dt.timedelta(days=1)
TELLING = ("The notes say so", "make ATP", "build proteins", "digest waste", *(derived_id(q.key) for q in QUESTIONS))


@pytest.fixture
async def room(request):
    settings = dict(KEYWORDS_ONLY)
    if request.config.getoption("--postgresql"):  # By name, so that a backup finds it too.
        settings["STUDYBUS_DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    async with classroom(settings=settings) as ready:
        yield ready


async def all_shown_to(room, learner):
    """Every call and step by which a member might come at a key, without answering."""
    paper = await room.call(learner, assignments.GET_ASSIGNMENT)
    calls = (reviewing.QUIZ_STATE, reviewing.LIST_CARDS, assignments.LIST_ASSIGNMENTS, RECENT_MISTAKES)
    shown = [paper, *[await room.call(learner, call) for call in calls], await room.dispute(learner, 2)]
    shown += [await room.step(learner, action="grade", quiz=room.quiz, number=2, answer="I cannot tell")]
    assert paper.quiz.questions[1].answer_index == -1
    return " ".join([to_markdown(paper.quiz), *(each.model_dump_json() for each in (*shown, *room.harness.events))])


async def revise(room, *edits, **fields):
    return await room.call("teacher", assignments.REVISE, questions=list(edits), **fields)


async def test_a_member_gets_a_key_only_by_answering_that_question(room):
    await room.assign()
    assert not any(map((await all_shown_to(room, "first")).__contains__, TELLING))
    assert (await room.state("first")).answers == []

    graded = await room.answer("first", 1, "a")
    assert (graded.correct, graded.answer) == (False, "Mitochondria")
    shown = await all_shown_to(room, "first")
    assert "make ATP" in shown
    assert "build proteins" not in shown
    assert "make ATP" not in await all_shown_to(room, "second")


async def test_the_first_answer_counts_and_a_mistake_is_that_members_card_alone(room):
    await room.assign()
    await room.answer("first", 1, "b")
    for choice in "ab":
        await room.answer("second", 1, choice)
    await room.answer("teacher", 1, "b")
    result = (await room.report()).questions[0]
    assert (result.answered, result.correct, result.commonest_wrong.answer) == (2, 1, "Ribosomes")
    assert [[card.course for card in await room.cards(each)] for each in ("first", "second")] == [[], ["Intro"]]


async def test_an_exam_shows_no_question_before_its_clock_and_no_key_before_it_is_handed_in(room):
    await room.assign(minutes=10)
    assert "What makes ATP?" not in await all_shown_to(room, "first")
    await room.answer("first", 1, "a")
    shown = await all_shown_to(room, "first")
    assert "What makes ATP?" in shown
    assert not any(map(shown.__contains__, TELLING))
    report = await room.report()
    assert (report.questions[0].answered, report.members[0].work[0].progress) == (0, "started")

    room.wait(minutes=11)
    report = await room.report()
    assert [each.answered for each in report.questions] == [1, 0, 0]
    assert [member.work[0].progress for member in report.members] == ["done", "not-started"]
    paper = await room.call("first", assignments.GET_ASSIGNMENT)
    assert [question.answer_index for question in paper.quiz.questions] == [1, 0, 2]


async def test_only_a_present_member_has_what_is_handed_out_and_cards_outlast_it(room):
    async def has_it(learner):
        listed = await room.listed(learner)
        for call in (assignments.GET_ASSIGNMENT, reviewing.QUIZ_STATE) if not listed else ():
            with pytest.raises(NotFound):
                await room.call(learner, call)
        return bool(listed)

    await room.write()
    await room.call("teacher", assignments.DRAFT, course="Intro")
    assert not await has_it("first")
    await room.call("teacher", assignments.ASSIGN, course="Intro")
    await room.answer("first", 1, "a")
    assert not await has_it("third")
    await room.join("third")
    await room.call("first", classes.LEAVE_CLASS, name="Intro")
    assert [await has_it(each) for each in ("first", "second", "third")] == [False, True, True]
    assert [member.learner for member in (await room.report()).members] == ["second", "third"]

    await room.join("first")
    assert (await room.answer("first", 1, "b")).score.correct == 0
    await room.call("teacher", assignments.WITHDRAW_ASSIGNMENT)
    assert not await has_it("first")
    assert len(await room.cards("first")) == 1


async def test_a_member_can_do_nothing_of_the_teachers_nor_copy_the_quiz_to_a_class_of_their_own(room):
    await room.assign()
    await room.call("first", classes.CREATE_CLASS, name="Mine")
    for call, fields in (
        (assignments.DRAFT, {"course": "Mine"}),
        (assignments.ASSIGN, {"course": "Intro"}),
        (assignments.REVISE, {"title": "Easy"}),
        (assignments.WITHDRAW_ASSIGNMENT, {}),
        (assignments.DELETE_ASSIGNMENT, {}),
        (assignments.RULE, {"number": 1, "outcome": "upheld"}),
        (assignments.MARK_MEMBER, {"number": 1, "member": "first", "marks": 1}),
        (assignments.CLASS_REPORT, {"course": "Intro"}),
        (assignments.GRADEBOOK, {"course": "Intro"}),
    ):
        with pytest.raises(Failed) as refused:
            await room.call("first", call, **fields)
        assert refused.value.code == "teacher_only"


async def test_an_edit_costs_the_badge_and_reordering_or_dropping_does_not(room):
    await room.write()
    await room.call("teacher", assignments.DRAFT, course="Intro")
    draft = await revise(room, {"id": "q3"}, {"id": "q1", "question": "What makes ATP?"})
    assert (draft.quiz.verdict.status, draft.edited, [each.id for each in draft.dropped]) == ("verified", [], ["q2"])

    draft = await revise(room, {"id": "q3", "answer_index": 3}, {"id": "q1"}, title="Week 1")
    assert (draft.quiz.verdict.status, draft.edited, draft.quiz.questions[0].explanation) == ("unchecked", [1], "")
    for bad in ({"answer_index": 4}, {"options": ["a", "a "]}, {"options": ["a", "b"]}, {"expected": "x"}):
        with pytest.raises(Invalid):
            await revise(room, {"id": "q3", **bad})

    await room.call("teacher", assignments.ASSIGN, course="Intro")
    seen = (await room.call("first", assignments.GET_ASSIGNMENT)).quiz
    assert (seen.title, seen.verdict.status, len(seen.questions)) == ("Week 1", "unchecked", 2)
    assert "Question 1 was edited" in seen.notices[0]
    assert (await room.answer("first", 1, "d")).correct
    await room.call("teacher", assignments.WITHDRAW_ASSIGNMENT)
    with pytest.raises(Invalid, match="has begun"):
        await revise(room, {"id": "q1"})


async def test_a_revision_of_what_has_changed_since_is_refused(room):
    await room.write()
    read = await room.call("teacher", assignments.DRAFT, course="Intro")
    first = await revise(room, {"id": "q3"}, {"id": "q1"}, version=read.version)
    with pytest.raises(Failed) as refused:
        await revise(room, {"id": "q1"}, {"id": "q2", "question": "Which?"}, {"id": "q3"}, version=read.version)
    assert refused.value.code == "stale"
    assert await room.call("teacher", assignments.GET_ASSIGNMENT) == first

    await room.call("teacher", assignments.ASSIGN, course="Intro", due=TOMORROW)
    with pytest.raises(Failed, match="changed elsewhere"):
        await room.call("teacher", assignments.REVISE, title="Old", version=first.version)
    assert (await room.call("first", assignments.GET_ASSIGNMENT)).version is None


async def test_part_marks_and_blanks_are_reported_as_such_and_only_final_marks_are_marks(room):
    async def marks():
        written = (await room.call("teacher", assignments.GRADEBOOK, course="Intro")).csv
        return [(row["Cells: marks"], row["Cells: marks so far"]) for row in csv.DictReader(io.StringIO(written))]

    await room.assign(minutes=10, forms=["written"])
    await room.answer("first", 4, "They give energy")
    room.wait(minutes=11)
    assert [[each.to_mark for each in await room.listed(who)] for who in ("teacher", "second")] == [[1], [0]]
    assert await marks() == [("", "0"), ("", "")]
    await room.call("teacher", assignments.MARK_MEMBER, number=4, member="first", marks=1.5)
    blank, *_, written = (await room.report()).questions
    assert (blank.answered, blank.blank, blank.share) == (0, 1, None)
    assert (written.correct, written.partly, written.share, written.commonest_wrong) == (0, 1, 0.5, None)
    assert await marks() == [("1.5", ""), ("", "")]
    assert (await room.listed("teacher"))[0].to_mark == 0


async def test_a_typed_questions_new_key_replaces_all_that_marked_the_old(room):
    await room.write(forms=["cloze"])
    await room.call("teacher", assignments.DRAFT, course="Intro")
    with pytest.raises(Invalid):
        await revise(room, {"id": "q3", "expected": "a lot"})
    draft = await revise(room, {"id": "q3", "expected": "9 N"}, {"id": "q4", "expected": "They are small."})
    assert [point.point for point in draft.quiz.questions[1].scheme] == ["They are small."]
    await room.call("teacher", assignments.ASSIGN, course="Intro")
    assert (await room.answer("first", 1, "9 N")).correct
    assert not (await room.answer("second", 1, "6 N")).correct


async def test_a_quiz_that_goes_to_a_second_class_starts_afresh_there(room):
    first = await room.assign()
    await room.answer("first", 1, "a")
    room.code = (await room.call("teacher", classes.CREATE_CLASS, name="Resit")).code
    await room.join("first")
    second, again = [await room.call("teacher", assignments.ASSIGN, course="Resit") for _ in range(2)]
    assert first.quiz != second.quiz == again.quiz
    assert [each.progress for each in await room.listed("first")] == ["started", "not-started"]


async def test_work_is_late_by_when_it_was_answered_and_not_by_when_it_was_marked(room):
    with pytest.raises(Invalid, match="passed"):
        await room.assign(due=START)
    await room.assign(due=TOMORROW, forms=["written"])
    await room.answer("first", 4, "They give energy")
    room.wait(days=2)
    await room.answer("second", 1, "a")
    await room.call("teacher", assignments.MARK_MEMBER, number=4, member="first", marks=2)
    assert [member.work[0].late for member in (await room.report()).members] == [False, True]
    assert [(each.late, each.overdue) for each in await room.listed("second")] == [(True, True)]


async def test_the_teacher_and_not_its_writer_marks_a_written_answer(room):
    await room.assign(forms=["written"])
    grade = (await room.step("first", action="grade", quiz=room.quiz, number=4, answer="They give energy")).artifacts[0]
    assert "Your teacher will mark" in grade.text
    with pytest.raises(Invalid, match="teacher marks"):
        await room.call("first", reviewing.MARK_OWN, number=4, marks=3)
    assert [(each.name, each.answer) for each in (await room.report()).written] == [("first", "They give energy")]
    for marks in (3, 1):
        await room.call("teacher", assignments.MARK_MEMBER, number=4, member="first", marks=marks)
        assert (await room.state("first")).score.marks == marks
    assert (await room.report()).written == []
    assert len(await room.cards("first")) == 1
    assert [each.marks for each in (await room.report(quiz=room.quiz)).written] == [1]


async def test_an_upheld_dispute_repairs_everyones_score_and_cards(room):
    await room.assign()
    await room.join("third")
    for member, choice in (("first", "a"), ("second", "b"), ("third", "c")):
        await room.answer(member, 1, choice)
    await room.answer("first", 2, "b")
    await room.call("third", classes.LEAVE_CLASS, name="Intro")
    sent = (await room.dispute("first", 1, "Page 2 says so")).artifacts[0]
    assert sent.pending
    assert (await room.state("first")).withdrawn == []
    [dispute] = (await room.report()).disputes
    assert (dispute.learner, dispute.number, dispute.answer, dispute.reason) == (
        "first",
        1,
        "Ribosomes",
        "Page 2 says so",
    )

    for _ in range(2):
        await room.call("teacher", assignments.RULE, number=1, outcome="upheld", note="Well spotted")
    await room.join("later")
    for member in ("first", "second", "later"):
        state = await room.state(member)
        assert (state.score.correct, state.score.total) == (0, 2)
        assert "Well spotted" in state.rulings[0].text
    assert [len(await room.cards(each)) for each in ("first", "third")] == [1, 0]
    report = await room.report()
    assert report.disputes == []
    assert report.questions[0].withdrawn
    assert {(member.work[0].marks, member.work[0].out_of) for member in report.members} == {(0, 2)}


async def test_a_question_withdrawn_during_an_exam_leaves_no_card_at_its_end(room):
    await room.assign(minutes=10)
    await room.answer("first", 1, "b")
    await room.call("teacher", assignments.RULE, number=2, outcome="upheld")
    await room.call("first", reviewing.HAND_IN)
    assert [card.front for card in await room.cards("first")] == ["What digests waste?"]


async def test_a_rejected_dispute_is_told_to_its_author_alone(room):
    await room.assign()
    for member in ("first", "second"):
        await room.answer(member, 1, "a")
    await room.dispute("first", 1)
    assert [(await room.listed(who))[0].disputes for who in ("teacher", "second")] == [1, 0]
    assert (await room.listed("first"))[0].rulings == []
    await room.call("teacher", assignments.RULE, number=1, outcome="rejected", note="See page 2")
    [heard] = (await room.state("first")).rulings
    assert (heard.outcome, heard.pending, "See page 2" in heard.text) == ("rejected", False, True)
    assert [(await room.listed(who))[0].rulings for who in ("first", "second")] == [[heard], []]
    assert (await room.state("second")).rulings == [] == (await room.report()).disputes


async def test_the_report_and_gradebook_hold_assigned_work_alone_and_text_stays_text(room):
    room.quiz = (await room.step("first", "examiner")).artifacts[0].id
    await room.answer("first", 1, "a")
    await room.join("third", "=SUM(A1:A9)")
    await room.assign(forms=["cloze"])
    for member, typed in (("first", "Lysosomes"), ("second", "-1+2"), ("third", "-1+2")):
        await room.answer(member, 2, typed)
    report = await room.report()
    assert [(each.section, each.marks, each.out_of) for each in report.sections[:1]] == [("Cells > Waste", 1, 3)]
    assert [member.sections for member in report.members] == [[(marks, 1), None, None] for marks in (0, 1, 0)]
    assert report.questions[1].commonest_wrong == assignments.WrongAnswer(answer="-1+2", members=2)

    written = (await room.call("teacher", assignments.GRADEBOOK, course="Intro")).csv
    table = list(csv.DictReader(io.StringIO(written)))
    assert {(row["Cells: marks"], row["Cells: progress"]) for row in table} == {("", "started")}
    rows = [(row["Name"], row["Cells: marks so far"], row["Cells: answer 2"]) for row in table]
    assert rows == [("'=SUM(A1:A9)", "0", "'-1+2"), ("first", "1", "Lysosomes"), ("second", "0", "'-1+2")]


def test_no_cell_is_left_for_a_spreadsheet_to_convert():
    for text in ("@a", "+44", "007", "1/2", "3e5", "TRUE", "March 1", "SEPT2", "＝1"):
        assert _cell(text) == f"'{text}"
    assert [_cell(text) for text in ("\t=1", "a;=1", "Émile", "May", "王", 2.5)] == [
        "'=1",
        "a;'=1",
        "Émile",
        "May",
        "王",
        "2.5",
    ]


def rows_in(settings):
    engine = engine_for_owner(settings, "reviewer")
    with engine.connect() as connection:
        found = {name: connection.execute(table.select()).all() for name, table in TABLES.tables.items()}
    engine.dispose()
    return {name: sorted(map(repr, rows)) for name, rows in found.items() if rows}


async def test_backup_restore_and_erasure_cover_assigned_work(room, tmp_path):
    def restored(name, learner=None):
        home = Settings.load({"STUDYBUS_HOME": str(tmp_path / name)})
        write_backup(room.harness.settings, [Reviewer], tmp_path / "backup.zip", learner)
        read_backup(home, [Reviewer], tmp_path / "backup.zip")
        return rows_in(home)

    await room.assign(minutes=10)
    for member in ("first", "second"):
        await room.answer(member, 1, "a")
    await room.call("second", reviewing.HAND_IN)
    await room.dispute("second", 1, "A private reason")
    everything = rows_in(room.harness.settings)
    assert {"reviewer_assignments", "reviewer_sittings", "reviewer_objections"} <= set(everything)
    assert restored("all") == everything
    assert not any(map(str(restored("member", "first")).__contains__, TELLING))

    await room.call("second", erase_call("reviewer"))
    assert "'second'" not in str(rows_in(room.harness.settings))
    assert (await room.report()).disputes == []
    await room.call("first", reviewing.HAND_IN)
    for owner in (Reviewer, Library):
        await room.call("teacher", erase_call(owner.name))
    assert "'teacher'" not in str(rows_in(room.harness.settings))
    assert await room.listed("first") == []
    assert len(await room.cards("first")) == 3
    assert len((await room.call("first", RECENT_MISTAKES)).mistakes) == 1


async def test_deleting_a_class_deletes_its_assignments(room):
    await room.assign()
    await room.call("teacher", classes.DELETE_CLASS, name="Intro")
    assert "reviewer_assignments" not in rows_in(room.harness.settings)


async def test_a_letter_that_is_sent_to_be_graded_is_marked_as_that_option(room):
    await room.write()
    grade = (await room.step("teacher", action="grade", quiz=room.quiz, number=1, answer="b")).artifacts[0]
    assert grade.outcome == "correct"
    assert (await room.state("teacher")).answers[0].chosen_index == 1


async def test_no_claim_is_offered_in_assigned_work_but_to_the_teacher_who_tries_it(room):
    await room.assign(forms=["cloze"])
    step = {"agent": "reviewer", "action": "grade", "quiz": room.quiz, "number": 2, "answer": "sacs"}
    for learner, is_offered in (("first", False), ("teacher", True)):
        [grade] = (await room.harness.ask("2 is sacs", steps=[step], learner=learner)).artifacts
        assert any("studybus mark" in notice for notice in grade.notices) == is_offered
        assert (await room.state(learner)).answers[0].claimable == is_offered
