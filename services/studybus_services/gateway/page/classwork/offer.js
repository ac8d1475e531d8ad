// Beside a quiz of their own, a teacher can take it to a class.

import { button, fill, h, own } from "../parts/dom.js";
import { get } from "../state/api.js";
import { openDraft } from "./work.js";

export function offerToClasses(quiz, course) {
  const element = h("div.actions", { hidden: true });
  function draw({ classes }) {
    const taught = classes.filter((each) => each.role === "teacher" && (!course || each.name === course));
    element.hidden = !taught.length;
    const offer = (each) => button(".small", h("span", "Prepare it for ", own(each.name)), () => openDraft(each, quiz.id));
    fill(element, taught.map(offer));
  }
  // The quiz does not wait for this, and works without it.
  get("classes").then(draw, () => {});
  return element;
}
