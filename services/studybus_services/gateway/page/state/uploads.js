// Files on their way into the library. The queue outlives the screen that started it.

import { ApiError, post, url } from "./api.js";
import { tell } from "./news.js";
import { refreshCourses, session } from "./session.js";

const AT_ONCE = 2;
export const uploads = [];
const unfinished = () => uploads.filter((upload) => !upload.added && !upload.error);

/** `files` are `{file, name}`. */
export function addFiles(files, course = session.course) {
  forgetFinished();
  for (const { file, name } of files) uploads.push({ file, name, course, stage: "queued", share: 0 });
  advance();
}

export function forgetFinished() {
  uploads.splice(0, uploads.length, ...unfinished());
}

export async function addSample() {
  await post("sample", null, { course: session.course });
  changed();
}

export function changed() {
  tell("documents");
  refreshCourses();
}

function advance() {
  for (const upload of unfinished().slice(0, AT_ONCE)) if (upload.stage === "queued") transfer(upload);
  tell("uploads");
}

// fetch cannot report how much of a body has gone.
function transfer(upload) {
  const request = new XMLHttpRequest();
  const report = (news) => (Object.assign(upload, news), tell("uploads"));
  const hear = () => {
    const last = [...request.responseText.matchAll(/^data: (.*)\n\n/gm)].at(-1);
    const { stage, done, total, added, error } = last ? JSON.parse(last[1]) : {};
    if (last) report({ stage: stage ?? "refused", share: total ? done / total : null, added, error });
  };
  request.upload.onprogress = ({ loaded, total }) => report({ share: total ? loaded / total : null });
  request.onprogress = hear;
  request.onloadend = () => {
    hear();
    if (request.getResponseHeader("Content-Type") === "application/json")
      upload.error = JSON.parse(request.responseText).error;
    if (upload.added) changed();
    else upload.error ??= new ApiError(0, { message: "The upload was cut off. Add the file again." });
    advance();
  };
  upload.stage = "sending";
  request.open("POST", url("documents", { name: upload.name, course: upload.course }));
  request.setRequestHeader("Accept", "text/event-stream");
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.send(upload.file);
}

addEventListener("beforeunload", (event) => unfinished().length && event.preventDefault());
