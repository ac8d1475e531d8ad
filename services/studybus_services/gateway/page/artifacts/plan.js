// A plan to tick off. While it is current it is shown as it stands today, not as it was made.

import { button, field, fill, form, h, own } from "../parts/dom.js";
import { attempt, confirmed, notice } from "../parts/feedback.js";
import { countdown, day, heading, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { phrase, prose } from "../parts/prose.js";
import { download, get, patch, post, remove } from "../state/api.js";
import { send } from "../state/conversations.js";
import { on, tell } from "../state/news.js";
import { openDocument } from "./document.js";
import { citing } from "./sources.js";

export async function planView({ artifact }, signal) {
  const element = h("div.plan.stack");
  const find = async () => (await get("plans")).plans.find((each) => each.plan.id === artifact.id);

  function draw(current) {
    const plan = current?.plan ?? artifact;
    const cited = (text) => phrase(text, plan.citations.length);
    const content = [
      current ? standing(current, signal) : notice("plain", "This plan has ended, or a newer one has replaced it."),
      current?.changes.length &&
        notice(
          "plain",
          h("strong", "Refitted today"),
          h(
            "ul",
            current.changes.map((change) => h("li", change)),
          ),
        ),
      prose(plan.overview, { citations: plan.citations.length }),
      plan.weeks.map((week) =>
        h(
          "section.week",
          h("h3", week.title),
          week.goals.length &&
            h(
              "details.folded",
              h("summary", "Goals"),
              h(
                "ul",
                week.goals.map((goal) => h("li", cited(goal))),
              ),
            ),
          [...Map.groupBy(week.tasks, (task) => task.date)].map(([date, tasks]) =>
            h(
              `div.plan-day.${date === current?.today ? "now" : ""}`,
              h("p.overline", date === current?.today ? "Today" : day(date)),
              taskList(tasks, current, signal),
            ),
          ),
        ),
      ),
      plan.dropped.length &&
        h(
          "section",
          h("h3", "What did not fit"),
          h(
            "ul.bullets",
            plan.dropped.map((text) => h("li", own(text))),
          ),
        ),
      plan.tips.length &&
        h(
          "section",
          h("h3", "Tips"),
          h(
            "ul.bullets",
            plan.tips.map((tip) => h("li", cited(tip))),
          ),
        ),
      current && adjustments(current, draw),
    ];
    fill(element, citing(h("div.stack", content), plan.citations));
  }

  draw(await find());
  return element;
}

function standing(current, signal) {
  const element = h("div.stack.tight");
  function draw({ plan, today }) {
    if (plan.id !== current.plan.id) return;
    const tasks = plan.weeks.flatMap((week) => week.tasks);
    const done = tasks.filter((task) => task.completed).length;
    const words = joined(`${done} of ${tasks.length} tasks done`, plan.exam_date && countdown(today, plan.exam_date));
    fill(
      element,
      h("p", h("strong", words)),
      h("progress", { value: done, max: tasks.length || 1, "aria-label": "Tasks done" }),
    );
  }
  on("ticked", (ticked) => draw(ticked.plan), signal);
  draw(current);
  return element;
}

/** Without `current`, the tasks can only be read. */
export function taskList(tasks, current, signal) {
  return h(
    "ul.tasks",
    tasks.map((task) => taskRow(task, current, signal)),
  );
}

function taskRow(task, current, signal) {
  const box = h("input", { type: "checkbox", checked: task.completed, disabled: !current });
  box.addEventListener("change", async () => {
    const completed = box.checked;
    const ticked = await attempt(() => patch(`tasks/${task.id}`, { completed }));
    if (ticked) tell("ticked", ticked);
    else box.checked = !completed;
  });
  on("ticked", (ticked) => ticked.task.id === task.id && (box.checked = ticked.task.completed), signal);
  const label = h("label", box, h("span", own(task.task), h("span.muted.minutes", `${task.minutes} min`)));
  return h("li", label, task.date === current?.today && starter(task, current));
}

function starter(task, { course, topic }) {
  if (task.activity === "review") return h("a.button.small", { href: "#/review" }, "Cards");
  if (task.activity === "read") return task.document && button(".small", "Read", () => read(task, course));
  const focus = task.sections
    .slice(0, 20)
    .map((section) => heading({ section, document: task.document }))
    .filter(Boolean);
  const mock = task.activity === "mock-exam";
  const step = {
    agent: "quiz",
    topic: task.document ?? topic,
    focus,
    count: Math.min(Math.max(Math.floor(task.minutes / 2), 3), 40),
    difficulty: mock ? "mixed" : "medium",
  };
  return button(".small", "Start", () => send({ text: task.task, steps: [step], course }));
}

async function read({ document, sections: [section] }, course) {
  const found = (await get("documents", { course })).documents.find((each) => each.name === document);
  if (found) openDocument(found.id, section && heading({ section }));
  else location.assign("#/library");
}

function adjustments({ plan, course }, draw) {
  const refit = async ({ hours, exam }) => {
    const changed = { hours_per_day: Number(hours), exam_date: exam && exam !== plan.exam_date ? exam : null };
    draw(await post(`plans/${plan.id}/refit`, changed));
    tell("plans");
  };
  const drop = async () => {
    if (!(await confirmed("Drop this plan?", "Its tasks leave your days. Your cards and results stay.", "Drop it")))
      return;
    await remove(`plans/${plan.id}`);
    draw(null);
    tell("plans");
  };
  return h(
    "section.stack",
    h("h3", "Adjust"),
    form(
      ".actions.fields",
      refit,
      field(
        "Hours a day",
        h("input", {
          name: "hours",
          type: "number",
          min: 0.5,
          max: 8,
          step: "any",
          required: true,
          value: +(plan.minutes_per_day / 60).toFixed(2),
        }),
      ),
      field("Exam date", h("input", { name: "exam", type: "date", value: plan.exam_date })),
      h("button", "Refit"),
    ),
    h(
      "div.actions.spread",
      button("", [icon("download"), "Add to calendar"], () => download("exports/calendar", "studybus.ics", { course })),
      button(".quiet", "Drop this plan", drop),
    ),
  );
}
