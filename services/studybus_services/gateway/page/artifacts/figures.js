// The material's pictures beside an answer, the picture of a cited page, and a recording's player.

import { button, h, own } from "../parts/dom.js";
import { dialog, notice } from "../parts/feedback.js";
import { joined } from "../parts/format.js";
import { url } from "../state/api.js";

export const pageUnit = (name) => (/\.(pptx|pptm|ppsx|potx|odp)$/i.test(name) ? "slide" : "page");
export const pageLabel = (name, page) => page && `${pageUnit(name)} ${page}`;

export function figureList(figures = []) {
  return figures.length ? h("div.figure-list", figures.map(figure)) : null;
}

function figure({ id, caption, document: name, page, width, height }) {
  const place = joined(name, pageLabel(name, page));
  const picture = (more) => h("img", { src: url(`figures/${id}`), alt: caption || "A figure", width, height, ...more });
  const enlarge = () => dialog(place, h("div.enlarged", picture()), h("p.muted", own(caption))).classList.add("wide");
  // Its document may have been removed since.
  const small = picture({ loading: "lazy", onerror: () => element.remove() });
  const element = h(
    "figure",
    button(".picture", small, enlarge, { title: "Enlarge" }),
    h("figcaption", caption && h("p", own(caption)), h("p.muted", own(place))),
  );
  return element;
}

/** Scrolled to the marked words. It is fetched, since the reply says where they are. */
export function pagePicture(file, page, quote) {
  const holder = h("div.page-picture.pending", { tabindex: 0, role: "region", "aria-label": `Picture of page ${page}` });
  holder.append(h("progress", { "aria-label": "Drawing the page" }));
  const query = { quote: [...quote].slice(0, 600).join("").toWellFormed() };

  async function show(response) {
    if (!response.ok) throw new Error();
    const [picture, mark] = [await createImageBitmap(await response.blob()), response.headers.get("Studybus-Mark")];
    const label = `Page ${page}${mark ? ", with the quoted words marked" : ""}`;
    const canvas = h("canvas", { width: picture.width, height: picture.height, role: "img", "aria-label": label });
    canvas.getContext("2d").drawImage(picture, 0, 0);
    holder.classList.remove("pending");
    holder.replaceChildren(canvas);
    const showMark = () => (holder.scrollTop = mark * canvas.clientHeight - holder.clientHeight / 3);
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const [across, down] = [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight];
      holder.classList.toggle("zoomed");
      holder.scrollTo(across * canvas.clientWidth - holder.clientWidth / 2, down * canvas.clientHeight - holder.clientHeight / 2);
    });
    showMark();
  }
  fetch(url(`documents/${file.id}/pages/${page}`, query))
    .then(show)
    .catch(() => holder.replaceWith(notice("plain", "The page could not be drawn. Its text is below.")));
  return holder;
}

/** The seconds that a recording's section, such as "12:30", stands for. */
export function secondsOf(section) {
  return /^\d+(:\d\d){1,2}$/.test(section) ? section.split(":").reduce((sum, part) => sum * 60 + Number(part), 0) : null;
}

export function player(file, from = 0, autoplay = false) {
  const element = h(file.format === "video" ? "video.player" : "audio.player", {
    src: `${url(`documents/${file.id}/recording`)}#t=${from}`,
    controls: true,
    playsinline: true,
    preload: "metadata",
    autoplay,
    "aria-label": `Play ${file.name}`,
    onerror: () => element.replaceWith(notice("plain", "This browser cannot play the recording. Download it to listen.")),
  });
  return element;
}
