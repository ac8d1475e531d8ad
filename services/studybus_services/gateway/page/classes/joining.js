// Where a class's link leads: what it is, what its teacher sees, and the choice to join.

import { button, h, own, screen } from "../parts/dom.js";
import { notice } from "../parts/feedback.js";
import { post } from "../state/api.js";
import { session } from "../state/session.js";
import { changed } from "../state/uploads.js";
import { whatTheTeacherSees } from "./notices.js";

export async function joinScreen(code = "") {
  const back = (label) => h("a.button", { href: "#/classes" }, label);
  let invitation;
  try {
    invitation = await post("invitation", { code });
  } catch (error) {
    if (![403, 404].includes(error.status)) throw error;
    return screen("Join a class", null, notice("bad", h("p", error.message)), h("div.actions", back("Your classes")));
  }
  if (invitation.joined) location.replace(`#/class/${invitation.joined}`);

  async function join() {
    const { id } = await post("memberships", { code });
    changed();
    location.replace(`#/class/${id}`);
  }
  return screen(
    ["Join ", own(invitation.name)],
    ["Taught by ", own(invitation.teacher_name)],
    h(
      "div.card.stack",
      h("p", "You get the class’s material and assignments. Notes that you add to the course stay private."),
      whatTheTeacherSees(),
      h("p.muted", "You will join as ", own(session.name || session.learner), ", and can leave at any time."),
      h("div.actions", button(".primary", "Join the class", join), back("Not now")),
    ),
  );
}
