// Files on their way into the library. The queue outlives the screen that started it, and refusals outlive the page.

import { ApiError, get, identity, newId, post, url } from "./api.js";
import { tell } from "./news.js";
import { plainly } from "./plain.js";
import { kept, refreshCourses, session } from "./session.js";

const AT_ONCE = 2;
const MOST_KEPT = 50;
const active = [];
const isOpen = (upload) => !upload.added && !upload.error && !upload.note;
const refusals = () => kept.get("refusals", []);
export const uploads = () => [...active, ...refusals()];
export const undecided = () => active.filter((upload) => upload.stage === "asking");

/** `files` are `{file, name}`, with `folder` where they were only found in a dropped one. */
export async function addFiles(files, course = session.course) {
  forgetFinished();
  const { supported, max_file_mb: limit } = await post("intake", { names: files.map(({ name }) => name) });
  const [taken, skipped] = [true, false].map((wanted) =>
    files.filter(({ folder }, at) => (!folder || supported[at]) === wanted),
  );
  const clashes = ({ name }) => taken.filter((other) => other.name === name).length > 1;
  for (const each of taken) {
    const name = clashes(each) && each.folder ? `${each.folder}/${each.name}` : each.name;
    const upload = { ...each, name, course, ifKnown: clashes(each) && !each.folder ? "keep" : "refuse" };
    if (each.file.size <= limit * 2 ** 20) enqueue(upload);
    else refuse(name, `It is larger than the limit of ${limit} MB. Split it, and add the parts.`);
  }
  if (skipped.length) skip(skipped.map(({ name }) => name));
  if (!taken.length) refuse(files[0]?.folder ?? "The folder", "It holds no file that can be read.");
  advance();
}

export function replaceWith(document, file) {
  enqueue({ file, name: file.name, replaces: document.id });
  advance();
}

export function readAgain(documents) {
  for (const { id, name } of documents) if (!active.some((each) => each.again === id && isOpen(each))) enqueue({ name, again: id });
  advance();
}

/** The learner's answer where the name is taken: a document to replace, "keep" for both, or nothing to leave it out. */
export function decide(upload, choice) {
  if (!choice) active.splice(active.indexOf(upload), 1);
  else if (choice !== "keep") Object.assign(upload, { stage: "queued", replaces: choice.id });
  else {
    const name = upload.folder && !upload.name.includes("/") ? `${upload.folder}/${upload.name}` : upload.name;
    Object.assign(upload, { stage: "queued", ifKnown: "keep", name });
  }
  advance();
}

export async function undo({ id, version }) {
  await post(`documents/${id}/undo`, { version }).finally(changed);
  for (const upload of active.filter(({ added }) => added?.document.id === id))
    Object.assign(upload, { added: null, note: "The earlier version is back." });
  tell("uploads");
}

export function dismiss({ key }) {
  kept.set("refusals", refusals().filter((each) => each.key !== key));
  tell("uploads");
}

export function forgetFinished() {
  active.splice(0, active.length, ...active.filter(isOpen));
}

export async function addSample() {
  await post("sample", null, { course: session.course });
  changed();
}

export function changed() {
  tell("documents");
  refreshCourses();
}

/** Follows what was started elsewhere or before a reload, as a recording takes minutes. */
export async function followOthers(signal) {
  const listed = (await get("uploads").catch(() => null))?.uploads;
  if (!listed || signal.aborted) return;
  for (const { id, name, progress, error } of listed) {
    const known = active.find((each) => each.key === id);
    if (known && error) end(known, error);
    else if (known) Object.assign(known, shown(progress));
    else if (!error && !active.some((each) => each.name === name && !each.elsewhere))
      active.push({ key: id, name, elsewhere: true, ...shown(progress) });
  }
  for (const done of active.filter((each) => each.elsewhere && !listed.some(({ id }) => id === each.key))) {
    active.splice(active.indexOf(done), 1);
    changed();
  }
  tell("uploads");
  if (active.some((each) => each.elsewhere)) setTimeout(() => followOthers(signal), 2000);
}

const shown = ({ stage, done, total, seconds_left: left }) => ({ stage, share: total ? done / total : null, left });

function enqueue(upload) {
  refusals().filter(({ name }) => name === upload.name).forEach(dismiss);
  active.push({ ...upload, key: newId(), stage: "queued" });
}

function refuse(name, message) {
  const others = refusals().filter((each) => each.name !== name);
  kept.set("refusals", [...others, { key: newId(), name, error: { message } }].slice(-MOST_KEPT));
}

function skip(names) {
  const more = names.length > 10 ? ` and ${names.length - 10} more` : "";
  active.push({ key: newId(), name: "Skipped, as not documents", note: names.slice(0, 10).join(", ") + more });
}

function end(upload, error) {
  active.splice(active.indexOf(upload), 1);
  if (error.code === "no_speech" && upload.folder) skip([upload.name]);
  else refuse(upload.name, plainly(error.message));
  if (error.code === "not_found") changed();
}

function advance() {
  const own = active.filter((upload) => isOpen(upload) && upload.stage !== "asking" && !upload.elsewhere);
  // Recordings take minutes, so they queue by themselves.
  for (const queue of Map.groupBy(own, ({ file }) => /^(audio|video)\//.test(file?.type)).values())
    for (const upload of queue.slice(0, AT_ONCE)) if (upload.stage === "queued") transfer(upload);
  tell("uploads");
}

async function ask(upload) {
  const { documents } = await get("documents", { course: upload.course }).catch(() => ({ documents: [] }));
  const namesakes = documents.filter(({ name, read_only }) => !read_only && name === upload.name.normalize());
  Object.assign(upload, { stage: "asking", namesakes });
}

// fetch cannot report how much of a body has gone.
function transfer(upload) {
  const request = new XMLHttpRequest();
  const report = (news) => (Object.assign(upload, news), tell("uploads"));
  const latest = () => JSON.parse([...request.responseText.matchAll(/^data: (.*)\n\n/gm)].at(-1)?.[1] ?? "{}");
  request.upload.onprogress = ({ loaded, total }) => report({ share: total ? loaded / total : null });
  request.onprogress = () => latest().stage && report(shown(latest()));
  request.onloadend = async () => {
    const isJson = request.getResponseHeader("Content-Type") === "application/json";
    const { added, error } = isJson ? JSON.parse(request.responseText) : latest();
    if (request.status === 401) tell("signed-out", error?.code);
    if (added) (upload.added = added), changed();
    else if (error?.code === "name_taken") await ask(upload);
    else end(upload, error ?? new ApiError(0, { message: "The upload was cut off. Add the file again." }));
    advance();
  };
  const { name, course, ifKnown, replaces, again } = upload;
  upload.stage = "sending";
  request.open("POST", again ? url(`documents/${again}/reread`) : url("documents", { name, course, if_known: ifKnown, replaces }));
  for (const header of Object.entries(identity)) request.setRequestHeader(...header);
  request.setRequestHeader("Accept", "text/event-stream");
  if (!again) request.setRequestHeader("Content-Type", "application/octet-stream");
  request.send(upload.file);
}

// What has reached the library goes on without the page.
addEventListener("beforeunload", (event) => {
  if (!session.ended && active.some(({ stage }) => ["queued", "sending", "asking"].includes(stage))) event.preventDefault();
});
