// The teacher's part of a class: its code and its members.

import { button, h, own } from "../parts/dom.js";
import { confirmed, toast } from "../parts/feedback.js";
import { counted } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { post, remove } from "../state/api.js";
import { whatMembersSee } from "./notices.js";

export function invitation({ id, code }, refresh) {
  const address = `${location.origin}${location.pathname}#/join/${code}`;
  const link = h("input", { readonly: true, value: address, onfocus: () => link.select() });

  async function copy() {
    link.select();
    // On plain HTTP there is no clipboard to write to, but the selection can be copied.
    const copied = await navigator.clipboard?.writeText(address).then(() => true, () => false);
    toast(copied || document.execCommand("copy") ? "The link is copied." : "The link is selected: copy it from there.");
  }
  async function renew() {
    if (!(await confirmed("Renew the code?", "The present code and link stop working. Members stay.", "Renew"))) return;
    await post(`classes/${id}/code`);
    await refresh();
  }
  return h(
    "section.card.stack",
    h("h2", "Invite students"),
    h("div", h("p.muted", "Anyone who can sign in here and has the code or the link can join."), h("p.class-code", code)),
    h("label.field", h("span", "Link"), link),
    h(
      "div.actions",
      button("", [icon("copy"), "Copy the link"], copy, { "data-key": "copy" }),
      button("", "Renew the code", renew, { "data-key": "renew" }),
    ),
  );
}

export function memberList({ id }, members, refresh) {
  const namesakes = Map.groupBy(members, (each) => each.name);

  async function drop({ learner, name }) {
    const text = [
      own(name),
      " loses the material and assignments at once, and can rejoin only with a renewed code.",
      " Their marks leave the report: to keep them, first save its gradebook (CSV).",
    ];
    if (!(await confirmed("Remove this member?", text, "Remove", "Keep them"))) return;
    await remove(`classes/${id}/members/${learner}`).catch((error) => error.status === 404 || Promise.reject(error));
    await refresh();
  }
  function row(member) {
    const time = namesakes.get(member.name).length > 1 ? { timeStyle: "short" } : {};
    const joined = new Date(member.joined).toLocaleString(undefined, { dateStyle: "medium", ...time });
    return h(
      "li",
      h("div", own(member.name), h("p.muted", `Joined ${joined}`)),
      button(".small", "Remove", () => drop(member), { "aria-label": `Remove ${member.name}`, "data-key": member.learner }),
    );
  }
  return h(
    "section.stack.tight",
    h("h2", members.length ? counted(members.length, "member") : "Nobody has joined yet"),
    whatMembersSee(),
    members.length && h("ul.card.rows.members", members.map(row)),
  );
}
