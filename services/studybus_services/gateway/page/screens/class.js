// One class, as its teacher or a member has it.

import { whatTheTeacherSees } from "../classes/notices.js";
import { invitation, memberList } from "../classes/teaching.js";
import { classWork } from "../classwork/work.js";
import { button, fill, h, own, screen } from "../parts/dom.js";
import { dropZone, uploadList } from "../parts/dropping.js";
import { confirmed, problem } from "../parts/feedback.js";
import { counted } from "../parts/format.js";
import { keptFresh, refill } from "../parts/redrawing.js";
import { get, remove } from "../state/api.js";
import { chooseCourse } from "../state/session.js";
import { changed } from "../state/uploads.js";

// A teacher shows the code, and watches the class come in.
const POLL_MS = 10_000;

export async function classScreen(id, signal) {
  const [title, held, code, members] = [h("bdi"), h("div.stack.tight"), h("div"), h("div")];
  const target = h("input", { type: "hidden", id: "upload-course" });
  const view = h("div");
  let klass;

  async function load() {
    const found = await get(`classes/${id}`).catch((error) => {
      if (klass && error.status === 404) fill(view, screen(own(klass.name), null, problem(error))), clearInterval(poll);
      throw error;
    });
    const [{ documents }, roll] = await Promise.all([
      get("documents", { course: found.name }),
      found.role === "teacher" ? get(`classes/${id}/members`) : null,
    ]);
    return { found, documents, roll };
  }
  function draw({ found, documents, roll }) {
    if (found.code !== klass?.code && found.code) refill(code, invitation(found, refresh));
    if (roll) refill(members, memberList(found, roll.members, refresh));
    refill(held, material(found, documents));
    title.textContent = target.value = found.name;
    klass = found;
  }
  const refresh = keptFresh(load, draw, ["documents"], signal);
  await refresh();
  const poll = setInterval(() => document.hidden || refresh().catch(() => {}), POLL_MS);
  signal.addEventListener("abort", () => clearInterval(poll));

  const end = (path, question, text, verb, otherwise) => async () => {
    if (!(await confirmed(question, text, verb, otherwise))) return;
    await remove(path).catch((error) => error.status === 404 || Promise.reject(error));
    location.assign("#/classes");
    addEventListener("hashchange", changed, { once: true });
  };
  const work = await classWork(klass, signal);
  if (klass.role === "teacher") {
    const text = "Members lose the material, and its assignments and results are deleted. You keep the course and its documents.";
    const drop = button("", "Delete the class", end(`classes/${id}`, "Delete this class?", text, "Delete"));
    const adding = h("section.stack", held, target, dropZone(), uploadList(signal));
    return fill(view, screen(title, "You teach this class.", code, adding, work, members, h("div.actions", drop)));
  }
  const text = "You lose its material and assignments. Your own notes, cards, plans and threads stay.";
  const leave = button("", "Leave the class", end(`memberships/${id}`, "Leave this class?", text, "Leave", "Stay"));
  const lead = ["Taught by ", own(klass.teacher_name)];
  return fill(view, screen(title, lead, work, h("section", held, target), uploadList(signal), whatTheTeacherSees(), h("div.actions", leave)));
}

function material({ name, role }, documents) {
  const shared = documents.filter((each) => each.class_id).length;
  const rest = documents.length - shared;
  const facts =
    role === "teacher"
      ? [
          shared ? `Members can read ${counted(shared, "document")}.` : "Members have nothing to read yet.",
          rest && `They cannot read your ${counted(rest, "exam paper")}.`,
        ]
      : [
          shared ? `${counted(shared, "document")} from the teacher.` : "The teacher has added nothing yet.",
          rest ? `Only you can read the ${counted(rest, "document")} that you added.` : "Notes that you add stay private.",
        ];
  const go = (label, place) =>
    button("", label, () => (location.assign(place), chooseCourse(name)), { "data-key": place });
  return [
    h("h2", "Material"),
    h("p", facts.filter(Boolean).join(" ")),
    h("div.actions", documents.length && go("Ask about it", "#/new"), go("Open in the library", "#/library")),
  ];
}
