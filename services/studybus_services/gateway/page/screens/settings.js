// The way to the model, the look, the exports and signing out.

import { button, h, screen } from "../parts/dom.js";
import { capitalised } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { download } from "../state/api.js";
import { keptForAll, session } from "../state/session.js";
import { signOut } from "../state/windows.js";
import { engineSummary } from "./model.js";

export function applyTheme() {
  document.documentElement.dataset.theme = keptForAll.get("theme", "system");
}

export async function settingsScreen() {
  const { course, name, auth, operator } = session;
  const section = (title, ...children) => h("section.stack.tight", h("h2", title), children);
  const save = (label, path, name) => button("", [icon("download"), label], () => download(path, name, { course }));
  const toModel = auth === "none" ? "Choose a model, and see its cost" : "See what it has cost";
  return screen(
    "Settings",
    null,
    section("Model", h("p.muted", engineSummary()), h("div.actions", h("a.button", { href: "#/model" }, toModel))),
    operator &&
      auth !== "none" &&
      section("This server", h("div.actions", h("a.button", { href: "#/learners" }, "Learners, spending and storage"))),
    section("Appearance", themePicker()),
    section(
      "Exports",
      h("p.muted", "Each answer, quiz and report also has its own button to save it as Markdown."),
      h(
        "div.actions",
        save("Cards for Anki", "exports/anki", "studybus.apkg"),
        save("Plans for your calendar", "exports/calendar", "studybus.ics"),
      ),
    ),
    auth !== "none" &&
      section(
        "Account",
        h("div.actions", h("p", "Signed in as ", h("strong", { dir: "auto" }, name)), button("", "Sign out", signOut)),
      ),
  );
}

function themePicker() {
  const choices = ["system", "light", "dark"].map((theme) => {
    const onchange = () => (keptForAll.set("theme", theme), applyTheme());
    return h(
      "label",
      h("input", { type: "radio", name: "theme", checked: theme === keptForAll.get("theme", "system"), onchange }),
      capitalised(theme),
    );
  });
  return h("div.segments", { role: "radiogroup", "aria-label": "Appearance" }, choices);
}
