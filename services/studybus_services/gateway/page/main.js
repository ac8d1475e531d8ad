// Starts the page: sign-in if needed, then the shell, the live events and whatever the address names.

import { documentPanel } from "./artifacts/document.js";
import { artifactPanel } from "./artifacts/panel.js";
import { waterfallPanel } from "./artifacts/waterfall.js";
import { joinScreen } from "./classes/joining.js";
import { assignmentScreen } from "./classwork/draft.js";
import { reportScreen } from "./classwork/report.js";
import { button, fill, h, iconButton } from "./parts/dom.js";
import { acceptDrops } from "./parts/dropping.js";
import { problem } from "./parts/feedback.js";
import { keepFocus } from "./parts/focus.js";
import { sidebar, topBar } from "./parts/sidebar.js";
import { cardsScreen } from "./screens/cards.js";
import { classScreen } from "./screens/class.js";
import { classesScreen } from "./screens/classes.js";
import { learnersScreen } from "./screens/learners.js";
import { libraryScreen } from "./screens/library.js";
import { memoryScreen } from "./screens/memory.js";
import { modelScreen } from "./screens/model.js";
import { readinessScreen } from "./screens/readiness.js";
import { reviewScreen } from "./screens/review.js";
import { applyTheme, settingsScreen } from "./screens/settings.js";
import { signInScreen } from "./screens/sign-in.js";
import { threadScreen } from "./screens/thread.js";
import { todayScreen } from "./screens/today.js";
import { welcomeScreen } from "./screens/welcome.js";
import { catchUp, hear, resume } from "./state/conversations.js";
import { listen } from "./state/live.js";
import { on } from "./state/news.js";
import { beside, place } from "./state/place.js";
import { openSession, refreshCourses, session } from "./state/session.js";
import { mustSignIn, watchOtherWindows } from "./state/windows.js";

const SCREENS = {
  new: welcomeScreen,
  thread: threadScreen,
  today: todayScreen,
  review: reviewScreen,
  cards: cardsScreen,
  readiness: readinessScreen,
  learners: learnersScreen,
  library: libraryScreen,
  classes: classesScreen,
  class: classScreen,
  join: joinScreen,
  assignment: assignmentScreen,
  report: reportScreen,
  memory: memoryScreen,
  model: modelScreen,
  settings: settingsScreen,
};
const PANELS = { artifact: artifactPanel, trace: waterfallPanel, document: documentPanel, thread: threadScreen };

/** Shows one view at a time in `element`. A view is `async (id, signal) => node`; the signal ends its listeners. */
function stage(element) {
  let shown, leaving;
  return async function show(key, view, id) {
    if (key === shown) return false;
    shown = key;
    leaving?.abort();
    const { signal } = (leaving = new AbortController());
    element.replaceChildren();
    if (!view) return true;
    const again = () => ((shown = null), show(key, view, id));
    const node = await view(id, signal).catch((error) => h("div.screen", problem(error, again)));
    if (!signal.aborted) element.replaceChildren(node);
    return !signal.aborted;
  };
}

function focusOn(element) {
  const target = element.querySelector("[data-first]") ?? element.querySelector("h1, h2") ?? element;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

function shell(app) {
  const main = h("main", { tabindex: -1 });
  const inside = h("div.panel-body");
  const close = () => location.assign(beside(null));
  const panel = h("aside.panel", { "aria-label": "Opened beside" }, iconButton("close", "Close", close), inside);
  const offline = h("p.offline", { role: "status" });
  const skip = button(".skip", "Skip to the content", () => focusOn(main));
  fill(app, skip, topBar(), sidebar(), main, panel, offline);

  const [showScreen, showPanel] = [stage(main), stage(inside)];
  let opener;
  async function route() {
    const { screen, id, kind, item, quiet } = place();
    const view = Object.hasOwn(PANELS, kind) ? PANELS[kind] : null;
    const wasOpen = !panel.hidden;
    const isAskedFromOutside = !quiet && !panel.contains(document.activeElement);
    if (view && (!wasOpen || isAskedFromOutside)) opener = document.activeElement;
    panel.hidden = !view;
    app.className = view ? "shell with-panel" : "shell";
    const [moved, opened] = await Promise.all([
      showScreen(
        `${screen}/${id}/${session.course}`,
        Object.hasOwn(SCREENS, screen) ? SCREENS[screen] : welcomeScreen,
        id,
      ),
      showPanel(`${kind}/${item}`, view, item),
    ]);
    if (view && opened && !quiet) focusOn(inside);
    else if (moved && !document.activeElement.matches("select.course")) focusOn(main);
    else if (wasOpen && !view) opener?.isConnected && opener !== document.body ? opener.focus() : focusOn(main);
  }

  addEventListener("hashchange", route);
  panel.addEventListener("keydown", (event) => event.key === "Escape" && close());
  on("course", route);
  on("connection", (connected) => (offline.textContent = connected ? "" : "Reconnecting…"));
  return route;
}

async function start() {
  const app = document.getElementById("app");
  applyTheme();
  if (mustSignIn()) return fill(app, h("main.alone", signInScreen(start)));
  try {
    await openSession();
  } catch (error) {
    return fill(app, h("main.alone", error.status === 401 ? signInScreen(start) : problem(error, start)));
  }
  watchOtherWindows();
  resume();
  const route = shell(app);
  acceptDrops();
  keepFocus();
  listen({ onEvent: hear, onListening: catchUp });
  refreshCourses();
  await route();
}

start();
