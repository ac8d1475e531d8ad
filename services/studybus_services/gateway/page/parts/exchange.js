// One request in a thread: what was asked, who is at work, and what came of it.

import { artifactInThread } from "../artifacts/panel.js";
import { control, send } from "../state/conversations.js";
import { beside } from "../state/place.js";
import { kept, session } from "../state/session.js";
import { ask } from "./composer.js";
import { button, h, keyed, own } from "./dom.js";
import { notice } from "./feedback.js";
import { capitalised } from "./format.js";
import { icon } from "./icons.js";
import { photo } from "./photos.js";
import { growingProse } from "./prose.js";

const LONGEST_SHOWN = 20_000;
const WRITTEN_BETTER = ["explanation", "analysis", "quiz", "report"];
const ENDED = { done: "check", stopped: "close" };
const TOOL_STATES = {
  done: "Used",
  failed: "Could not use",
  denied: "Was not allowed to use",
  unknown: "May have used",
};
const DECISIONS = {
  approved: "You approved",
  denied: "You denied",
  expired: "Time ran out to approve",
  pending: "Not decided:",
};

/** An element whose `update(isLast)` brings it up to the run's state. */
export function exchange(run) {
  const text =
    run.text ??
    run.steps.map((step) => capitalised([step.agent, step.topic ?? step.action].filter(Boolean).join(": "))).join(", ");
  const agents = h("ol.agents", { "aria-label": "Agents" });
  const trace = h(
    "a.trace-link",
    { href: beside("trace", run.id), "aria-label": "Timeline and cost" },
    icon("trace"),
    h("span", "Timeline"),
  );
  const body = h("div.answer");
  const asked = h(
    "p.asked",
    { dir: "auto", tabindex: text.length > 200 && 0 },
    text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text,
  );
  const element = h("section.exchange", h("div.photos", run.images.map(photo)), asked, h("div.progress-line", agents, trace), body);
  const [showAgents, show] = [keyed(agents), keyed(body)];
  const drafts = new Map();

  element.update = (isLast) => {
    const { artifacts, finished } = run;
    const drafting = [...run.drafts].filter(([id]) => run.open && !artifacts.some((artifact) => artifact.id === id));
    const status = statusOf(run);
    element.dataset.status = finished?.status ?? "open";
    agents.hidden = trace.hidden = Boolean(run.refusal || run.unsent);
    showAgents(run.agents.map(([name, state]) => [`${name}/${state}`, () => agent(name, state)]));
    show([
      ...run.approvals
        .filter((each) => each.state !== "pending" || !run.open)
        .map((each) => [`decided/${each.approval}`, () => decision(each)]),
      ...run.of("tool").map((tool) => [`tool/${tool.seq}`, () => toolUse(tool)]),
      ...artifacts.map((artifact) => [`artifact/${artifact.id}`, () => artifactInThread(artifact)]),
      ...drafting.map(([id]) => [`draft/${id}`, () => draft(drafts.set(id, growingProse()).get(id))]),
      ...run.approvals
        .filter((each) => each.state === "pending" && run.open)
        .map((each) => [`asks/${each.approval}`, () => approval(run, each)]),
      status && [status, () => h("p.muted.status", { role: "status" }, status)],
      !run.open && finished?.status !== "done" && ["ending", () => ending(run)],
      pointsToModel(run) && ["model", modelPointer],
      isLast && finished?.suggestions.length && ["next", () => followUps(run)],
    ]);
    for (const [id, { text }] of drafting) drafts.get(id).write(text);
  };
  return element;
}

function statusOf(run) {
  const last = run.events.at(-1);
  if (!run.open) return null;
  if (run.unsent) return "Sending…";
  if (last?.type === "accepted" && last.queued) return "Waiting for your earlier requests to finish…";
  if (last?.type !== "waiting") return null;
  if (last.on === "disk") return "The disk is full. This goes on by itself once there is room.";
  return `Waiting for the ${last.on}${["model", "database"].includes(last.on) ? "" : " service"}…`;
}

function agent(name, state) {
  return h(
    `li.${state}`,
    ENDED[state] ? icon(ENDED[state]) : h("span.dot"),
    capitalised(name),
    h("span.unseen", `: ${state}`),
  );
}

const draft = (text) => h("article.artifact.draft", h("p.badge", icon("edit"), "Draft, not checked yet"), text);
// Characters that hide or reorder text are spelt out, so that what is approved is what was read.
const spelt = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;
const argumentsOf = (values) => h("pre", { tabindex: 0 }, JSON.stringify(values, null, 2).replace(/\p{Cf}/gu, spelt));
const decision = ({ state, action }) => h("p.muted.status", `${DECISIONS[state]} `, h("code", action.name));

function toolUse(tool) {
  return h(
    "details.folded",
    h("summary", `${TOOL_STATES[tool.state] ?? "Used"} `, h("code", tool.name)),
    argumentsOf(tool.arguments),
    tool.summary && h("p", own(tool.summary)),
  );
}

function approval(run, { approval: id, agent: asker, action }) {
  return h(
    "div.card.approval",
    { role: "alert" },
    h(
      "p",
      h(
        "strong",
        `${capitalised(asker)} asks to ${action.kind === "tool" ? "use" : "hand over to"} `,
        h("code", action.name),
      ),
    ),
    argumentsOf(action.arguments),
    h(
      "div.actions",
      button(".primary", "Approve", () => control(run, "approve", id)),
      button("", "Deny", () => control(run, "deny", id)),
    ),
  );
}

function ending(run) {
  const { status, error } = run.finished ?? { status: "failed", error: run.refusal };
  const again = button(".small", "Try again", () =>
    run.steps.length
      ? send({ text: run.text, steps: run.steps, images: run.images, thread: run.thread })
      : ask(run.text, run.thread, run.images),
  );
  if (status === "cancelled") return notice("plain", h("p", "Stopped."), again);
  const add = error?.code === "not_in_material" && h("a.button.small", { href: "#/library" }, "Add material");
  const mend = error?.code === "model_rejected" && h("a.button.small", { href: "#/model" }, "Check the model");
  return notice(
    status === "declined" ? "plain" : "bad",
    h("p", error?.message ?? "That did not work."),
    status === "declined" ? add : h("div.actions", again, session.auth === "none" && mend),
  );
}

/** True of one request only: the first that a model would have done better. */
function pointsToModel({ id, finished, artifacts }) {
  if (!finished || session.engine !== "offline" || session.auth !== "none") return false;
  const isQuoted = artifacts.some(({ kind }) => WRITTEN_BETTER.includes(kind));
  if (!isQuoted && finished.error?.code !== "model_unavailable") return false;
  if (!kept.get("pointed")) kept.set("pointed", id);
  return kept.get("pointed") === id;
}

function modelPointer() {
  return notice(
    "plain",
    h("p", "With a language model, studybus explains in its own words, works examples and marks what you write."),
    h("a.button.small", { href: "#/model" }, "Choose a model"),
  );
}

function followUps(run) {
  const chips = run.finished.suggestions.map((text) => button(".chip", own(text), () => ask(text, run.thread)));
  return h("div.chips", { role: "group", "aria-label": "Follow-ups" }, chips);
}
