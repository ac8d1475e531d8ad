// The HTTP API. Addresses are relative, so the page also works under a proxy's path.

import { tell } from "./news.js";
import { plainly } from "./plain.js";

export const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Sent with every call. Once it names a learner, the server refuses the cookie of any other. */
export const identity = {};

export class ApiError extends Error {
  constructor(status, error) {
    super(plainly(error?.message ?? "studybus cannot be reached. Check that it is running, and try again."));
    this.status = status;
    this.code = error?.code;
  }

  /** Whether the same call may work later. */
  get passing() {
    return [0, 502, 503, 504].includes(this.status);
  }
}

export function url(path, query = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return `api/v1/${path}${search.size ? `?${search}` : ""}`;
}

// Half of a surrogate pair, as a cut-off emoji leaves behind, is not text.
const wellFormed = (_name, value) => (typeof value === "string" ? value.toWellFormed() : value);

async function call(method, path, query, body, signal) {
  const asJson = () => ({ body: JSON.stringify(body, wellFormed), headers: { "Content-Type": "application/json" } });
  const sending = body instanceof Blob ? { body } : body && asJson();
  const headers = { ...sending?.headers, ...identity };
  const response = await fetch(url(path, query), { method, ...sending, headers, signal }).catch(() => null);
  if (response?.ok) return response;
  const error = new ApiError(response?.status ?? 0, (await response?.json().catch(() => null))?.error);
  if (error.status === 401) tell("signed-out", error.code);
  throw error;
}

async function json(...request) {
  const response = await call(...request);
  if (response.status === 204) return null;
  return response.json().catch(() => Promise.reject(new ApiError(0)));
}

export const get = (path, query) => json("GET", path, query);
export const post = (path, body, query) => json("POST", path, query, body);
export const upload = (path, file, query) => json("POST", path, query, file);
export const put = (path, body) => json("PUT", path, {}, body);
export const patch = (path, body) => json("PATCH", path, {}, body);
/** The login's own routes, which stand beside the API. */
export const signingIn = (path, body) => json(body ? "POST" : "GET", `../../auth${path && `/${path}`}`, {}, body);
export const remove = (path) => json("DELETE", path);

/** Posts, and gives each event of the reply to `hear`. Returns the last. */
export async function follow(path, body, hear, signal) {
  const reader = (await call("POST", path, {}, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let [unread, last] = ["", null];
  for (let piece; (piece = await reader.read().catch(() => null))?.done === false; ) {
    const events = (unread + piece.value).split("\n\n");
    unread = events.pop();
    for (const event of events) if (event.startsWith("data: ")) hear((last = JSON.parse(event.slice(6))));
  }
  return last;
}

/** Fetched first, so that "nothing to export" is a message and not a broken download. */
export async function download(path, name, query) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await call("GET", path, query)).blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export function newId() {
  return [...crypto.getRandomValues(new Uint8Array(10))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
