// What studybus remembers from thread to thread.

import { button, empty, fill, h, own, screen } from "../parts/dom.js";
import { capitalised } from "../parts/format.js";
import { get, remove } from "../state/api.js";

export async function memoryScreen() {
  const body = h("div");

  async function draw() {
    const { facts } = await get("memory");
    const forget = (fact) =>
      button(".small", "Forget", () => remove(`memory/${fact.id}`).then(draw), {
        "aria-label": `Forget: ${fact.text}`,
      });
    const rows = facts.map((fact) =>
      h("li", h("div", own(fact.text), h("p.muted", capitalised(fact.kind))), forget(fact)),
    );
    fill(
      body,
      rows.length
        ? h("ul.card.rows", rows)
        : empty("memory", "Nothing yet. Mention your level, your goals or an exam date, and it is kept here."),
    );
  }

  await draw();
  return screen("Memory", "What you have told studybus about yourself. It shapes later answers and plans.", body);
}
