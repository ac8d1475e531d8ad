// Photos that go with a request. Each is uploaded when it is chosen, so that a bad one is refused before sending.

import { upload, url } from "../state/api.js";
import { keptInTab } from "../state/session.js";
import { fill, h, iconButton } from "./dom.js";
import { attempt } from "./feedback.js";

const MOST = 6;

export function photo(id) {
  const gone = ({ target }) => target.replaceWith(h("span.tag", "Photo no longer kept"));
  return h("img.photo", { src: url(`images/${id}`), alt: "Your photo", onerror: gone });
}

/** `name` is where the chosen ones are kept across a reload. */
export function photoPicker(name, changed) {
  const picker = { ids: keptInTab.get(name, []), sending: 0, list: h("div.photos"), add, clear: () => keep([]) };
  const input = h("input", { type: "file", accept: "image/*,.heic,.heif", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    add([...input.files]);
    input.value = "";
  });
  picker.button = [iconButton("photo", "Add a photo", () => input.click()), input];

  function keep(ids) {
    keptInTab.set(name, (picker.ids = ids));
    draw();
    changed();
  }

  function draw() {
    const drop = (id) => iconButton("close", "Remove the photo", () => keep(picker.ids.filter((each) => each !== id)));
    const chosen = picker.ids.map((id) => h("span.chosen-photo", photo(id), drop(id)));
    fill(picker.list, chosen, picker.sending && h("span.muted", { role: "status" }, "Sending the photo…"));
  }

  async function add(files) {
    for (const file of files) {
      picker.sending += 1;
      keep(picker.ids);
      await attempt(async () => {
        if (picker.ids.length + picker.sending > MOST) throw new Error(`A request takes at most ${MOST} photos.`);
        const { id } = await upload("images", file);
        picker.ids = [...picker.ids, id];
      });
      picker.sending -= 1;
      keep(picker.ids);
    }
  }

  draw();
  return picker;
}
