"""A question whose key a learner disputes. An upheld dispute drops the question."""

from studybus.contracts.artifacts import Issue, Quiz, QuizQuestion
from studybus.contracts.checking import Draft, Review
from studybus.errors import Invalid
from studybus.text.questions import ANY_GAP, fold_option
from studybus.text.quotes import fold
from studybus.text.words import count_words
from studybus_services.critic.evidence import SUBSTANTIAL_WORDS, locate, source_of
from studybus_services.critic.questions import keeping
from studybus_services.critic.verdicts import verdict_of


class Dispute:
    def __init__(self, draft: Draft, quiz: Quiz) -> None:
        question = quiz.questions[0] if len(quiz.questions) == 1 else None
        if question is None or not question.key:
            raise Invalid("A dispute is about exactly one question, with its key.")
        choice = draft.disputed_choice
        if choice is not None and not 0 <= choice < len(question.options):
            raise Invalid("The disputed choice is not one of the question's options.")
        self.draft, self.quiz, self.question = draft, quiz, question
        self.defended = None if choice in (None, question.answer_index) else question.options[choice or 0]

    def upheld_by_code(self) -> Review | None:
        reason = _visible_fault(self.draft, self.question, self.defended)
        return self.decided(reason, upheld=True, by_model=False) if reason else None

    def decided(self, reason: str, *, upheld: bool = False, by_model: bool = True, gap: str | None = None) -> Review:
        faults = [Issue(type="dispute_upheld", message=reason, quote=self.question.question)] if upheld else []
        verdict = verdict_of(faults, gap, sourced=bool(self.draft.sources), method="model" if by_model else "code")
        kept = [] if upheld else [self.question]
        return Review(artifact=keeping(self.quiz, kept, verdict), faults=faults, reason=reason)

    def undecided(self, gap: str) -> Review:
        return self.decided(f"The question could not be looked at again. {gap}", by_model=False, gap=gap)


def _visible_fault(draft: Draft, question: QuizQuestion, defended: str | None) -> str | None:
    if any(source_of(citation, draft.sources) is None for citation in question.citations):
        return "The words that this question rests on are no longer in your material."
    if defended is None:
        return None
    if fold_option(defended) == fold_option(question.key):
        return "Your option is the same as the key."
    key, option = fold(question.key), fold(defended)
    swapped = [fold(each.quote).replace(key, option) for each in question.citations if key in fold(each.quote)]
    gapped = (line for line in question.question.splitlines() if ANY_GAP.search(line))
    for statement in (*swapped, *(defended.join(ANY_GAP.split(line)).lstrip("> ") for line in gapped)):
        found = locate(statement, draft.sources) if count_words(statement) >= SUBSTANTIAL_WORDS else None
        # "Memory is ..." also stands inside "Sensory memory is ...", which is the question's own source.
        if found and not any(fold(found.quote) in fold(each.quote) for each in question.citations):
            return f"Your material also says: “{found.quote}”"
    return None
