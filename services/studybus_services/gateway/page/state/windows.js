// Keeping this browser's windows in step. Storage events reach them on plain HTTP too.

import { newId, signingIn } from "./api.js";
import { on, tell } from "./news.js";
import { keeper, keptForAll, refreshSession, session } from "./session.js";

const NEWS = "news";
const ofWindow = keeper("sessionStorage", () => "studybus/");

export const tellOtherWindows = (topic) => keptForAll.set(NEWS, { topic, id: newId() });

/** Tells "stale" whenever something may have changed out of this window's sight. */
export function watchOtherWindows() {
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== `studybus/${NEWS}` || !newValue) return;
    if (JSON.parse(newValue).topic === "signed-out") leave({ forGood: true });
    else tell("stale");
  });
  document.addEventListener("visibilitychange", () => document.hidden || tell("stale"));
  addEventListener("pageshow", ({ persisted }) => persisted && tell("stale"));
  on("stale", refreshSession);
  on("signed-out", (code) => leave({ forGood: code === "other_learner" }));
}

export async function signOut() {
  const { url } = await signingIn("logout", {});
  keptForAll.set("signed-out", true);
  tellOtherWindows("signed-out");
  leave({ forGood: true, by: url });
}

/** True once after leaving: the cookie may by now be another learner's, and this window must not slip into it. */
export function mustSignIn() {
  const must = ofWindow.get("left", false);
  ofWindow.set("left", false);
  return must;
}

/** A sign-in that only lapsed keeps its place, and what was half typed. */
function leave({ forGood, by }) {
  if (session.ended) return;
  session.ended = true;
  document.body.hidden = true;
  if (!forGood) return location.reload();
  addEventListener("pagehide", () => (sessionStorage.clear(), ofWindow.set("left", true)));
  location.replace(by ?? location.pathname);
}
