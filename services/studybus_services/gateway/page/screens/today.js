// One sitting: the cards that are due, the plans' tasks, and a few sections to practise.

import { taskList } from "../artifacts/plan.js";
import { memberRow, waitingText } from "../classwork/rows.js";
import { button, h, own, screen } from "../parts/dom.js";
import { notice } from "../parts/feedback.js";
import { countdown, counted, day, heading, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { keptFresh, refill } from "../parts/redrawing.js";
import { get, timezone } from "../state/api.js";
import { send } from "../state/conversations.js";
import { beside } from "../state/place.js";
import { session } from "../state/session.js";
import { quizButton, resultOf } from "./readiness.js";

export async function todayScreen(_id, signal) {
  const body = h("div.stack");
  const date = h("span");
  function draw({ cards, plans, sections, assignments, exams, waiting, ruled }) {
    date.textContent = new Date().toLocaleDateString(undefined, { weekday: "long", day: "numeric", month: "long" });
    refill(
      body,
      exams.map(classExam),
      waiting.length && forTheTeacher(waiting),
      assignments.length && assigned(assignments),
      rulings(ruled.filter((each) => each.progress === "done")),
      dueCards(cards.length),
      plans.length ? plans.map(tasksToday) : noPlan(),
      sections.length && practice(sections),
    );
  }
  const load = () => get("today", { course: session.course, timezone });
  await keptFresh(load, draw, ["plans", "cards", "ticked", "finished"], signal)();
  return screen("Today", date, body);
}

function block(symbol, title, note, action, ...children) {
  return h(
    "section.card.stack",
    h(
      "header.block-head",
      h("span.symbol", icon(symbol)),
      h("div", h("h2", { dir: "auto" }, title), h("p.muted", note)),
      action,
    ),
    children,
  );
}

function classExam({ course, date, days_left: days }) {
  const within = ["today", "tomorrow"][days] ?? `in ${days} days`;
  return notice("plain", "The ", own(course), ` exam is ${within}, on ${day(date)}.`);
}

function assigned(assignments) {
  const rows = assignments.map((each) => memberRow(each, { withClass: true }));
  return block("classes", "Assigned to you", "Your teacher sees these answers and marks.", null, h("ul.rows", rows));
}

function rulings(assignments) {
  const rows = assignments.map((each) => memberRow(each, { withClass: true }));
  return rows.length && block("classes", "Your teacher has ruled", "Look back to read why.", null, h("ul.rows", rows));
}

function forTheTeacher(assignments) {
  const row = (each) =>
    h(
      "li",
      h("div", h("strong", own(each.title)), h("p.muted", own(each.class), " · ", waitingText(each))),
      h("a.button.small.primary", { href: `#/report/${each.class_id}`, "aria-label": `See the report: ${each.title}` }, "See the report"),
    );
  return block("classes", "Waiting for you", "From the classes that you teach.", null, h("ul.rows", assignments.map(row)));
}

function dueCards(count) {
  if (!count)
    return block(
      "cards",
      "No cards are due",
      "Quiz mistakes become cards, and come back when you are about to forget them.",
    );
  return block(
    "cards",
    `${counted(count, "card")} to review`,
    "Recall each answer before you turn the card.",
    h("a.button.primary", { href: "#/review" }, "Start"),
  );
}

function tasksToday(current) {
  const { plan, today, changes } = current;
  const tasks = plan.weeks.flatMap((week) => week.tasks).filter((task) => task.date === today);
  const minutes = tasks.reduce((sum, task) => sum + (task.completed ? 0 : task.minutes), 0);
  const left = minutes ? `${minutes} minutes left today` : "All done for today";
  return block(
    "plan",
    plan.title,
    joined(
      plan.exam_date && countdown(today, plan.exam_date),
      tasks.length ? left : "Nothing planned for today",
    ),
    h("a.button", { href: beside("artifact", plan.id) }, "Whole plan"),
    changes.length && notice("plain", changes.join(" ")),
    tasks.length && taskList(tasks, current),
  );
}

function noPlan() {
  const text = "Make me a study plan";
  const make = () => send({ text, steps: [{ agent: "planner", message: text }] });
  return block(
    "plan",
    "No plan yet",
    "Tell studybus when your exam is, and it spreads the work over the days.",
    button("", "Make a plan", make),
  );
}

function practice(sections) {
  const rows = sections.map((section) =>
    h(
      "li",
      h("div", own(heading(section)), h("p.muted", own(joined(resultOf(section), section.document)))),
      quizButton(section),
    ),
  );
  return block("quiz", "Worth practising", "Your weakest sections, or those not tested yet.", null, h("ul.rows", rows));
}
