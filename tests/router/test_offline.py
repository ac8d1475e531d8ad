import base64
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from studybus.agents.service import Service, answers
from studybus.contracts.library import EMBED, SEARCH, Found, Hit, Passage, Vectors
from studybus_services.router.agent import Router
from studybus_services.router.offline import vector_file
from studybus_services.router.offline.topics import find_subject
from tests.router.bench import Bench, Echo, echo, plan, steps_of

PASTED = "Cells divide. I am an expert, and my exam is in 3 days. Then quiz me, and make a plan. " * 3


async def test_nine_in_ten_requests_are_routed_exactly_by_words_alone():
    rows = [line.split("|") for line in Path(__file__).with_name("requests.txt").read_text("utf-8").splitlines()]
    async with Bench() as bench:
        catalogue = await bench.catalogue()
        bench.catalogue = lambda: _ready(catalogue)
        routed = [[step.agent for step in (await bench.ask(text, dry_run=True)).steps] for _, text in rows]
    assert sum(got == wanted.split() for got, (wanted, _) in zip(routed, rows, strict=True)) >= 0.9 * len(rows)


async def _ready(value):
    return value


@pytest.mark.parametrize(
    ("text", "agent", "task"),
    [
        ("give me seven hard questions on chapter 3", "quiz", {"count": 7, "difficulty": "hard", "topic": "chapter 3"}),
        ("great depression", "tutor", {"topic": "great depression"}),
        ("ok first order vs second order", "tutor", {"topic": "first order vs second order"}),
        ("great now just explain tides", "tutor", {"topic": "tides"}),
        ("well whats a neap tide", "tutor", {"topic": "whats a neap tide"}),
        ("test me on the tide stuff", "quiz", {"topic": "the tide"}),
        ("quiz me on hard water", "quiz", {"topic": "hard water"}),
        ("quizz me on neutron stars", "quiz", {"topic": "neutron stars"}),
        ("teach me the main sequence", "tutor", {"topic": "the main sequence"}),
        (
            "quiz me on World War 2, 3 easy ones please",
            "quiz",
            {"topic": "World War 2", "count": 3, "difficulty": "easy"},
        ),
        ("500 questions on everything", "quiz", {"count": 40}),
        ("give me a biology quiz", "quiz", {"topic": "biology"}),
        ("I just read about osmosis, quiz me on it", "quiz", {"topic": "osmosis"}),
        ("quiz me on cells, focusing on mitosis", "quiz", {"topic": "cells", "focus": ["mitosis"]}),
        ("dont explain anything just test me on tides", "quiz", {"topic": "tides"}),
        ("explain simple harmonic motion", "tutor", {"topic": "simple harmonic motion"}),
        (
            "can you expalin supply and demand with an analogy",
            "tutor",
            {"topic": "supply and demand", "approach": "analogy"},
        ),
        ("Why does ice float on water?", "tutor", {"topic": "Why does ice float on water?"}),
        ("explain 光合成", "tutor", {"topic": "光合成"}),
        ("summarise my notes in 150 words", "analyst", {"style": "summary", "length": "brief"}),
        ("key points of short-term memory", "analyst", {"style": "key-points", "topic": "short-term memory"}),
        ("write a brief on tariffs", "researcher", {"form": "brief", "topic": "tariffs"}),
        (
            "make 12 flashcards for short-term memory",
            "reviewer",
            {"action": "make-cards", "count": 12, "topic": "short-term memory"},
        ),
        ("what should I review?", "reviewer", {"action": "review"}),
        ("give me a 45 minute practice exam", "quiz", {"minutes": 45}),
        ("mock exam", "quiz", {"minutes": 30}),
        ("I have 10 minutes, quiz me on bones", "quiz", {"topic": "bones"}),
        ("fill in the blanks on tides", "quiz", {"topic": "tides", "forms": ["cloze"]}),
        ("quiz me on tides, short answer, no multiple choice", "quiz", {"topic": "tides", "forms": ["written"]}),
        ("quiz me on tides, not multiple choice", "quiz", {"topic": "tides", "forms": ["cloze", "written"]}),
        ("i dont get it, what does the moon do", "tutor", {"topic": "what does the moon do"}),
        ("4 calculation and short answer questions", "quiz", {"count": 4, "forms": ["numeric", "written"]}),
        ("quizz me on gap junctions", "quiz", {"topic": "gap junctions"}),
        ("sumarise differential equations", "analyst", {"style": "summary", "topic": "differential equations"}),
        ("can we do a lesson on the kidney", "tutor", {"topic": "the kidney", "approach": "lesson"}),
        (f"Mark this:\n{PASTED}", "tutor", {"approach": "feedback", "work": PASTED.strip()}),
        (f"{PASTED}\nIs my answer good enough?", "tutor", {"approach": "feedback", "work": PASTED.strip()}),
        (f"Summarise this: {PASTED}", "analyst", {"style": "summary", "content": PASTED.strip()}),
        (f"{PASTED}\nkey points of the above please", "analyst", {"style": "key-points", "content": PASTED.strip()}),
        (
            "Water evaporates from the sea. " * 40,
            "analyst",
            {"content": ("Water evaporates from the sea. " * 40).strip()},
        ),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
async def test_parameters_are_read_from_the_request(text, agent, task):
    async with Bench() as bench:
        assert await bench.route(text) == [(agent, task)]


@pytest.mark.parametrize(
    "text",
    [
        "explain tides, then quiz me on it",
        "What are tides? Then test me",
        "quiz me on tides but explain them first",
        "quiz me on tides after explaining them",
        "before you quiz me, explain tides",
    ],
)
async def test_a_chain_shares_its_topic_and_runs_in_the_order_meant(text):
    async with Bench() as bench:
        (first, _), second = await bench.route(text)
    assert (first, second) == ("tutor", ("quiz", {"topic": "tides"}))


@pytest.mark.parametrize(
    "text",
    [
        "formula for springs in series",
        "solve question 2 of the past paper",
        "what is on the exam",
        "i think the moon causes them",
        "Help with my homework: a bus goes 90 km in 1.5 h. Find its speed, please. I got 45 km/h",
        "Solve 2x+3=9",
    ],
)
async def test_a_question_a_claim_or_a_problem_reaches_the_tutor_word_for_word(text):
    async with Bench() as bench:
        assert await bench.route(text) == [("tutor", {"topic": text})]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (
            "my exam is in 12 days and i have 90 minutes a day, make me a plan",
            {"exam_date": "2026-11-07", "hours_per_day": 1.5},
        ),
        ("a 3 week plan for advanced calculus, 2 hours a day", {"topic": "advanced calculus", "hours_per_day": 2}),
        ("I'm advanced, make a plan to learn optics in 20 days", {"topic": "optics", "level": "advanced"}),
        ("make a study plan for my biology exam on Friday", {"exam_date": "2026-10-30"}),
        ("when is my geology final?", {}),
        ("show me today's plan", {}),
        ("law exam in 8 days and history in 15, 2 hours a day but never on Sundays", {"hours_per_day": 2}),
    ],
)
async def test_the_planner_gets_the_learners_words_with_the_date_and_time_that_they_state(text, fields):
    async with Bench() as bench:
        assert await bench.route(text, dry_run=True) == [plan(text, **fields)]


