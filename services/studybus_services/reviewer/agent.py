"""Says what to review, makes cards, grades written answers and hears disputes."""

from studybus.agents.agent import Agent
from studybus.agents.context import Context
from studybus.agents.outcomes import Continue, Delegate, Outcome, Reply
from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.checking import CRITIC, Draft, Review
from studybus.contracts.history import GET_ARTIFACT, ById
from studybus.contracts.reviewing import CardQuery, Grade, Rating, ReviewerTask
from studybus.contracts.tasks import QuizTask
from studybus.errors import Declined, Failed, ModelUnavailable
from studybus_services.reviewer import disputes, markdown, offline
from studybus_services.reviewer.asked import Asked
from studybus_services.reviewer.card_text import CardText
from studybus_services.reviewer.choices import chosen_index
from studybus_services.reviewer.marksheet import Marksheet, question_of
from studybus_services.reviewer.model import grading
from studybus_services.reviewer.readiness import readiness_of, tallies
from studybus_services.reviewer.service import ReviewService, quiz_in
from studybus_services.reviewer.sources import sources_of

LARGEST_QUIZ = 40


class Reviewer(ReviewService, Agent[ReviewerTask]):
    description = (
        "Tells the learner which flashcards are due, where they are weak and how ready they are (action review), "
        "and makes flashcards on a topic (action make-cards). Not for new quizzes, explanations or study plans."
    )
    task = ReviewerTask
    may_delegate_to = ("quiz",)

    async def handle(self, ctx: Context, task: ReviewerTask) -> Outcome:
        stages = {"review": self.review, "make-cards": self.make_cards, "dispute": self.dispute, "grade": self.grade}
        return await stages[task.action](ctx, task)

    async def on_model_unavailable(self, ctx: Context, task: ReviewerTask, error: ModelUnavailable) -> Outcome:
        grade = offline.grade(await self._asked(ctx, task), task.answer or "", error.message)
        return Continue(self.graded, saved=grade)

    async def review(self, ctx: Context, task: ReviewerTask) -> Outcome:
        learner, course, zone = ctx.request.learner, ctx.request.course, ctx.request.timezone
        fitting = await self.fit(learner, zone)
        query = CardQuery(due=True, course=course, timezone=zone, limit=markdown.LISTED)
        due, next_due = await self.look(learner, zone, lambda deck: (deck.page(query), deck.next_due(course)))
        outline = await ctx.library.outline(task.topic) if task.topic else []
        readiness = readiness_of(outline or await ctx.library.outline(), await self.db.read(tallies, learner))
        exam = next((exam.date for exam in fitting.ahead if exam.covers(course, None)), None)
        notices = (
            [f"Your material does not cover “{task.topic[:120]}”, so this is about all of it."] if task.topic else []
        )
        overview = markdown.overview(due, next_due, readiness, fitting.day, exam)
        return Reply(overview.model_copy(update={"engine": ctx.engine, "notices": [] if outline else notices}))

    async def make_cards(self, ctx: Context, task: ReviewerTask) -> Outcome:
        query = CardQuery(course=ctx.request.course, limit=1)
        held = await self.look(ctx.request.learner, ctx.request.timezone, lambda deck: deck.page(query).total)
        spares = min(held, task.count)  # Some of the questions may be cards already.
        order = QuizTask(topic=task.topic, count=min(task.count + spares, LARGEST_QUIZ))
        return Delegate("quiz", order, then=self.store_cards)

    async def store_cards(self, ctx: Context, task: ReviewerTask) -> Outcome:
        quiz, error, request = ctx.result.artifact, ctx.result.error, ctx.request
        if error:
            raise (Declined if ctx.result.declined else Failed)(error.message, code=error.code)
        if not isinstance(quiz, Quiz):
            raise Failed("The quiz agent gave no questions to make cards from.")
        texts = await self.card_texts(request.learner, quiz.questions, request.course)
        made = await self.change(
            request.learner, request.timezone, lambda deck: deck.add_batch(ctx.artifact_id, texts, task.count)
        )
        return Reply(markdown.new_cards(made, task, quiz))

    async def dispute(self, ctx: Context, task: ReviewerTask) -> Outcome:
        quiz, number, question, _text = await self._question(ctx, task)
        state = await self.look(ctx.request.learner, ctx.request.timezone, lambda deck: Marksheet(deck, quiz).state())
        if number in state.withdrawn:
            return Reply(disputes.ruling(state, number, question, "upheld", None, ctx.engine))
        defended = next((answer.chosen_index for answer in state.answers if answer.number == number), None)
        if task.choice:
            defended = chosen_index(task.choice, question.options)
        about = f"{question.question} {'' if defended is None else question.options[defended]}"
        draft = Draft(
            artifact=Quiz(title=quiz.title, engine=quiz.engine, questions=[question]),
            sources=await sources_of(ctx, question.citations, about),
            objection=task.objection or "The key is wrong.",
            disputed_choice=None if defended == question.answer_index else defended,
        )
        return Delegate(CRITIC, draft, then=self.rule)

    async def rule(self, ctx: Context, task: ReviewerTask) -> Outcome:
        quiz, number, question, text = await self._question(ctx, task)
        learner, zone = ctx.request.learner, ctx.request.timezone
        review = None if ctx.result.error else ctx.result.read(Review)
        if disputes.outcome_of(review) == "upheld":
            await self.change(learner, zone, lambda deck: Marksheet(deck, quiz).withdraw(number, text))
        state = await self.look(learner, zone, lambda deck: Marksheet(deck, quiz).state())
        outcome = "upheld" if number in state.withdrawn else disputes.outcome_of(review)
        ruling = disputes.ruling(state, number, question, outcome, review, ctx.engine)
        return Reply(ruling.model_copy(update={"notices": [ctx.result.error.message]}) if ctx.result.error else ruling)

    async def grade(self, ctx: Context, task: ReviewerTask) -> Outcome:
        asked, answer = await self._asked(ctx, task), task.answer or ""
        grade = offline.grade(asked, answer, "No language model is set up.")
        if grade.outcome == "ungraded" and ctx.engine != "offline":
            grade = await grading.grade(ctx, asked, answer)
        return Continue(self.graded, saved=grade)

    async def graded(self, ctx: Context, task: ReviewerTask) -> Outcome:
        grade, learner, zone = ctx.saved(Grade), ctx.request.learner, ctx.request.timezone
        if grade.outcome == "ungraded":
            return Reply(grade)
        correct, attempt = grade.outcome == "correct", ctx.artifact_id
        if card := task.card:
            rating: Rating = "good" if correct else "again"
            await self.fit(learner, zone)
            await self.change(learner, zone, lambda deck: deck.review(card, rating, attempt))
        else:
            quiz, number, _question, text = await self._question(ctx, task)
            await self.change(
                learner,
                zone,
                lambda deck: Marksheet(deck, quiz).record(number, text, attempt, correct=correct, chosen=None),
            )
        return Reply(grade)

    async def _question(self, ctx: Context, task: ReviewerTask) -> tuple[Quiz, int, QuizQuestion, CardText]:
        stored = await ctx.call(GET_ARTIFACT, ById(id=task.quiz or ""))
        quiz, number = quiz_in(stored), task.number or 0
        question = question_of(quiz, number)
        [text] = await self.card_texts(ctx.request.learner, [question], stored.course)
        return quiz, number, question, text

    async def _asked(self, ctx: Context, task: ReviewerTask) -> Asked:
        if name := task.card:
            card = await self.look(ctx.request.learner, ctx.request.timezone, lambda deck: deck.card(name))
            # A card made from a question has its key first, and then why. A learner's own is all answer.
            expected = card.back if card.origin == "hand" else card.back.split("\n\n")[0]
            return Asked(card.front, expected, card.citations)
        _quiz, _number, question, text = await self._question(ctx, task)
        wrong = [option for option in question.options if option != question.key]
        return Asked(text.front, question.key, question.citations, wrong)
