// A quiz or a timed exam, one question at a time. The server marks, and remembers the answers and the clock.

import { dueText } from "../classwork/rows.js";
import { button, fill, h, isTyping, own } from "../parts/dom.js";
import { attempt, confirmed, notice, toast } from "../parts/feedback.js";
import { isBusyElsewhere } from "../parts/focus.js";
import { counted, joined } from "../parts/format.js";
import { prose } from "../parts/prose.js";
import { get, newId, post, timezone } from "../state/api.js";
import { on, tell } from "../state/news.js";
import { beside, place, threadsOnShow } from "../state/place.js";
import { finishTask } from "../state/started.js";
import { LETTERS, feedback, optionList, outcomeOf, typedAnswer } from "./quiz-answers.js";
import { countdown, cover } from "./quiz-clock.js";
import { disputing } from "./quiz-disputes.js";
import { results } from "./quiz-results.js";

const [DOUBLE_TAP_MS, DOUBLE_TAP_PIXELS] = [500, 30];

export async function quizView({ artifact: quiz, request, course }, signal) {
  const path = `quizzes/${quiz.id}`;
  const load = () => get(path);
  const offered = place().quiet;
  // An assigned quiz came from no request of this learner's.
  const origin = request ? get(`requests/${request}`) : { thread: `assignment-${quiz.id}` };
  let [state, { thread }] = await Promise.all([load(), origin]);
  const byTeacher = Boolean(state.assignment);
  const numbers = quiz.questions.map((_, at) => at + 1);
  const sitting = () => Boolean(state.clock && !state.clock.handed_in);
  const answerTo = (number) => state.answers.find((answer) => answer.number === number);
  const isOpen = (number) => !answerTo(number) && !state.withdrawn.includes(number);
  const nextAfter = (number) => {
    if (sitting()) return numbers[number] ?? null;
    const wanted = (each) => isOpen(each) || (outcomeOf(state, each) === "to mark" && !byTeacher && each !== number);
    return numbers.find((each) => each > number && wanted(each)) ?? numbers.find(wanted) ?? null;
  };
  const element = h("div.quiz");
  const clock = countdown(() => attempt(timeIsUp), signal);
  const ruled = async (number) => (await refresh(), show(number));
  const disputes = disputing({ quiz: quiz.id, thread, course, byTeacher }, ruled, signal);
  let current = numbers.find(isOpen) ?? null;
  let [answering, marking, typing, lastStep] = [false, false, null, null];

  function take(next) {
    state = next;
    clock.set(state.clock);
    if (!sitting() && !numbers.some(isOpen)) finishTask(request);
  }

  async function refresh(loading = load()) {
    const next = await loading;
    // An assigned exam has no questions until its clock runs.
    if (next.clock?.ends && !quiz.questions[0].question) quiz = (await get(`assignments/${quiz.id}`)).quiz;
    take(next);
  }

  /** Only this starts the clock, and never a link or a reload. */
  async function start() {
    await refresh(post(`${path}/open`, null, { timezone }));
    tell("cards");
    await go(1);
  }

  /** Draws again, and brings what has just been said of that question into view. */
  function show(number, selector = ".ruling") {
    if (typing && number !== current) return;
    draw();
    if (number === current) element.querySelector(selector)?.focus();
  }

  async function go(number, event) {
    if (event?.detail) lastStep = event;
    await typing?.flush();
    current = number;
    draw();
    element.querySelector("[data-first]").focus();
  }

  // The second tap of a double one would land on whatever has taken the first one's place.
  function dropSecondTap(event) {
    const apart = lastStep && Math.hypot(event.clientX - lastStep.clientX, event.clientY - lastStep.clientY);
    if (!lastStep || event.timeStamp - lastStep.timeStamp > DOUBLE_TAP_MS || apart > DOUBLE_TAP_PIXELS) {
      lastStep = null; // After a tap elsewhere, the next one here is meant.
      return;
    }
    event.stopPropagation();
    event.preventDefault();
  }

  function steps() {
    const each = numbers.map((number) => {
      const outcome = outcomeOf(state, number);
      const about = { "aria-label": `Question ${number}, ${outcome}`, "aria-current": number === current && "step" };
      return button(`.step.${outcome.replace(" ", "-")}`, String(number), () => go(number), about);
    });
    const score = state.clock?.handed_in && button(".small", "Marks", () => go(null));
    return h("div.steps", { role: "group", "aria-label": "Questions" }, each, score);
  }

  function terms() {
    if (!byTeacher) return null;
    const { assignment } = state;
    const late = assignment.late ? "answered late" : assignment.overdue && "answers now count as late";
    const counts = !quiz.minutes && "your first answers go to your teacher";
    return h("p.muted", own(assignment.class), " · ", joined(dueText(assignment), late, counts || "your answers go to your teacher"));
  }

  function draw() {
    typing = null;
    if (sitting() && !state.clock.ends) return fill(element, terms(), cover(quiz, start));
    fill(
      element,
      terms(),
      sitting() && h("div.actions.spread.exam-bar", clock.element, button(".small", "Hand in", handIn)),
      steps(),
      current ? question(current) : sitting() ? lastPage() : results(state, { marking, mark: () => go(nextAfter(0)) }),
    );
  }

  function question(number) {
    const [asked, answer] = [quiz.questions[number - 1], answerTo(number)];
    const [canAnswer, id] = [sitting() || isOpen(number), newId()];
    const give = (text) => (sitting() ? save(number, text) : submit(number, text, id));
    const pick = async (at) => {
      if (!canAnswer) return;
      await give(LETTERS[at]);
      if (sitting()) show(number, ".option.chosen");
    };
    const next = (event) => go(nextAfter(number), event);
    if (!asked.options.length && canAnswer) typing = typedAnswer(asked, answer, give, sitting() && next);
    const heading = joined(`Question ${number} of ${numbers.length}`, asked.marks > 1 && `${asked.marks} marks`);
    const onward = nextAfter(number) ? "Next question" : sitting() ? "Finish" : "See your score";
    const markOwn = async (marks) => {
      take(await post(`${path}/answers/${number}/marks`, { marks }, { timezone }));
      tell("cards");
      show(number, ".feedback");
    };
    return [
      h("div.stem", { tabindex: -1, "data-first": !typing }, h("p.overline", heading), prose(asked.question)),
      asked.options.length ? optionList(asked, answer, canAnswer, pick) : typing?.element,
      state.withdrawn.includes(number) && notice("plain", "This question was withdrawn, and does not count."),
      answer && !sitting() && feedback(answer, { form: asked.form, marking, markOwn, byTeacher }),
      disputes.ruling(number, state),
      (sitting() || !canAnswer) &&
        h(
          "div.actions.spread.onward",
          !sitting() && !state.withdrawn.includes(number) ? disputes.opener(number, () => go(number)) : h("span"),
          button(".primary", onward, next),
        ),
    ];
  }

  function lastPage() {
    const blank = numbers.filter(isOpen).length;
    return h(
      "div.score",
      { tabindex: -1, "data-first": true },
      h("p", blank ? `${counted(blank, "question")} still without an answer.` : "Every question has an answer."),
      h("p.muted", "You can change any answer until you hand the exam in."),
      button(".primary", "Hand in and see your marks", handIn),
    );
  }

  /** In an exam. Nothing is drawn but the steps, since the learner may still be typing. */
  async function save(number, choice) {
    try {
      await post(`${path}/answers/${number}`, { choice }, { timezone });
    } catch (error) {
      if (error.code !== "handed_in") throw error;
      toast(error.message);
      return over();
    }
    await refresh();
    element.querySelector(".steps").replaceWith(steps());
  }

  async function submit(number, choice, id) {
    if (answering) return;
    answering = true;
    try {
      await refresh();
      if (isOpen(number)) await post(`${path}/answers/${number}`, { choice, attempt: id }, { timezone });
      else toast("You answered this one in another window. That answer stands.");
      // What is stored, and not the reply: only the first answer counts.
      await refresh();
    } finally {
      answering = false;
    }
    tell("cards");
    const marked = markWritten();
    show(number, ".feedback");
    await marked;
  }

  async function markWritten() {
    if (marking || sitting() || !state.model_marks || !state.score.unmarked) return;
    marking = true;
    const sent = new Set();
    const unsent = () => state.answers.filter(({ number, correct }) => correct === null && !sent.has(number));
    // Others may be answered while the model marks. One that it could not mark is left to the learner.
    while (unsent().length) {
      unsent().forEach(({ number }) => sent.add(number));
      await attempt(async () => (await post(`${path}/marking`, null, { timezone }), refresh()));
    }
    marking = false;
    tell("cards");
    if (!typing && !element.querySelector("textarea")) show(current, ".feedback, .score");
  }

  async function handIn() {
    const unsaved = await Promise.resolve(typing?.flush()).then(() => "", (error) => `What you typed last is not saved. ${error.message} `);
    const blank = numbers.filter(isOpen).length;
    const warning = `${unsaved}${blank ? `${counted(blank, "question")} will score nothing. ` : ""}No answer can be changed afterwards.`;
    if (!(await confirmed("Hand the exam in?", warning, "Hand in", "Go on with it"))) return;
    if (state.model_marks) toast("Marking your exam…");
    take(await post(`${path}/hand-in`, null, { timezone }));
    typing = null;
    tell("cards");
    await go(null);
  }

  async function timeIsUp() {
    await refresh();
    if (sitting()) return;
    toast("Time is up. Your exam has been handed in.");
    await over();
  }

  async function over() {
    typing = null;
    await refresh();
    tell("cards");
    const marked = markWritten();
    await go(null);
    await marked;
  }

  function answerByKey(event) {
    const elsewhere = event.target !== document.body && !event.target.closest(".panel");
    if (isTyping(event) || event.repeat || elsewhere) return;
    if (event.key === "Enter" && event.target.matches(".feedback")) {
      event.preventDefault();
      return go(nextAfter(current));
    }
    const at = Math.max([...LETTERS].indexOf(event.key.toUpperCase()), [..."12345678"].indexOf(event.key));
    element.querySelectorAll(".option")[at]?.click();
  }

  async function catchUp() {
    if (document.hidden || answering) return;
    const summary = () => JSON.stringify([state.answers, state.rulings, state.clock?.ends, sitting()]);
    const before = summary();
    await refresh();
    if (summary() !== before && !(typing && (sitting() || isOpen(current)))) draw();
  }

  function giveWay({ run, artifact }) {
    const isNew = artifact.kind === "quiz" && artifact.id !== quiz.id && threadsOnShow().includes(run.thread);
    if (isNew && !(sitting() && state.clock.ends)) location.replace(`${beside("artifact", artifact.id)}&quiet`);
  }

  element.addEventListener("click", dropSecondTap, { capture: true });
  addEventListener("keydown", answerByKey, { signal });
  document.addEventListener("visibilitychange", () => catchUp().catch(() => {}), { signal });
  on("artifact", giveWay, signal);
  take(state);
  if (state.clock?.handed_in) markWritten();
  draw();
  // So that its keys work at once.
  if (offered) setTimeout(() => isBusyElsewhere() || element.querySelector("[data-first]")?.focus());
  return element;
}
