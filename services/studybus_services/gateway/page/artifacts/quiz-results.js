// The score at the end of a quiz, and its marks by section.

import { button, h, own } from "../parts/dom.js";
import { counted, heading } from "../parts/format.js";
import { prose } from "../parts/prose.js";

export function results({ score, answers, sections, assignment, rulings }, { marking, mark }) {
  const missed = answers.filter((answer) => answer.correct === false && !answer.withdrawn);
  const [active, paused] = ["active", "paused"].map((kind) => missed.filter((each) => each.card_state === kind).length);
  const advice = [
    active && "What you missed is now in your cards, and comes back until it sticks.",
    paused && `${counted(paused, "card")} for what you missed ${paused === 1 ? "is" : "are"} paused, and will not come up.`,
    !missed.length && !score.unmarked && "Nothing missed.",
    score.unmarked && `${counted(score.unmarked, "written answer")} ${marking ? "being marked…" : assignment ? "for your teacher to mark." : "still to mark."}`,
  ];
  const toMark = score.unmarked && !marking && !assignment;
  return [
    h(
      "div.score",
      { tabindex: -1, "data-first": true },
      h(
        "p.ring",
        { "--share": score.out_of ? score.marks / score.out_of : 0 },
        h("span", `${score.marks} of ${score.out_of}`),
      ),
      advice.map((text) => text && h("p", text)),
      h(
        "div.actions",
        toMark && button(".primary", "Mark your written answers", mark),
        active && h(`a.button${toMark ? "" : ".primary"}`, { href: "#/review" }, "Review your cards"),
        h("a.button", { href: "#/readiness" }, "See your readiness"),
      ),
    ),
    assignment && rulings.map(({ text }) => h("div.card.ruling", prose(text))),
    sections.length > 1 && h("section.stack", h("h3", "Marks by section"), h("ul.card.rows", sections.map(row))),
  ];
}

function row(section) {
  const share = section.marks / section.out_of;
  return h(
    "li",
    h("div", own(heading(section) ?? "General knowledge"), h("p.muted", `${section.marks} of ${section.out_of}`)),
    h(`span.meter.${share < 0.75 ? "weak" : "strong"}`, { "--share": share }),
  );
}
