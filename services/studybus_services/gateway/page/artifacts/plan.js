// A plan to tick off. While it is current it is shown as it stands today, not as it was made.

import { button, fill, h, own } from "../parts/dom.js";
import { attempt, confirmed, notice, toast } from "../parts/feedback.js";
import { countdown, day, heading, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { phrase, prose } from "../parts/prose.js";
import { keptFresh, refill } from "../parts/redrawing.js";
import { download, get, patch, post, remove, timezone } from "../state/api.js";
import { send } from "../state/conversations.js";
import { on, tell } from "../state/news.js";
import { beside } from "../state/place.js";
import { startedFor } from "../state/started.js";
import { openDocument } from "./document.js";
import { termsForm } from "./plan-terms.js";
import { citing } from "./sources.js";

export async function planView({ artifact }, signal) {
  const element = h("div.plan.stack");
  const progress = h("div.stack.tight");

  function draw({ plans }) {
    const current = plans.find((each) => each.plan.id === artifact.id);
    const others = plans.filter((each) => each !== current);
    // What was said as it was made no longer holds after a refit.
    const notices = current?.revision && !current.plan.notices.length ? [] : artifact.notices;
    const plan = current?.plan ?? artifact;
    const cited = (text) => phrase(text, plan.citations.length);
    const content = [
      notices.map((text) => notice("plain", text)),
      current ? standing(progress, current) : notice("plain", "This plan has ended, or a newer one has replaced it."),
      others.length &&
        h(
          "div.actions",
          h("span.muted", current ? "You also follow" : "You now follow"),
          others.map(({ plan }) => h("a.button.chip", { href: beside("artifact", plan.id) }, own(plan.title))),
        ),
      current?.changes.length &&
        notice(
          "plain",
          h("strong", "Refitted today"),
          h(
            "ul.bullets",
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
              taskList(tasks, current),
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
      current && adjustments(current, others.length > 0),
    ];
    refill(element, citing(h("div.stack", content), plan.citations));
  }

  function ticked({ task, plan: current }) {
    if (current.plan.id !== artifact.id) return;
    standing(progress, current);
    for (const box of element.querySelectorAll(`[data-key="${task.id}"]`)) box.checked = task.completed;
  }

  on("ticked", ticked, signal);
  await keptFresh(() => get("plans", { timezone }), draw, ["plans", "finished"], signal)();
  return element;
}

function standing(element, { plan, today }) {
  const tasks = plan.weeks.flatMap((week) => week.tasks);
  const done = tasks.filter((task) => task.completed).length;
  const words = joined(`${done} of ${tasks.length} tasks done`, plan.exam_date && countdown(today, plan.exam_date));
  return fill(
    element,
    h("p", h("strong", words)),
    h("progress", { value: done, max: tasks.length || 1, "aria-label": "Tasks done" }),
  );
}

/** Where the plan or the task went meanwhile, every view of plans catches up. */
async function ofCurrentPlan(action) {
  try {
    return await action();
  } catch (error) {
    if (error.status !== 404) throw error;
    toast("That plan was changed elsewhere. This is how things stand now.");
    tell("plans");
  }
}

/** Without `current`, the tasks can only be read. */
export function taskList(tasks, current) {
  return h(
    "ul.tasks",
    tasks.map((task) => taskRow(task, current)),
  );
}

function taskRow(task, current) {
  const box = h("input", { type: "checkbox", checked: task.completed, disabled: !current, "data-key": task.id });
  box.addEventListener("change", async () => {
    const completed = box.checked;
    const ticked = await attempt(() => ofCurrentPlan(() => patch(`tasks/${task.id}`, { completed })));
    if (ticked) tell("ticked", ticked);
    else box.checked = !completed;
  });
  const label = h("label", box, h("span", own(task.task), h("span.muted.minutes", `${task.minutes} min`)));
  return h("li", label, current && starter(task, current));
}

function starter(task, { course, today }) {
  if (task.activity === "review") return task.date === today && h("a.button.small", { href: "#/review" }, "Cards");
  if (task.activity === "read")
    return task.date === today && task.document && button(".small", "Read", () => read(task, course));
  const start = () => ofCurrentPlan(async () => startedFor(send(await get(`tasks/${task.id}/start`)), task));
  return (task.date === today || task.activity === "mock-exam") && button(".small", "Start", start);
}

async function read({ document, sections: [section] }, course) {
  const found = (await get("documents", { course })).documents.find((each) => each.name === document);
  if (found) openDocument(found.id, section && heading({ section }));
  else location.assign("#/library");
}

function adjustments(current, shares) {
  const { plan, course, revision } = current;
  const refit = (terms) =>
    ofCurrentPlan(async () => {
      const fitted = await post(`plans/${plan.id}/refit`, terms);
      const isSame = fitted.revision === revision && String(fitted.changes) === String(current.changes);
      toast(isSame ? "The plan is on course, so nothing moved." : fitted.changes.slice(0, 2).join(" ") || "Saved.");
      tell("plans");
    });
  const drop = async () => {
    if (!(await confirmed("Drop this plan?", "Its tasks leave your days. Your cards and results stay.", "Drop it")))
      return;
    await ofCurrentPlan(() => remove(`plans/${plan.id}`));
    tell("plans");
  };
  return h(
    "section.stack",
    h("h3", "Adjust"),
    termsForm(current, shares, refit),
    h(
      "div.actions.spread",
      button("", [icon("download"), "Add to calendar"], () => download("exports/calendar", "studybus.ics", { course })),
      button(".quiet", "Drop this plan", drop),
    ),
  );
}
