// The teacher's view of one assignment: reading, editing and ordering its questions, and handing it out.

import { LETTERS } from "../artifacts/quiz-answers.js";
import { sourceButton } from "../artifacts/sources.js";
import { badge } from "../artifacts/verdict.js";
import { button, field, fill, form, h, own, screen } from "../parts/dom.js";
import { announce, confirmed, notice, problem, toast } from "../parts/feedback.js";
import { counted, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { phrase, prose } from "../parts/prose.js";
import { refill } from "../parts/redrawing.js";
import { get, patch, post, remove } from "../state/api.js";
import { questionForm } from "./question-form.js";
import { factsOf, stateBadge } from "./rows.js";

const STALE = "This quiz was changed elsewhere, so nothing was saved. It is shown as it stands now, with your typing kept. Check it and try again.";

export async function assignmentScreen(id) {
  const path = `assignments/${id}`;
  let [found, { classes }] = await Promise.all([get(path), get("classes")]);
  const klass = classes.find((each) => each.name === found.assignment.class);
  if (klass.role !== "teacher") return location.replace(`#/class/${klass.id}?artifact=${id}`), h("div");
  const [title, about, list, handing] = [h("bdi"), h("div.stack.tight"), h("div.stack"), h("div")];
  const order = () => found.quiz.questions.map((each) => ({ id: each.id }));
  // The open form outlives every redrawing, so that nothing typed is lost.
  let editing = null;

  async function change(fields) {
    try {
      found = await patch(path, { ...fields, version: found.version });
    } catch (error) {
      if (error.code !== "stale") throw error;
      await catchUp();
      throw Object.assign(error, { message: STALE });
    }
  }

  async function revise(questions, said) {
    await change({ questions });
    editing = null;
    drawQuestions();
    announce(said);
  }

  async function reload() {
    found = await get(path);
    drawQuestions();
    drawHanding();
  }

  async function catchUp() {
    const typed = [...handing.querySelectorAll("input")].filter((each) => each.value !== each.defaultValue);
    await reload();
    for (const { name, value } of typed) handing.querySelector(`[name=${name}]`).value = value;
    editing?.form.querySelector("button.primary").focus();
  }

  const refusal = h("div", { role: "alert" });
  const drawHanding = () => refill(handing, handingOut(found.assignment, klass, { change, reload, refusal: fill(refusal) }));

  function edit(question) {
    const { id } = question;
    const back = () => list.querySelector(`[data-key="Edit/${id}"]`)?.focus();
    async function save(fields) {
      const latest = [...found.quiz.questions, ...found.dropped].find((each) => each.id === id);
      const edited = { id, ...fields, options: fields.options?.map((text, at) => text ?? latest.options[at]) };
      const at = order().findIndex((each) => each.id === id);
      await revise(at < 0 ? [...order(), edited] : order().with(at, edited), "Saved.");
      back();
    }
    editing = { question, form: questionForm(question, save, () => ((editing = null), drawQuestions(), back())) };
    drawQuestions();
    editing.form.querySelector("textarea").focus();
  }

  function tools(question, at) {
    const tool = (label, action, disabled) =>
      button(".small", label, action, { "data-key": `${label}/${question.id}`, "aria-label": `${label}, question ${at + 1}`, disabled: disabled || !!editing });
    const moved = (by) => revise(order().toSpliced(at, 1).toSpliced(at + by, 0, order()[at]), `It is now question ${at + by + 1}.`);
    const count = found.quiz.questions.length;
    return h(
      "div.actions",
      tool("Edit", () => edit(question)),
      tool("Move up", () => moved(-1), at === 0),
      tool("Move down", () => moved(1), at === count - 1),
      tool("Drop", () => revise(order().toSpliced(at, 1), "Dropped."), count === 1),
    );
  }

  function questionCard(question, at) {
    const card = h("li.card.stack.tight.set-question");
    const heading = joined(`Question ${at + 1}`, question.marks > 1 && counted(question.marks, "mark"));
    const edited = found.edited.includes(at + 1) && h("span.badge", "Edited, not checked");
    const head = h("div.actions", h("h2.overline", heading), edited);
    if (editing?.question.id !== question.id) return fill(card, head, withKey(question), found.editable && tools(question, at));
    const differs = JSON.stringify(question) !== JSON.stringify(editing.question);
    return fill(card, head, differs && [withKey(question), h("h3", "Your edit")], editing.form);
  }

  function dropped(question) {
    const putBack = () => revise([...order(), { id: question.id }], "It is the last question now.");
    return h("li", h("div", phrase(question.question)), button(".small", "Put back", putBack, { "data-key": question.id, disabled: !!editing }));
  }

  function drawQuestions() {
    const { assignment, quiz, editable } = found;
    title.textContent = quiz.title;
    const fixed = "Members answer by number and letter, so the questions can change only while it is withdrawn and nobody has opened it.";
    fill(
      about,
      h("div.actions", stateBadge(assignment), h("span.muted", factsOf(assignment)), badge(quiz)),
      !editable && notice("plain", fixed),
    );
    const isDropped = editing && !quiz.questions.some((each) => each.id === editing.question.id);
    refill(
      list,
      h("ol.stack", quiz.questions.map(questionCard)),
      isDropped && h("div.card.stack.tight.set-question", h("h2.overline", "Dropped elsewhere: saving puts it back"), editing.form),
      editable && found.dropped.length && [h("h2", "Dropped"), h("ul.card.rows", found.dropped.map(dropped))],
    );
  }

  drawQuestions();
  drawHanding();
  return screen(title, h("a", { href: `#/class/${klass.id}` }, own(klass.name)), about, list, handing);
}

function withKey({ question, options, answer_index: key, expected, scheme, explanation, citations }) {
  const option = (text, at) =>
    h(
      `li${at === key ? ".key" : ""}`,
      h("span.letter", LETTERS[at]),
      phrase(text),
      at === key && [icon("check"), h("span.unseen", "The key")],
    );
  const points = scheme.map(({ point, marks }) => h("li", phrase(point), ` (${counted(marks, "mark")})`));
  return [
    prose(question),
    options.length ? h("ul.set-options", options.map(option)) : h("p", h("strong", "The answer: "), phrase(expected)),
    points.length > 1 && h("ul.bullets", points),
    explanation && h("div.muted", prose(explanation)),
    citations.map(sourceButton),
  ];
}

function handingOut({ quiz, title, state, due }, klass, { change, reload, refusal }) {
  const shown = due ? new Date(new Date(due) - new Date(due).getTimezoneOffset() * 60_000).toISOString().slice(0, 16) : "";
  const isOut = state === "assigned";
  async function assign(typed) {
    const when = typed.due === shown ? due : typed.due ? new Date(typed.due).toISOString() : null;
    if (document.querySelector(".set-question form")) return fill(refusal, notice("warn", "Save or cancel your edit first."));
    try {
      await change({ title: typed.title });
      await post(`classes/${klass.id}/assignments`, { quiz, due: when });
    } catch (error) {
      return fill(refusal, problem(error));
    }
    toast(isOut ? "Saved." : "It is in every member’s Today now.");
    await reload();
  }
  async function withdraw() {
    const text = "Members lose it, and keep their cards. Their answers count again if you assign it again.";
    if (!(await confirmed("Withdraw it?", text, "Withdraw", "Cancel"))) return;
    await post(`assignments/${quiz}/withdrawal`);
    await reload();
  }
  async function discard() {
    if (!(await confirmed("Delete it?", "Your edits and its results go with it. Members keep their cards.", "Delete"))) return;
    await remove(`assignments/${quiz}`);
    location.assign(`#/class/${klass.id}`);
  }
  const name = { name: "title", value: title, required: true, maxlength: 200, pattern: ".*\\S.*", dir: "auto" };
  return form(
    ".card.stack",
    assign,
    h("h2", isOut ? "The class has it" : "Hand it out"),
    field("Title", h("input", name)),
    field("Due (later answers are marked late)", h("input", { name: "due", type: "datetime-local", value: shown })),
    refusal,
    h(
      "div.actions",
      h("button.primary", { "data-key": "assign" }, isOut ? "Save" : "Assign to the class"),
      isOut && h("a.button", { href: `#/report/${klass.id}` }, "See the report"),
      isOut ? button("", "Withdraw", withdraw) : button("", "Delete", discard),
    ),
  );
}
