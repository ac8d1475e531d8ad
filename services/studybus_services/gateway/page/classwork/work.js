// A class's assigned work, on the screen of that class.

import { button, field, fill, form, h } from "../parts/dom.js";
import { announce, attempt, notice, problem, toast } from "../parts/feedback.js";
import { day } from "../parts/format.js";
import { keptFresh, refill } from "../parts/redrawing.js";
import { get, newId, post, put, timezone } from "../state/api.js";
import { send } from "../state/conversations.js";
import { on } from "../state/news.js";
import { memberRow, teacherRow } from "./rows.js";

const LONG_DAY = { weekday: "long", day: "numeric", month: "long", year: "numeric" };

export async function classWork(klass, signal) {
  const [list, teaches] = [h("div.stack.tight"), klass.role === "teacher"];
  function draw({ assignments }) {
    const hasResults = teaches && assignments.some((each) => each.state === "assigned");
    const report = hasResults && h("a.button.primary", { href: `#/report/${klass.id}` }, "See the report");
    const rows = assignments.map((each) => (teaches ? teacherRow(each) : memberRow(each)));
    refill(
      list,
      h("div.actions.spread.work-head", h("h2", "Assignments"), report),
      rows.length ? h("ul.card.rows", rows) : h("p.muted", "Nothing is assigned yet."),
    );
  }
  await keptFresh(() => get("assignments", { course: klass.id }), draw, ["cards"], signal)();
  if (teaches) return h("section.stack", list, writing(klass, signal), terms(klass));
  return h(
    "section.stack",
    list,
    klass.exam_date && notice("plain", `Your teacher has set the exam for ${day(klass.exam_date, LONG_DAY)}.`),
    klass.hints_only && notice("plain", "The tutor gives only hints on an assigned question until you have answered it."),
  );
}

export async function openDraft(klass, quiz) {
  const draft = await post(`classes/${klass.id}/drafts`, { quiz });
  location.assign(`#/assignment/${draft.quiz.id}`);
}

function writing(klass, signal) {
  const status = h("div", { role: "status" });
  let run;
  function write({ topic, count, minutes }) {
    if (run?.open) return;
    const step = { agent: "quiz", topic: topic.trim() || null, count: Number(count), minutes: Number(minutes) || null };
    const text = `Write ${step.minutes ? "an exam" : "a quiz"} for my class${step.topic ? ` on ${step.topic}` : ""}.`;
    run = send({ text, steps: [step], thread: newId(), course: klass.name });
    fill(status, h("p.muted", "Writing and checking the questions…"), h("progress", { "aria-label": "Writing" }));
  }
  function hear(heard) {
    if (heard !== run || run.open) return;
    const [quiz, error] = [run.artifacts[0], run.refusal ?? run.finished?.error];
    run = null;
    fill(status, !quiz && notice("bad", error?.message ?? "Stopped."));
    if (quiz?.notices.length) toast(quiz.notices.join(" "));
    if (quiz) attempt(() => openDraft(klass, quiz.id));
  }
  on("run", hear, signal);
  return form(
    ".card.stack",
    write,
    h("h3", "A new quiz or exam"),
    field("Topic (leave it empty for the whole course)", h("input", { name: "topic", maxlength: 400, dir: "auto" })),
    h(
      "div.actions.fields",
      field("Questions", h("input", { name: "count", type: "number", min: 1, max: 40, value: 5, required: true })),
      field("Minutes, if timed", h("input", { name: "minutes", type: "number", min: 1, max: 240 })),
      h("button.primary", "Write questions"),
    ),
    h("p.muted", "You read and edit them first. Members see nothing until you assign them."),
    status,
  );
}

function terms(klass) {
  const date = h("input", { name: "date", type: "date", value: klass.exam_date, required: true });
  const refusal = h("div", { role: "alert" });
  async function setExam(value) {
    try {
      await put(`classes/${klass.id}/exam?${new URLSearchParams({ timezone })}`, { date: value });
    } catch (error) {
      return fill(refusal, problem(error));
    }
    fill(refusal);
    [date.value, clear.hidden] = [value ?? "", !value];
    toast(value ? `The exam is on ${day(value, LONG_DAY)}, for every member.` : "The exam has no date now.");
  }
  const clear = button("", "Clear", () => (date.focus(), setExam(null)), { hidden: !klass.exam_date });
  async function setHints({ target }) {
    const saved = await attempt(() => put(`classes/${klass.id}/hints`, { hints_only: target.checked }));
    if (saved) announce("Saved.");
    else target.checked = !target.checked;
  }
  return form(
    ".card.stack",
    (fields) => setExam(fields.date),
    h("h3", "For the whole class"),
    h("div.actions.fields", field("The exam’s date", date), h("button", "Set the date"), clear),
    refusal,
    h(
      "label.tick",
      h("input", { type: "checkbox", checked: klass.hints_only, onchange: setHints }),
      "The tutor gives only hints on assigned questions",
    ),
    h("p.muted", "Members can still read the material, and reword a question until it is not recognised."),
  );
}
