// A timed exam's cover and clock. The server keeps the time; this only shows it.

import { button, h } from "../parts/dom.js";
import { announce } from "../parts/feedback.js";
import { counted, joined } from "../parts/format.js";

const [WARNING_SECONDS, RETRY_MS] = [120, 3000];

export function cover({ minutes, questions }, start) {
  const marks = questions.reduce((sum, question) => sum + question.marks, 0);
  return h(
    "div.score",
    { tabindex: -1, "data-first": true },
    h("p", h("strong", joined(counted(minutes, "minute"), counted(questions.length, "question"), counted(marks, "mark")))),
    h("p.muted", "Nothing is marked until you hand it in or the time is up. The clock runs on if you leave."),
    button(".primary", "Start the exam", start),
  );
}

export function countdown(timeIsUp, signal) {
  const element = h("span.clock", { role: "timer", "aria-label": "Time left" });
  let [ends, asked] = [null, 0];
  function tick() {
    if (ends === null) return;
    const left = Math.max(Math.ceil((ends - Date.now()) / 1000), 0);
    element.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`;
    if (left <= WARNING_SECONDS && !element.matches(".short")) announce("Under two minutes are left.");
    element.classList.toggle("short", left <= WARNING_SECONDS);
    if (left || Date.now() - asked < RETRY_MS) return;
    asked = Date.now();
    timeIsUp();
  }
  const timer = setInterval(tick, 500);
  signal.addEventListener("abort", () => clearInterval(timer));
  // From the seconds left, since this device's own clock may be wrong.
  const set = (clock) => ((ends = clock?.ends && !clock.handed_in ? Date.now() + clock.seconds_left * 1000 : null), tick());
  return { element, set };
}
