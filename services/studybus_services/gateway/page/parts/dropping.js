// Getting files in: dropped anywhere on the page, or chosen; and how far each has come.

import { on } from "../state/news.js";
import { place } from "../state/place.js";
import { session } from "../state/session.js";
import { addFiles, forgetFinished, uploads } from "../state/uploads.js";
import { button, h, keyed, own } from "./dom.js";
import { attempt } from "./feedback.js";
import { icon } from "./icons.js";

const STAGES = { queued: "Waiting", sending: "Sending", waiting: "Waiting", reading: "Reading", indexing: "Indexing" };
const CHANGES = { added: "Added", replaced: "Replaced the earlier version", unchanged: "Already in your library" };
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

const named = (file, name = file.name) => ({ file, name });

/** Named by their path inside the dropped folder, as `studybus add` names them. */
async function filesIn(folder, path = "") {
  const [reader, files] = [folder.createReader(), []];
  for (let entries; (entries = await new Promise((...outcomes) => reader.readEntries(...outcomes))).length;) {
    for (const entry of entries.filter(({ name }) => !/^(\.|~\$|__MACOSX$)/.test(name))) {
      if (entry.isDirectory) files.push(...(await filesIn(entry, `${path}${entry.name}/`)));
      else files.push(named(await new Promise((...outcomes) => entry.file(...outcomes)), path + entry.name));
    }
  }
  return files;
}

export function dropZone(...extras) {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    addFiles(
      [...input.files].map((file) => named(file)),
      chosenCourse(),
    );
    input.value = "";
  });
  return h(
    "div.drop-zone",
    icon("upload"),
    h("p", h("strong", "Drop your notes, slides or chapters here")),
    h("p.muted", "PDF, Word, PowerPoint, EPUB, web pages, subtitles, Markdown or text"),
    h(
      "div.actions",
      button(".primary", "Choose files", () => input.click()),
      extras,
    ),
    input,
  );
}

export function uploadList(signal) {
  const list = h("ul.uploads", { "aria-label": "Uploads", "aria-live": "polite" });
  const show = keyed(list);
  const draw = () =>
    show(
      uploads.map((upload, at) => [
        `${at}/${upload.name}/${upload.stage}/${!upload.added}/${!upload.error}`,
        () => row(upload),
      ]),
    );
  const move = () =>
    uploads.forEach(
      ({ share }, at) => share && list.children[at].querySelector("progress")?.setAttribute("value", share),
    );
  on("uploads", () => (draw(), move()), signal);
  signal.addEventListener("abort", forgetFinished);
  draw();
  return list;
}

function row({ name, stage, added, error }) {
  const [kind, symbol] = error ? ["bad", "flagged"] : added ? ["good", "verified"] : ["", "document"];
  const state =
    error?.message ??
    (added ? [`${CHANGES[added.change]}.`, ...added.notices].join(" ") : `${STAGES[stage] ?? "Working"}…`);
  const bar = !kind && stage !== "queued" && h("progress", { "aria-label": `Adding ${name}` });
  return h(`li.${kind}`, icon(symbol), h("div", h("strong", own(name)), h("p.muted", state), bar));
}
