// The learner's documents, by course.

import { factsOf } from "../artifacts/document.js";
import { button, field, fill, h, iconButton, own, screen } from "../parts/dom.js";
import { dropZone, uploadList } from "../parts/dropping.js";
import { attempt, confirmed } from "../parts/feedback.js";
import { counted } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { get, remove } from "../state/api.js";
import { on } from "../state/news.js";
import { beside } from "../state/place.js";
import { session } from "../state/session.js";
import { addSample, changed } from "../state/uploads.js";

export async function libraryScreen(_id, signal) {
  const shelves = h("div.stack");
  const courses = h("datalist", { id: "courses" });
  const sample = button("", "Try a sample chapter", addSample);

  async function draw() {
    const { documents } = await get("documents", { course: session.course });
    const groups = [...Map.groupBy(documents, (each) => each.course ?? "")].sort(([a], [b]) => a.localeCompare(b));
    sample.hidden = documents.length > 0;
    fill(
      courses,
      groups.map(([name]) => name && h("option", { value: name })),
    );
    fill(
      shelves,
      groups.map(([name, held]) =>
        h(
          "section.stack.tight",
          h("h2", own(name || (groups.length > 1 ? "In no course" : "Your documents"))),
          h("ul.card.rows", held.map(row)),
        ),
      ),
    );
  }

  on("documents", () => attempt(draw), signal);
  await draw();
  const course = h("input", {
    id: "upload-course",
    list: "courses",
    maxlength: 200,
    placeholder: "Optional, such as Biology",
    dir: "auto",
    value: session.course,
  });
  return screen(
    "Library",
    "Everything that studybus answers from.",
    h("div.upload-course", field("Add to course", course), courses),
    dropZone(sample),
    uploadList(signal),
    shelves,
  );
}

function row(file) {
  const drop = async () => {
    if (!(await confirmed("Remove this document?", [own(file.name), " will no longer be used for answers."], "Remove")))
      return;
    await remove(`documents/${file.id}`);
    changed();
  };
  const unread =
    file.unread_pages.length &&
    h("span.badge.flagged", icon("flagged"), `${counted(file.unread_pages.length, "page")} not read`);
  return h(
    "li.document",
    h("span.symbol", icon("document")),
    h(
      "div",
      h("a", { href: beside("document", file.id) }, own(file.name)),
      h("p.muted", factsOf(file), " ", unread),
      file.notices.map((text) => h("p.muted", { dir: "auto" }, text)),
    ),
    iconButton("trash", `Remove ${file.name}`, drop),
  );
}
