// Citations, and the passage that each opens.

import { button, fill, h, own } from "../parts/dom.js";
import { dialog, notice } from "../parts/feedback.js";
import { counted, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { markQuote, phrase, prose } from "../parts/prose.js";
import { get, url } from "../state/api.js";

const where = ({ section, page }) => joined(section?.split(" > ").at(-1), page && `page ${page}`);

/** Makes the markers inside `element` open their sources. */
export function citing(element, citations) {
  element.addEventListener("click", ({ target }) => {
    const citation = citations[target.closest(".cite")?.dataset.cite - 1];
    if (citation) openSource(citation);
  });
  return element;
}

export function sourceButton(citation) {
  return button(".source", [icon("document"), h("span", own(joined(citation.document, where(citation))))], () =>
    openSource(citation),
  );
}

export function sourceList(citations) {
  if (!citations.length) return null;
  const list = h("ol.sources");
  const draw = () =>
    fill(
      list,
      citations.map((citation) => h("li", h("p", { dir: "auto" }, phrase(citation.quote)), sourceButton(citation))),
    );
  return h("details.folded", { ontoggle: draw }, h("summary", counted(citations.length, "source")), list);
}

async function openSource(citation) {
  const body = h("div.passage", { tabindex: 0, role: "region", "aria-label": "Passage" });
  const links = h("div.actions");
  dialog(
    citation.document,
    h("p.muted", own(joined(citation.section?.replaceAll(" > ", " › "), citation.page && `page ${citation.page}`))),
    body,
    links,
  );
  const quoteAlone = () => h("p.prose", { dir: "auto" }, h("mark", citation.quote));
  const link = (href, label) => h("a.button", { href, target: "_blank", rel: "noopener noreferrer" }, label);

  if (citation.url) {
    fill(body, quoteAlone());
    return fill(
      links,
      /^https?:\/\//i.test(citation.url) && link(citation.url, `Open ${URL.parse(citation.url)?.host ?? "the page"}`),
    );
  }
  const [passage, file] = await Promise.allSettled([
    get(`passages/${citation.passage}`),
    get(`documents/${citation.document_id}`),
  ]);
  if (passage.value) await showPassage(body, passage.value.text, citation.quote);
  else fill(body, quoteAlone(), citation.passage && notice("plain", passage.reason.message));
  if (!file.value) return;
  // The passage knows its page in the file as it is now.
  const page = file.value.format === "pdf" && (passage.value?.page ?? citation.page ?? 1);
  const original = url(`documents/${file.value.id}/original`);
  fill(
    links,
    page
      ? link(`${original}#page=${page}`, `Open the PDF at page ${page}`)
      : h("a.button", { href: original, download: true }, "Download the file"),
  );
}

async function showPassage(body, text, quote) {
  const rendered = prose(text);
  await rendered.ready;
  fill(body, rendered);
  let mark = markQuote(rendered, quote);
  if (!mark) {
    // Rendering changed its letters, as it does to maths.
    fill(body, h("div.prose.raw", { dir: "auto" }, text));
    mark = markQuote(body, quote);
  }
  mark?.scrollIntoView({ block: "nearest" });
}
