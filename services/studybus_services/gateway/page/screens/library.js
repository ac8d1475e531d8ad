// The learner's documents, by course.

import { factsOf } from "../artifacts/document.js";
import { button, field, fill, form, h, iconButton, keyed, own, screen } from "../parts/dom.js";
import { dropZone, uploadList } from "../parts/dropping.js";
import { attempt, confirmed, dialog, notice, toast } from "../parts/feedback.js";
import { counted } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { get, patch, remove } from "../state/api.js";
import { on } from "../state/news.js";
import { beside } from "../state/place.js";
import { chooseCourse, session } from "../state/session.js";
import { addSample, changed, readAgain, replaceWith, undo } from "../state/uploads.js";

const ROLES = {
  material: ["Material", "Answers and questions come from it."],
  syllabus: ["Syllabus", "It gives your exam’s date and scope, and no facts."],
  exam: ["Exam paper", "It gives questions to practise, and no facts. A class’s members cannot read it."],
};
const courseInput = (properties) => h("input", { list: "courses", maxlength: 200, dir: "auto", ...properties });

/** Whether it works or not, the screen catches up: the document may have been changed elsewhere. */
const change = (call) => call.finally(changed);

export async function libraryScreen(_id, signal) {
  const shelves = h("div.stack");
  const show = keyed(shelves);
  const courses = h("datalist", { id: "courses" });
  const sample = button("", "Try a sample chapter", addSample);
  const rows = new Map();
  let drawing = 0;

  async function draw() {
    const turn = ++drawing;
    const { documents } = await get("documents", { course: session.course });
    if (turn !== drawing) return;
    const byCourse = Map.groupBy(documents, (each) => (each.course ?? "").toLowerCase());
    const groups = [...byCourse].sort(([a], [b]) => a.localeCompare(b)).map(([, held]) => [held[0].course ?? "", held]);
    const outdated = documents.filter((each) => each.outdated);
    sample.hidden = documents.length > 0;
    const title = (course) => course || (groups.length > 1 ? "In no course" : "Your documents");
    const focused = shelves.contains(document.activeElement) && document.activeElement.ariaLabel;
    show([
      outdated.length && [`outdated/${outdated.map(({ id }) => id)}`, () => offerToReread(outdated)],
      ...groups.map(([course]) => [`course/${course}/${title(course)}`, () => shelf(course, title(course), rows)]),
    ]);
    for (const [course, held] of groups) rows.get(course)(held.map((file) => [JSON.stringify(file), () => row(file)]));
    // A row that has changed is built anew.
    if (focused && document.activeElement === document.body)
      [...shelves.querySelectorAll("button")].find((each) => each.ariaLabel === focused)?.focus();
  }

  const offerCourses = () => fill(courses, session.courses.map((name) => h("option", { value: name })));
  on("documents", () => attempt(draw), signal);
  on("courses", offerCourses, signal);
  addEventListener("focus", changed, { signal });
  offerCourses();
  await draw();
  const course = courseInput({ id: "upload-course", placeholder: "Optional, such as Biology", value: session.course });
  return screen(
    "Library",
    "Everything that studybus answers from.",
    h("div.upload-course", field("Add to course", course), courses),
    dropZone(sample),
    uploadList(signal),
    shelves,
  );
}

function offerToReread(documents) {
  const them = documents.length > 1 ? "them" : "it";
  return notice(
    "plain",
    h(
      "p",
      `An earlier release read ${counted(documents.length, "document")}. Reading ${them} again keeps figures, symbols ` +
        "and numbering more faithfully. Your cards and progress stay.",
    ),
    button(".small", `Read ${them} again`, () => readAgain(documents)),
  );
}

function shelf(course, title, rows) {
  const list = h("ul.card.rows");
  rows.set(course, keyed(list));
  const rename = course && iconButton("edit", `Rename the course ${course}`, () => renameCourse(course));
  return h("section.stack.tight", h("div.shelf-head", h("h2", own(title)), rename), list);
}