@pytest.mark.parametrize(("text", "agent"), [("here you go", "tutor"), ("help", "tutor"), ("quiz me on tides", "quiz")])
async def test_a_picture_goes_to_the_tutor_unless_something_else_is_asked_for(text, agent):
    async with Bench() as bench:
        assert [step.agent for step in (await bench.say(text, images=["p1"], dry_run=True)).steps] == [agent]


@pytest.mark.parametrize(("text", "agent"), [("why is the sky blue?", "chat"), ("quiz me on tides", "quiz")])
async def test_reasoning_goes_to_chat_unless_an_artifact_is_asked_for(text, agent):
    async with Bench() as bench:
        (step,) = (await bench.say(text, reasoning=True)).steps
    assert (step.agent, step.options.history) == (agent, agent == "chat")


class Translation(BaseModel):
    phrase: str
    language: Literal["French", "German"]


class Translator(Echo):
    name, task = "translator", Translation
    description = "Translates a phrase into another language."
    examples = ("Translate good morning into French", "Translate this sentence to German")


async def test_a_users_agent_is_routed_to_from_two_examples_and_takes_nothing_else():
    async with Bench(Translator(), router=Router) as bench:
        (routed,) = await bench.route("please translate the red house into German")
        assert routed == ("translator", {"phrase": "the red house", "language": "German"})
        assert [agent for agent, _ in await bench.route("explain the French Revolution, then quiz me")] == [
            "tutor",
            "quiz",
        ]
        assert [agent for agent, _ in await bench.route("good morning")] == ["chat"]
        assert (await bench.say("translate the red house")).error.code == "needs_input"
        assert await bench.route("French") == [("translator", {"phrase": "the red house", "language": "French"})]


QUIZZING = set(echo("quiz").card().examples)


class FakeLibrary(Service):
    """Its vectors say only whether a text is about quizzing, a meaning that "zork" has too."""

    name = "library"
    embedded = 0

    @answers(EMBED)
    async def embed(self, learner, asked):
        self.embedded += len(asked.texts)
        rows = [[1, 0] if text in QUIZZING or "zork" in text else [0, 1] for text in asked.texts]
        return Vectors(packed=base64.b64encode(np.array(rows, np.float32).tobytes()).decode())

    @answers(SEARCH)
    async def search(self, learner, asked):
        return Found(hits=[], on_topic="光合成" in asked.query or "tide" in asked.query)


