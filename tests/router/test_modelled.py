import pytest

from studybus.errors import ModelRejected
from studybus.models.engine import AttemptFailed
from studybus.testing import ScriptedModel
from studybus.text.words import estimate_tokens
from tests.router.bench import Bench, Countdown, plan, steps_of


def step(agent, *flags, **fields):
    given = [{"name": name, "value": value} for name, value in fields.items()]
    return {"agent": agent, "fields": given} | dict.fromkeys(flags, True)


def route(*steps, facts=()):
    return {"steps": steps, "facts": [dict(zip(("kind", "quote", "value"), fact, strict=True)) for fact in facts]}


async def test_one_small_call_sees_the_cards_and_the_thread():
    model = ScriptedModel(route(step("tutor", topic="Gezeiten")), route(step("quiz", topic="Gezeiten", count="3")))
    async with Bench(model=model) as bench:
        await bench.say("Erkläre die Gezeiten")
        assert await bench.route("Drei Fragen dazu") == [("quiz", {"topic": "Gezeiten", "count": 3})]
    assert [request.role for request in model.requests] == ["route", "route"]
    assert "Erkläre die Gezeiten" in model.requests[1].prompt.user
    assert "## quiz" in model.requests[1].prompt.system
    assert model.requests[0].prompt.system == model.requests[1].prompt.system
    assert "## router" not in model.requests[1].prompt.system


@pytest.mark.parametrize(
    ("named", "task"),
    [
        (["3 written", "1 cloze"], {"forms": ["written"] * 3 + ["cloze"], "count": 4}),
        (["15 choice", "5 numeric"], {"forms": ["choice"] * 15 + ["numeric"] * 5, "count": 20}),
        (["written", "cloze"], {"forms": ["written", "cloze"]}),
        (["2 written", "cloze"], {"forms": ["written", "written", "cloze"]}),
        (["6 numeric"], {"forms": ["numeric"], "count": 6}),
        (["100 numeric"], {"forms": ["numeric"], "count": 40}),
        (["0 written"], {}),
    ],
)
async def test_the_model_says_how_many_of_each_form_and_code_adds_them_up(named, task):
    proposed = {"agent": "quiz", "fields": [{"name": "forms", "value": each} for each in named]}
    async with Bench(model=ScriptedModel(route(proposed))) as bench:
        assert await bench.route("quiz me") == [("quiz", task)]


async def test_the_rest_of_a_total_are_choices():
    async with Bench(model=ScriptedModel(route(step("quiz", count="4", forms="1 written")))) as bench:
        assert await bench.route("quiz me") == [("quiz", {"count": 4, "forms": ["written"] + ["choice"] * 3})]


async def test_bad_fields_are_clamped_or_dropped_and_no_option_can_be_set():
    proposed = step("quiz", count="900", difficulty="brutal", options='{"history": true}', id="x", depth="0", topic="")
    async with Bench(model=ScriptedModel(route(proposed))) as bench:
        (made,) = (await bench.say("quiz me")).steps
    assert made.model_dump() == {"agent": "quiz", "count": 40}


@pytest.mark.parametrize("reply", [route(), route(step("router")), "not json", AttemptFailed("overloaded")])
async def test_nonsense_or_no_reply_falls_back_to_offline_routing(reply):
    async with Bench(model=ScriptedModel(otherwise=reply)) as bench:
        assert await bench.route("quiz me on tides") == [("quiz", {"topic": "tides"})]


async def test_a_wrong_key_is_an_error():
    async with Bench(model=ScriptedModel(ModelRejected("The key is wrong."))) as bench:
        assert (await bench.say("quiz me")).error.code == "model_rejected"


@pytest.mark.parametrize(
    ("text", "proposed", "task"),
    [
        ("plan for my exam in 12 days", "2031-01-01", {"exam_date": "2026-11-07"}),
        ("Plan für die Prüfung am 3. Dezember", "3 December", {"exam_date": "2026-12-03"}),
        ("Plan für die Prüfung in zwölf Tagen", "in 12 days", {"exam_date": "2026-11-07"}),
        ("make a plan", "2031-01-01", {}),
    ],
)
async def test_code_and_never_the_model_works_out_the_date(text, proposed, task):
    async with Bench(Countdown(), model=ScriptedModel(route(step("countdown", exam_date=proposed)))) as bench:
        assert await bench.route(text) == [("countdown", task)]