function renameCourse(course) {
  async function save({ name }) {
    const chosen = session.course.toLowerCase() === course.toLowerCase();
    const renamed = await patch(`courses?${new URLSearchParams({ course })}`, { name }).catch((error) => {
      if (error.status === 404) box.close(), changed();
      throw error;
    });
    box.close();
    if (chosen) chooseCourse(renamed.name);
    changed();
  }
  const name = courseInput({ name: "name", value: course, required: true, pattern: ".*\\S.*", autofocus: true });
  const box = dialog(
    "Rename the course",
    form(
      ".stack",
      save,
      field("Name", name),
      h("p.muted", "Its cards, plans and threads follow. The name of another course joins the two."),
      h("div.actions.end", h("button.primary", "Rename")),
    ),
  );
}

function row(file) {
  const loss = ` will no longer be used for answers${file.class_id ? ", for you or for the class" : ""}.`;
  const drop = async () => {
    if (!(await confirmed("Remove this document?", [own(file.name), loss], "Remove"))) return;
    await change(remove(`documents/${file.id}`).catch((error) => error.status === 404 || Promise.reject(error)));
  };
  const unread =
    file.unread_pages.length &&
    h("span.badge.flagged", icon("flagged"), `${counted(file.unread_pages.length, "page")} not read`);
  const role = file.role !== "material" && h("span.tag", ROLES[file.role]?.[0] ?? file.role);
  const sharing = file.class_id && h("span.tag", file.read_only ? "From the class" : "Shared with the class");
  return h(
    "li.document",
    h("span.symbol", icon(file.seconds ? "microphone" : { syllabus: "plan", exam: "quiz" }[file.role])),
    h(
      "div",
      h("a", { href: beside("document", file.id) }, own(file.name)),
      h("p.muted", sharing, " ", role, " ", factsOf(file), " ", unread),
      file.notices.map((text) => h("p.muted", { dir: "auto" }, text)),
    ),
    !file.read_only &&
      h(
        "span.document-tools",
        iconButton("upload", `Replace ${file.name}`, () => chooseReplacement(file), { title: "Replace with another file" }),
        iconButton("edit", `Change ${file.name}`, () => edit(file), { title: "Role, course and versions" }),
        iconButton("trash", `Remove ${file.name}`, drop),
      ),
  );
}

function chooseReplacement(file) {
  const input = h("input", { type: "file" });
  input.addEventListener("change", () => {
    replaceWith(file, input.files[0]);
    document.querySelector(".uploads")?.scrollIntoView({ block: "nearest" });
  });
  input.click();
}

function edit(file) {
  const path = `documents/${file.id}`;
  const closing = (action) => (fields) => (box.close(), action(fields));
  const save = ({ role, course }) => change(patch(path, { course: course.trim() || null, ...(role !== file.role && { role }) }));
  const goBack = () => undo(file).then(() => toast("The earlier version is back."));
  const roles = Object.entries(ROLES).map(([value, [label, use]]) =>
    h(
      "label",
      h("input", { type: "radio", name: "role", value, checked: value === file.role }),
      h("span", h("strong", label), " ", h("span.muted", use)),
    ),
  );
  const box = dialog(
    file.name,
    form(
      ".stack.document-form",
      closing(save),
      h("div.segments", { role: "radiogroup", "aria-label": "What it is" }, roles),
      field("Course", courseInput({ name: "course", value: file.course ?? "", placeholder: "None" })),
      file.class_id && h("p.muted", "The class’s members lose it if you move it or make it an exam paper."),
      h(
        "div.actions",
        file.can_undo && button(".small", "Undo the last replacement", closing(goBack)),
        button(".small", "Read it again", closing(() => readAgain([file]))),
        h("span.spacer"),
        h("button.primary", "Save"),
      ),
    ),
  );
}
