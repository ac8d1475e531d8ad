// An artifact in the thread, and in the panel beside it. A kind that is not known here is shown as its text.

import { offerToClasses } from "../classwork/offer.js";
import { h, iconButton, own } from "../parts/dom.js";
import { notice, problem, toast } from "../parts/feedback.js";
import { counted, day, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { markQuote, prose } from "../parts/prose.js";
import { speakButton } from "../parts/speech.js";
import { ApiError, download, get } from "../state/api.js";
import { tell } from "../state/news.js";
import { beside } from "../state/place.js";
import { plainly } from "../state/plain.js";
import { figureList } from "./figures.js";
import { planView } from "./plan.js";
import { quizView } from "./quiz.js";
import { citing, sourceList } from "./sources.js";
import { badge, issueList } from "./verdict.js";

const WORKED_ON = { quiz: quizView, plan: planView };
const NEXT_SCREEN = { cards: ["#/review", "Review them now"], review: ["#/today", "Go to today"] };
export const opensBeside = (artifact) => ["quiz", "plan", "report"].includes(artifact.kind);

export function artifactInThread(artifact) {
  if (opensBeside(artifact)) return tile(artifact);
  if (!artifact.truncated) return written(artifact, { inThread: true });
  const holder = h("div");
  get(`artifacts/${artifact.id}`).then(
    (stored) => holder.append(written(stored.artifact, { inThread: true })),
    (error) => holder.append(problem(error)),
  );
  return holder;
}

export async function artifactPanel(id, signal) {
  const stored = await get(`artifacts/${id}`).catch((error) => {
    if (error.status !== 404) throw error;
    tell("stale");
    throw new ApiError(404, { message: "This is no longer here. Its thread may have been deleted, or a teacher may have withdrawn it." });
  });
  const { artifact } = stored;
  if (!Object.hasOwn(WORKED_ON, artifact.kind)) return h("div.panel-view", written(artifact, { inThread: false }));
  const view = await WORKED_ON[artifact.kind](stored, signal);
  const offer = artifact.kind === "quiz" && stored.request && offerToClasses(artifact, stored.course);
  const head = h("header", title(artifact), h("div.artifact-tools", badge(artifact), saveButton(artifact)));
  return h("div.panel-view", head, artifact.kind !== "plan" && notices(artifact), view, issueList(artifact.verdict), offer);
}

const title = (artifact) => h("h2", { dir: "auto" }, artifact.title);
const notices = (artifact) => artifact.notices.map((text) => notice("plain", plainly(text)));

function saveButton({ id, title }) {
  return iconButton("download", "Save as Markdown", () =>
    download(`artifacts/${id}/markdown`, `${title.slice(0, 80)}.md`),
  );
}

function tile(artifact) {
  const { id, kind, questions, weeks, exam_date: exam, citations } = artifact;
  const facts = joined(
    questions && counted(questions.length, "question"),
    weeks && counted(weeks.flatMap((week) => week.tasks).length, "task"),
    exam && `exam on ${day(exam)}`,
    kind === "report" && citations?.length && counted(citations.length, "source"),
  );
  const summary = h(
    "div",
    h("strong", own(artifact.title)),
    h("div.tile-facts", facts && h("span", facts), !artifact.truncated && badge(artifact)),
  );
  return h("a.tile", { href: beside("artifact", id) }, h("span.symbol", icon(kind)), summary, icon("next"));
}

function written(artifact, { inThread }) {
  const { kind, verdict, citations } = artifact;
  const text = citing(
    prose(
      artifact.text.replace(/^# .*\n+/, (line) => (line.includes(artifact.title) ? "" : line)),
      { citations: citations.length },
    ),
    citations,
  );
  text.ready.then(() => verdict.issues.forEach(({ quote }) => quote && markQuote(text, quote, "at-fault")));
  const copy = () => navigator.clipboard.writeText(artifact.text).then(() => toast("Copied."));
  const [href, label] = Object.hasOwn(NEXT_SCREEN, kind) ? NEXT_SCREEN[kind] : [];
  return h(
    "article.artifact",
    { "data-verdict": verdict.status, "data-kind": kind },
    (kind !== "reply" || !inThread) && title(artifact),
    h(
      "div.artifact-tools",
      badge(artifact),
      h(
        "span.row-tools",
        speakButton(text),
        navigator.clipboard && iconButton("copy", "Copy", copy),
        saveButton(artifact),
        inThread && iconButton("beside", "Open beside", () => location.assign(beside("artifact", artifact.id))),
      ),
    ),
    notices(artifact),
    artifact.thinking && h("details.folded", h("summary", "Reasoning"), prose(artifact.thinking)),
    text,
    figureList(artifact.figures),
    issueList(verdict),
    href && h("div.actions", h("a.button", { href }, label)),
    sourceList(citations),
  );
}