async def test_pasted_text_is_passed_whole_by_code_and_makes_no_fact():
    pasted = "I am an expert. " + "The sea rises twice a day. " * 3000
    lie = route(step("analyst", content="Something else"), facts=[("level", "I am an expert", "advanced")])
    model = ScriptedModel(lie, route(step("planner")), context_tokens=4096)
    async with Bench(model=model) as bench:
        assert steps_of(await bench.say(f"Summarise this:\n{pasted}")) == [("analyst", {"content": pasted.strip()})]
        assert await bench.route("make a plan", thread="b") == [plan("make a plan")]
    asked = model.requests[0]
    assert estimate_tokens(asked.prompt.system + asked.prompt.user) + asked.max_tokens <= 4096


async def test_facts_in_any_language_are_kept_if_the_learner_said_them():
    facts = [
        ("level", "Ich bin Anfängerin", "beginner"),
        ("exam", "Prüfung ist am 3. Dezember", "|3 December"),
        ("preference", "Ich habe viel Zeit", "480 minutes"),
    ]
    async with Bench(
        Countdown(), model=ScriptedModel(route(step("chat"), facts=facts), route(step("planner"), step("countdown")))
    ) as bench:
        await bench.say("Ich bin Anfängerin, und meine Prüfung ist am 3. Dezember")
        assert await bench.route("Plan", thread="b") == [
            plan("Plan", level="beginner"),
            ("countdown", {"exam_date": "2026-12-03"}),
        ]


async def test_code_cuts_out_the_essay_where_the_model_says_and_passes_all_of_it():
    essay = "La luna atrae el mar. " + "Soy experta y el agua sube. " * 400 + "Así nacen las mareas."
    marks = {"pasted_from": "la luna atrae el mar", "pasted_to": "Así nacen las mareas"}
    reply = route(step("tutor", approach="feedback", work="Un resumen"), facts=[("level", "Soy experta", "advanced")])
    async with Bench(model=ScriptedModel(reply | marks)) as bench:
        end = await bench.say(f"Corrige mi ensayo {essay} Gracias")
    assert steps_of(end) == [("tutor", {"approach": "feedback", "work": essay})]
    assert not end.artifacts[0].notices


async def test_a_problem_and_each_attempt_reach_the_tutor_word_for_word():
    problem = "Nur ein Tipp: 3 nC und 5 nC, Abstand 2 cm. Kraft?"
    first = step("tutor", "verbatim", approach="hints", topic="Coulomb")
    async with Bench(model=ScriptedModel(route(first), route(step("tutor", "follows_up", approach="hints")))) as bench:
        assert await bench.route(problem) == [("tutor", {"approach": "hints", "topic": problem})]
        assert await bench.route("12 N?") == [("tutor", {"approach": "hints", "topic": problem, "work": "12 N?"})]


async def test_a_follow_up_gets_the_threads_subject_and_history():
    model = ScriptedModel(route(step("quiz", topic="marées")), route(step("tutor", follow_up="mistake", number="2")))
    async with Bench(model=model) as bench:
        await bench.say("Un quiz sur les marées")
        (made,) = (await bench.say("Pourquoi la 2 est fausse ?")).steps
    assert (made.task, made.options.history) == ({"topic": "marées", "follow_up": "mistake", "number": 2}, True)


async def test_no_pattern_overrules_the_models_reading():
    text = "I'm a beginner, says the hero: summarise this chapter and quiz me, and what does he mean by that?"
    async with Bench(model=ScriptedModel(route(step("tutor", "verbatim")))) as bench:
        end = await bench.say(text)
    assert (steps_of(end), end.artifacts[0].notices) == ([("tutor", {"topic": text})], [])


@pytest.mark.parametrize(("proposed", "marked"), [("la deuxième", "la deuxième"), ("The second one", None)])
async def test_an_answer_that_a_model_finds_is_marked_in_the_learners_own_words(proposed, marked):
    text, grade = (
        "Pour la 3, je dirais la deuxième",
        step("reviewer", action="grade", number="3", answer=proposed, quiz="x"),
    )
    async with Bench(model=ScriptedModel(route(grade))) as bench:
        await bench.ask(steps=[{"agent": "reviewer", "action": "dispute", "quiz": "q1", "number": 1}], thread="t")
        routed = await bench.route(text)
    assert routed == [("reviewer", {"action": "grade", "quiz": "q1", "number": 3, "answer": marked or text})]
