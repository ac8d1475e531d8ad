// A new thread. On a first visit it asks for material; after that it suggests what to ask.

import { ask, composer } from "../parts/composer.js";
import { button, fill, h, own } from "../parts/dom.js";
import { dropZone, uploadList } from "../parts/dropping.js";
import { attempt } from "../parts/feedback.js";
import { counted, heading } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { get } from "../state/api.js";
import { on } from "../state/news.js";
import { session } from "../state/session.js";
import { addSample } from "../state/uploads.js";
import { engineSummary } from "./model.js";

export async function welcomeScreen(_id, signal) {
  const [head, material, ideas] = [
    h("header.screen-head"),
    h("div"),
    h("div.ideas", { role: "group", "aria-label": "Suggested requests" }),
  ];
  let triedSample = false;
  const trySample = () => ((triedSample = true), addSample());

  async function draw() {
    const { course } = session;
    const [{ documents }, readiness] = await Promise.all([
      get("documents", { course }),
      get("readiness", { course }).catch(() => null),
    ]);
    if (!documents.length) {
      fill(
        head,
        h("h1", "Study from your own material"),
        h(
          "p.lead",
          "Get explanations, quizzes and plans from your notes. Each is checked against them, and shows its source.",
        ),
      );
      return fill(material, dropZone(button("", "Try a sample chapter", trySample)));
    }
    const held = documents.length === 1 ? own(documents[0].name) : counted(documents.length, "document");
    fill(head, h("h1", "What shall we study?"), h("p.lead", "Working from ", h("a", { href: "#/library" }, held), "."));
    fill(material);
    const suggested = suggestions(readiness?.sections ?? []);
    if (triedSample) suggested[0] = ["reasoning", session.sample_request];
    fill(
      ideas,
      suggested.map(([symbol, text]) => button(".idea", [icon(symbol), own(text)], () => ask(text))),
    );
  }

  on("documents", () => attempt(draw), signal);
  await draw();
  const engine = h(
    "p.muted.engine-line",
    icon("info"),
    h(
      "span",
      engineSummary(),
      " ",
      session.engine === "offline" && session.auth === "none" && h("a", { href: "#/model" }, "Choose a model"),
    ),
  );
  return h("div.screen.welcome", head, material, uploadList(signal), composer(null, signal), ideas, engine);
}

/** Weak sections first, then long ones under a short heading, which is more likely to name a topic. */
function suggestions(sections) {
  const order = { weak: 0, untested: 1, strong: 2 };
  // A recording’s sections are times.
  const titled = sections.filter((each) => each.section && /\p{L}/u.test(heading(each)) && heading(each).length <= 60);
  const wordy = (section) => Number(heading(section).split(" ").length > 3);
  titled.sort((a, b) => order[a.standing] - order[b.standing] || wordy(a) - wordy(b) || b.words - a.words);
  const [first, second = first] = titled.map(heading);
  return [
    ["reasoning", first ? `Explain “${first}”` : "Give me the key points of my notes"],
    ["quiz", second ? `Quiz me on “${second}”` : "Quiz me on my notes"],
    ["document", "Summarise my notes"],
    ["plan", "Make a plan for an exam in two weeks"],
  ];
}
