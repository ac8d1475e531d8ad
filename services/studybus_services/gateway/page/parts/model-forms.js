// A form for each kind of model. The server tries a choice before it saves it.

import { ApiError, follow, post, put } from "../state/api.js";
import { on, tell } from "../state/news.js";
import { refreshSession } from "../state/session.js";
import { tellOtherWindows } from "../state/windows.js";
import { button, field, fill, form, h, own } from "./dom.js";
import { problem, toast } from "./feedback.js";
import { joined } from "./format.js";

const KINDS = [
  ["Claude", "The best explanations and questions. You pay Anthropic for what you use.", claudeForm],
  ["On this computer", "Free and private, with Ollama. Slower, and limited by this computer’s memory.", ollamaForm],
  ["Another server", "llama.cpp, vLLM, Groq, or any other with OpenAI’s interface.", serverForm],
  ["No model", "Answers are quoted from your material, with no cost and no waiting.", offlineForm],
];
const gigabytes = (bytes) => (bytes / 1e9).toFixed(1);
const secret = (more) => h("input", { name: "key", type: "password", autocomplete: "off", ...more });
const submit = (label) => h("div.actions", h("button.primary", label));

/** The download or trial under way. It goes on while the learner is on another screen. */
let work = null;

function report(news) {
  work = news && { ...work, ...news };
  tell("model-work");
}

export function modelForms(signal) {
  const [holder, outcome] = [h("div"), h("div", { role: "alert" })];
  const [words, bar] = [h("p"), h("progress", { "aria-label": "Getting the model ready" })];
  const stop = button(".small", "Stop", () => work.stop?.());
  const progress = h("div.card.stack.tight", words, bar, h("div.actions", stop));

  function draw() {
    progress.hidden = !work;
    if (!work) return;
    words.textContent = work.text;
    stop.hidden = !work.stop;
    if (work.share === undefined) bar.removeAttribute("value");
    else bar.value = work.share;
  }
  on("model-work", draw, signal);
  draw();

  async function choose(choice, { toDownload } = {}) {
    if (work) return toast("Wait for the model that is being got ready, or stop it.");
    fill(outcome);
    try {
      report({ text: "Starting…" });
      progress.scrollIntoView({ block: "nearest" });
      if (toDownload && !(await download(choice.model))) return;
      report({ text: "Trying the model. A large one can take minutes to load.", share: undefined, stop: null });
      const chosen = await put("model", choice);
      await refreshSession();
      tellOtherWindows("engine");
      fill(holder);
      for (const radio of kinds.querySelectorAll("input")) radio.checked = false;
      tell("model", chosen);
      toast(chosen.model ? `${chosen.model} works, and is now in use.` : "No model is in use now.");
    } catch (error) {
      if (signal.aborted) throw error;
      fill(outcome, problem(error)).scrollIntoView({ block: "nearest" });
    } finally {
      report(null);
    }
  }

  const kinds = options(
    "Kind of model",
    KINDS.map(([label, about, build]) => [
      { name: "kind", onchange: () => (fill(outcome), fill(holder, build(choose))) },
      label,
      about,
    ]),
  );
  return h("div.stack.model-forms", kinds, holder, progress, outcome);
}

/** False if the learner stopped it. */
async function download(model) {
  const stopping = new AbortController();
  const hear = ({ done, total }) =>
    total && report({ text: `Downloading ${model}: ${gigabytes(done)} of ${gigabytes(total)} GB`, share: done / total });
  report({ text: `Downloading ${model}…`, stop: () => stopping.abort() });
  const last = await follow("model/downloads", { model }, hear, stopping.signal).catch((error) => ({ error }));
  if (stopping.signal.aborted) return false;
  if (last?.ended) return true;
  throw new ApiError(0, last?.error ?? { message: "The download broke off. Start it again to go on from there." });
}

function options(label, rows) {
  const row = ([properties, name, about]) =>
    h("label", h("input", { type: "radio", ...properties }), h("span", h("strong", own(name)), h("span.muted", about)));
  return h("div.segments.options-list", { role: "radiogroup", "aria-label": label }, rows.map(row));
}

function claudeForm(choose) {
  const keys = h("a", { href: "https://platform.claude.com/settings/keys", target: "_blank" }, "Anthropic’s console");
  return form(
    ".card.stack",
    ({ key }) => choose({ engine: "claude", key }),
    h("p", "Make a key in ", keys, ", and paste it here. Your requests and the passages they need go to Anthropic."),
    field("Your key", secret({ required: true })),
    h("p.muted", "It is kept on this computer for your account alone, and is never shown again or backed up."),
    submit("Try it and save"),
  );
}

function ollamaForm(choose) {
  const holder = h("div.card.stack");
  async function look() {
    fill(holder, h("p.pending", "Looking for Ollama…"));
    try {
      fill(holder, ollamaModels(await post("model/offers", {}), choose));
    } catch (error) {
      const get = h("a.button", { href: "https://ollama.com/download", target: "_blank" }, "Get Ollama");
      fill(holder, h("p", { role: "alert" }, error.message), h("div.actions", get, button("", "Look again", look)));
    }
  }
  look();
  return holder;
}

function ollamaModels({ models, memory_gigabytes: memory }, choose) {
  const rows = models.map(({ name, installed, gigabytes: size, fits, suggested }) => [
    { name: "model", value: name, checked: suggested, required: true },
    name,
    joined(
      suggested && "Suits this computer",
      installed ? "Installed" : `${size} GB to download`,
      !fits && "Too large for this computer’s memory",
    ),
  ]);
  const isMissing = (model) => !models.find(({ name }) => name === model).installed;
  return form(
    ".stack",
    ({ model }) => choose({ engine: "openai", model }, { toDownload: isMissing(model) }),
    h("p", `This computer has ${memory} GB of memory. A larger model writes better, and more slowly.`),
    options("Model", rows),
    submit("Try it and save"),
  );
}

function serverForm(choose) {
  const [names, found] = [h("datalist", { id: "served-models" }), h("p.muted", { role: "status" })];
  const model = h("input", { name: "model", list: names.id, required: true, autocomplete: "off" });
  const address = h("input", { name: "address", type: "url", required: true, placeholder: "http://localhost:8080/v1" });
  const key = secret();
  async function list() {
    if (!address.reportValidity()) return;
    const { models } = await post("model/offers", { address: address.value, key: key.value });
    fill(
      names,
      models.map(({ name }) => h("option", { value: name })),
    );
    if (models.length === 1) model.value = models[0].name;
    fill(found, models.length ? `It has ${models.length}. Pick one under Model.` : "It lists none. Type the name.");
    model.focus();
  }
  return form(
    ".card.stack",
    ({ context, ...typed }) => choose({ engine: "openai", ...typed, context_tokens: Number(context) || null }),
    field("Address", address),
    field("Key, if it needs one", key),
    h("div.actions", button("", "List its models", list), found),
    field("Model", model),
    names,
    field("Context in tokens, if you know it", h("input", { name: "context", type: "number", min: 1024 })),
    submit("Try it and save"),
  );
}

function offlineForm(choose) {
  return form(
    ".card.stack",
    () => choose({ engine: "offline" }),
    h("p", "Any key that was saved is deleted."),
    submit("Use no model"),
  );
}
