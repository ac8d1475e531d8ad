"""What the learner might ask next. Each suggestion is a whole request that can be sent back as it is."""

import re
from collections.abc import Sequence

from studybus.contracts.artifacts import Artifact, Explanation, Quiz, QuizQuestion
from studybus.contracts.requests import Step
from studybus.text.plain import heading_of
from studybus.text.pointers import find_pointer
from studybus_services.router.set_questions import assigned_in
from studybus_services.router.steps import Catalogue
from studybus_services.router.thread import BY_TURNS, named_subject, without_follow_up

_ON_TOPIC = {
    "tutor": "Explain {} with an analogy",
    "quiz": "Quiz me on {}",
    "reviewer": "Make flashcards on {}",
    "analyst": "Give me the key points of {}",
    "planner": "Make me a study plan for {}",
}
_ON_EVERYTHING = {
    "quiz": "Quiz me on my notes",
    "reviewer": "Make flashcards from my notes",
    "analyst": "Summarise my notes",
    "planner": "Make me a study plan",
}
_AFTER = {
    "tutor": ("quiz", "reviewer", "analyst", "planner"),
    "quiz": ("tutor", "reviewer", "analyst", "planner"),
    "planner": ("analyst", "quiz", "reviewer"),
    "reviewer": ("quiz", "tutor", "planner"),
}
_OTHERWISE = ("quiz", "analyst", "reviewer", "planner")
_QUESTION = re.compile(r"(?i)^(?:wh(?:o|en|ere|ich)s?|how|is|are|do|does|did|can)\b|\b(?:whats?|why)\b|[?？=]")
_NEEDS_QUOTES = re.compile(r"(?i)[^\w\s\x27’-]|\b(?:and|then|but|also|plus|after|before|with|in|for)\b")


def suggest(done: Sequence[Step], last: Artifact | None, catalogue: Catalogue) -> list[str]:
    ran = [step.agent for step in done]
    if assigned_in(last):
        return ["Another hint"]
    is_over = isinstance(last, Explanation) and last.lesson is not None and last.lesson.finished
    if done and done[-1].task.get("approach") in BY_TURNS and not is_over:
        is_lesson = done[-1].task["approach"] == "lesson"
        return ["I don't know", "Stop the lesson"] if is_lesson else ["Another hint", "Show me the answer"]
    if done and done[-1].task.get("action") == "grade":
        return []  # The learner is in the middle of a quiz.
    # Nothing can be made of a subject that the material has just been found to lack.
    is_lacking = isinstance(last, Explanation) and not last.answered and last.engine == "offline"
    topic = None if is_lacking else _topic(done, last)
    wording = _ON_TOPIC if topic else _ON_EVERYTHING
    agents = [name for name in _AFTER.get(ran[-1], _OTHERWISE) if name not in ran] if ran else []
    suggestions = [wording[name].format(topic) for name in agents if name in wording and name in catalogue]
    has_run_out = isinstance(last, Quiz) and len(last.questions) < (done[-1].task.get("count") or 5)
    if ran[-1:] == ["quiz"] and not has_run_out and done[-1].task.get("difficulty") != "hard":
        suggestions.insert(0, f"Give me 5 hard questions on {topic or 'my notes'}")
    return suggestions[:3]


def _topic(done: Sequence[Step], last: Artifact | None) -> str | None:
    topic = next((step.task["topic"] for step in reversed(done) if step.task.get("topic")), None)
    if not isinstance(topic, str):
        return None
    topic = named_subject(without_follow_up(topic))
    if len(topic) > 80 or find_pointer(topic) or _QUESTION.search(topic):
        # A question makes a poor topic, but the section that answered it makes a good one.
        citing: list[Artifact | QuizQuestion]
        citing = [last, *(last.questions if isinstance(last, Quiz) else ())] if last else []
        sections = [cited.section or "" for each in citing for cited in each.citations]
        sections = [section for section in sections if re.search(r"[^\W\d]", section)]  # A recording's are times.
        topic = heading_of(max(sections, key=sections.count))[:80] if sections else "that"
    topic = " ".join(topic.translate(dict.fromkeys(map(ord, '"“”'))).split())
    return f"“{topic}”" if _NEEDS_QUOTES.search(topic) else topic
