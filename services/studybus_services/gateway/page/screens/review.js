// Going through today's cards: space turns one, and 1 to 4 rate it.

import { sourceButton } from "../artifacts/sources.js";
import { button, empty, fill, h, isTyping } from "../parts/dom.js";
import { counted } from "../parts/format.js";
import { prose } from "../parts/prose.js";
import { get, newId, post, timezone } from "../state/api.js";
import { session } from "../state/session.js";

const RATINGS = { again: "Again", hard: "Hard", good: "Good", easy: "Easy" };

export async function reviewScreen(_id, signal) {
  const { cards: queue } = await get("cards", { due: true, course: session.course, timezone });
  const total = queue.length;
  const [count, bar] = [h("p.muted"), h("progress", { max: total || 1, "aria-label": "Cards done" })];
  const [face, controls] = [h("div.flashcard", { tabindex: 0, "data-first": true }), h("div.ratings")];
  let rating = false;

  function show() {
    count.textContent = queue.length ? `${queue.length} to go` : "";
    bar.value = total - queue.length;
    bar.hidden = !total;
    if (queue.length) {
      fill(face, prose(queue[0].front));
      fill(controls, button(".primary", ["Show the answer", h("kbd", "Space")], turn));
    } else {
      fill(
        face,
        empty("verified", total ? `That is ${counted(total, "card")} done for today.` : "No cards are due today."),
      );
      fill(controls, h("a.button", { href: "#/today" }, "Back to today"));
    }
    face.focus();
  }

  function turn() {
    const [card, attempt] = [queue[0], newId()];
    const back = h("div.back", { tabindex: -1 }, prose(card.back), card.citations.slice(0, 1).map(sourceButton));
    face.append(back);
    fill(
      controls,
      Object.entries(RATINGS).map(([name, label], at) =>
        button(`.${name}`, [label, h("kbd", String(at + 1))], () => rate(card, name, attempt)),
      ),
    );
    back.focus();
  }

  async function rate(card, name, attempt) {
    if (rating) return;
    rating = true;
    await post(`cards/${card.id}/reviews`, { rating: name, attempt }, { timezone }).finally(() => (rating = false));
    queue.shift();
    if (name === "again") queue.push(card);
    show();
  }

  function press(event) {
    if (isTyping(event) || event.repeat || event.target.closest("dialog, .panel")) return;
    const buttons = controls.querySelectorAll("button");
    const turning = [" ", "Enter"].includes(event.key) && !event.target.closest("button, a");
    const pressed = buttons.length === 1 ? turning && buttons[0] : buttons[[..."1234"].indexOf(event.key)];
    if (!pressed) return;
    event.preventDefault();
    pressed.click();
  }

  addEventListener("keydown", press, { signal });
  face.addEventListener("click", () => queue.length && !face.querySelector(".back") && turn());
  show();
  return h("div.screen.review", h("header.actions.spread", h("h1", "Review"), count), bar, face, controls);
}
