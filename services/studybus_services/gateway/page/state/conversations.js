// Threads and their requests. A request gets its id here, so sending it again after a reload runs it once.

import { get, newId, post, remove, timezone } from "./api.js";
import { on, tell } from "./news.js";
import { threadsOnShow } from "./place.js";
import { Run } from "./run.js";
import { kept, keptInTab, session } from "./session.js";
import { tellOtherWindows } from "./windows.js";

const PAGE = 50;
const REPLAYED = 8;
const RESEND_MS = 2000;
const runs = new Map();
export const threads = { listed: [], limit: PAGE };

const runOf = (id) => runs.get(id) ?? runs.set(id, new Run(id)).get(id);
const openRuns = () => [...runs.values()].filter((run) => run.open);

export function runsIn(thread) {
  return [...runs.values()]
    .filter((run) => run.thread === thread)
    .sort((a, b) => new Date(a.received) - new Date(b.received));
}

/** `request` is what the API takes. Without a `thread`, it starts one and goes there. */
export function send(request) {
  const thread = request.thread ?? newId();
  const run = runOf(newId());
  // A follow-up names no course, and so keeps its thread's.
  const course = (!request.thread && session.course) || null;
  const unsent = { course, timezone, ...request, id: run.id, thread };
  Object.assign(run, { thread, text: request.text, steps: request.steps ?? [], images: request.images ?? [], unsent });
  keep();
  deliver(run);
  tell("run", run);
  if (!request.thread) location.assign(`#/thread/${thread}`);
  return run;
}

async function deliver(run) {
  if (!run.unsent) return;
  try {
    await post("requests", run.unsent);
    run.unsent = null;
  } catch (error) {
    if (error.passing) return setTimeout(deliver, RESEND_MS, run);
    run.refusal = error;
  }
  keep();
  tell("run", run);
}

export const control = (run, action, approval) => post(`requests/${run.id}/control`, { action, approval });

export function hear(event) {
  const known = runs.has(event.request);
  const run = runOf(event.request);
  const wasOpen = run.open;
  run.add(event);
  if (!known) update(run);
  tell("run", run);
  if (wasOpen && event.type === "artifact") tell("artifact", { run, artifact: event.artifact });
  if (event.type === "finished") tell("finished", run);
  if (event.type === "accepted") refreshThreads();
  if (event.type === "accepted" && runsIn(run.thread).length > 1) loadThread(run.thread).catch(() => {});
  if (event.type === "approval" || event.type === "finished") markRead();
}

async function update(run) {
  try {
    if (!run.thread) run.take(await get(`requests/${run.id}`));
    const wasOpen = run.open;
    for (const event of (await get(`requests/${run.id}/replay`)).events) run.add(event);
    if (wasOpen && run.finished) tell("finished", run);
  } catch (error) {
    if (error.status === 404) run.refusal = error;
    else if (run.open) setTimeout(update, RESEND_MS, run);
  }
  tell("run", run);
  markRead();
}

/** Runs whenever the live stream opens: from then on nothing is missed, so this fetches what was. */
export async function catchUp() {
  // Taken first: one that ends meanwhile has missed events too.
  const behind = openRuns();
  const waiting = await get("approvals").catch(() => null);
  for (const approval of waiting?.approvals ?? []) runOf(approval.request);
  await Promise.allSettled([
    refreshThreads(),
    ...threadsOnShow().map(loadThread),
    ...[...new Set([...behind, ...openRuns()])].filter((run) => !run.unsent).map(update),
  ]);
}

function markGaps() {
  for (const run of openRuns()) run.markGap();
}

export async function loadThread(id) {
  const filed = runsIn(id).filter((run) => run.filed);
  const thread = await get(`threads/${id}`).catch((error) => {
    if (error.status === 404) forget(id, filed);
    throw error;
  });
  // A follow-up to a thread that was deleted elsewhere starts it afresh.
  const lost = filed.filter((run) => !thread.exchanges.some((exchange) => exchange.request === run.id));
  if (lost.length) forget(id, lost);
  thread.exchanges.forEach((exchange, at) => {
    const run = runOf(exchange.request);
    const unheard = !run.events.length && at >= thread.exchanges.length - REPLAYED;
    run.take(exchange);
    if (run.open || unheard) update(run);
    tell("run", run);
  });
  return thread;
}

function forget(thread, deleted) {
  for (const run of deleted) runs.delete(run.id);
  if (deleted.length) tell("deleted", thread);
  refreshThreads();
}

let latestListing = 0;
export async function refreshThreads(more = false) {
  if (more) threads.limit = Math.min(threads.limit + PAGE, 500);
  const listing = ++latestListing;
  const answer = await get("threads", { limit: threads.limit }).catch(() => null);
  if (!answer || listing !== latestListing) return;
  threads.listed = answer.threads;
  // What a new browser finds is not news.
  if (!kept.get("since")) kept.set("since", answer.threads[0]?.updated ?? new Date(0));
  markRead();
}

/** A thread is read once it has been on show with nothing left running. */
function markRead() {
  const read = kept.get("read", {});
  for (const { id, updated } of threads.listed) {
    if (runsIn(id).some((run) => run.open)) read[id] = new Date(0);
    else if (!document.hidden && threadsOnShow().includes(id)) read[id] = updated;
  }
  kept.set("read", read);
  tell("threads");
}

export function standingOf(thread) {
  if (thread.id.startsWith("answers-")) return "read"; // A typed answer's grade is shown where it was typed.
  const open = runsIn(thread.id).filter((run) => run.open);
  if (open.length) return open.some((run) => run.paused) ? "paused" : "working";
  return new Date(thread.updated) > new Date(kept.get("read", {})[thread.id] ?? kept.get("since")) ? "unread" : "read";
}

export async function deleteThread(id) {
  await remove(`threads/${id}`);
  for (const run of runsIn(id)) runs.delete(run.id);
  tellOtherWindows("threads");
  await refreshThreads();
}

function keep() {
  const open = openRuns().filter((run) => run.thread);
  keptInTab.set(
    "open",
    open.map((run) => ({ ...run, drafts: [...run.drafts] })),
  );
}

/** Takes up what this tab had in hand before a reload. */
export function resume() {
  for (const saved of keptInTab.get("open", [])) {
    deliver(Object.assign(runOf(saved.id), saved, { drafts: new Map(saved.drafts) }));
  }
  markGaps();
  on("connection", (connected) => connected || markGaps());
  on("stale", () => Promise.allSettled([refreshThreads(), ...threadsOnShow().map(loadThread)]));
  addEventListener("pagehide", keep);
  addEventListener("hashchange", markRead);
  document.addEventListener("visibilitychange", markRead);
}
