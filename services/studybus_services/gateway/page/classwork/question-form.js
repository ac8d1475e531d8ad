// The teacher's form for one question.

import { LETTERS } from "../artifacts/quiz-answers.js";
import { button, field, fill, form, h } from "../parts/dom.js";
import { problem } from "../parts/feedback.js";

const TEXT = { maxlength: 4000, dir: "auto" };

/** `save` gets the fields that the teacher has changed. Among `options`, one that is untouched is null. */
export function questionForm(question, save, cancel) {
  const refusal = h("div", { role: "alert" });
  const area = (name, required) => Object.assign(h("textarea", { name, rows: 3, required, ...TEXT }), { value: question[name] });
  const options = question.options.map((option, at) =>
    h(
      "div.option-field",
      h(
        "label.tick",
        h("input", { type: "radio", name: "key", value: at, checked: at === question.answer_index }),
        LETTERS[at],
        h("span.unseen", " is right"),
      ),
      h("input", { name: `option${at}`, value: option, required: true, "aria-label": `Option ${LETTERS[at]}`, ...TEXT }),
    ),
  );
  function submit(typed, element) {
    // A field reads its line breaks back in its own way, which is no edit.
    const touched = (name) => element.elements[name].value !== shown[name];
    const texts = ["question", "explanation", ...(options.length ? [] : ["expected"])].filter(touched);
    const change = Object.fromEntries(texts.map((name) => [name, element.elements[name].value]));
    const worded = question.options.map((_, at) => (touched(`option${at}`) ? typed[`option${at}`] : null));
    if (options.length) change.options = worded;
    if (options.length && Number(typed.key) !== question.answer_index) change.answer_index = Number(typed.key);
    return save(change).catch((error) => fill(refusal, problem(error)).scrollIntoView({ block: "center" }));
  }
  const element = form(
    ".stack",
    submit,
    field("Question", area("question", true)),
    options.length
      ? h("fieldset.scheme", h("legend", "Options, with the right one ticked"), options)
      : field("The answer", area("expected", true)),
    field("Explanation", area("explanation", false)),
    h("p.muted", "An edited question is not checked again. A new key drops the explanation, unless you rewrite that too."),
    refusal,
    h("div.actions.end", button("", "Cancel", cancel), h("button.primary", "Save")),
  );
  const shown = Object.fromEntries([...element.elements].map((each) => [each.name, each.value]));
  return element;
}
