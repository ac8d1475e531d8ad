"""Timed mock exams and past papers."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus.agents.service import Service, answers
from studybus.contracts.records import Nothing
from studybus.contracts.reviewing import READINESS, SEAL, Readiness, SectionReadiness
from studybus.contracts.tasks import QuizTask
from studybus_services.quiz import forms
from tests.quiz import notes
from tests.quiz.quizzing import studying
from tests.quiz.test_forms import CLOZE, NOTES, WRITTEN, model_of, numeric
from tests.support.material import add_text

SYLLABUS = "# Geography 101\n\nThe final exam lasts one hour. Landforms are not examined.\n"
PAPER = """Answer all questions.

1. Explain how pebbles are rounded as they knock against each other in a river. [4 marks]

2. Describe the tidal mouth where fresh water mixes with the sea. [3 marks]

3. Explain why glaciers flow uphill on Tuesdays. [2 marks]
"""
WEAK = SectionReadiness(document="notes.md", section="Rivers and Their Work > Landforms", standing="weak")


class Reviewer(Service):
    name = "reviewer"
    weak = ()
    sealed = None

    @answers(READINESS)
    async def readiness(self, _learner, _query):
        return Readiness(sections=list(self.weak))

    @answers(SEAL)
    async def seal(self, _learner, sealed):
        self.sealed = sealed.quiz
        return Nothing()


async def exam(text=notes.CHAPTER, weak=(), model=None, documents=(), **task):
    """With its keys, which only the reviewer has if it is timed."""
    reviewer = Reviewer()
    reviewer.weak = weak
    async with studying(text, reviewer, model=model) as bus:
        for role, content in documents:
            await add_text(bus, f"{role}.md", content, role=role)
        end = await bus.run("quiz", **task)
    assert end.status == "done", end.error
    return reviewer.sealed or end.artifacts[0]


def headings(quiz):
    return [question.citations[0].section.rpartition(" > ")[2] for question in quiz.questions]


@given(st.integers(1, 240), st.sets(st.sampled_from(list(forms.MINUTES)), min_size=1))
def test_an_exam_is_planned_to_fill_its_time_with_a_question_every_three_minutes(minutes, mix):
    planned = forms.wanted(QuizTask(minutes=minutes), dict.fromkeys(mix, 1))
    taken = sum(forms.MINUTES[form] for form in planned)
    assert len(planned) == forms.MOST_QUESTIONS or (
        minutes - 0.5 <= taken < minutes + 3 and 3 * len(planned) >= minutes
    )


async def test_an_exam_mixes_the_forms_and_fills_its_time():
    quiz = await exam(minutes=20)
    assert (quiz.minutes, quiz.notices, quiz.verdict.status) == (20, [], "verified")
    assert list(dict.fromkeys(question.form for question in quiz.questions)) == ["choice", "cloze", "written"]
    assert 19 <= sum(map(forms.minutes_of, quiz.questions)) <= 23


async def test_an_exam_that_the_material_cannot_fill_says_so():
    assert re.search(r"fill about \d+ of the minutes", (await exam(notes.SPANISH, minutes=60)).notices[-1])


async def test_an_exam_leaves_out_what_the_syllabus_does():
    quiz = await exam(documents=[("syllabus", SYLLABUS)], minutes=60)
    assert "Landforms" not in headings(quiz)
    assert quiz.notices[0].endswith("not examined: Landforms.")


async def test_an_exam_leans_on_weak_sections():
    plain, leaning = [headings(await exam(weak=each, minutes=12)) for each in ([], [WEAK])]
    assert leaning.count("Landforms") > plain.count("Landforms")


async def test_an_exam_has_the_past_papers_forms_and_none_of_its_facts():
    quiz = await exam(documents=[("exam", PAPER)], minutes=12)
    assert {(each.form, each.citations[0].document) for each in quiz.questions} == {("written", "notes.md")}


async def test_a_model_is_shown_the_syllabus_and_the_paper_beside_the_sources():
    model = model_of({"written": [WRITTEN], "questions": [WRITTEN]})
    await exam(NOTES, model=model, documents=[("syllabus", SYLLABUS), ("exam", PAPER)], minutes=2)
    prompt = model.requests[0].prompt
    assert all(said in prompt.user and said not in prompt.material for said in ("glaciers", "not examined"))


async def test_a_models_exam_is_set_out_form_by_form():
    model = model_of({"written": [WRITTEN], "numeric": [numeric()], "cloze": [CLOZE]})
    quiz = await exam(NOTES, model=model, minutes=7, forms=["written", "numeric", "cloze"])
    assert ([each.form for each in quiz.questions], quiz.notices) == (["cloze", "numeric", "written"], [])


@pytest.mark.parametrize(
    "task", [{"topic": "the past paper"}, {"topic": "my rivers past exam"}, {"document": "exam.md"}]
)
async def test_offline_a_past_papers_questions_come_with_the_nearest_material(task):
    quiz = await exam(documents=[("exam", PAPER)], **task)
    assert [(each.marks, each.expected.split(" is ")[0]) for each in quiz.questions] == [
        (4, "Attrition"),
        (3, "An estuary"),
    ]
    assert "may not settle it" in quiz.notices[-2]
    assert quiz.notices[-1].startswith("1 of its 3 are left out")
    assert all("not worked out" in each.explanation for each in quiz.questions)


async def test_a_model_works_a_past_papers_keys_from_the_material():
    model = model_of({"questions": [WRITTEN]})
    quiz = await exam(
        NOTES, model=model, documents=[("exam", "1. Why are winters mild by the sea? [3 marks]")], document="exam.md"
    )
    assert [(each.question, each.citations[0].document) for each in quiz.questions] == [
        (WRITTEN["question"], "notes.md")
    ]
    assert "its own questions" in model.requests[0].prompt.user


async def test_the_questions_of_a_past_paper_that_a_model_leaves_out_are_named():
    paper = f"1. Define a glacier. [2 marks]\n\n2. {WRITTEN['question']} [3 marks]\n\n3. Name a tide. [1 mark]"
    model = model_of({"questions": [WRITTEN]})
    quiz = await exam(NOTES, model=model, documents=[("exam", paper)], document="exam.md")
    assert "2 of its 3 questions (1, 3)" in quiz.notices[-1]
