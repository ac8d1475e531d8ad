// Disputing a question's key, and the ruling on it.

import { button, field, form, h } from "../parts/dom.js";
import { attempt, notice } from "../parts/feedback.js";
import { prose } from "../parts/prose.js";
import { send } from "../state/conversations.js";
import { on } from "../state/news.js";

/** `changed(number)` is called when a dispute is lodged, and when it ends. */
export function disputing({ quiz, thread, course, byTeacher }, changed, signal) {
  const runs = new Map();
  on("run", (run) => runs.forEach((each, number) => each === run && !run.open && attempt(() => changed(number))), signal);

  function objectionForm(number, cancel) {
    const lodge = ({ objection }) => {
      const step = { agent: "reviewer", action: "dispute", quiz, number, objection: objection.trim() || null };
      runs.set(number, send({ text: `I dispute question ${number}. ${objection}`.trim(), steps: [step], thread, course }));
      return changed(number);
    };
    const reason = h("textarea", { name: "objection", rows: 2, maxlength: 4000, dir: "auto" });
    const submit = h("button.primary", byTeacher ? "Send to your teacher" : "Check it again");
    const actions = h("div.actions.end", button("", "Cancel", cancel), submit);
    return form(".stack", lodge, field("Why is the key wrong? (optional)", reason), actions);
  }

  function opener(number, cancel) {
    if (runs.get(number)?.open) return h("span");
    return button(".quiet", "Dispute this", ({ currentTarget }) => {
      const asking = objectionForm(number, cancel);
      currentTarget.parentElement.replaceWith(asking);
      asking.querySelector("textarea").focus();
    });
  }

  function ruling(number, state) {
    const [run, kept] = [runs.get(number), state.rulings.find((each) => each.number === number)];
    const card = (...content) => h("div.card.ruling.stack", { role: "status", tabindex: -1 }, content);
    if (run?.open) return card(byTeacher ? "Sending…" : "The critic is looking at it again…");
    if (run && !run.artifacts.length) return card((run.refusal ?? run.finished.error)?.message ?? "Stopped.");
    const notices = kept?.notices.map((text) => notice("plain", text));
    const claimable = state.answers.some((each) => each.number === number && each.claimable);
    const claim = claimable && h("p", "If your answer is right too, you can give yourself its marks above.");
    return kept && card(prose(kept.text.replace(/ \[\d+\]/g, "")), claim, notices);
  }

  return { opener, ruling };
}
