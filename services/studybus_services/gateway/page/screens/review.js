// Going through today's cards, or cramming some: space turns one, and the number keys rate it.

import { sourceButton } from "../artifacts/sources.js";
import { answerForm } from "../parts/card-answer.js";
import { cardSide } from "../parts/card-side.js";
import { button, empty, fill, h, isTyping } from "../parts/dom.js";
import { notice, toast } from "../parts/feedback.js";
import { counted } from "../parts/format.js";
import { get, newId, post, timezone } from "../state/api.js";
import { session } from "../state/session.js";

const RATINGS = { again: "Again", hard: "Hard", good: "Good", easy: "Easy" };
const CRAM_RATINGS = { again: "Again", good: "Knew it" };

export function cram(topic) {
  sessionStorage.setItem("cram", topic);
  location.assign("#/review/cram");
}

export async function reviewScreen(id, signal) {
  const [cramming, { course }] = [id === "cram", session];
  const { cards: queue } = await (cramming
    ? get("cards/cram", { topic: sessionStorage.getItem("cram"), course })
    : get("cards", { due: true, course, timezone }));
  let [total, rating, marking] = [queue.length, false, false];
  const [count, bar] = [h("p.muted"), h("progress", { max: total || 1, "aria-label": "Cards done" })];
  const [face, controls] = [h("div.flashcard", { tabindex: 0, "data-first": true }), h("div.ratings")];
  const typing = h("div");

  function show() {
    count.textContent = queue.length ? `${queue.length} to go` : "";
    Object.assign(bar, { max: total || 1, value: total - queue.length, hidden: !total });
    fill(typing, queue.length && !cramming && answerForm(queue[0], graded, waiting));
    if (queue.length) {
      fill(face, cardSide(queue[0].front));
      fill(controls, button(".primary", ["Show the answer", h("kbd", "Space")], turn));
    } else {
      const none = cramming ? "You have no card on that." : "No cards are due today.";
      const done = `That is ${counted(total, "card")} done${cramming ? "" : " for today"}.`;
      fill(face, empty("verified", total ? done : none));
      fill(controls, h("a.button", { href: "#/today" }, "Back to today"));
    }
    face.focus();
  }

  /** A rating given meanwhile would be a second review of the card, and might contradict the grade. */
  function waiting(isMarking) {
    marking = isMarking;
    for (const each of controls.querySelectorAll("button")) each.disabled = isMarking;
  }

  /** A grade that could be given is the card's review, so nothing is left to rate. */
  function graded(card, grade, said) {
    if (card !== queue[0]) return;
    if (!face.querySelector(".back")) turn();
    face.querySelector(".back").before(said);
    if (grade.outcome === "ungraded") return;
    const next = async () => {
      const due = grade.outcome === "correct" ? [] : (await get("cards", { due: true, course, timezone })).cards;
      queue.push(...due.filter(({ id }) => id === card.id));
      queue.shift();
      show();
    };
    fill(controls, button(".primary", ["Next card", h("kbd", "Space")], next));
  }

  function turn() {
    if (marking) return;
    fill(typing);
    const [card, attempt] = [queue[0], newId()];
    const source = card.notice ? notice("warn", card.notice) : card.citations.slice(0, 1).map(sourceButton);
    const back = h("div.back", { tabindex: -1 }, cardSide(card.back), source);
    face.append(back);
    fill(
      controls,
      Object.entries(cramming ? CRAM_RATINGS : RATINGS).map(([name, label], at) =>
        button(`.${name}`, [label, h("kbd", String(at + 1))], () => rate(card, name, attempt)),
      ),
    );
    back.focus();
  }

  async function rate(card, name, attempt) {
    if (rating) return;
    rating = true;
    try {
      // The card as it is now: a calculation comes round with other numbers.
      const now = cramming ? card : await post(`cards/${card.id}/reviews`, { rating: name, attempt }, { timezone });
      if (name === "again") queue.push({ ...now, notice: card.notice });
    } catch (error) {
      if (error.status !== 404) throw error;
      toast("That card had been deleted, so it was skipped.");
      total -= 1;
    } finally {
      rating = false;
    }
    queue.shift();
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
  return h(
    "div.screen.review",
    h("header.actions.spread", h("h1", cramming ? "Cram" : "Review"), count),
    cramming && h("p.muted", "Nothing here changes when a card is due."),
    bar,
    face,
    typing,
    controls,
  );
}
