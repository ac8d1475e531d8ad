// Getting files in: dropped anywhere on the page, or chosen.

import { place } from "../state/place.js";
import { session } from "../state/session.js";
import { addFiles } from "../state/uploads.js";
import { button, h } from "./dom.js";
import { attempt } from "./feedback.js";
import { icon } from "./icons.js";

export { uploadList } from "./upload-list.js";

const chosenCourse = () => document.getElementById("upload-course")?.value.trim() ?? session.course;

export function acceptDrops() {
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) =>
      item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : named(item.getAsFile()),
    );
    attempt(async () => addFiles((await Promise.all(found)).flat(), chosenCourse()));
    if (!["new", "library"].includes(place().screen)) location.assign("#/library");
  });
}

const named = (file, name = file.name, folder = null) => ({ file, name, folder });

/** Named by their path inside the dropped folder, as `studybus add` names them. */
async function filesIn(folder, path = "", dropped = folder.name) {
  const [reader, files] = [folder.createReader(), []];
  for (let entries; (entries = await new Promise((...outcomes) => reader.readEntries(...outcomes))).length;) {
    for (const entry of entries.filter(({ name }) => !/^(\.|~\$|__MACOSX$)/.test(name))) {
      if (entry.isDirectory) files.push(...(await filesIn(entry, `${path}${entry.name}/`, dropped)));
      else files.push(named(await new Promise((...outcomes) => entry.file(...outcomes)), path + entry.name, dropped));
    }
  }
  return files;
}

export function dropZone(...extras) {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    const files = [...input.files].map((file) => named(file));
    if (files.length) attempt(() => addFiles(files, chosenCourse()));
    input.value = "";
  });
  return h(
    "div.drop-zone",
    icon("upload"),
    h("p", h("strong", "Drop your notes, slides or chapters here")),
    h("p.muted", "PDF, Word, PowerPoint, photos, recorded lectures, web pages, text and more, or a whole folder"),
    h(
      "div.actions",
      button(".primary", "Choose files", () => input.click()),
      extras,
    ),
    input,
  );
}
