// Every card, to add to, change, pause or delete.

import { button, empty, field, fill, form, h, iconButton, screen } from "../parts/dom.js";
import { confirmed, dialog } from "../parts/feedback.js";
import { counted, day, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { prose } from "../parts/prose.js";
import { download, get, patch, post, remove, timezone } from "../state/api.js";
import { session } from "../state/session.js";

const PAGE = 50;

export async function cardsScreen() {
  const { course } = session;
  const [tools, list] = [h("div.actions"), h("div.stack")];
  const search = h("input", {
    type: "search",
    placeholder: "Search your cards",
    "aria-label": "Search your cards",
    dir: "auto",
    oninput: () => drawList(),
  });
  let [cards, due, shown] = [[], new Set(), PAGE];

  async function load() {
    const [all, today] = await Promise.all([
      get("cards", { course, timezone }),
      get("cards", { course, timezone, due: true }),
    ]);
    [cards, due] = [all.cards.reverse(), new Set(today.cards.map((card) => card.id))];
    search.hidden = cards.length < 8;
    fill(
      tools,
      due.size && h("a.button.primary", { href: "#/review" }, `Review ${counted(due.size, "card")}`),
      button("", [icon("add"), "New card"], () => edit()),
      cards.length &&
        button("", [icon("download"), "Export to Anki"], () => download("exports/anki", "studybus.apkg", { course })),
    );
    drawList();
  }

  function drawList() {
    const wanted = search.value.trim().toLowerCase();
    const found = cards.filter((card) => `${card.front}\n${card.back}`.toLowerCase().includes(wanted));
    const more = found.length > shown && button("", "Show more", () => ((shown += PAGE), drawList()));
    const none = empty(
      "cards",
      cards.length
        ? "No card holds those words."
        : "No cards yet. Quiz mistakes become cards, or you can ask for flashcards on a topic.",
    );
    fill(list, found.length ? h("ul.card.rows.card-list", found.slice(0, shown).map(row)) : none, more);
  }

  function row(card) {
    const state = card.suspended ? "Paused" : due.has(card.id) ? "Due today" : `Due ${day(card.due)}`;
    const pause = () => patch(`cards/${card.id}`, { suspended: !card.suspended }).then(load);
    const drop = async () =>
      (await confirmed("Delete this card?", "Its review history goes with it.", "Delete")) &&
      remove(`cards/${card.id}`).then(load);
    return h(
      "li",
      h(
        "div",
        prose(card.front),
        h("div.card-back", prose(card.back.split("\n\n")[0])),
        h("p.muted", joined(state, card.reviews && counted(card.reviews, "review"), card.course)),
      ),
      h(
        "span.row-tools",
        iconButton("edit", "Edit", () => edit(card)),
        iconButton(card.suspended ? "play" : "pause", card.suspended ? "Resume" : "Pause", pause),
        iconButton("trash", "Delete", drop),
      ),
    );
  }

  function edit(card) {
    const side = (label, name) =>
      field(
        label,
        h(
          "textarea",
          { name, rows: 3, required: true, maxlength: 4000, dir: "auto", autofocus: name === "front" },
          card?.[name],
        ),
      );
    const save = async (sides) => {
      await (card
        ? patch(`cards/${card.id}`, sides)
        : post("cards", { ...sides, course: course || null }, { timezone }));
      box.close();
      await load();
    };
    const box = dialog(
      card ? "Edit the card" : "New card",
      form(
        ".stack",
        save,
        side("Front", "front"),
        side("Back", "back"),
        h("div.actions.end", h("button.primary", "Save")),
      ),
    );
  }

  await load();
  return screen("Cards", "Each comes back just before you would forget it.", tools, search, list);
}
