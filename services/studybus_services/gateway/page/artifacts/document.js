// A document's text as it was read.

import { button, h, own } from "../parts/dom.js";
import { notice } from "../parts/feedback.js";
import { counted, joined } from "../parts/format.js";
import { prose } from "../parts/prose.js";
import { get, url } from "../state/api.js";
import { on, tell } from "../state/news.js";
import { beside } from "../state/place.js";

const PART_CHARACTERS = 40_000;
const FORMATS = {
  markdown: "Markdown",
  text: "Text",
  subtitles: "Subtitles",
  image: "Picture",
  docx: "Word",
  pptx: "PowerPoint",
  html: "Web page",
};
let wanted = null;

export function factsOf({ format, pages, words, version }) {
  const length = pages && counted(pages, format === "pptx" ? "slide" : "page");
  return joined(
    FORMATS[format] ?? format.toUpperCase(),
    length,
    counted(words, "word"),
    version > 1 && `version ${version}`,
  );
}

export function openDocument(id, heading) {
  wanted = { id, heading };
  location.assign(beside("document", id));
  tell("heading");
}

export async function documentPanel(id, signal) {
  const { document: file, text } = await get(`documents/${id}/text`);
  const body = h("div.stack");
  const more = button("", "Read on", readOn);
  let at = 0;

  function readOn() {
    const gap = text.indexOf("\n\n", at + PART_CHARACTERS);
    const end = Math.min(gap < 0 ? text.length : gap, at + 2 * PART_CHARACTERS);
    body.append(prose(text.slice(at, end)));
    more.hidden = (at = end) >= text.length;
  }

  async function goToHeading() {
    const heading = wanted?.id === id && wanted.heading;
    if (!heading) return;
    wanted = null;
    while (at <= text.indexOf(`# ${heading}`)) readOn();
    await Promise.all([...body.children].map((part) => part.ready));
    requestAnimationFrame(() =>
      [...body.querySelectorAll("h3, h4, h5, h6")].find((each) => each.textContent === heading)?.scrollIntoView(),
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
    body,
    more,
  );
}
