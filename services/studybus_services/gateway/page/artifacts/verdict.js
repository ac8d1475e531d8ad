// What the critic found.

import { h, own } from "../parts/dom.js";
import { ENGINES } from "../parts/format.js";
import { icon } from "../parts/icons.js";

/** Its colour, icon and words, as in studybus/exports/labels.py. Null where nothing is claimed. */
function labelOf({ kind, engine, citations, verdict }) {
  if (verdict.status === "flagged") return ["flagged", "flagged", "Flagged: parts failed the check"];
  if (verdict.status === "verified" && engine !== "offline")
    return ["verified", "verified", "Verified against the sources"];
  if (verdict.status === "verified")
    return ["quoted", "document", kind === "plan" ? "Dates and times checked" : "Quoted from your material"];
  if (verdict.status === "unsourced") {
    const words = citations?.length ? "Partly from general knowledge" : "From general knowledge, not your material";
    return ["unsourced", "info", words];
  }
  const isUncheckedChat = kind === "reply" && engine !== "offline";
  return verdict.issues.length || isUncheckedChat ? ["unchecked", "info", "Not checked"] : null;
}

export function badge(artifact) {
  const { engine, verdict } = artifact;
  const [colour, symbol, label] = labelOf(artifact) ?? [];
  if (!label) return null;
  const how =
    verdict.status === "unchecked" ? "" : ` Checked by ${verdict.method === "code" ? "code" : "a model and by code"}.`;
  const engineName = ENGINES[engine] ?? engine;
  return h(
    "span.verdict",
    { title: `Engine: ${engineName}.${how}` },
    h(`span.badge.${colour}`, icon(symbol), label),
    h("span.muted", engineName),
  );
}

export function issueList({ status, issues }) {
  if (!issues.length) return null;
  const rows = issues.map(({ message, quote }) =>
    h("li", { dir: "auto" }, message, quote && [" ", h("q", own(quote))]),
  );
  return h(
    "details.folded.issues",
    { open: status !== "verified" },
    h("summary", "What the check found"),
    h("ul", rows),
  );
}
