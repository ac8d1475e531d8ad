"""What is done in the home that a release records, and what of it must last."""

import datetime as dt
import hashlib
import io

from studybus import Request, sample
from tests.library.decks import deck_with_a_picture
from tests.support.bus import eventually
from tests.support.product import all_that_is_kept, study_a_little

_OTHERS = ("sitter", "teacher", "member")
_FORMS = ["choice", "cloze", "written"]


async def use_everything(client):
    await _study(client)
    sitter, teacher, member = map(client.for_learner, _OTHERS)
    await _sit_exams(sitter)
    await _hold_a_class(teacher, member)
    waiting = [{"agent": "tutor", "topic": "diffusion", "options": {"approval": True}}]
    await client.send(Request(id="paused", steps=waiting))
    await eventually(client.approvals)


async def lasting(client):
    """What the learners have kept, less what rightly changes as days pass."""
    kept = await all_that_is_kept(client)
    kept |= {
        "threads": [[each for each in thread.exchanges if each.finished] for thread in kept["threads"]],
        "plans": [[task for task in current.plan.tasks if task.completed] for current in kept["plans"]],
        "cards": _cards(kept["cards"]),
    }
    for learner in map(client.for_learner, _OTHERS):
        documents = await learner.documents.list()
        kept[learner.learner] = {
            "documents": [each.model_dump(exclude={"outdated"}) for each in documents],
            "figures": [each for document in documents for each in await _figures(learner, document)],
            "quizzes": await _quizzes(learner),
            "cards": _cards(await learner.study.cards()),
            **await _classes(learner),
        }
    return kept


async def _study(client):
    await study_a_little(client, days=10)
    for step in ({"agent": "analyst", "length": "brief"}, {"agent": "researcher", "topic": "osmosis"}):
        assert (await client.ask(id=step["agent"], thread="t", steps=[step])).status == "done"
    await client.study.review_card((await client.study.cards())[0].id, "good")
    (current,) = await client.plans.current()
    await client.plans.tick(current.plan.tasks[0].id)


async def _sit_exams(learner):
    await learner.add(sample.CHAPTER, course="Biology")
    await learner.documents.add_stream("sea.pptx", io.BytesIO(deck_with_a_picture()))
    texts = {"syllabus": "# Outline\n\nWeek one covers tides.", "exam": "1. Why do tides turn? [2 marks]"}
    for role, text in texts.items():
        await learner.documents.add_stream(f"{role}.md", io.BytesIO(text.encode()), role=role)
    await learner.documents.add_stream("syllabus.md", io.BytesIO(b"# Outline\n\nWeek one covers waves."))
    practice = await _quiz(learner, "forms", count=4, forms=_FORMS)
    assert len({question.form for question in practice.questions}) > 1
    await _answer(learner, practice)
    await learner.study.dispute(practice.id, 1, "It is unclear.")
    handed_in = await _quiz(learner, "handed-in", count=3, minutes=10)
    await _answer(learner, handed_in)
    await learner.study.hand_in(handed_in.id)
    await _quiz(learner, "sealed", count=2, minutes=10)  # Never opened, so its clock does not run.
    await learner.study.import_cards(b"neap tide\tthe weakest tide\n")


async def _hold_a_class(teacher, member):
    code = (await teacher.classes.create("Biology")).code
    await teacher.add(sample.CHAPTER, course="Biology")
    await member.classes.join(code)
    quiz, exam = await _quiz(teacher, "set", count=3), await _quiz(teacher, "mock", count=2, minutes=10)
    for each in (quiz, exam):
        await teacher.assignments.assign("Biology", each.id)
    await member.study.answer(quiz.id, 1, "ABCD"[quiz.questions[0].answer_index - 1])
    await member.study.dispute(quiz.id, 1, "Mine is right too.")
    await teacher.assignments.rule(quiz.id, 3, "upheld", "We have not covered it.")
    await teacher.assignments.set_hints_only("Biology")
    await teacher.assignments.set_exam("Biology", dt.datetime.now(dt.UTC).date() + dt.timedelta(days=30))


async def _quiz(learner, request, **task):
    end = await learner.ask(id=request, thread="t", course="Biology", steps=[{"agent": "quiz", **task}])
    assert end.status == "done", end.error
    return end.artifacts[0]


async def _answer(learner, quiz):
    for number, question in enumerate(quiz.questions, 1):
        await learner.study.answer(quiz.id, number, "A" if question.form == "choice" else "water")


def _cards(cards):
    return [card.model_dump(include={"id", "front", "back", "citations"}) for card in cards]


async def _figures(learner, document):
    figures = await learner.documents.figures(document.id)
    return [(each, hashlib.sha256((await learner.documents.picture(each.id)).content).hexdigest()) for each in figures]


async def _quizzes(learner):
    threads = [await learner.thread(each.id) for each in await learner.threads()]
    made = [each for thread in threads for exchange in thread.exchanges for each in exchange.finished.artifacts]
    return [(each, await learner.study.quiz_state(each.id)) for each in made if each.kind == "quiz"]


async def _classes(learner):
    classes, assignments = await learner.classes.list(), await learner.assignments.all()
    return {
        "classes": classes,
        "assignments": [await learner.assignments.get(each.quiz) for each in assignments],
        "reports": [await learner.assignments.report(each.name) for each in classes if each.role == "teacher"],
    }
