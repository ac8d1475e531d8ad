"""Questions that were cut from the material are checked by code."""

from studybus.contracts.artifacts import Quiz
from studybus.contracts.checking import Draft, Review
from studybus_services.critic.questions import NONE_PASSED, code_checks, keeping
from studybus_services.critic.verdicts import verdict_of


def review_extracted_quiz(draft: Draft, quiz: Quiz) -> Review:
    kept, faults = code_checks(quiz, draft.sources)
    verdict = verdict_of([], None if kept else NONE_PASSED, sourced=bool(draft.sources), method="code")
    return Review(artifact=keeping(quiz, kept, verdict), faults=faults)
