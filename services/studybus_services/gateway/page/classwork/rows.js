// An assignment in a list, for a member and for the teacher.

import { h, own } from "../parts/dom.js";
import { counted, joined } from "../parts/format.js";
import { beside } from "../state/place.js";

const WHEN = { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };
const STATES = { draft: "Draft", assigned: "Assigned", withdrawn: "Withdrawn" };

export const dueText = ({ due }) => due && `due ${new Date(due).toLocaleString(undefined, WHEN)}`;
export const factsOf = (each) =>
  joined(counted(each.questions, "question"), each.minutes && `${each.minutes}-minute exam`, dueText(each));

export function standing({ progress, marks, out_of: outOf, unmarked, late }) {
  const text = { done: `${marks} of ${outOf}`, started: "Started", "not-started": "Not started" }[progress];
  return joined(text, unmarked && `${unmarked} to be marked`, late && "late");
}

const rulingText = ({ number, outcome }) =>
  outcome === "upheld" ? `Your teacher withdrew question ${number}.` : `Your teacher kept the key to question ${number}.`;

export const waitingText = ({ disputes, to_mark: toMark }) =>
  joined(disputes && `${counted(disputes, "dispute")} to rule on`, toMark && `${counted(toMark, "answer")} to mark`);

export function memberRow(each, { withClass = false } = {}) {
  const verb = { done: "Look back", started: "Go on", "not-started": "Open" }[each.progress];
  const link = { href: beside("artifact", each.quiz), "data-key": each.quiz, "aria-label": `${verb}: ${each.title}` };
  return h(
    "li",
    h(
      "div",
      h("strong", own(each.title)),
      each.overdue && [" ", h("span.badge.flagged", "Overdue")],
      h("p.muted", withClass && [own(each.class), " · "], factsOf(each)),
      each.progress !== "not-started" && h("p.muted", standing(each)),
      each.rulings.length && h("p", each.rulings.map(rulingText).join(" ")),
    ),
    h(`a.button.small${each.progress === "done" ? "" : ".primary"}`, link, verb),
  );
}

export function teacherRow(each) {
  return h(
    "li.document",
    h(
      "div",
      h("a", { href: `#/assignment/${each.quiz}`, "data-key": each.quiz }, own(each.title)),
      h("p.muted", factsOf(each)),
      waitingText(each) && h("p", h("strong", waitingText(each))),
    ),
    stateBadge(each),
  );
}

export const stateBadge = ({ state }) => h("span.tag.state", STATES[state]);
