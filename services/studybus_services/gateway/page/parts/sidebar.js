// The way round: screens, the course, and threads with their marks.

import { refreshThreads, standingOf, threads } from "../state/conversations.js";
import { on } from "../state/news.js";
import { beside, place } from "../state/place.js";
import { chooseCourse, session } from "../state/session.js";
import { button, fill, h, iconButton, keyed } from "./dom.js";
import { ENGINES } from "./format.js";
import { icon } from "./icons.js";

const SCREENS = {
  today: "Today",
  cards: "Cards",
  readiness: "Readiness",
  library: "Library",
  classes: "Classes",
  memory: "Memory",
};
const LISTED_UNDER = { review: "cards", model: "settings", learners: "settings", class: "classes", join: "classes" };
const STANDINGS = { unread: "Unread", working: "Working", paused: "Needs your approval" };
const brand = () => h("a.brand", { href: "#/new" }, h("img", { src: "page/icon.svg", alt: "" }), "studybus");
const wantsLook = () => threads.listed.filter((thread) => ["unread", "paused"].includes(standingOf(thread))).length;

export function topBar() {
  const open = (wanted) => (menu.ariaExpanded = String(document.body.classList.toggle("menu-open", wanted)));
  const menu = iconButton("menu", "Menu", () => open(), { "aria-expanded": "false", "aria-controls": "sidebar" });
  addEventListener("click", (event) => event.target.closest("a[href^='#']") && open(false));
  addEventListener("keydown", ({ key }) => key === "Escape" && menu.ariaExpanded === "true" && (open(false), menu.focus()));
  on("threads", () => menu.classList.toggle("has-news", wantsLook() > 0));
  return h(
    "header.top-bar",
    menu,
    brand(),
    h("a.icon-button", { href: "#/new", "aria-label": "New thread" }, icon("add")),
  );
}

export function sidebar() {
  const links = Object.entries(SCREENS).map(([name, label]) =>
    h("a.nav-link", { href: `#/${name}` }, icon(name), label),
  );
  const engine = h("span.tag");
  const nameEngine = () => fill(engine, ENGINES[session.engine] ?? session.engine);
  on("engine", nameEngine);
  const settings = h("a.nav-link", { href: "#/settings" }, icon("settings"), "Settings", nameEngine());
  const list = h("ul.threads");
  const more = button(".quiet.small", "Show older", () => refreshThreads(true));
  const none = h("p.muted.hint", "Your conversations will appear here.");
  const show = keyed(list);

  function draw() {
    const { screen, id } = place();
    const here = `#/${LISTED_UNDER[screen] ?? `${screen}${id ? `/${id}` : ""}`}`;
    show(
      threads.listed.map((thread) => [`${thread.id}/${thread.title}/${standingOf(thread)}`, () => threadRow(thread)]),
    );
    for (const link of [...links, settings, ...list.querySelectorAll("a")])
      link.ariaCurrent = link.hash === here ? "page" : null;
    more.hidden = threads.listed.length < threads.limit || threads.limit === 500;
    none.hidden = threads.listed.length > 0;
    const title = screen === "thread" ? threads.listed.find((thread) => thread.id === id)?.title : SCREENS[screen];
    document.title = `${wantsLook() ? `(${wantsLook()}) ` : ""}${title ? `${title} · ` : ""}studybus`;
  }
  on("threads", draw);
  draw();

  return h(
    "nav.sidebar",
    { id: "sidebar", "aria-label": "Main" },
    brand(),
    h("a.button.new-thread", { href: "#/new" }, icon("add"), "New thread"),
    coursePicker(),
    h("div", links),
    h("div.thread-list", h("p.overline", "Threads"), list, none, more),
    settings,
  );
}

function threadRow(thread) {
  const standing = standingOf(thread);
  const mark =
    STANDINGS[standing] &&
    h("span.dot", { role: "img", "aria-label": STANDINGS[standing], title: STANDINGS[standing] });
  return h(
    `li.${standing}`,
    h("a.nav-link", { href: `#/thread/${thread.id}` }, h("span.clipped", { dir: "auto" }, thread.title), mark),
    iconButton("beside", `Open beside: ${thread.title}`, () => location.assign(beside("thread", thread.id)), {
      title: "Open beside",
    }),
  );
}

function coursePicker() {
  const select = h("select.course", {
    "aria-label": "Course",
    hidden: true,
    onchange: () => chooseCourse(select.value),
  });
  on("courses", () => {
    fill(
      select,
      h("option", { value: "" }, "All courses"),
      session.courses.map((name) => h("option", { value: name }, name)),
    );
    select.value = session.course;
    select.hidden = !session.courses.length;
  });
  return select;
}
