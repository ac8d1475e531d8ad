// A quiz, one question at a time. The server grades, and remembers the answers.

import { button, field, fill, form, h, isTyping } from "../parts/dom.js";
import { notice } from "../parts/feedback.js";
import { icon } from "../parts/icons.js";
import { phrase, prose } from "../parts/prose.js";
import { get, newId, post, timezone } from "../state/api.js";
import { send } from "../state/conversations.js";
import { on, tell } from "../state/news.js";
import { sourceButton } from "./sources.js";

const LETTERS = "ABCDEFGH";

export async function quizView({ artifact: quiz, request, course }, signal) {
  let [state, { thread }] = await Promise.all([get(`quizzes/${quiz.id}`), get(`requests/${request}`)]);
  const numbers = quiz.questions.map((_, at) => at + 1);
  const answerTo = (number) => state.answers.find((answer) => answer.number === number);
  const isOpen = (number) => !answerTo(number) && !state.withdrawn.includes(number);
  const nextAfter = (number) => numbers.find((each) => each > number && isOpen(each)) ?? numbers.find(isOpen) ?? null;
  const disputes = new Map();
  const element = h("div.quiz", { onkeydown: answerByKey });
  let current = nextAfter(0);
  let answering = false;

  function go(number) {
    current = number;
    draw();
    element.querySelector(".stem, .score").focus();
  }

  function draw() {
    const steps = numbers.map((number) => {
      const outcome = state.withdrawn.includes(number)
        ? "withdrawn"
        : isOpen(number)
          ? "open"
          : answerTo(number).correct
            ? "right"
            : "wrong";
      const described = {
        "aria-label": `Question ${number}, ${outcome}`,
        "aria-current": number === current && "step",
      };
      return button(`.step.${outcome}`, String(number), () => go(number), described);
    });
    fill(
      element,
      h("div.steps", { role: "group", "aria-label": "Questions" }, steps),
      current ? question(current) : result(),
    );
  }

  function question(number) {
    const { question: stem, options } = quiz.questions[number - 1];
    const answer = answerTo(number);
    const attempt = newId();
    const choices = options.map((option, at) => {
      const outcome = at === answer?.answer_index ? "right" : at === answer?.chosen_index ? "wrong" : "";
      const mark = outcome && [
        icon(outcome === "right" ? "check" : "close"),
        h("span.unseen", outcome === "right" ? "The answer" : "Your answer"),
      ];
      const label = [h("span.letter", LETTERS[at]), phrase(option), mark];
      return button(`.option.${outcome}`, label, () => choose(number, at, attempt), {
        "aria-disabled": !isOpen(number) && "true",
      });
    });
    return [
      h("div.stem", { tabindex: -1 }, h("p.overline", `Question ${number} of ${numbers.length}`), prose(stem)),
      h("div.options", { role: "group", "aria-label": "Options" }, choices),
      state.withdrawn.includes(number) && notice("plain", "This question was withdrawn, and does not count."),
      answer && feedback(answer),
      disputes.has(number) && ruling(disputes.get(number)),
      !isOpen(number) && onward(number),
    ];
  }

  async function choose(number, at, attempt) {
    if (!isOpen(number) || answering) return;
    answering = true;
    const graded = await post(
      `quizzes/${quiz.id}/answers/${number}`,
      { choice: LETTERS[at], attempt },
      { timezone },
    ).finally(() => (answering = false));
    state = { ...state, answers: [...state.answers, graded], score: graded.score };
    tell("cards");
    draw();
    element.querySelector(".feedback")?.focus();
  }

  function answerByKey(event) {
    if (isTyping(event) || event.repeat) return;
    if (event.key === "Enter" && event.target.matches(".feedback")) return go(nextAfter(current));
    const at = Math.max([...LETTERS].indexOf(event.key.toUpperCase()), [..."12345678"].indexOf(event.key));
    element.querySelectorAll(".option")[at]?.click();
  }

  function feedback({ correct, explanation, citations, card }) {
    return h(
      `div.feedback.${correct ? "right" : "wrong"}`,
      { tabindex: -1 },
      h("p", h("strong", correct ? "Correct." : "Not quite."), !correct && card && " This is now one of your cards."),
      prose(explanation),
      citations.map(sourceButton),
    );
  }

  function onward(number) {
    const next = button(".primary", nextAfter(number) ? "Next question" : "See your score", () =>
      go(nextAfter(number)),
    );
    const open = () => {
      row.replaceWith(disputeForm(number));
      element.querySelector("textarea").focus();
    };
    const row = h(
      "div.actions.spread",
      !state.withdrawn.includes(number) && !disputes.get(number)?.open && button(".quiet", "Dispute this", open),
      next,
    );
    return row;
  }

  function disputeForm(number) {
    const lodge = ({ objection }) => {
      const step = { agent: "reviewer", action: "dispute", quiz: quiz.id, number, objection: objection.trim() || null };
      disputes.set(
        number,
        send({ text: `I dispute question ${number}. ${objection}`.trim(), steps: [step], thread, course }),
      );
      go(number);
    };
    return form(
      ".stack",
      lodge,
      field(
        "Why is the key wrong? (optional)",
        h("textarea", { name: "objection", rows: 2, maxlength: 4000, dir: "auto" }),
      ),
      h(
        "div.actions.end",
        button("", "Cancel", () => go(number)),
        h("button.primary", "Check it again"),
      ),
    );
  }

  function ruling(run) {
    const [made] = run.artifacts;
    const text = run.open
      ? "The critic is looking at it again…"
      : ((run.refusal ?? run.finished.error)?.message ?? "Stopped.");
    return h("div.card.ruling", { role: "status" }, made ? prose(made.text.replace(/ \[\d+\]/g, "")) : text);
  }

  function result() {
    const { correct, total } = state.score;
    const advice =
      correct < total ? "What you missed is now in your cards, and comes back until it sticks." : "Nothing missed.";
    return h(
      "div.score",
      { tabindex: -1 },
      h("p.ring", { "--share": total ? correct / total : 0 }, h("span", `${correct} of ${total}`)),
      h("p", advice),
      h(
        "div.actions",
        correct < total && h("a.button.primary", { href: "#/review" }, "Review your cards"),
        h("a.button", { href: "#/readiness" }, "See your readiness"),
      ),
    );
  }

  async function ruled(run) {
    if (![...disputes.values()].includes(run) || run.open) return;
    state = await get(`quizzes/${quiz.id}`).catch(() => state);
    if (disputes.get(current) === run) go(current);
  }
  on("run", ruled, signal);
  draw();
  return element;
}
