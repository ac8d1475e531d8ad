// Changing a plan's terms. Only what the learner has altered is sent, so a shared time stays shared.

import { button, field, form, h, own } from "../parts/dom.js";
import { day, heading } from "../parts/format.js";

const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const hours = (minutes) => (minutes ? String(+(minutes / 60).toFixed(2)) : "");
const hoursInput = (name, minutes, more) =>
  h("input", { name, type: "number", min: 0.5, max: 8, step: "any", value: hours(minutes), "data-key": name, ...more });

/** `refit(terms)` sends them. `shares` is true where the learner follows other plans too. */
export function termsForm(current, shares, refit) {
  const { plan, total_minutes: total, days_off: off, minutes_by_day: byDay, skipped } = current;
  const datesOff = off.filter((each) => !WEEKDAYS.includes(each) && each >= current.today);
  const mine = total ? current.own_minutes : (current.own_minutes ?? plan.minutes_per_day);

  function submit(typed) {
    const terms = {};
    if (typed.total && typed.total !== hours(total)) terms.total_hours = Number(typed.total);
    if (typed.hours && typed.hours !== hours(mine)) terms.hours_per_day = Number(typed.hours);
    else if (mine && typed.hours === "") terms.total_hours ??= total / 60;
    if (typed.exam && typed.exam !== plan.exam_date) terms.exam_date = typed.exam;
    if (typed.skip.trim()) terms.skip = [...skipped, typed.skip.trim()];
    terms.days_off = [...WEEKDAYS.filter((name) => typed[`off-${name}`]), ...datesOff, typed.away].filter(Boolean);
    terms.hours_by_weekday = Object.fromEntries(
      WEEKDAYS.filter((name) => typed[name] && !typed[`off-${name}`]).map((name) => [name, Number(typed[name])]),
    );
    return refit(terms);
  }

  const undo = (label, action, terms) =>
    button(".chip", [own(label), " ×"], () => refit(terms), { "aria-label": `${action}: ${label}` });
  const without = (list, item) => list.filter((each) => each !== item);
  const read = plan.weeks.flatMap((week) => week.tasks).filter((task) => task.activity === "read" && !task.completed);
  const headings = new Set(read.flatMap((task) => task.sections.map((section) => heading({ section }))));
  const dayOff = (name) =>
    h("label", h("input", { type: "checkbox", name: `off-${name}`, checked: off.includes(name) }), name);

  return form(
    ".stack.plan-terms",
    submit,
    h(
      "div.actions.fields",
      total && field(shares ? "Hours a day, all plans" : "Hours a day", hoursInput("total", total, { required: true })),
      !total && field("Hours a day", hoursInput("hours", mine, { required: true })),
      total && (shares || mine) && field("Of those, this plan", hoursInput("hours", mine, { placeholder: "Its share" })),
      field("Exam date", h("input", { name: "exam", type: "date", value: plan.exam_date, min: current.today })),
    ),
    h("fieldset", h("legend", shares ? "Days off, for all plans" : "Days off"), h("div.segments", WEEKDAYS.map(dayOff))),
    h(
      "div.actions.fields",
      field("Take a date off", h("input", { name: "away", type: "date", min: current.today })),
      field("Skip a section", h("input", { name: "skip", list: "plan-headings", autocomplete: "off" })),
      h(
        "datalist",
        { id: "plan-headings" },
        [...headings].map((value) => h("option", { value })),
      ),
    ),
    (datesOff.length || skipped.length) &&
      h(
        "div.chips",
        datesOff.map((date) => undo(day(date), "Study again on", { days_off: without(off, date) })),
        skipped.map((name) => undo(heading({ section: name }), "Stop skipping", { skip: without(skipped, name) })),
      ),
    h(
      "details.folded",
      { open: WEEKDAYS.some((name) => byDay[name]) },
      h("summary", "Other hours on some weekdays"),
      h(
        "div.actions.fields",
        WEEKDAYS.map((name) => field(`Hours on ${name}`, hoursInput(name, byDay[name], { min: 0.25, max: 12 }))),
      ),
    ),
    h("div.actions", h("button.primary", { "data-key": "refit" }, "Refit")),
  );
}
