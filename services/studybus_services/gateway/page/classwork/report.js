// The teacher's report: what waits for them, where the class is stuck, and how each question went.

import { button, field, form, h, own, screen } from "../parts/dom.js";
import { confirmed, dialog, toast } from "../parts/feedback.js";
import { counted, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { phrase } from "../parts/prose.js";
import { keptFresh, refill } from "../parts/redrawing.js";
import { download, get, put } from "../state/api.js";
import { factsOf } from "./rows.js";
import { marksByMembers, sectionsByMembers } from "./tables.js";

const UPHELD = "The question is withdrawn from every member’s score, and the cards made from it are undone. This cannot be taken back.";
const pathOf = ({ quiz, number }) => `assignments/${quiz}/questions/${number}`;
const isOn = (question) => (each) => each.quiz === question.quiz && each.number === question.number;
const section = (title, ...children) => h("section.stack", h("h2", { dir: "auto" }, title), children);

export async function reportScreen(id, signal) {
  const klass = await get(`classes/${id}`);
  const body = h("div.stack.report");
  function draw(report) {
    const typed = new Map([...body.querySelectorAll("input[data-key]")].map((each) => [each.dataset.key, each.value]));
    const titleOf = ({ quiz }) => report.assignments.find((each) => each.quiz === quiz).title;
    const waiting = (items, card) =>
      report.questions.map((each) => items.some(isOn(each)) && card(each, titleOf(each), items.filter(isOn(each)), refresh));
    refill(
      body,
      !report.assignments.length && h("p.muted", "Nothing is assigned yet."),
      report.disputes.length && section("Disputes", waiting(report.disputes, disputeCard)),
      report.written.length && section("Answers to mark", waiting(report.written, markingCard)),
      report.sections.length && section("Where the class is stuck", sectionsByMembers(report)),
      report.assignments.length && report.members.length && section("Marks", marksByMembers(report)),
      report.assignments.map((each) => results(each, report, id, refresh)),
    );
    for (const each of body.querySelectorAll("input[data-key]")) each.value = typed.get(each.dataset.key) ?? each.value;
  }
  const refresh = keptFresh(() => get(`classes/${id}/report`), draw, [], signal);
  await refresh();
  const gradebook = () => download(`classes/${id}/gradebook`, `${klass.name} gradebook.csv`);
  return screen(
    "Report",
    [h("a", { href: `#/class/${id}` }, own(klass.name)), ": assigned work only. An exam counts once it is handed in."],
    h("div.actions", button("", [icon("download"), "Gradebook (CSV)"], gradebook), button("", "Refresh", refresh)),
    body,
  );
}

async function rule(question, outcome, note, refresh, verb = "Uphold") {
  const title = `${verb === "Uphold" ? "Uphold the dispute of" : verb} question ${question.number}?`;
  if (outcome === "upheld" && !(await confirmed(title, UPHELD, verb, "Cancel"))) return;
  await put(`${pathOf(question)}/ruling`, { outcome, note });
  toast(outcome === "upheld" ? "Withdrawn. Every score is repaired." : "The key stands.");
  await refresh();
}

const asked = (question, title) => [
  h("p.overline", own(title), ` · Question ${question.number}`),
  h("p", phrase(question.question)),
  h("p.muted", "The key: ", phrase(question.key)),
];

function disputeCard(question, title, disputes, refresh) {
  const note = h("input", { maxlength: 4000, dir: "auto", "data-key": `note/${pathOf(question)}` });
  const said = ({ name, answer, reason }) =>
    h("li", h("div", h("strong", own(name)), answer ? [" defends “", own(answer), "”"] : " left it blank", h("p.typed", own(reason))));
  return h(
    "div.card.stack.tight",
    asked(question, title),
    h("ul.rows", disputes.map(said)),
    field("A note for them (optional)", note),
    h(
      "div.actions",
      button(".primary", "Uphold", () => rule(question, "upheld", note.value, refresh)),
      button("", "Keep the key", () => rule(question, "rejected", note.value, refresh)),
    ),
  );
}

function markingCard(question, title, answers, refresh) {
  return h("div.card.stack.tight", asked(question, title), h("ul.rows", answers.map((each) => marking(each, refresh))));
}

function marking(answer, refresh) {
  async function mark({ marks }) {
    await put(`${pathOf(answer)}/marks`, { member: answer.learner, marks: Number(marks) });
    toast(`${answer.name}: ${marks} of ${answer.out_of}.`);
    await refresh();
  }
  const range = { type: "number", min: 0, max: answer.out_of, step: "any", required: true, value: answer.marks };
  const input = h("input", { name: "marks", ...range, "data-key": `${answer.learner}/${pathOf(answer)}` });
  return h(
    "li",
    h(
      "div.stack.tight",
      h("strong", own(answer.name)),
      h("p.typed", own(answer.answer)),
      form(".actions.fields", mark, field(`Marks, out of ${answer.out_of}`, input), h("button", "Record")),
    ),
  );
}

function tally({ answered, correct, partly, unmarked, blank }) {
  const marked = answered - unmarked;
  const some = (count, what) => count && `${count} ${what}`;
  const results = partly
    ? [some(correct, "right"), some(partly, "partly right"), some(marked - correct - partly, "wrong")]
    : [marked && `${correct} of ${marked} right`];
  return joined(...results, some(unmarked, "to mark"), some(blank, "left it blank")) || "No answers yet";
}

function results(assignment, { questions, members }, classId, refresh) {
  async function showWritten(question) {
    const { written } = await get(`classes/${classId}/report`, { quiz: assignment.quiz });
    const rows = written.filter(isOn(question)).map((each) => marking(each, refresh));
    dialog(`Answers to question ${question.number}`, h("ul.rows.written", rows));
  }
  function row(question) {
    const { number, answered, share, commonest_wrong: wrong, withdrawn } = question;
    const meter = share !== null && !withdrawn && h(`span.meter.${share < 0.75 ? "weak" : "strong"}`, { "--share": share });
    const label = { "aria-label": `Withdraw question ${number}` };
    return h(
      "li",
      h(
        "div.stack.tight",
        h("p", h("strong", `${number}. `), phrase(question.question)),
        h("div.actions", meter, h("strong", withdrawn ? "Withdrawn" : tally(question))),
        h("p.muted", "The key: ", phrase(question.key)),
        wrong && h("p.muted", `Commonest wrong answer (${counted(wrong.members, "member")}): `, own(wrong.answer)),
        !withdrawn &&
          h(
            "div.actions",
            question.form === "written" && answered && button(".small", "Read the answers", () => showWritten(question)),
            button(".small", "Withdraw", () => rule(question, "upheld", "", refresh, "Withdraw"), label),
          ),
      ),
    );
  }
  const done = members.filter(({ work }) => work.find((each) => each.quiz === assignment.quiz).progress === "done");
  return section(
    assignment.title,
    h("p.muted", joined(`${done.length} of ${members.length} done`, factsOf(assignment))),
    h("ul.card.rows", questions.filter((each) => each.quiz === assignment.quiz).map(row)),
  );
}
