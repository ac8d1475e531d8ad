// How ready the learner is, section by section.

import { button, empty, h, own, screen } from "../parts/dom.js";
import { counted, heading } from "../parts/format.js";
import { get } from "../state/api.js";
import { send } from "../state/conversations.js";
import { session } from "../state/session.js";

const STANDINGS = { strong: "Strong", weak: "Weak", untested: "Not tested" };
const LEAD = "From your quiz answers and cards, section by section.";

export const resultOf = ({ answered, correct }) => (answered ? `${correct} of ${answered} right` : "Not tested");

export function quizButton(section) {
  const topic = heading(section);
  const start = () => send({ text: `Quiz me on ${topic}`, steps: [{ agent: "quiz", topic }], course: section.course });
  return button(".small", "Quiz me", start, { "aria-label": `Quiz me on ${topic}` });
}

export async function readinessScreen() {
  const { sections } = await get("readiness", { course: session.course });
  if (!sections.length)
    return screen(
      "Readiness",
      LEAD,
      empty(
        "readiness",
        "Add material and take a quiz to see where you stand.",
        h("a.button", { href: "#/library" }, "Add material"),
      ),
    );
  const documents = [...Map.groupBy(sections, (section) => `${section.course}/${section.document}`).values()];
  const figures = Object.entries(STANDINGS).map(([standing, label]) =>
    h(
      "div",
      h("dt", h(`span.swatch.${standing}`), label),
      h("dd", String(sections.filter((section) => section.standing === standing).length)),
    ),
  );
  return screen(
    "Readiness",
    LEAD,
    h("dl.figures", figures),
    documents.map((each) => chart(each, documents.length === 1)),
  );
}

function chart(sections, open) {
  const tested = sections.filter((section) => section.answered);
  const strip = sections.map((section) =>
    h(`span.${section.standing}`, {
      "--words": section.words || 1,
      title: `${heading(section)}: ${resultOf(section)}`,
    }),
  );
  return h(
    "details.card.chart",
    { open },
    h(
      "summary",
      h("strong", own(sections[0].document)),
      h("span.muted", `${tested.length} of ${counted(sections.length, "section")} tested`),
      h("span.strip", { "aria-hidden": "true" }, strip),
    ),
    h("ul.rows", sections.map(row)),
  );
}

function row(section) {
  const { standing, answered, correct } = section;
  const result = answered ? `${STANDINGS[standing]}: ${resultOf(section)}` : resultOf(section);
  return h(
    "li",
    h(`span.swatch.${standing}`),
    h("div", own(heading(section)), h("p.muted", result)),
    answered && h(`span.meter.${standing}`, { "--share": correct / answered }),
    quizButton(section),
  );
}
