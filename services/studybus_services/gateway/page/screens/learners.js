// For operators: every learner, with what they have spent and what they store.

import { button, field, fill, h, own, screen } from "../parts/dom.js";
import { cost, counted, joined } from "../parts/format.js";
import { get } from "../state/api.js";

const AT_ONCE = 100;
const ORDERS = { today_usd: "Spent today", month_usd: "Spent this month", stored_bytes: "Storage", name: "Name" };
const megabytes = (bytes) => `${(bytes / 2 ** 20).toLocaleString(undefined, { maximumFractionDigits: 2 })} MB`;
const outOf = (used, limit, show) => (limit === null ? show(used) : `${show(used)} of ${show(limit)}`);
const reached = (used, cap) => cap !== null && used >= cap && [" ", h("span.tag", "At the cap")];

export async function learnersScreen() {
  const { learners, caps, quota_bytes: quota } = await get("learners");
  const list = h("ul.card.rows.learners");
  const count = h("p.muted", { role: "status" });
  let shown = AT_ONCE;
  const search = h("input", { type: "search", oninput: draw });
  const options = Object.entries(ORDERS).map(([value, label]) => h("option", { value }, label));
  const order = h("select", { onchange: draw }, options);
  const more = button("", "Show more", () => ((shown += AT_ONCE), draw()));

  function draw() {
    const wanted = search.value.trim().toLowerCase();
    const found = learners.filter(({ name, learner }) => `${name} ${learner}`.toLowerCase().includes(wanted));
    if (order.value !== "name") found.sort((one, other) => other[order.value] - one[order.value]);
    const rows = found.slice(0, shown).map((each) => row(own(each.name), each, caps.learner_usd, quota, each.learner));
    fill(list, rows).hidden = !found.length;
    fill(count, counted(found.length, "learner"));
    more.hidden = found.length <= shown;
  }
  draw();

  const parts = ["today_usd", "month_usd", "documents", "stored_bytes"];
  const total = Object.fromEntries(parts.map((part) => [part, learners.reduce((sum, each) => sum + each[part], 0)]));
  const renewed = new Date(caps.renewed).toLocaleTimeString([], { timeStyle: "short" });
  return screen(
    "Learners",
    `Costs are estimated from list prices. Each day begins at ${renewed}.`,
    h("ul.card.rows", row("Everyone", total, caps.total_usd, null)),
    h("section.stack.tight", h("div.actions", field("Find", search), field("Order by", order)), count, list, more),
  );
}

function row(name, use, cap, quota, account) {
  const facts = joined(
    `${cost(use.month_usd)} this month`,
    counted(use.documents, "document"),
    outOf(use.stored_bytes, quota, megabytes),
  );
  return h(
    "li",
    h("div", h("p", { title: account }, name, reached(use.today_usd, cap)), h("p.muted", facts)),
    h("p", h("strong", outOf(use.today_usd, cap, cost)), " today"),
  );
}
