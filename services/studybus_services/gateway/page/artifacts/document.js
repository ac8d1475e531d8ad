// A document's text as it was read.

import { button, fill, h, own } from "../parts/dom.js";
import { attempt, notice } from "../parts/feedback.js";
import { counted, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { prose } from "../parts/prose.js";
import { get, url } from "../state/api.js";
import { on, tell } from "../state/news.js";
import { beside } from "../state/place.js";
import { changed } from "../state/uploads.js";
import { figureList, pageUnit, player, secondsOf } from "./figures.js";

const PART_CHARACTERS = 40_000;
const HEADINGS = "h3, h4, h5, h6";
const FORMATS = {
  markdown: "Markdown",
  text: "Text",
  subtitles: "Subtitles",
  picture: "Picture",
  audio: "Recording",
  video: "Video",
  xlsx: "Spreadsheet",
  latex: "LaTeX",
  notebook: "Notebook",
  docx: "Word",
  pptx: "PowerPoint",
  html: "Web page",
};
let wanted = null;

export function factsOf({ name, format, pages, seconds, words, figures, version }) {
  const length = seconds ? counted(Math.max(1, Math.round(seconds / 60)), "minute") : pages && counted(pages, pageUnit(name));
  return joined(
    FORMATS[format] ?? format.toUpperCase(),
    length,
    counted(words, "word"),
    figures && counted(figures, "figure"),
    version > 1 && `version ${version}`,
  );
}

export function openDocument(id, heading) {
  wanted = { id, heading };
  location.assign(beside("document", id));
  tell("heading");
}

export async function documentPanel(id, signal) {
  const holder = h("div");
  let shown;
  async function draw() {
    const file = await get(`documents/${id}`);
    if (JSON.stringify(file) !== shown) fill(holder, await documentView(id, signal));
    shown = JSON.stringify(file);
  }
  const gone = (error) => error.status === 404 && fill(holder, h("div.panel-view", notice("plain", error.message)));
  await draw().catch((error) => (gone(error) ? changed() : Promise.reject(error)));
  on("documents", () => draw().catch(gone), signal);
  return holder;
}

async function documentView(id, signal) {
  const { document: file, text } = await get(`documents/${id}/text`);
  const playing = file.seconds && player(file);
  const body = h("div.stack");
  const more = button("", "Read on", readOn);
  let at = 0;

  function readOn() {
    const gap = text.indexOf("\n\n", at + PART_CHARACTERS);
    const end = Math.min(gap < 0 ? text.length : gap, at + 2 * PART_CHARACTERS);
    const part = body.appendChild(prose(text.slice(at, end)));
    if (playing) part.ready.then(() => part.querySelectorAll(HEADINGS).forEach((time) => playFrom(time, playing)));
    more.hidden = (at = end) >= text.length;
  }

  async function goToHeading() {
    const heading = wanted?.id === id && wanted.heading;
    if (!heading) return;
    wanted = null;
    while (at <= text.indexOf(`# ${heading}`)) readOn();
    await Promise.all([...body.children].map((part) => part.ready));
    requestAnimationFrame(() =>
      [...body.querySelectorAll(HEADINGS)].find((each) => each.textContent === heading)?.scrollIntoView(),
    );
  }

  readOn();
  goToHeading();
  on("heading", goToHeading, signal);
  const pdf = file.format === "pdf";
  const original = h(
    "a.button.small",
    { href: url(`documents/${id}/original`), target: pdf && "_blank", download: !pdf },
    pdf ? "Open the PDF" : "Download the file",
  );
  return h(
    "div.panel-view",
    h("header", h("h2", own(file.name)), h("div.artifact-tools", h("span.muted", factsOf(file)), original)),
    file.notices.map((warning) => notice(file.unread_pages.length ? "warn" : "plain", warning)),
    playing,
    file.figures && folded(file),
    body,
    more,
  );
}

function playFrom(heading, playing) {
  const [time, seconds] = [heading.textContent, secondsOf(heading.textContent)];
  const play = () => ((playing.currentTime = seconds), playing.play().catch(() => {}));
  if (seconds !== null) fill(heading, button(".small", [icon("play"), time], play, { "aria-label": `Play from ${time}` }));
}

function folded({ id, figures }) {
  const list = h("div");
  const draw = async () => fill(list, figureList((await get(`documents/${id}/figures`)).figures));
  return h("details.folded", { ontoggle: () => attempt(draw) }, h("summary", counted(figures, "figure")), list);
}
