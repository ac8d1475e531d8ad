// Citations, and the passage that each opens.

import { button, fill, h, own } from "../parts/dom.js";
import { dialog, notice } from "../parts/feedback.js";
import { counted, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { markQuote, phrase, prose } from "../parts/prose.js";
import { get, url } from "../state/api.js";
import { figureList, pageLabel, pagePicture, player, secondsOf } from "./figures.js";

const PASTED = "Pasted text";
const where = ({ document, section, page }) => joined(section?.split(" > ").at(-1), pageLabel(document, page));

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
  const place = h("p.muted");
  const showPlace = ({ document, section, page }) =>
    fill(place, own(joined(section?.replaceAll(" > ", " › "), pageLabel(document, page))));
  const box = dialog(citation.document, showPlace(citation), body, links);
  const quoteAlone = () => h("p.prose", { dir: "auto" }, h("mark", citation.quote));
  const link = (href, label) => h("a.button", { href, target: "_blank", rel: "noopener noreferrer" }, label);

  if (citation.context) return showPassage(body, citation.context, citation.quote);
  if (citation.url || citation.document === PASTED) {
    fill(body, quoteAlone());
    return fill(
      links,
      /^https?:\/\//i.test(citation.url) && link(citation.url, `Open ${URL.parse(citation.url)?.host ?? "the page"}`),
    );
  }
  const path = `documents/${encodeURIComponent(citation.document_id)}`;
  // A new version may hold the words in another passage.
  const byItsWords = () => get(`${path}/passage`, { quote: [...citation.quote].slice(0, 600).join("") });
  const [{ value: passage, reason }, { value: file }] = await Promise.allSettled([
    citation.passage ? get(`passages/${citation.passage}`).catch(byItsWords) : byItsWords(),
    get(path),
  ]);
  // The passage knows its place in the file as it is now.
  const page = file?.format === "pdf" && (passage?.page ?? citation.page ?? 1);
  if (passage) showPlace(passage);
  if (passage && page) {
    box.classList.add("wide");
    body.before(pagePicture(file, page, citation.quote));
  }
  if (passage && file?.seconds)
    body.before(player(file, secondsOf(passage.section) ?? 0, true), h("p.muted", "Transcribed by machine:"));
  if (passage) await showPassage(body, passage.text, citation.quote);
  else fill(body, quoteAlone(), reason.status !== 422 && notice("plain", reason.message));
  if (!file) return;
  const original = url(`${path}/original`);
  fill(
    links,
    page
      ? link(`${original}#page=${page}`, `Open the PDF at page ${page}`)
      : h("a.button", { href: original, download: true }, "Download the file"),
  );
  if (passage && !page && file.figures) {
    const near = await get(`passages/${passage.id}/figures`).catch(() => null);
    body.append(figureList(near?.figures) ?? "");
  }
}

/** An equation is known by how it renders, and is marked whole. */
async function markWithMaths(passage, quote) {
  const shown = phrase(quote);
  await shown.ready;
  const equations = [...shown.querySelectorAll("math")];
  for (const equation of equations) equation.remove();
  const marks = [markQuote(passage, shown.textContent)];
  for (const { textContent } of equations) {
    const same = [...passage.querySelectorAll("math")].find((each) => each.textContent === textContent);
    if (!same) continue;
    marks.push(h("mark"));
    same.replaceWith(marks.at(-1));
    marks.at(-1).append(same);
  }
  return marks.find(Boolean);
}

async function showPassage(body, text, quote) {
  const rendered = prose(text);
  await rendered.ready;
  fill(body, rendered);
  let mark = markQuote(rendered, quote) ?? (await markWithMaths(rendered, quote));
  if (!mark) {
    // Rendering changed its letters, as it does to a link.
    fill(body, h("div.prose.raw", { dir: "auto" }, text));
    mark = markQuote(body, quote);
  }
  mark?.scrollIntoView({ block: "nearest" });
}
