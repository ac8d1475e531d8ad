// The model in use, what it has cost, and choosing another.

import { fill, h, own, screen } from "../parts/dom.js";
import { notice } from "../parts/feedback.js";
import { cost, counted, ENGINES, joined } from "../parts/format.js";
import { modelForms } from "../parts/model-forms.js";
import { get, timezone } from "../state/api.js";
import { on } from "../state/news.js";
import { refreshSession, session } from "../state/session.js";

const SUMMARIES = {
  claude: "Claude writes the answers, and a critic checks them against your material.",
  openai: "Your own model writes the answers, and a critic checks them against your material.",
  offline: "No language model is set up, so answers are quoted from your material.",
};

export const engineSummary = () => SUMMARIES[session.engine];

export async function modelScreen(_id, signal) {
  const [model, costs] = await Promise.all([get("model"), get("costs", { timezone }), refreshSession()]);
  const standing = fill(h("section.card.stack.tight", { tabindex: -1, "aria-label": "In use" }), inUse(model));
  on(
    "model",
    (chosen) => {
      fill(standing, inUse(chosen), h("div.actions", h("a.button.primary", { href: "#/new" }, "Start studying")));
      standing.focus();
    },
    signal,
  );
  return screen(
    "Model",
    null,
    standing,
    choosing(model, signal),
    h(
      "section.stack.tight",
      h("h2", "Cost"),
      h("ul.card.rows.costs", spent("Today", costs.today), spent("This month", costs.month)),
      costs.allowance && allowance(costs.allowance),
      h("p.muted", "Estimated from list prices, for your own requests. Your provider’s bill is what counts."),
    ),
  );
}

function inUse({ engine, model, server, warnings }) {
  return [
    h("p", h("strong", ENGINES[engine] ?? engine), " ", h("span.badge", "In use")),
    model && h("p", own(model), server && ` at ${server}`),
    h("p.muted", SUMMARIES[engine]),
    warnings.map((text) => notice("warn", text)),
  ];
}

function choosing({ engine, set_by: setBy, overrides }, signal) {
  if (session.auth !== "none") return notice("plain", "Whoever runs this server chooses its model.");
  const source = (names) => `The environment or the .env file that studybus started with sets ${names.join(" and ")}`;
  if (setBy.length)
    return notice("plain", `${source(setBy)}, and that wins. To choose here, remove it and start studybus again.`);
  return h(
    "section.stack",
    h("h2", engine === "offline" ? "Choose a model" : "Choose another"),
    overrides.length && notice("warn", `${source(overrides)}, and that wins over what you choose here.`),
    modelForms(signal),
  );
}

function spent(period, { cost_usd: usd, requests, unpriced }) {
  const facts = joined(
    `${counted(requests, "request")} to a model`,
    unpriced && `${unpriced} not counted, as the model has no known price`,
  );
  return h("li", h("div", h("p", period), h("p.muted", facts)), h("strong", cost(usd)));
}

function allowance({ cap_usd: cap, counted_usd: used, renewed }) {
  const time = new Date(renewed).toLocaleTimeString([], { timeStyle: "short" });
  const then = used < cap ? "Past it, answers are" : "Until then, answers are";
  return notice(
    used < cap ? "plain" : "warn",
    `You have used ${cost(used)} of your daily allowance of ${cost(cap)}, which is renewed at ${time}. `,
    `${then} quoted from your material.`,
  );
}