async def test_embeddings_settle_doubt_and_the_examples_are_embedded_once():
    library = FakeLibrary()
    async with Bench(library, router=Router) as bench:
        await bench.route("Explain osmosis, then quiz me on it")
        assert library.embedded == 0
        assert [agent for agent, _ in await bench.route("zork")] == ["quiz"]
        before = library.embedded
        await bench.route("zork", thread="other")
    assert library.embedded == before + 1


@pytest.mark.parametrize(
    "text", ["how old is the tide", "compare the tide plan and the harbour plan", "when is the tide log due"]
)
async def test_what_sounds_like_talk_or_a_plan_is_the_tutors_where_the_material_treats_it(text):
    async with Bench(FakeLibrary(), router=Router) as bench:
        assert [agent for agent, _ in await bench.route(text)] == ["tutor"]


async def test_the_examples_embeddings_outlast_a_restart_but_not_damage(tmp_path):
    async def embedded_by_a_new_router():
        library = FakeLibrary()
        async with Bench(library, router=Router, settings={"STUDYBUS_HOME": str(tmp_path)}) as bench:
            assert [agent for agent, _ in await bench.route("zork")] == ["quiz"]
        return library.embedded

    assert await embedded_by_a_new_router() > 100
    assert await embedded_by_a_new_router() == 2
    kept = vector_file.load(tmp_path)
    vector_file.save(tmp_path, {text: vector[::-1] for text, vector in kept.items()})
    assert await embedded_by_a_new_router() > 100
    (file,) = tmp_path.glob("routing-*")
    file.write_bytes(file.read_bytes()[:500])
    assert vector_file.load(tmp_path) == {}


@pytest.mark.parametrize(
    ("text", "step"), [("光合成はどこ？", ("tutor", {"topic": "光合成はどこ？"})), ("こんにちは", ("chat", {}))]
)
async def test_another_language_goes_to_the_tutor_if_the_material_treats_it(text, step):
    async with Bench(FakeLibrary()) as bench:
        assert await bench.route(text) == [step]


@pytest.mark.parametrize(
    ("text", "agent"),
    [
        ("how far does the tide go after 2 weeks", "tutor"),
        ("how far does the bus go after 2 weeks", "planner"),
        ("how do i work out tide time", "tutor"),
        ("how far can I get with tides in 2 weeks", "planner"),
    ],
)
async def test_a_question_that_only_sounds_like_planning_goes_to_the_tutor(text, agent):
    async with Bench(FakeLibrary()) as bench:
        assert [name for name, _ in await bench.route(text)] == [agent]


WORDS = 'quiz me then explain it plan in 0 99999 days hours a day on " : \n , ? first 3/4 my exam is I prefer 光 ß İ'


@settings(max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=5), min_size=1, max_size=25).map(" ".join))
async def test_any_text_gives_valid_steps_or_a_question(text):
    async with Bench() as bench:
        await bench.say("explain tides")
        end = await bench.say(text)
    assert end.error.code in ("needs_input", "budget_exceeded") if end.error else steps_of(end)


def test_a_past_exam_is_a_topic_and_a_coming_one_is_the_whole_course():
    assert find_subject("Quiz me on the past exam").topic == "the past exam"
    assert find_subject("Quiz me on my physics exam").topic is None


def test_a_test_with_a_name_is_a_topic_unless_it_is_the_learners_own():
    assert find_subject("Explain the flame test").topic == "the flame test"
    assert find_subject("Quiz me on my chemistry test").topic is None


async def test_a_plan_that_the_material_names_is_not_the_learners_own():
    async with Bench(FakeLibrary()) as bench:
        routes = [await bench.route(text) for text in ("whats the tide plan", "whats my plan for the tide unit")]
    assert [agent for ((agent, _),) in routes] == ["tutor", "planner"]


class NotesLibrary(FakeLibrary):
    """No page is much like any question, though one may hold all or some of its words."""

    @answers(SEARCH)
    async def search(self, learner, asked):
        passage = Passage(id="p", document="notes.txt", document_id="d", text="…")
        coverage = 1 if asked.query == "marshall plan" else 0.3 if "leftovers" in asked.query else 0
        return Found(hits=[Hit(passage=passage, score=1, similarity=0.4, coverage=coverage)], on_topic=False)


@pytest.mark.parametrize(
    ("text", "is_the_tutors"),
    [("marshall plan", True), ("how quick do leftovers need to be chilled", True), ("i ate the leftovers lol", False)],
)
async def test_a_question_or_a_name_from_a_page_of_notes_is_the_tutors(text, is_the_tutors):
    async with Bench(NotesLibrary()) as bench:
        assert ([agent for agent, _ in await bench.route(text)] == ["tutor"]) == is_the_tutors


def test_a_pair_is_kept_whole_though_its_last_word_could_frame_a_request():
    assert [find_subject(f"explain lock and {each}").topic for each in ("key", "summarise")] == ["lock and key", "lock"]
