// How state tells the views that it changed.

const target = new EventTarget();

export function tell(topic, detail) {
  target.dispatchEvent(new CustomEvent(topic, { detail }));
}

export function on(topic, listener, signal) {
  target.addEventListener(topic, (event) => listener(event.detail), { signal });
}
