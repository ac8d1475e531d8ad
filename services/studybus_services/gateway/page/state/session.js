// Who is signed in, which course is chosen, and what this browser keeps for them.

import { get, identity } from "./api.js";
import { tell } from "./news.js";

export const session = { learner: "", course: "", courses: [] };

/** Storage may be full or forbidden, and the page must work without it. */
export function keeper(storage, prefix) {
  return {
    get(name, otherwise) {
      try {
        return JSON.parse(window[storage].getItem(prefix() + name)) ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    set(name, value) {
      try {
        if (value) window[storage].setItem(prefix() + name, JSON.stringify(value));
        else window[storage].removeItem(prefix() + name);
      } catch {}
    },
  };
}

const ofLearner = () => `studybus/${session.learner}/`;
export const kept = keeper("localStorage", ofLearner);
export const keptForAll = keeper("localStorage", () => "studybus/");
export const keptInTab = keeper("sessionStorage", ofLearner);

export async function openSession() {
  Object.assign(session, await get("session"));
  identity["Studybus-Learner"] = session.learner;
  keptForAll.set("signed-out", false);
  session.course = kept.get("course", "");
}

/** The engine can change while the page is open. A sign-in that has ended is noticed by the call itself. */
export async function refreshSession() {
  const { engine } = (await get("session").catch(() => null)) ?? session;
  if (engine === session.engine) return;
  session.engine = engine;
  tell("engine");
}

export function chooseCourse(course) {
  kept.set("course", (session.course = course));
  tell("course");
}

export async function refreshCourses() {
  const listed = await get("courses").catch(() => null);
  if (!listed) return;
  session.courses = listed.courses.map((course) => course.name);
  if (session.course && !session.courses.includes(session.course)) chooseCourse("");
  tell("courses");
}
