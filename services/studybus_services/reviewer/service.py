"""The reviewer's short calls about cards and readiness."""

import contextlib

from studybus.agents.service import answers
from studybus.contracts import reviewing
from studybus.contracts.courses import Move, follow_call
from studybus.contracts.lessons import RECENT_MISTAKES, RECORD_LESSON_ANSWER, LessonAnswer, MistakeQuery, Mistakes
from studybus.contracts.library import OUTLINE, OutlineQuery
from studybus.contracts.records import Nothing
from studybus.errors import NotFound
from studybus_services.reviewer import lessons
from studybus_services.reviewer.assignments.service import Assigning
from studybus_services.reviewer.exams import Fitting, ask_for_exams, fit_deck
from studybus_services.reviewer.following import follow
from studybus_services.reviewer.importing import take_in
from studybus_services.reviewer.mistakes import mistakes_of, wrong_tries
from studybus_services.reviewer.outdated import card_notices
from studybus_services.reviewer.readiness import readiness_of, tallies
from studybus_services.reviewer.tables import TABLES


class ReviewService(Assigning):
    name = "reviewer"
    tables = TABLES

    @answers(reviewing.IMPORT_CARDS)
    async def import_cards(self, learner: str, batch: reviewing.CardBatch) -> reviewing.Imported:
        return await self.change(learner, batch.timezone, lambda deck: take_in(deck, batch))

    @answers(reviewing.LIST_CARDS)
    async def list_cards(self, learner: str, query: reviewing.CardQuery) -> reviewing.Cards:
        if not query.offset:
            await self.fit(learner, query.timezone)
        page = await self.look(learner, query.timezone, lambda deck: deck.page(query))
        return page.model_copy(update={"cards": await self._with_notices(learner, page.cards)})

    @answers(reviewing.GET_CARD)
    async def get_card(self, learner: str, card: reviewing.CardRef) -> reviewing.Card:
        found = await self.look(learner, card.timezone, lambda deck: deck.card(card.id))
        return (await self._with_notices(learner, [found]))[0]

    @answers(reviewing.ADD_CARD)
    async def add_card(self, learner: str, new: reviewing.NewCard) -> reviewing.Card:
        return await self.change(learner, new.timezone, lambda deck: deck.add_by_hand(new))

    @answers(reviewing.EDIT_CARD)
    async def edit_card(self, learner: str, edit: reviewing.CardEdit) -> reviewing.Card:
        return await self.change(learner, edit.timezone, lambda deck: deck.edit(edit))

    @answers(reviewing.DELETE_CARD)
    async def delete_card(self, learner: str, card: reviewing.CardRef) -> Nothing:
        await self.change(learner, card.timezone, lambda deck: deck.delete(card.id))
        return Nothing()

    @answers(reviewing.REVIEW_CARD)
    async def review_card(self, learner: str, review: reviewing.CardReview) -> reviewing.Card:
        await self.fit(learner, review.timezone)
        return await self.change(
            learner, review.timezone, lambda deck: deck.review(review.id, review.rating, review.attempt)
        )

    @answers(reviewing.READINESS)
    async def readiness(self, learner: str, query: reviewing.ReadinessQuery) -> reviewing.Readiness:
        outline = await self.host.call(OUTLINE, learner, OutlineQuery(course=query.course))
        await self.collect_overdue(learner)
        exams = (await self.fit(learner, query.timezone)).ahead if query.forecast else []
        today = self._now(query.timezone).date()
        return readiness_of(outline.sections, await self.db.read(tallies, learner), today, exams)

    @answers(RECORD_LESSON_ANSWER)
    async def lesson_answer(self, learner: str, given: LessonAnswer) -> Nothing:
        [text] = await self.card_texts(learner, [lessons.as_question(given)], given.course)
        await self.change(learner, given.timezone, lambda deck: lessons.record(deck, given, text))
        return Nothing()

    @answers(RECENT_MISTAKES)
    async def recent_mistakes(self, learner: str, query: MistakeQuery) -> Mistakes:
        rows, quizzes = await self.db.read(wrong_tries, learner, query), {}
        for name in {row.quiz for row in rows if row.quiz}:
            with contextlib.suppress(NotFound):
                quizzes[name] = (await self.paper(learner, name)).quiz
        return mistakes_of(rows, quizzes)

    @answers(follow_call("reviewer"))
    async def follow(self, learner: str, move: Move) -> Nothing:
        await self.db.write(follow, learner, move)
        return Nothing()

    async def fit(self, learner: str, zone: str) -> Fitting:
        await self.collect_overdue(learner)
        news = await ask_for_exams(self.host, learner, self._now(zone).date())
        return await self.db.write(fit_deck, learner, self._now(zone).date(), news)

    async def _with_notices(self, learner: str, cards: list[reviewing.Card]) -> list[reviewing.Card]:
        """A card that the learner has edited is their own word."""
        if not (notices := await card_notices(self.host, learner, cards)):
            return cards
        for name in await self.look(learner, "UTC", lambda deck: deck.edited(list(notices))):
            del notices[name]
        return [card.model_copy(update={"notice": notices.get(card.id, "")}) for card in cards]
