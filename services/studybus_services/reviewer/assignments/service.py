"""The reviewer's calls about assigned work."""

import datetime as dt
from collections.abc import Callable

import sqlalchemy as sa

from studybus.agents.service import answers
from studybus.contracts import assignments as calls
from studybus.contracts.classes import LIST_MEMBERS, Class, WhichClass
from studybus.contracts.courses import course_key
from studybus.contracts.records import Nothing
from studybus.contracts.reviewing import Assignment, QuizRef
from studybus.errors import Failed, Invalid, NotFound
from studybus.storage.database import lock
from studybus_services.reviewer.answering import Answering
from studybus_services.reviewer.assignments import access, editing, report, scripts, sitting, store, views
from studybus_services.reviewer.assignments.gradebook import gradebook
from studybus_services.reviewer.assignments.store import Kept
from studybus_services.reviewer.deck import Deck
from studybus_services.reviewer.marking import Mark
from studybus_services.reviewer.marksheet import Marksheet, question_of

_NEVER = dt.datetime.max.replace(tzinfo=dt.UTC)


class Assigning(Answering):
    @answers(calls.LIST_ASSIGNMENTS)
    async def assignments(self, learner: str, query: calls.AssignmentQuery) -> calls.Assignments:
        classes, wanted = await access.classes_of(self.host, learner), course_key(query.course)
        classes = {key: each for key, each in classes.items() if wanted in ("", key, course_key(each.name))}
        shown, own = await self._shown(learner, classes)
        waiting: dict[str, dict[str, int]] = {}
        for class_id in {kept.class_id for kept in shown if kept.state == "assigned"}:
            if classes[class_id].role == "teacher":
                waiting |= report.waiting(await self._results(learner, classes[class_id], None))
        listed = []
        for kept in shown:
            found = classes[kept.class_id]
            script = own[learner, kept.quiz] if found.role == "member" else None
            listed.append(
                views.listed(kept, found.name, self._clock(), script).model_copy(update=waiting.get(kept.quiz))
            )
        return calls.Assignments(assignments=sorted(listed, key=lambda each: each.due or _NEVER))

    @answers(calls.OPEN_QUESTIONS)
    async def open_questions(self, learner: str, query: calls.OpenQuery) -> calls.OpenQuestions:
        classes = (await access.classes_of(self.host, learner)).values()
        joined = (each for each in classes if each.role == "member" and (each.hints_only or not query.hints_only))
        shown, own = await self._shown(learner, {each.id: each for each in joined})
        questions = [each for kept in shown for each in views.open_questions(kept, own[learner, kept.quiz])]
        return calls.OpenQuestions(questions=questions)

    @answers(calls.GET_ASSIGNMENT)
    async def assignment(self, learner: str, asked: QuizRef) -> calls.AssignedQuiz:
        kept, found = await access.class_of(self.host, learner, await self.db.read(store.find, asked.quiz))
        if found.role == "teacher":
            return await self._for_teacher(kept, found)
        kept = await self.seated(learner, kept, found.name)
        own = await self.db.read(scripts.read, [learner], [kept.quiz])
        return views.for_member(kept, found.name, self._clock(), own[learner, kept.quiz])

    @answers(calls.DRAFT)
    async def draft(self, learner: str, order: calls.ForClass) -> calls.AssignedQuiz:
        found = await access.taught(self.host, learner, order.course)
        return await self._for_teacher(await self._drafted(learner, order.quiz, found), found)

    @answers(calls.REVISE)
    async def revise(self, learner: str, revision: calls.Revision) -> calls.AssignedQuiz:
        def revised(connection: sa.Connection, kept: Kept) -> Kept:
            if revision.version not in (None, kept.version):
                raise Failed("This quiz was changed elsewhere in the meantime, so nothing was saved.", code="stale")
            if revision.questions is not None and (reason := _why_fixed(connection, kept)):
                raise Invalid(reason)
            return kept.model_copy(update={"paper": editing.revised(kept.paper, kept.original, revision)})

        _kept, found = await self._taught(learner, revision.quiz)
        return await self._for_teacher(await self._update(revision.quiz, revised), found)

    @answers(calls.ASSIGN)
    async def assign(self, learner: str, order: calls.Assign) -> Assignment:
        def assigned(_connection: sa.Connection, kept: Kept) -> Kept:
            if order.due and order.due != kept.due and order.due < self._clock():
                raise Invalid("That due date has passed already.")
            return kept.model_copy(update={"state": "assigned", "due": order.due})

        found = await access.taught(self.host, learner, order.course)
        kept = await self._update((await self._drafted(learner, order.quiz, found)).quiz, assigned)
        return views.listed(kept, found.name, self._clock())

    @answers(calls.WITHDRAW_ASSIGNMENT)
    async def withdraw_assignment(self, learner: str, asked: QuizRef) -> Assignment:
        def withdrawn(_connection: sa.Connection, kept: Kept) -> Kept:
            return kept.model_copy(update={"state": "withdrawn"}) if kept.state == "assigned" else kept

        _kept, found = await self._taught(learner, asked.quiz)
        return views.listed(await self._update(asked.quiz, withdrawn), found.name, self._clock())

    @answers(calls.DELETE_ASSIGNMENT)
    async def delete_assignment(self, learner: str, asked: QuizRef) -> Nothing:
        kept, _found = await self._taught(learner, asked.quiz)
        if kept.state == "assigned":
            raise Invalid("The class has this quiz. Withdraw it first.")
        await self.db.write(store.delete, asked.quiz)
        return Nothing()

    @answers(calls.RULE)
    async def rule_for_class(self, learner: str, rule: calls.Rule) -> Nothing:
        def ruled(connection: sa.Connection, kept: Kept) -> Kept:
            question_of(kept.paper, rule.number)
            if kept.state == "draft":
                raise Invalid("That quiz has not been assigned. Edit or drop the question instead.")
            if rule.outcome == "upheld":
                kept = kept.model_copy(update={"upheld": {rule.number: rule.note} | kept.upheld})
            elif rule.number in kept.upheld:
                raise Invalid(f"Question {rule.number} is withdrawn already, and that cannot be undone.")
            for member in store.sitters(connection, kept.quiz):
                lock(connection, f"reviewer/{member}")
                deck = Deck(connection, member, self._clock())
                if rule.outcome == "upheld":
                    sitting.withdraw_upheld(deck, kept)
                else:
                    sitting.reject(deck, kept, rule)
            return kept

        await self._taught(learner, rule.quiz)
        await self._update(rule.quiz, ruled)
        return Nothing()

    @answers(calls.MARK_MEMBER)
    async def mark_member(self, learner: str, given: calls.TeachersMark) -> Nothing:
        kept, found = await self._taught(learner, given.quiz)
        member, number, question = given.member, given.number, question_of(kept.paper, given.number)
        if member not in await self._members(learner, found):
            raise NotFound(f"{found.name} has no such member.")
        if question.options:
            raise Invalid(f"Question {number} is marked by its key. If that is wrong, withdraw the question.")
        if given.marks > question.marks:
            raise Invalid(f"Question {number} is marked out of {question.marks}.")
        course = (await access.classes_of(self.host, member)).get(found.id, found).name
        [text] = await self.card_texts(member, [question], course)

        def record(deck: Deck) -> None:
            answer = scripts.read(deck.connection, [member], [kept.quiz])[member, kept.quiz].shown(kept).get(number)
            if answer is None or answer.response.is_blank:
                raise Invalid(f"They have handed in no answer to question {number}.")
            earned = Mark(given.marks / question.marks, "Your teacher marked this.")
            Marksheet(deck, kept.paper).mark_again(number, text, earned)

        await self.change(member, "UTC", record)
        return Nothing()

    @answers(calls.CLASS_REPORT)
    async def class_report(self, learner: str, query: calls.ReportQuery) -> calls.ClassReport:
        found = await access.taught(self.host, learner, query.course)
        results = await self._results(learner, found, query.quiz)
        return report.report(results, found.name, self._clock(), all_written=query.quiz is not None)

    @answers(calls.GRADEBOOK)
    async def class_gradebook(self, learner: str, query: calls.ReportQuery) -> calls.Gradebook:
        found = await access.taught(self.host, learner, query.course)
        return calls.Gradebook(csv=gradebook(await self._results(learner, found, query.quiz)))

    async def _shown(self, learner: str, classes: dict[str, Class]) -> tuple[list[Kept], scripts.Scripts]:
        await self.collect_overdue(learner)
        found = await self.db.read(store.of_classes, classes)
        shown = [kept for kept in found if access.is_shown(kept, classes[kept.class_id])]
        return shown, await self.db.read(scripts.read, [learner], [kept.quiz for kept in shown])

    async def _taught(self, learner: str, quiz: str) -> tuple[Kept, Class]:
        kept, found = await access.class_of(self.host, learner, await self.db.read(store.find, quiz))
        return kept, access.as_teacher(found)

    async def _members(self, teacher: str, found: Class) -> dict[str, str]:
        members = (await self.host.call(LIST_MEMBERS, teacher, WhichClass(name=found.id))).members
        return {each.learner: each.name for each in sorted(members, key=lambda each: each.name.casefold())}

    async def _drafted(self, teacher: str, quiz: str, found: Class) -> Kept:
        if earlier := await self.db.read(store.find, quiz):
            earlier, _its_class = await self._taught(teacher, quiz)
            original, paper = earlier.original, earlier.paper
        else:
            own = await self.paper(teacher, quiz)
            original = paper = editing.copy_of(own.quiz, (await self.state_of(teacher, own)).withdrawn)
        new = Kept(learner=teacher, quiz=quiz, class_id=found.id, original=original, paper=paper, created=self._clock())
        return await self.db.write(store.add, new)

    async def _update(self, quiz: str, work: Callable[[sa.Connection, Kept], Kept]) -> Kept:
        return await self.db.write(lambda db: store.save(db, work(db, store.locked(db, quiz))))

    async def _for_teacher(self, kept: Kept, found: Class) -> calls.AssignedQuiz:
        return views.for_teacher(kept, found.name, self._clock(), editable=not await self.db.read(_why_fixed, kept))

    async def _results(self, teacher: str, found: Class, quiz: str | None) -> report.Results:
        of_class, names = await self.db.read(store.of_classes, [found.id]), await self._members(teacher, found)
        wanted = [kept for kept in of_class if (kept.quiz == quiz if quiz else kept.state == "assigned")]
        if quiz and not wanted:
            raise NotFound(f"{found.name} has no such quiz.")
        for member in await self.db.read(scripts.out_of_time, names, [kept.quiz for kept in wanted], self._clock()):
            await self.collect_overdue(member)
        return await self.db.read(report.read, wanted, names)


def _why_fixed(connection: sa.Connection, kept: Kept) -> str | None:
    """Members answer by number and letter, so what one of them has seen must stay as it is."""
    if kept.upheld or store.sitters(connection, kept.quiz):
        return "The class has begun this quiz, so its questions stay as they are. A faulty one can be withdrawn."
    return "The class has this quiz. Withdraw it to change its questions." if kept.state == "assigned" else None
