// A request's handoffs over time, with tokens and cost.

import { fill, h } from "../parts/dom.js";
import { notice } from "../parts/feedback.js";
import { capitalised, cost, joined, seconds } from "../parts/format.js";
import { get } from "../state/api.js";
import { on } from "../state/news.js";
import { session } from "../state/session.js";

export async function waterfallPanel(request, signal) {
  const body = h("div.stack");
  const draw = async () => fill(body, waterfall(await get(`requests/${request}/trace`)));
  let [drawing, heard] = [Promise.resolve(), 0];
  const follow = (run) => {
    if (run.id !== request || run.events.length === heard) return;
    const seen = (heard = run.events.length);
    drawing = drawing.then(() => seen === heard && draw()).catch(() => {});
  };
  on("run", follow, signal);
  await draw();
  return h("div.panel-view", h("h2", "Timeline"), body);
}

function waterfall({ hops, usage, trace_id: trace, seconds: total }) {
  const figures = {
    Time: hops.length ? seconds(total) : "unknown",
    "Model calls": String(usage.model_calls),
    Cost: cost(usage.cost_usd),
    "Tokens in": usage.input_tokens.toLocaleString(),
    Cached: usage.cached_tokens.toLocaleString(),
    "Tokens out": usage.output_tokens.toLocaleString(),
  };
  const backend = trace && session.trace_url?.replaceAll("{trace_id}", trace);
  return [
    h(
      "dl.figures",
      Object.entries(figures).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
    ),
    hops.length
      ? h(
          "ol.hops",
          hops.map((hop) => hopRow(hop, total || 1)),
        )
      : notice("plain", "No handoffs are kept for this request."),
    trace && h("p.muted", "Trace ", h("code", trace)),
    backend &&
      h(
        "div.actions",
        h("a.button", { href: backend, target: "_blank", rel: "noopener noreferrer" }, "Open in the tracing backend"),
      ),
  ];
}

function hopRow({ agent, stage, depth, attempt, start, seconds: took, usage }, total) {
  const spent =
    usage &&
    joined(
      `${usage.input_tokens.toLocaleString()} in`,
      `${usage.output_tokens.toLocaleString()} out`,
      usage.cost_usd !== null && cost(usage.cost_usd),
    );
  const detail = joined(stage !== "handle" && stage.replaceAll("_", " ").trim(), attempt > 1 && `attempt ${attempt}`);
  return h(
    "li",
    {
      "--depth": depth,
      "--start": start / total,
      "--share": (took ?? total - start) / total,
      "data-depth": Math.min(depth, 2),
    },
    h("span.hop-name", capitalised(agent), " ", h("span.muted", detail)),
    h("span.track", h(`span.bar.${took === null ? "unfinished" : ""}`)),
    h("span.muted.hop-time", took === null ? "…" : seconds(took)),
    spent && h("span.muted.hop-usage", spent),
  );
}
