// A conversation. Two can be on show at once: one as the screen, and one beside it.

import { opensBeside } from "../artifacts/panel.js";
import { composer } from "../parts/composer.js";
import { h, iconButton, keyed } from "../parts/dom.js";
import { exchange } from "../parts/exchange.js";
import { announce, confirmed, toast } from "../parts/feedback.js";
import { deleteThread, loadThread, runsIn, threads } from "../state/conversations.js";
import { on } from "../state/news.js";
import { beside, offerBeside, place } from "../state/place.js";
import { keptInTab } from "../state/session.js";

// Replaced, so that Back does not return to it.
const leave = (id) => location.replace(place().id === id ? "#/new" : beside(null));

function leaveDeleted(id) {
  const typed = [keptInTab.get("typed/new"), keptInTab.get(`typed/${id}`)];
  keptInTab.set("typed/new", typed.filter(Boolean).join("\n"));
  keptInTab.set(`typed/${id}`, "");
  toast("That thread has been deleted.");
  leave(id);
}

export async function threadScreen(id, signal) {
  // A thread that this tab has just started may not have reached the server yet.
  const loading = loadThread(id).catch((error) => runsIn(id).length || error.status === 404 || Promise.reject(error));
  if (!runsIn(id).length) await loading;
  if (!runsIn(id).length) return signal.aborted || leaveDeleted(id), h("div");

  const title = h("h1.clipped", { dir: "auto" });
  const list = h("div.exchanges");
  const scroller = h("div.scroller", list);
  const [show, views] = [keyed(list), new Map()];
  let last, following;

  function draw(changed) {
    const runs = runsIn(id);
    title.textContent =
      threads.listed.find((thread) => thread.id === id)?.title ?? runs[0]?.text?.slice(0, 200) ?? "Thread";
    show(runs.map((run) => [run.id, () => views.set(run, exchange(run)).get(run)]));
    for (const run of runs) {
      if (!changed || run === changed || run === last || !views.get(run).dataset.status)
        views.get(run).update(run === runs.at(-1));
    }
    if (last !== runs.at(-1)) following = true;
    last = runs.at(-1);
  }

  // The newest request stays at the top while text above it takes its shape, until the learner scrolls.
  const keepInView = new ResizeObserver(() => following && last && (scroller.scrollTop = views.get(last).offsetTop));
  keepInView.observe(list);
  signal.addEventListener("abort", () => keepInView.disconnect());
  for (const sign of ["wheel", "touchmove", "pointerdown", "keydown"])
    scroller.addEventListener(sign, () => (following = false), { passive: true });

  on(
    "deleted",
    (thread) => {
      if (thread !== id) return;
      if (!runsIn(id).length) return leaveDeleted(id);
      toast("This thread had been deleted, so it starts afresh.");
      draw();
    },
    signal,
  );
  on("run", (run) => run.thread === id && draw(run), signal);
  on("artifact", ({ run, artifact }) => run.thread === id && opensBeside(artifact) && offerBeside(artifact.id), signal);
  on(
    "finished",
    (run) =>
      run.thread === id &&
      announce(run.finished.error?.message ?? `Ready: ${run.artifacts.map((each) => each.title).join(", ")}`),
    signal,
  );
  draw();

  async function remove() {
    if (
      !(await confirmed(
        "Delete this thread?",
        "Its answers and quizzes go with it. Your cards and documents stay.",
        "Delete",
      ))
    )
      return;
    await deleteThread(id);
    leave(id);
  }
  return h(
    "div.thread",
    h("header.thread-head", title, iconButton("trash", "Delete this thread", remove)),
    scroller,
    composer(id, signal),
  );
}
