// The report's two tables, each with a row for every member.

import { h, own } from "../parts/dom.js";
import { heading } from "../parts/format.js";
import { standing } from "./rows.js";

// The least share for each, and a shape that tells it without its colour.
const LEVELS = [
  [0.75, "secure", "●", "75% or more"],
  [0.5, "shaky", "◐", "50% to 74%"],
  [0, "stuck", "○", "under 50%"],
];

function table(label, columns, rows) {
  const head = h("tr", h("th", { scope: "col" }, "Member"), columns.map((each) => h("th", { scope: "col" }, own(each))));
  const body = rows.map(([name, cells]) => h("tr", h("th", { scope: "row" }, own(name)), cells));
  // It may be wider than the screen, so the keyboard must be able to scroll it.
  const region = { role: "region", "aria-label": label, tabindex: 0 };
  return h("div.results-table", region, h("table", h("thead", head), h("tbody", body)));
}

function cell(result) {
  if (!result?.[1]) return h("td.untried", h("span", { "aria-hidden": "true" }, "–"), h("span.unseen", "No answer"));
  const [marks, outOf] = result;
  const [, level, shape] = LEVELS.find(([least]) => marks / outOf >= least);
  return h(`td.${level}`, h("span", { "aria-hidden": "true" }, `${shape} `), `${+marks.toFixed(1)} of ${outOf}`);
}

export function sectionsByMembers({ sections, members }) {
  const rows = members.map((member) => [member.name, member.sections.map(cell)]);
  const whole = ["Whole class", sections.map((each) => cell([each.marks, each.out_of]))];
  return [
    table("Sections by members", sections.map((each) => heading(each) ?? "General knowledge"), [whole, ...rows]),
    h("ul.legend", LEVELS.map(([, , shape, words]) => h("li.muted", `${shape} ${words}`))),
  ];
}

export function marksByMembers({ assignments, members }) {
  const rows = members.map(({ name, work }) => [name, work.map((each) => h("td", standing(each)))]);
  return table("Marks by members", assignments.map((each) => each.title), rows);
}
