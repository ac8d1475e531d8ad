"""A past paper's own questions. With no model there are no keys, only what the material says nearest to each."""

from studybus.agents.context import Context
from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.parts import Exercise, Formula, Sentence
from studybus.text.words import terms
from studybus_services.quiz.offline.recall import self_marked
from studybus_services.quiz.scope import Scope

NO_KEYS = (
    "Working out its answers needs a language model. Beside each question you get the nearest words of your material, "
    "which may not settle it, to mark yourself against."
)
NO_KEY = "This was not worked out. These are only the nearest words of your material, and may not be the answer."
LEFT_OUT = "{} of its {} are left out, as nothing in your material is near."
LEAST_SHARED = 3


async def set_past_paper(ctx: Context, scope: Scope) -> list[QuizQuestion]:
    parts, passages = await ctx.library.parts(scope.passages), {passage.id: passage for passage in scope.passages}
    facts = [
        (part, set(terms(part.text)))
        for part in parts.parts
        if (isinstance(part, Sentence) and part.stands_alone) or (isinstance(part, Formula) and part.is_general)
    ]
    questions = []
    for exercise in scope.exercises:
        asked = set(terms(exercise.text))
        near = [
            (part, len(asked & said) ** 2 / (len(said) + 10))
            for part, said in facts
            if len(asked & said) >= LEAST_SHARED
        ]
        if near:
            nearest, _ = max(near, key=lambda each: each[1])
            point = (nearest.text, passages[nearest.passage].cite(nearest.quote))
            questions.append(self_marked(_as_set(exercise), [point], exercise.marks or 1, NO_KEY))
    return questions


def _as_set(exercise: Exercise) -> str:
    options = (f"- ({chr(ord('a') + place)}) {option}" for place, option in enumerate(exercise.options))
    return "\n".join([exercise.stem, "", *options]).strip()
