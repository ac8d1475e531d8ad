// The classes that the learner teaches or is in, and the ways to join and to create one.

import { field, fill, form, h, own, screen } from "../parts/dom.js";
import { confirmed, problem } from "../parts/feedback.js";
import { counted } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { keptFresh, refill } from "../parts/redrawing.js";
import { get, post } from "../state/api.js";
import { session } from "../state/session.js";
import { changed } from "../state/uploads.js";

export async function classesScreen(_id, signal) {
  const list = h("ul.card.rows");
  function draw({ classes }) {
    list.hidden = !classes.length;
    refill(list, classes.map(row));
  }
  await keptFresh(() => get("classes"), draw, ["documents"], signal)();
  const lead = "A teacher adds the material once, and the whole class studies from it.";
  return screen("Classes", lead, list, joining(), session.teacher && creating());
}

function row({ id, name, role, teacher_name }) {
  return h(
    "li.document",
    h("span.symbol", icon("classes")),
    h(
      "div",
      h("a", { href: `#/class/${id}`, "data-key": id }, own(name)),
      h("p.muted", role === "teacher" ? "You teach it" : ["Taught by ", own(teacher_name)]),
    ),
  );
}

/** A form of one field, whose refusal stays beside it. */
function asking(title, label, input, verb, action, ...more) {
  const refusal = h("div", { role: "alert" });
  const submit = (fields) => action(fields).catch((error) => fill(refusal, problem(error)));
  return form(
    ".card.stack.class-form",
    submit,
    h("h2", title),
    h("div.actions.fields", field(label, input), h("button.primary", verb)),
    refusal,
    more,
  );
}

function joining() {
  async function look({ code }) {
    await post("invitation", { code });
    location.assign(`#/join/${code.normalize("NFKC").split("/").findLast((part) => part.trim()).replace(/[^a-z0-9-]/gi, "")}`);
  }
  const typed = { autocomplete: "off", autocapitalize: "characters", spellcheck: "false" };
  const input = h("input", { name: "code", required: true, maxlength: 2000, ...typed });
  return asking("Join a class", "The code or link from your teacher", input, "Continue", look);
}

function creating() {
  async function create({ name }) {
    const held = (await get("documents", { course: name })).documents;
    const exposed = held.filter((each) => each.role !== "exam" && !each.class_id);
    if (exposed.length && !held.some((each) => each.class_id) && !(await mayShare(exposed))) return;
    const { id } = await post("classes", { name });
    changed();
    location.assign(`#/class/${id}`);
  }
  const input = h("input", { name: "name", required: true, maxlength: 200, pattern: ".*\\S.*", dir: "auto", list: "own-courses" });
  return asking(
    "Create a class",
    "The course’s name",
    input,
    "Create",
    create,
    h("p.muted", "Members can read whatever you have or add in that course, except exam papers."),
    h("datalist", { id: "own-courses" }, session.courses.map((name) => h("option", { value: name }))),
  );
}

function mayShare(documents) {
  const names = documents.slice(0, 5).map((each) => each.name).join(", ") + (documents.length > 5 ? " and more" : "");
  const text = [`You have ${counted(documents.length, "document")} in that course, which members will be able to read: `, own(names), "."];
  return confirmed("Share this course?", text, "Share and create", "Cancel");
}
