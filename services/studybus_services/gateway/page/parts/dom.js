// Building elements. A string always becomes a text node, never markup.

import { attempt } from "./feedback.js";
import { icon } from "./icons.js";

const isProperties = (value) => value?.constructor === Object;
const present = (children) => children.flat(Infinity).filter(Boolean);

/** `h("a.quiet", {href, onclick}, "Text")`. Children that are false, null, 0 or "" are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(isProperties(children[0]) ? children.shift() : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

/** Text that is the learner's or a document's, and may run right to left. */
export const own = (text) => h("bdi", text);

/** While its action runs it ignores presses, and a failure is shown. It stays enabled, so that it keeps the focus. */
export function button(classes, label, action, properties = {}) {
  return h(`button${classes}`, { type: "button", onclick: guarded(action), ...properties }, label);
}

export function iconButton(name, label, action, properties = {}) {
  return button(".icon-button", icon(name), action, { "aria-label": label, title: label, ...properties });
}

/** `action` gets the fields by name. */
export function form(classes, action, ...children) {
  const submit = guarded(({ target }) => action(Object.fromEntries(new FormData(target)), target));
  return h(`form${classes}`, { onsubmit: (event) => (event.preventDefault(), submit(event)) }, ...children);
}

export const field = (label, control) => h("label.field", h("span", label), control);

function guarded(action) {
  return async (event) => {
    const element = event.currentTarget;
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    await attempt(() => action(event));
    element.ariaBusy = null;
  };
}

/** Returns `show([[key, build], ...])`, which builds only what is new, and leaves the rest with its focus and state. */
export function keyed(parent) {
  let built = new Map();
  return (entries) => {
    const next = new Map(entries.filter(Boolean).map(([key, build]) => [key, built.get(key) ?? build()]));
    for (const [key, node] of built) if (!next.has(key)) node.remove();
    [...next.values()].forEach(
      (node, at) => parent.children[at] === node || parent.insertBefore(node, parent.children[at] ?? null),
    );
    built = next;
  };
}

export function screen(title, lead, ...children) {
  return h("div.screen", h("header.screen-head", h("h1", title), lead && h("p.lead", lead)), children);
}

export const empty = (name, text, ...actions) => h("div.empty", icon(name), h("p", text), actions);

export const isTyping = (event) =>
  event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select");
