// The engine, the look, the exports and signing out.

import { button, h, screen } from "../parts/dom.js";
import { capitalised, ENGINES } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { download, remove } from "../state/api.js";
import { keeper, session } from "../state/session.js";

const ofBrowser = keeper("localStorage", () => "studybus/");
const ABOUT = {
  claude: {
    summary: "Claude writes the answers, and a critic checks them against your material.",
    offer: "The best explanations and questions. Your requests and the passages they need go to Anthropic.",
    setting: "ANTHROPIC_API_KEY=your-key",
  },
  openai: {
    summary: "Your own model writes the answers, and a critic checks them against your material.",
    offer: "Ollama, llama.cpp or any server with OpenAI's interface. As good as the model that you run.",
    setting: "STUDYBUS_OPENAI_BASE_URL=http://localhost:11434/v1\nSTUDYBUS_MODEL=your-model",
  },
  offline: {
    summary: "No language model is set up, so answers are quoted from your material.",
    offer: "No language model. It quotes and arranges your material, and declines what that does not cover.",
  },
};

export const engineSummary = () => ABOUT[session.engine]?.summary;

export function applyTheme() {
  document.documentElement.dataset.theme = ofBrowser.get("theme", "system");
}

export async function settingsScreen() {
  const { course, learner, auth } = session;
  const section = (title, ...children) => h("section.stack.tight", h("h2", title), children);
  const save = (label, path, name) => button("", [icon("download"), label], () => download(path, name, { course }));
  const how =
    auth === "none"
      ? [
          "To change it, put its lines in a file named ",
          h("code", ".env"),
          " where you start studybus, and start it again.",
        ]
      : "Whoever runs this server chooses it.";
  return screen(
    "Settings",
    null,
    section("Engine", h("p.muted", how), h("ul.card.rows", Object.entries(ABOUT).map(engineRow))),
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
        h("div.actions", h("p", "Signed in as ", h("strong", learner)), button("", "Sign out", signOut)),
      ),
  );
}

function engineRow([name, { offer, setting }]) {
  const inUse = name === session.engine;
  const title = h("p", h("strong", ENGINES[name]), " ", inUse && h("span.badge.verified", "In use"));
  return h(
    "li",
    h("div.stack.tight", title, h("p.muted", offer), !inUse && setting && session.auth === "none" && h("pre", setting)),
  );
}

function themePicker() {
  const choices = ["system", "light", "dark"].map((theme) => {
    const onchange = () => (ofBrowser.set("theme", theme), applyTheme());
    return h(
      "label",
      h("input", { type: "radio", name: "theme", checked: theme === ofBrowser.get("theme", "system"), onchange }),
      capitalised(theme),
    );
  });
  return h("div.segments", { role: "radiogroup", "aria-label": "Appearance" }, choices);
}

async function signOut() {
  await remove("session");
  // What was half typed or drafted is not for the next person at this browser.
  addEventListener("pagehide", () => sessionStorage.clear());
  location.replace(location.pathname);
}
