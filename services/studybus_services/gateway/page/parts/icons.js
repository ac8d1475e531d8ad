// Line icons on a 24-unit grid.

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const PATHS = {
  add: "M12 5v14M5 12h14",
  beside: "M4 5h16v14H4zM14 5v14",
  cards: "M4 9h13v11H4zM8 9V5h13v11h-4",
  check: "M5 13l4.5 4.5L19 7",
  classes: "M9 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M3 20v-1a5 5 0 0 1 5-5h2a5 5 0 0 1 5 5v1M15.5 5.4a3 3 0 0 1 0 5.2M18 14.4a5 5 0 0 1 3 4.6v1",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  document: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h4",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  flagged: "M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.1",
  info: `${RING}M12 11v5.5M12 7.7v.1`,
  library: "M4 4h4v16H4zM8 7h4v13H8zM14 6.5l3.5-1L21 19l-3.5 1z",
  memory: "M7 4h10v17l-5-4-5 4z",
  menu: "M4 7h16M4 12h16M4 17h16",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM6 11a6 6 0 0 0 12 0M12 17v4",
  next: "M9 6l6 6-6 6",
  pause: "M9 6v12M15 6v12",
  photo: "M3.5 8h4L9 5.5h6L16.5 8h4v11h-17zM12 10a3.2 3.2 0 1 0 0 6.4 3.2 3.2 0 0 0 0-6.4",
  plan: "M4 6h16v14H4zM4 10.5h16M8.5 3.5v4M15.5 3.5v4",
  play: "M8 5l11 7-11 7z",
  quiz: `${RING}M9.5 9.7a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.9M12 16.7v.1`,
  readiness: "M5 20v-7M12 20V4M19 20V9",
  reasoning: "M9.5 20.5h5M9 17c0-3-3-3.5-3-7.5a6 6 0 0 1 12 0c0 4-3 4.5-3 7.5z",
  send: "M12 19V5M6 11l6-6 6 6",
  settings: "M4 8h9M17 8h3M4 16h3M11 16h9M15 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4M9 14a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  speak: "M4 9.5h3.5L12 5.5v13l-4.5-4H4zM15.5 9a4 4 0 0 1 0 6M18 6.5a7.5 7.5 0 0 1 0 11",
  stop: "M7 7h10v10H7z",
  today:
    "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  trace: "M4 6h7M8 12h8M13 18h7",
  trash: "M4 7h16M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  upload: "M12 16V5M7.5 9L12 4.5 16.5 9M5 20h14",
  verified: `${RING}M8 12.5l2.8 2.8L16 9.5`,
};
const SVG = "http://www.w3.org/2000/svg";

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name] ?? PATHS.document);
  return svg;
}
