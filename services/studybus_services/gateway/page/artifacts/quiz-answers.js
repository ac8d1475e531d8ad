// Answering a question of any form, and being told how it went.

import { button, field, form, h, own } from "../parts/dom.js";
import { counted } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { phrase, prose } from "../parts/prose.js";
import { sourceButton } from "./sources.js";

export const LETTERS = "ABCDEFGH";
const SAVE_MS = 800;
const LABELS = { cloze: "The missing words", numeric: "The result, with its unit", written: "Your answer" };
const CARDS = { active: " This is now one of your cards.", paused: " Its card is paused, so it will not come up." };

export function outcomeOf(state, number) {
  const answer = state.answers.find((each) => each.number === number);
  if (state.withdrawn.includes(number)) return "withdrawn";
  if (!answer) return "open";
  if (answer.correct === null) return answer.answer ? "to mark" : "answered";
  return answer.correct ? "right" : answer.marks ? "partly right" : "wrong";
}

export function optionList({ options }, answer, canAnswer, pick) {
  const choices = options.map((option, at) => {
    const chosen = at === answer?.chosen_index;
    const outcome = canAnswer ? "" : at === answer?.answer_index ? "right" : chosen ? "wrong" : "";
    const mark = outcome && [
      icon(outcome === "right" ? "check" : "close"),
      h("span.unseen", outcome === "right" ? "The answer" : "Your answer"),
    ];
    const label = [h("span.letter", LETTERS[at]), phrase(option), mark];
    return button(`.option.${canAnswer && chosen ? "chosen" : outcome}`, label, () => pick(at), {
      "aria-disabled": !canAnswer && "true",
      "aria-pressed": canAnswer && answer && String(chosen),
    });
  });
  return h("div.options", { role: "group", "aria-label": "Options" }, choices);
}

/** With `next`, as in an exam, the text is saved as it is typed, and `flush` saves what is left. */
export function typedAnswer(question, answer, give, next) {
  const long = question.form === "written";
  const unaided = { autocomplete: "off", autocapitalize: long ? "sentences" : "off", spellcheck: String(long) };
  const box = h(long ? "textarea" : "input", {
    ...unaided,
    rows: long && 5,
    maxlength: 4000,
    required: !next,
    dir: "auto",
    "data-first": true,
  });
  let [saved, timer, saving] = [(box.value = answer?.given ?? ""), 0, Promise.resolve()];
  const unsaved = h("p.muted", { role: "status" });
  async function save() {
    const text = box.value.trim();
    unsaved.textContent = "";
    if (!text || text === saved) return;
    await give(text).catch((error) => ((unsaved.textContent = `Not saved yet. ${error.message}`), Promise.reject(error)));
    saved = text;
  }
  // In order, so that an earlier draft never overwrites a later one.
  const flush = () => (clearTimeout(timer), (saving = saving.then(save, save)));
  // Half an amount is no mistake yet, but the learner should see that it is not saved. Moving on is refused.
  const quietly = () => flush().catch(() => {});
  if (next) box.addEventListener("input", () => (clearTimeout(timer), (timer = setTimeout(quietly, SAVE_MS))));
  const check = !next && h("div.actions.end", h("button.primary", "Check"));
  const submit = () => (next ? next() : box.value.trim() && give(box.value));
  return { element: form(".stack", submit, field(LABELS[question.form], box), next ? unsaved : check), flush: next ? flush : () => {} };
}

export function feedback(answer, { form: kind, marking, markOwn, byTeacher }) {
  const { correct, marks, out_of: outOf, given, chosen_index: chosen, citations } = answer;
  const waiting = correct === null;
  let verdict = correct ? "Correct." : marks ? `Partly right: ${marks} of ${outOf}.` : "Not quite.";
  if (waiting) verdict = marking ? "Marking your answer…" : byTeacher ? "Your teacher will mark this." : "Mark this one yourself.";
  else if (given === null && chosen === null) verdict = "Left blank.";
  const claim = kind === "cloze" ? "Mine means the same" : "Mine is right too";
  const quotes = waiting && citations.map(({ quote }) => h("blockquote", phrase(quote)));
  return h(
    `div.feedback.${waiting ? "" : correct ? "right" : "wrong"}`,
    { tabindex: -1 },
    h("p", h("strong", verdict), correct === false && !answer.withdrawn && CARDS[answer.card_state]),
    given && h("p.given", h("span.muted", "You wrote: "), own(given)),
    answer.answer_index < 0 && h("div", h("p.overline", "The answer"), prose(answer.answer)),
    answer.remarks.split("\n").map((remark) => remark && h("p", own(remark))),
    prose(answer.explanation),
    quotes && quotes.filter((_, at) => !answer.answer.includes(citations[at].quote)),
    citations.map(sourceButton),
    waiting && !marking && !byTeacher && ownMarks(answer, markOwn),
    answer.claimable && h("div.actions", button(".small", claim, () => markOwn(outOf))),
  );
}

function ownMarks({ scheme, out_of: outOf, answer }, markOwn) {
  if (scheme.length < 2) {
    const shares = { "I missed it": 0, "I had part of it": 0.5, "I had it": 1 };
    const choices = Object.entries(shares).map(([label, share]) => button("", label, () => markOwn(share * outOf)));
    return [scheme[0] && scheme[0].point !== answer && h("p", phrase(scheme[0].point)), h("div.actions", choices)];
  }
  const points = scheme.map(({ point, marks }, at) =>
    h(
      "label",
      h("input", { type: "checkbox", name: `point${at}`, value: marks }),
      h("span", phrase(point), h("span.muted", ` (${counted(marks, "mark")})`)),
    ),
  );
  const total = (ticked) => Object.values(ticked).reduce((sum, marks) => sum + Number(marks), 0);
  return form(
    ".stack",
    (ticked) => markOwn(Math.min(total(ticked), outOf)),
    h("fieldset.scheme", h("legend", "Tick each point that you made"), points),
    h("div.actions.end", h("button.primary", "Record my marks")),
  );
}
