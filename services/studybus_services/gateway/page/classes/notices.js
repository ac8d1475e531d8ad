// What members and teachers are told of each other.

import { h } from "../parts/dom.js";
import { notice } from "../parts/feedback.js";

export const whatTheTeacherSees = () =>
  notice(
    "plain",
    h("p", h("strong", "The teacher sees assigned work only: "), "your name, and your answers, marks, times and disputes on it."),
    h("p", "They never see your threads, notes, cards, plans or memory."),
  );

export const whatMembersSee = () =>
  h(
    "p.muted",
    "You see members’ names and their results on assigned work, never their threads, notes or memory. They are told so.",
  );
