// Keeping a view true while it stays open.

import { fill } from "./dom.js";
import { attempt } from "./feedback.js";
import { on } from "../state/news.js";

const CLOCK_MS = 20_000;

/** As `fill`, and the focus goes back to the control with the same `data-key`, or else to the view. */
export function refill(element, ...children) {
  const hadFocus = element.contains(document.activeElement);
  const key = document.activeElement?.dataset.key;
  fill(element, ...children);
  if (!hadFocus) return;
  const same = key && [...element.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (!same) element.tabIndex = -1;
  (same || element).focus({ preventScroll: true });
}

/**
 * Returns `refresh()`, which loads and then draws, unless nothing has changed or a later load has begun.
 * It also runs on any of `topics`, at midnight, and on a return from another tab.
 */
export function keptFresh(load, draw, topics, signal) {
  let [latest, drawn, date] = [0, null, new Date().toDateString()];
  async function refresh() {
    const turn = ++latest;
    const loaded = await load();
    const now = JSON.stringify([loaded, (date = new Date().toDateString())]);
    if (turn !== latest || now === drawn) return;
    drawn = now;
    draw(loaded);
  }
  for (const topic of topics) on(topic, () => attempt(refresh), signal);
  // A sleeping laptop stops timers, so the date is polled. With no connection, the next poll tries again.
  const quietly = () => document.hidden || refresh().catch(() => {});
  const clock = setInterval(() => new Date().toDateString() !== date && quietly(), CLOCK_MS);
  document.addEventListener("visibilitychange", quietly, { signal });
  signal.addEventListener("abort", () => clearInterval(clock));
  return refresh;
}
