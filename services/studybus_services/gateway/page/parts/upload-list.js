// How far each file has come, what became of it, and the question where its name is taken.

import { on } from "../state/news.js";
import { decide, dismiss, followOthers, forgetFinished, undecided, undo, uploads } from "../state/uploads.js";
import { button, h, iconButton, keyed, own } from "./dom.js";
import { counted } from "./format.js";
import { icon } from "./icons.js";

const STAGES = {
  queued: "Waiting",
  sending: "Sending",
  waiting: "Waiting",
  reading: "Reading",
  downloading: "Fetching the speech model, for this first recording only",
  transcribing: "Transcribing",
  indexing: "Indexing",
};
const CHANGES = { added: "Added", replaced: "Replaced the earlier version", unchanged: "Already in your library" };
const GUESSES = {
  syllabus: "It looks like a syllabus, so it gives dates and scope, and no facts.",
  exam: "It looks like an exam paper, so it gives questions to practise, and no facts.",
};

export function uploadList(signal) {
  const list = h("ul.uploads", { "aria-label": "Uploads", "aria-live": "polite" });
  const show = keyed(list);

  function draw() {
    const [all, asked] = [uploads(), undecided().length];
    const keyOf = ({ key, stage, added, note }) => `${key}/${stage}/${!added}/${!note}`;
    show([...all.map((upload) => [keyOf(upload), () => row(upload)]), asked > 1 && [`all/${asked}`, forAll]]);
    all.forEach(({ share, left }, at) => {
      if (share) list.children[at].querySelector("progress")?.setAttribute("value", share);
      const time = list.children[at].querySelector(".left");
      if (time && time.textContent !== timeLeft(left)) time.textContent = timeLeft(left);
    });
  }

  on("uploads", draw, signal);
  signal.addEventListener("abort", forgetFinished);
  draw();
  followOthers(signal);
  return list;
}

function timeLeft(seconds) {
  if (seconds == null) return "";
  return seconds < 60 ? " Under a minute left." : ` About ${counted(Math.round(seconds / 60), "minute")} left.`;
}

function row(upload) {
  const { name, stage, added, error, note, again } = upload;
  const line = (kind, symbol, text, ...more) =>
    h(`li.${kind}`, icon(symbol), h("div", h("strong", own(added?.document.name ?? name)), h("p.muted", text), more));
  if (error) {
    const refused = line("bad", "flagged", error.message);
    refused.append(iconButton("close", `Dismiss: ${name}`, () => dismiss(upload)));
    return refused;
  }
  if (note) return line("", "info", own(note));
  if (added) {
    const { change, document, notices } = added;
    const guess = change !== "unchanged" && !document.role_stated && GUESSES[document.role];
    const undoing = change === "replaced" && document.can_undo && !again;
    const text = [`${again ? "Read again" : CHANGES[change]}.`, guess, ...notices].filter(Boolean).join(" ");
    return line("good", "verified", text, undoing && h("div.actions", button(".small", "Undo", () => undo(document))));
  }
  if (stage === "asking") return line("asking", "info", "Your library has a different file of this name.", choices(upload));
  const bar = stage !== "queued" && h("progress", { "aria-label": `Adding ${name}` });
  return line("", "document", [`${STAGES[stage] ?? "Working"}…`, h("span.left")], bar);
}

function choices(upload) {
  const label = ({ course }) => (course && !upload.course ? ["Replace the one in ", own(course)] : "Replace");
  return h(
    "div.actions",
    upload.namesakes.map((known) => button(".small", h("span", label(known)), () => decide(upload, known))),
    button(".small", "Keep both", () => decide(upload, "keep")),
    button(".small.quiet", "Skip", () => decide(upload)),
  );
}

function forAll() {
  const replaceAll = () => undecided().forEach((each) => each.namesakes.length === 1 && decide(each, each.namesakes[0]));
  return h(
    "li.actions",
    button(".small", "Replace all", replaceAll),
    button(".small", "Keep all", () => undecided().forEach((each) => decide(each, "keep"))),
  );
}
