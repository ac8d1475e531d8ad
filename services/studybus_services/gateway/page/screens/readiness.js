// How ready the learner is, section by section.

import { button, empty, h, own, screen } from "../parts/dom.js";
import { counted, day, heading, joined } from "../parts/format.js";
import { get, timezone } from "../state/api.js";
import { send } from "../state/conversations.js";
import { session } from "../state/session.js";

const LEVELS = { strong: "Strong", fading: "Fading", weak: "Weak", unsure: "Too few answers", untested: "Not tested" };
const LEAD = "From your answers and cards: how many there are, how easily they could be guessed, and how long ago.";
const percent = (share) => `${Math.round(share * 100)}%`;

export const resultOf = ({ answered, correct }) => (answered ? `${correct} of ${answered} right` : "Not tested");

export function quizButton(section) {
  const topic = heading(section);
  // With several forms, a section that defines nothing still gives a question.
  const forms = ["choice", "cloze", "written"];
  const step = { agent: "quiz", document: section.document, sections: [section.section ?? ""], forms };
  const start = () => send({ text: `Quiz me on ${topic}`, steps: [step], course: section.course });
  return button(".small", "Quiz me", start, { "aria-label": `Quiz me on ${topic}` });
}

export async function readinessScreen() {
  const readiness = await get("readiness", { course: session.course, timezone });
  const { sections, next } = readiness;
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
  const legend = Object.entries(LEVELS).map(([level, label]) =>
    h("li", h(`span.swatch.${level}`), `${label}: ${sections.filter((section) => section.level === level).length}`),
  );
  return screen(
    "Readiness",
    LEAD,
    outlook(readiness),
    next.length && h("section.stack", h("h2", "Do next"), h("ul.card.rows.next", next.map(row))),
    h("h2", "Your material"),
    h("ul.legend", legend),
    documents.map((each) => chart(each, documents.length === 1)),
  );
}

function outlook({ sections, tested, mastery, forecast, exam_date: exam }) {
  const examined = new Set(sections.filter((section) => section.exam_date === exam).map((section) => section.document));
  const isPartial = sections.some((section) => !examined.has(section.document));
  const figure = (label, value) => h("div", h("dt", label), h("dd", value));
  const about = (share) => (share === null ? "Not known yet" : `About ${percent(share)}`);
  const note = exam
    ? "Estimates, for the tested sections only. The forecast is with no more study, and the exam may ask about more."
    : "An estimate, for the tested sections only. Say when your exam is to get a forecast.";
  return [
    h(
      "dl.outlook",
      figure("Material tested, by length", percent(tested)),
      figure("Of that, known today", about(mastery)),
      exam && figure(`On exam day, ${day(exam)}`, about(forecast)),
    ),
    h("p.muted", note, exam && isPartial && [" That exam is on ", own([...examined].join(", ")), "."]),
  ];
}

function chart(sections, open) {
  const tested = sections.filter((section) => section.answered);
  const strip = sections.map((section) =>
    h(`span.${section.level}`, {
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
  const { level, answered, mastery, forecast } = section;
  const result = joined(
    answered ? `${LEVELS[level]}: ${resultOf(section)}` : resultOf(section),
    level === "fading" && `last tried ${day(section.last_tried)}`,
    forecast !== null && `about ${percent(forecast)} on exam day`,
  );
  return h(
    "li",
    h(`span.swatch.${level}`),
    h("div", own(heading(section)), h("p.muted", result)),
    answered && h(`span.meter.${level}`, { "--share": mastery }),
    quizButton(section),
  );
}
