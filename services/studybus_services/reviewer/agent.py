"""Says what to review, makes cards, grades written answers and hears disputes."""

import asyncio

from studybus.agents.agent import Agent
from studybus.agents.context import Context
from studybus.agents.outcomes import Continue, Delegate, Outcome, Reply
from studybus.contracts.artifacts import Form, Quiz, QuizQuestion
from studybus.contracts.checking import CRITIC, Draft, Review
from studybus.contracts.reviewing import Answered, CardQuery, Grade, Heard, QuizState, Rating, ReviewerTask, Ruling
from studybus.contracts.tasks import QuizTask
from studybus.errors import Declined, Failed, Invalid, ModelUnavailable
from studybus.text.words import holds_name
from studybus_services.reviewer import disputes, markdown, offline
from studybus_services.reviewer.asked import Asked
from studybus_services.reviewer.assignments import sitting
from studybus_services.reviewer.card_text import CardText
from studybus_services.reviewer.choices import chosen_index
from studybus_services.reviewer.exams import current_plans
from studybus_services.reviewer.marking import Mark, Response, gives_up, mark, response_to
from studybus_services.reviewer.marksheet import HANDED_IN, Marksheet, question_of
from studybus_services.reviewer.model import grading, scheme
from studybus_services.reviewer.readiness import readiness_of, tallies
from studybus_services.reviewer.service import ReviewService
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
        grade = offline.grade(await self._asked(ctx, task), await self._answer(ctx, task), error.message)
        return Continue(self.graded, saved=grade)

    async def review(self, ctx: Context, task: ReviewerTask) -> Outcome:
        learner, course, zone = ctx.request.learner, ctx.request.course, ctx.request.timezone
        fitting, plans = await asyncio.gather(self.fit(learner, zone), current_plans(self.host, learner))
        planned = [each for each in plans or () if not task.topic and (not course or each.course in (course, None))]
        tasks = [task for each in planned for task in each.tasks_today if not task.completed]
        query = CardQuery(due=True, course=course, timezone=zone, limit=markdown.LISTED)
        due, next_due = await self.look(learner, zone, lambda deck: (deck.page(query), deck.next_due(course)))
        outline = await ctx.library.outline(task.topic) if task.topic else []
        results = await self.db.read(tallies, learner)
        readiness = readiness_of(outline or await ctx.library.outline(), results, fitting.day, fitting.ahead)
        places = [(each.course, each.document) for each in outline] if outline else [(course, None)]
        exams = {exam.date for exam in fitting.ahead if any(exam.covers(*place) for place in places)}
        notices = (
            [f"Nothing on “{task.topic[:120]}” was found, so this is about all your material."] if task.topic else []
        )
        topic = task.topic if outline else None
        overview = markdown.overview(due, next_due, readiness, fitting.day, exams, topic, tasks)
        return Reply(overview.model_copy(update={"engine": ctx.engine, "notices": [] if outline else notices}))

    async def make_cards(self, ctx: Context, task: ReviewerTask) -> Outcome:
        query = CardQuery(course=ctx.request.course, limit=1)
        held = await self.look(ctx.request.learner, ctx.request.timezone, lambda deck: deck.page(query).total)
        spares = min(held, task.count)  # Some of the questions may be cards already.
        # Offline, only written questions take in a learner's own questions and formulas.
        forms: list[Form] = ["choice", "written"] if ctx.engine == "offline" else []
        order = QuizTask(topic=task.topic, count=min(task.count + spares, LARGEST_QUIZ), forms=forms)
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
        state = await self._state(ctx, task)
        if state.is_hidden:
            raise Declined("Hand the exam in first. Until then its keys are neither shown nor discussed.")
        if state.assignment:
            return await self._send_to_teacher(ctx, task, state, question)
        if number in state.withdrawn:
            return Reply(disputes.ruling(state, number, question, "upheld", None, ctx.engine))
        defended = next((answer.chosen_index for answer in state.answers if answer.number == number), None)
        if task.choice and question.options:
            defended = chosen_index(task.choice, question.options)
        about = f"{question.question} {'' if defended is None else question.options[defended]}"
        given = task.choice or next((answer.given for answer in state.answers if answer.number == number), None)
        draft = Draft(
            artifact=Quiz(title=quiz.title, engine=quiz.engine, questions=[question]),
            sources=await sources_of(ctx, question.citations, about),
            objection=task.objection or "The key is wrong.",
            disputed_answer=None if question.options else given,
            disputed_choice=None if defended == question.answer_index else defended,
        )
        return Delegate(CRITIC, draft, then=self.rule)

    async def _send_to_teacher(
        self, ctx: Context, task: ReviewerTask, state: QuizState, question: QuizQuestion
    ) -> Outcome:
        learner, number = ctx.request.learner, task.number or 0
        if (given := next((each for each in state.answers if each.number == number), None)) is None:
            raise Declined(f"Answer question {number} first. Until then its key is neither shown nor discussed.")
        defended = response_to(question, task.choice) if task.choice else Response(given.chosen_index, given.given)
        quiz, said = (await self.paper(learner, state.quiz)).quiz, (defended.text(question), task.objection or "")
        heard = await self.change(
            learner, ctx.request.timezone, lambda deck: sitting.lodge(deck, quiz, number, ctx.artifact_id, *said)
        )
        title = f"Dispute of question {number}"
        return Reply(Ruling(title=title, quiz=quiz.id, score=state.score, **dict(heard)))

    async def rule(self, ctx: Context, task: ReviewerTask) -> Outcome:
        quiz, number, question, text = await self._question(ctx, task)
        learner, zone = ctx.request.learner, ctx.request.timezone
        review = None if ctx.result.error else ctx.result.read(Review)
        if disputes.outcome_of(review) == "upheld":
            await self.change(learner, zone, lambda deck: Marksheet(deck, quiz).withdraw(number, text))
        # The model judges words, not amounts, and only the answer on record can earn marks.
        elif review and review.answer_is_right and question.form == "cloze" and not task.choice:
            await self.change(learner, zone, lambda deck: Marksheet(deck, quiz).grant(number, text))
        state = await self.look(learner, zone, lambda deck: Marksheet(deck, quiz).state())
        outcome = "upheld" if number in state.withdrawn else disputes.outcome_of(review)
        ruling = disputes.ruling(state, number, question, outcome, review, ctx.engine)
        if ctx.result.error:
            ruling = ruling.model_copy(update={"notices": [ctx.result.error.message]})
        heard = Heard(**ruling.model_dump(include={"number", "outcome", "text", "notices"}))
        await self.change(learner, zone, lambda deck: Marksheet(deck, quiz).keep(heard))
        for answer in (await self.look(learner, zone, lambda deck: Marksheet(deck, quiz).state())).answers:
            if answer.number == number:
                _offer_claim(ctx, quiz.id, answer)
        return Reply(ruling)

    async def grade(self, ctx: Context, task: ReviewerTask) -> Outcome:
        state = None if task.card else await self._state(ctx, task)
        if state and state.clock:
            if state.is_hidden:
                return await self._hold_in_exam(ctx, task)
            if not any(each.number == task.number and each.correct is None for each in state.answers):
                raise Invalid(HANDED_IN, code="handed_in")
        asked, answer = await self._asked(ctx, task), await self._answer(ctx, task)
        if state and not asked.typed:
            _quiz, _number, choice, _text = await self._question(ctx, task)
            # Words that name no option may end ungraded, which shows the key and records nothing.
            response = response_to(choice, answer) if state.assignment else _response(choice, answer)
            if response.chosen is not None or gives_up(choice, answer):
                grade = offline.marked(choice, Mark(response.chosen == choice.answer_index))
                return Continue(self.graded, saved=grade)
        if (question := asked.typed) and (question.form != "written" or gives_up(question, answer)):
            response = response_to(question, answer)
            earned = await mark(self.host, ctx.request.learner, ctx.request.course, question, response)
            # A card's mark cannot be claimed afterwards, so another wording goes to the model or to the learner.
            may_be_right = ctx.engine != "offline" or holds_name(answer, question.key)
            is_in_doubt = question.form == "cloze" and earned == Mark(0) and not gives_up(question, answer)
            if not (task.card and is_in_doubt and may_be_right):
                return Continue(self.graded, saved=offline.marked(question, earned or Mark(0)))
        grade = offline.grade(asked, answer, "No language model is set up.")
        if grade.outcome == "ungraded" and ctx.engine != "offline":
            if question and question.form == "written":
                grade = await scheme.grade(ctx, question, answer)
            else:
                grade = await grading.grade(ctx, asked, answer)
        if answer != task.answer:
            ctx.notice("You had answered this already, so that first answer is the one that is marked.")
        return Continue(self.graded, saved=grade)

    async def graded(self, ctx: Context, task: ReviewerTask) -> Outcome:
        grade, learner, zone = ctx.saved(Grade), ctx.request.learner, ctx.request.timezone
        correct, attempt = grade.outcome == "correct", ctx.artifact_id
        if card := task.card:
            if grade.outcome != "ungraded":
                rating: Rating = "good" if correct else "again"
                await self.fit(learner, zone)
                await self.change(learner, zone, lambda deck: deck.review(card, rating, attempt))
            return Reply(grade)
        quiz, number, question, text = await self._question(ctx, task)
        response = _response(question, await self._answer(ctx, task))
        grade = grade.model_copy(update={"title": f"Question {number}"})
        if grade.outcome != "ungraded":
            share = float(correct) if grade.marks is None else grade.marks / grade.out_of
            earned = Mark(share, grade.remarks)
            recorded = await self.change(
                learner, zone, lambda deck: Marksheet(deck, quiz).record(number, text, attempt, response, earned)
            )
            grade = markdown.with_score(grade, recorded.score)
            _offer_claim(ctx, quiz.id, recorded)
        elif question.form == "written":
            if not quiz.minutes:
                await self.change(learner, zone, lambda deck: Marksheet(deck, quiz).hold(number, response, attempt))
            by_teacher = (await self._state(ctx, task)).assignment is not None
            held = grade.model_copy(update={"held": True, "by_teacher": by_teacher})
            grade = markdown.explained(held, question.explanation)
        return Reply(grade)

    async def _hold_in_exam(self, ctx: Context, task: ReviewerTask) -> Outcome:
        quiz, number, question, _text = await self._question(ctx, task)
        response = response_to(question, task.answer or "")
        await self.change(
            ctx.request.learner,
            ctx.request.timezone,
            lambda deck: Marksheet(deck, quiz).hold(number, response, ctx.artifact_id),
        )
        text = "Recorded. It is marked when the exam is handed in."
        fields = {"title": markdown.GRADE_TITLE, "text": text, "held": True, "out_of": question.marks}
        return Reply(Grade.model_validate({"outcome": "ungraded", "expected": "", **fields}))

    async def _state(self, ctx: Context, task: ReviewerTask) -> QuizState:
        paper = await self.paper(ctx.request.learner, task.quiz or "")
        return await self.state_of(ctx.request.learner, paper)

    async def _answer(self, ctx: Context, task: ReviewerTask) -> str:
        """One that waits to be marked comes first, since its writer has seen the key by now."""
        earlier = [] if task.card else (await self._state(ctx, task)).answers
        waiting = (each.given for each in earlier if each.number == task.number and each.correct is None)
        return next(waiting, None) or task.answer or ""

    async def _question(self, ctx: Context, task: ReviewerTask) -> tuple[Quiz, int, QuizQuestion, CardText]:
        paper = await self.paper(ctx.request.learner, task.quiz or "")
        quiz, number = paper.quiz, task.number or 0
        question = question_of(quiz, number)
        [text] = await self.card_texts(ctx.request.learner, [question], paper.course)
        return quiz, number, question, text

    async def _asked(self, ctx: Context, task: ReviewerTask) -> Asked:
        if name := task.card:
            card = await self.look(ctx.request.learner, ctx.request.timezone, lambda deck: deck.card(name))
            # A card made from a question has its key first, and then why. A learner's own is all answer.
            expected = card.back if card.origin in ("hand", "import") else card.back.split("\n\n")[0]
            typed = await self.look(ctx.request.learner, ctx.request.timezone, lambda deck: deck.question(name))
            return Asked(card.front, expected, card.citations, typed=typed)
        _quiz, _number, question, text = await self._question(ctx, task)
        wrong = [option for option in question.options if option != question.key]
        return Asked(question.question, question.key, question.citations, wrong, text.question)


def _offer_claim(ctx: Context, quiz: str, answer: Answered) -> None:
    """Only in a conversation: a quiz's own page and commands read `claimable` themselves."""
    if ctx.request.text and answer.claimable:
        command = f"studybus mark {quiz} {answer.number} {answer.out_of}"
        ctx.notice(f"If yours is right too, say so in the quiz, or with `{command}`.")


def _response(question: QuizQuestion, answer: str) -> Response:
    """The option that the words name, if they name one."""
    try:
        return response_to(question, answer)
    except Invalid:
        return Response(given=answer)
