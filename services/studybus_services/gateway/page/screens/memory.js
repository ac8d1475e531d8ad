// What studybus remembers from thread to thread.

import { button, empty, h, own, screen } from "../parts/dom.js";
import { capitalised } from "../parts/format.js";
import { keptFresh, refill } from "../parts/redrawing.js";
import { get, remove } from "../state/api.js";
import { tell } from "../state/news.js";

async function forgetFact({ id }) {
  // One that was forgotten elsewhere is as good as done.
  await remove(`memory/${id}`).catch((error) => error.status === 404 || Promise.reject(error));
  tell("plans");
}

export async function memoryScreen(_id, signal) {
  const body = h("div");

  function draw({ facts }) {
    const forget = (fact) =>
      button(".small", "Forget", () => forgetFact(fact), {
        "data-key": fact.id,
        "aria-label": `Forget: ${fact.text}`,
      });
    const exams = facts.filter((fact) => fact.kind === "exam").sort((a, b) => a.value?.localeCompare(b.value));
    const rows = [...new Set([...exams, ...facts])].map((fact) =>
      h("li", h("div", own(fact.text), h("p.muted", capitalised(fact.kind))), forget(fact)),
    );
    refill(
      body,
      rows.length
        ? h("ul.card.rows", rows)
        : empty("memory", "Nothing yet. Mention your level, your goals or an exam date, and it is kept here."),
    );
  }

  await keptFresh(() => get("memory"), draw, ["plans", "finished"], signal)();
  return screen("Memory", "What you have told studybus about yourself. Your plans and cards follow it: to change something, just say so.", body);
}
