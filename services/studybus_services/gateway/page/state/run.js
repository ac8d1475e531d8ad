// One request as the page knows it. Stored events are kept by `seq`, so hearing one twice or late changes nothing.

import { plainError } from "./plain.js";

const plainEnd = (finished) => finished && { ...finished, error: plainError(finished.error) };

export class Run {
  thread = null;
  text = null;
  steps = [];
  images = [];
  received = new Date().toISOString();
  finished = null;
  /** The request's body, until the server has it. */
  unsent = null;
  /** Why the server would not take it. */
  refusal = null;
  /** Whether the server has had it in its thread. */
  filed = false;
  drafts = new Map();
  #stored = new Map();

  constructor(id) {
    this.id = id;
  }

  take({ thread, text, steps, images = [], received, finished }) {
    Object.assign(this, {
      thread,
      text,
      steps,
      images,
      received,
      finished: plainEnd(finished) ?? this.finished,
      filed: true,
      unsent: null,
      refusal: null,
    });
  }

  add(event) {
    if (event.type === "delta") return this.#addToDraft(event);
    this.#stored.set(event.seq, event);
    if (event.type === "accepted") this.filed = true;
    if (event.type === "finished") this.finished ??= plainEnd(event);
  }

  /** Deltas are not stored, so those sent while nobody listened are gone until the checked text comes. */
  markGap() {
    for (const draft of this.drafts.values()) draft.gap = true;
  }

  get open() {
    return !this.finished && !this.refusal;
  }

  get events() {
    return [...this.#stored.values()].sort((a, b) => a.seq - b.seq);
  }

  of(type) {
    return this.events.filter((event) => event.type === type);
  }

  get artifacts() {
    return this.finished?.artifacts ?? this.of("artifact").map((event) => event.artifact);
  }

  /** Each approval in its latest state. */
  get approvals() {
    return [...new Map(this.of("approval").map((event) => [event.approval, event])).values()];
  }

  get paused() {
    return this.open && this.approvals.some((approval) => approval.state === "pending");
  }

  /** Agents in order of appearance: `active`, `done`, `stopped`, or `idle` while it waits for another. */
  get agents() {
    const statuses = this.of("agent").sort((a, b) => a.hop - b.hop);
    const last = statuses.at(-1);
    const working = last && !statuses.some((each) => each.hop === last.hop && each.state === "done");
    const states = new Map();
    statuses.forEach(({ agent, depth }, at) => {
      const awaited = statuses.slice(at + 1).every((later) => later.depth > depth);
      states.set(agent, this.open && awaited ? "idle" : "done");
    });
    if (working) states.set(last.agent, this.open ? "active" : "stopped");
    if (!states.size) states.set("router", this.open ? "idle" : "done");
    if (!last) for (const step of this.finished?.steps ?? []) states.set(step.agent, "done");
    return [...states];
  }

  #addToDraft({ artifact, attempt, text }) {
    const draft = this.drafts.get(artifact);
    if (!draft || attempt > draft.attempt) this.drafts.set(artifact, { attempt, text });
    else if (attempt === draft.attempt)
      Object.assign(draft, { text: draft.text + (draft.gap ? " … " : "") + text, gap: false });
  }
}
