// Markdown, rendered by the server. This is the only place where a string becomes markup.

import { post } from "../state/api.js";
import { h } from "./dom.js";

const [MOST_CHARACTERS, MOST_SOURCES, REMEMBERED] = [100_000, 500, 2000];
const policy = window.trustedTypes?.createPolicy("rendered", { createHTML: (html) => html });
const remembered = new Map();
const waiting = [];

/** Resolves to HTML, or to null where the server cannot render it. What is asked for together goes in one call. */
function render(source) {
  if (source.text.length > MOST_CHARACTERS) return Promise.resolve(null);
  if (!waiting.length) queueMicrotask(flush);
  return new Promise((resolve) => waiting.push({ source, resolve }));
}

function flush() {
  while (waiting.length) {
    let size = 0;
    const over = waiting.findIndex(
      ({ source }, at) => (size += source.text.length) > MOST_CHARACTERS || at >= MOST_SOURCES,
    );
    const batch = waiting.splice(0, over < 0 ? waiting.length : over);
    post("render", { sources: batch.map(({ source }) => source) })
      .catch(() => null)
      .then((answer) => batch.forEach(({ resolve }, at) => resolve(answer?.html[at] ?? null)));
  }
}

function put(element, html, text) {
  element.classList.remove("pending");
  element.classList.toggle("raw", html === null);
  if (html === null) element.textContent = text;
  else element.innerHTML = policy ? policy.createHTML(html) : html;
  // What may scroll sideways must be reachable by keyboard.
  for (const wide of element.querySelectorAll("pre, table, .formula")) wide.tabIndex = 0;
}

/** An element that shows `text`. Its `ready` resolves once it does. */
export function prose(text, { citations = 0, inline = false } = {}) {
  const element = h(inline ? "span.phrase" : "div.prose", { dir: "auto" });
  const source = { text, citations, inline };
  const key = JSON.stringify(source);
  element.ready = Promise.resolve();
  if (inline && !/[\\`*_[<$~&]/.test(text)) element.textContent = text;
  else if (remembered.has(key)) put(element, remembered.get(key), text);
  else {
    element.textContent = text;
    element.classList.add("raw", "pending");
    element.ready = render(source).then((html) => {
      if (remembered.size > REMEMBERED) remembered.clear();
      if (html !== null) remembered.set(key, html);
      put(element, html, text);
    });
  }
  return element;
}

export const phrase = (text, citations = 0) => prose(text, { citations, inline: true });

/** An element whose `write(text)` may be called at every token. It renders a few times a second. */
export function growingProse() {
  const element = h("div.prose", { dir: "auto" });
  let latest, shown, busy;
  element.write = async (text) => {
    latest = text;
    if (busy) return;
    for (busy = true; shown !== latest; await new Promise((resolve) => setTimeout(resolve, 250))) {
      shown = latest;
      // A draft's markers point to sources that are not settled yet.
      put(element, await render({ text: shown.replace(/ \[[1-9]\d{0,2}(, ?\d{1,3})*\](?!\()/g, "") }), shown);
    }
    busy = false;
  };
  return element;
}

/** Wraps `quote` in <mark>, whatever became of its spacing and emphasis. Returns the first mark, if it is there. */
export function markQuote(element, quote, className = "") {
  const letters = (text) => [...text.matchAll(/[\p{L}\p{N}\p{M}]/gu)];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const places = [];
  let all = "";
  for (let node; (node = walker.nextNode());) {
    if (node.parentElement.closest(".cite, .mark, math")) continue;
    for (const found of letters(node.data)) {
      all += found[0];
      for (let unit = 0; unit < found[0].length; unit++) places.push({ node, at: found.index + unit });
    }
  }
  const wanted = letters(quote).join("");
  const start = wanted ? all.indexOf(wanted) : -1;
  if (start < 0) return null;
  const covered = places.slice(start, start + wanted.length);
  const nodes = [...new Set(covered.map(({ node }) => node))];
  return nodes.map((node, at) => {
    const range = new Range();
    range.selectNodeContents(node);
    if (at === 0) range.setStart(node, covered[0].at);
    if (at === nodes.length - 1) range.setEnd(node, covered.at(-1).at + 1);
    const mark = h(`mark.${className}`);
    range.surroundContents(mark);
    return mark;
  })[0];
}
