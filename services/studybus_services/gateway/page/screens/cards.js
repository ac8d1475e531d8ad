// Every card, to add to, change, pause or delete.

import { cardSide } from "../parts/card-side.js";
import { button, empty, field, fill, form, h, iconButton, screen } from "../parts/dom.js";
import { attempt, confirmed, dialog, notice, toast } from "../parts/feedback.js";
import { counted, day, joined } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { refill } from "../parts/redrawing.js";
import { download, get, patch, post, remove, timezone, upload } from "../state/api.js";
import { session } from "../state/session.js";
import { cram } from "./review.js";

const PAGE = 50;

export async function cardsScreen(_id, signal) {
  const { course } = session;
  const [tools, report, list] = [h("div.actions"), h("div", { role: "status" }), h("div.stack")];
  const picker = h("input", {
    type: "file",
    hidden: true,
    "aria-label": "A file of cards",
    onchange: () => attempt(bringIn),
  });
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
    refill(
      tools,
      due.size && h("a.button.primary", { href: "#/review" }, `Review ${counted(due.size, "card")}`),
      button("", [icon("add"), "New card"], () => edit(), { "data-key": "new" }),
      button("", [icon("upload"), "Import"], () => picker.click(), {
        "data-key": "import",
        title: "An Anki package, or two columns from Quizlet or a spreadsheet",
      }),
      cards.length && button("", "Cram", askTopic, { "data-key": "cram" }),
      cards.length &&
        button("", [icon("download"), "Export to Anki"], () => download("exports/anki", "studybus.apkg", { course })),
    );
    drawList();
  }

  async function bringIn() {
    const [file] = picker.files;
    if (!file) return;
    fill(report, notice("plain", `Reading ${file.name}…`));
    try {
      const { added, known, notices } = await upload("cards/import", file, { course, timezone });
      const counts = `Added ${counted(added, "card")}.${known ? ` You had ${known.toLocaleString()} already.` : ""}`;
      fill(report, notice("plain", [counts, ...notices].map((text) => h("p", text))));
    } catch (error) {
      fill(report, notice("bad", error.message));
    }
    picker.value = "";
    await load();
  }

  function askTopic() {
    const topic = h("input", { name: "topic", value: search.value, maxlength: 400, dir: "auto", autofocus: true });
    const box = dialog(
      "Cram",
      h("p.muted", "Go through cards whether or not they are due. Their schedule stays as it is."),
      form(
        ".stack",
        (asked) => (box.close(), cram(asked.topic)),
        field("Topic (leave empty for all)", topic),
        h("div.actions.end", h("button.primary", "Start")),
      ),
    );
  }

  /** A card that was deleted elsewhere leaves the list. */
  async function changed(change) {
    await change.catch((error) => (error.status === 404 ? toast("That card had been deleted.") : Promise.reject(error)));
    await load();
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
    refill(list, found.length ? h("ul.card.rows.card-list", found.slice(0, shown).map(row)) : none, more);
  }

  function row(card) {
    const state = card.suspended ? "Paused" : due.has(card.id) ? "Due today" : `Due ${day(card.due)}`;
    const pause = () => changed(patch(`cards/${card.id}`, { suspended: !card.suspended }));
    const drop = async () =>
      (await confirmed("Delete this card?", "Its review history goes with it.", "Delete")) &&
      changed(remove(`cards/${card.id}`));
    return h(
      "li",
      h(
        "div",
        cardSide(card.front),
        h("div.card-back", cardSide(card.back.split("\n\n")[0])),
        h("p.muted", joined(state, card.reviews && counted(card.reviews, "review"), card.course)),
        card.notice && notice("warn", card.notice),
      ),
      h(
        "span.row-tools",
        iconButton("edit", "Edit", () => edit(card), { "data-key": `edit ${card.id}` }),
        iconButton(card.suspended ? "play" : "pause", card.suspended ? "Resume" : "Pause", pause, {
          "data-key": `pause ${card.id}`,
        }),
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
    const refusal = h("div", { role: "alert" });
    const save = async (sides) => {
      const add = () => post("cards", { ...sides, course: card?.course ?? (course || null) }, { timezone });
      // What was typed for a card that has been deleted meanwhile becomes a new one.
      const orAdd = (error) => (error.status === 404 ? add() : Promise.reject(error));
      try {
        const saved = await (card ? patch(`cards/${card.id}`, sides).catch(orAdd) : add());
        if (saved.id !== card?.id && cards.some((each) => each.id === saved.id))
          throw new Error("You have a card with that front already. Change this one's front, or edit that card.");
      } catch (error) {
        return fill(refusal, notice("bad", error.message));
      }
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
        refusal,
        h("div.actions.end", h("button.primary", "Save")),
      ),
    );
  }

  document.addEventListener("visibilitychange", () => document.hidden || load().catch(() => {}), { signal });
  await load();
  return screen("Cards", "Each comes back just before you would forget it.", tools, picker, report, search, list);
}
