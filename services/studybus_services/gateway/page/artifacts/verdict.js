// What the critic found.

import { h, own } from "../parts/dom.js";
import { ENGINES } from "../parts/format.js";
import { icon } from "../parts/icons.js";

const VERDICTS = {
  verified: ["verified", "Verified against the sources"],
  flagged: ["flagged", "Flagged: parts failed the check"],
  unsourced: ["info", "Unsourced: general knowledge"],
  unchecked: ["info", "Not checked"],
};
const COMPUTED = ["review", "ruling", "grade"];

export function badge({ kind, engine, verdict }) {
  // These state nothing that a critic could check.
  if (verdict.status === "unchecked" && (COMPUTED.includes(kind) || (kind === "reply" && engine === "offline")))
    return null;
  const [symbol, label] = VERDICTS[verdict.status] ?? VERDICTS.unchecked;
  const how =
    verdict.status === "unchecked" ? "" : ` Checked by ${verdict.method === "code" ? "code" : "a model and by code"}.`;
  const engineName = ENGINES[engine] ?? engine;
  return h(
    "span.verdict",
    { title: `Engine: ${engineName}.${how}` },
    h(`span.badge.${verdict.status}`, icon(symbol), label),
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
