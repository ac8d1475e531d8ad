// Where a request is typed or dictated. What is half typed survives a reload.

import { control, runsIn, send } from "../state/conversations.js";
import { on } from "../state/news.js";
import { kept, keptInTab, session } from "../state/session.js";
import { button, form, h, own } from "./dom.js";
import { icon } from "./icons.js";
import { photoPicker } from "./photos.js";
import { dictateButton } from "./speech.js";

export const ask = (text, thread, images = []) =>
  send({ text, thread, images, reasoning: session.engine !== "offline" && kept.get("reasoning", false) });

/** Without a `thread`, sending starts one. */
export function composer(thread, signal) {
  const name = `typed/${thread ?? "new"}`;
  const touch = matchMedia("(pointer: coarse)").matches;
  const input = h("textarea", {
    rows: 1,
    dir: "auto",
    "aria-label": "Your request",
    placeholder: thread ? "Ask a follow-up" : "Ask for an explanation, a quiz or a plan",
    "data-first": !touch,
    oninput: () => write(input.value),
    onpaste: (event) => {
      // A copy from a document holds its text and a picture of it.
      if (!event.clipboardData.types.includes("text/plain")) photos.add([...event.clipboardData.files]);
    },
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || touch) return;
      event.preventDefault();
      box.requestSubmit();
    },
  });
  const submit = h("button.icon-button.primary", { "aria-label": "Send", title: "Send" }, icon("send"));
  const photos = photoPicker(`photos/${thread ?? "new"}`, () => write(input.value));

  function write(text) {
    if (input.value !== text) input.value = text;
    keptInTab.set(name, text);
    submit.disabled = Boolean(photos.sending) || !(text.trim() || photos.ids.length);
  }

  const running = () => runsIn(thread).filter((run) => run.open && !run.unsent);
  const stop = button(".small", [icon("stop"), "Stop"], () =>
    Promise.all(running().map((run) => control(run, "cancel"))),
  );
  const showStop = () => (stop.hidden = !thread || !running().length);
  on("run", showStop, signal);
  showStop();

  const box = form(
    ".composer",
    () => {
      if (submit.disabled) return;
      ask(input.value.trim() || "Help me with this.", thread, photos.ids);
      write("");
      photos.clear();
    },
    photos.list,
    input,
    h(
      "div.composer-tools",
      session.engine !== "offline" && reasoningSwitch(),
      session.course && h("span.tag.clipped", own(session.course)),
      h("span.spacer"),
      stop,
      photos.button,
      dictateButton((words) => write(`${input.value} ${words}`.trim()), signal),
      submit,
    ),
  );
  write(keptInTab.get(name, ""));
  return box;
}

function reasoningSwitch() {
  const flip = ({ target }) => {
    kept.set("reasoning", !kept.get("reasoning", false));
    target.closest("button").ariaPressed = String(kept.get("reasoning", false));
  };
  const state = { "aria-pressed": String(kept.get("reasoning", false)), title: "Think longer before answering" };
  return button(".quiet.small", [icon("reasoning"), "Reasoning"], flip, state);
}
