// Typing the answer to a card, to have it graded.

import { newId, post, timezone } from "../state/api.js";
import { form, h, own } from "./dom.js";

const VERDICTS = { correct: "Correct.", partial: "Partly right.", incorrect: "Not quite.", ungraded: "Judge this one yourself." };

/** `graded(card, grade, said)` gets the grade, and an element that tells it. `waiting(bool)` says if it is awaited. */
export function answerForm(card, graded, waiting) {
  const unaided = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const label = { placeholder: "Type your answer, if you like", "aria-label": "Your answer" };
  const submit = h("button", "Check");
  const wait = (isMarking) => {
    submit.textContent = isMarking ? "Marking…" : "Check";
    waiting(isMarking);
  };
  const check = async ({ answer }) => {
    wait(true);
    const sent = post(`cards/${card.id}/answers`, { answer, attempt: newId() }, { timezone });
    const grade = await sent.finally(() => wait(false));
    graded(card, grade, told(grade, answer));
  };
  const box = h("input", { ...unaided, ...label, name: "answer", required: true, maxlength: 4000, dir: "auto" });
  return form(".card-answer", check, box, submit);
}

function told({ outcome, remarks, notices }, answer) {
  return h(
    `div.feedback.${outcome === "ungraded" ? "" : outcome === "correct" ? "right" : "wrong"}`,
    { role: "status" },
    h("p", h("strong", VERDICTS[outcome]), h("span.muted", " You wrote: "), own(answer)),
    outcome !== "ungraded" && [...remarks.split("\n"), ...notices].map((remark) => remark && h("p", own(remark))),
  );
}
