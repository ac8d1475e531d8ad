// One event stream for every thread and every tab, since a browser allows only six connections to a host.

import { get, url } from "./api.js";
import { tell } from "./news.js";
import { session } from "./session.js";

const RETRY_MS = 1000;

export function listen({ onEvent, onListening }) {
  const name = `studybus/${session.learner}`;
  const tabs = navigator.locks && new BroadcastChannel(name);
  let source, retry;

  function take(event) {
    if (event.type === "listening" || event.type === "lost") tell("connection", event.type === "listening");
    if (event.type === "listening") onListening();
    else if (event.request) onEvent(event);
  }

  function share(event) {
    tabs?.postMessage(event);
    take(event);
  }

  function close() {
    clearTimeout(retry);
    source?.close();
  }

  function open() {
    close();
    source = new EventSource(url("events"));
    source.onmessage = (message) => share(JSON.parse(message.data));
    source.onerror = () => {
      // An EventSource gives up on an error status, and does not say whether the sign-in has lapsed.
      close();
      share({ type: "lost" });
      get("session").catch(() => {});
      retry = setTimeout(open, RETRY_MS);
    };
  }

  if (!tabs) {
    // Plain HTTP has no locks, so there a hidden tab just lets go.
    document.addEventListener("visibilitychange", () => (document.hidden ? close() : open()));
    return document.hidden ? onListening() : open();
  }

  // The tab that was looked at last holds the stream: a phone puts the others to sleep.
  let leading = false;
  let queued;
  function lead(steal) {
    queued?.abort();
    const { signal } = (queued = new AbortController());
    const hold = () => new Promise(() => ((leading = true), open()));
    navigator.locks.request(name, steal ? { steal } : { signal }, hold).catch((error) => {
      if (signal.aborted) return;
      if (error.name !== "AbortError") return hold(); // Locks are refused where storage is blocked.
      leading = false;
      close();
      lead(false);
    });
  }

  tabs.onmessage = (message) => leading || take(message.data);
  document.addEventListener("visibilitychange", () => document.hidden || leading || lead(true));
  lead(!document.hidden);
  if (document.hidden) onListening();
}
