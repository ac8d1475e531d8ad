// Telling the learner what happened, and asking before what cannot be undone.

import { button, h, iconButton } from "./dom.js";
import { icon } from "./icons.js";

export function announce(text) {
  document.getElementById("announcer").replaceChildren(h("p", text));
}

export function toast(text) {
  const note = h("p.toast", { dir: "auto" }, text);
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), 3000 + 60 * text.length);
}

export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    toast(error.message);
    if (error.status === undefined) reportError(error);
  }
}

export function notice(kind, ...children) {
  return h(`div.notice.${kind}`, icon(kind === "plain" ? "info" : "flagged"), h("div", { dir: "auto" }, children));
}

export function problem(error, again) {
  if (error.status === undefined) reportError(error);
  return notice("bad", h("p", error.message), again && error.status !== 404 && button(".small", "Try again", again));
}

export function dialog(title, ...children) {
  const close = iconButton("close", "Close", () => box.close());
  const box = h(
    "dialog",
    { "aria-label": title },
    h("div.sheet", h("header", h("h2", { dir: "auto" }, title), close), children),
  );
  box.addEventListener("close", () => box.remove());
  // A selection that is dragged past the edge also ends in a click on the backdrop.
  let pressedOutside = false;
  box.addEventListener("pointerdown", (event) => (pressedOutside = event.target === box));
  box.addEventListener("click", (event) => pressedOutside && event.target === box && box.close());
  document.body.append(box);
  box.showModal();
  return box;
}

export function confirmed(title, text, verb, otherwise = "Keep it") {
  const choices = [button("", otherwise, () => box.close()), button(".danger", verb, () => box.close("yes"))];
  const box = dialog(title, h("p", text), h("div.actions.end", choices));
  return new Promise((resolve) => box.addEventListener("close", () => resolve(box.returnValue === "yes")));
}
