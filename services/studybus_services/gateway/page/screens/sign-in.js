// The ways in: the school's own login, or a token traded for a cookie.

import { button, field, fill, form, h } from "../parts/dom.js";
import { problem } from "../parts/feedback.js";
import { post, signingIn } from "../state/api.js";
import { keptForAll } from "../state/session.js";

const FAILURES = {
  lapsed: "That sign-in took too long, or began in another browser. Please sign in again.",
  refused: "You were not signed in. If you did not cancel, ask whoever runs this server.",
  down: "The sign-in could not be finished just now. Try again in a moment.",
};

/** Why the last login failed, told once. */
const failure = FAILURES[new URLSearchParams(location.search).get("login")];
if (failure) history.replaceState(null, "", location.pathname + location.hash);

export function signInScreen(onSignedIn) {
  const refusal = h("div", { role: "alert" }, failure && problem({ status: 401, message: failure }));
  const refuse = (error) => fill(refusal, problem(error));
  const ways = h("div.stack");
  const token = (first) => tokenForm(first, onSignedIn, refuse);

  async function logIn() {
    // After a sign-out the provider must ask who is there: this may be a shared computer.
    const afresh = keptForAll.get("signed-out", false);
    await signingIn("login", { place: location.hash, afresh }).then(({ url }) => location.assign(url), refuse);
  }

  function offer({ login }) {
    if (login)
      fill(
        ways,
        button(".primary", "Sign in with your school account", logIn),
        h("details", h("summary", "Use a token"), token(false)),
      );
    else fill(ways, token(true));
    ways.querySelector("button, input").focus();
  }

  signingIn("").then(offer, () => offer({ login: false }));
  const brand = h("p.brand", h("img", { src: "page/icon.svg", alt: "" }), "studybus");
  return h("div.card.stack.sign-in", brand, h("h1", "Sign in"), ways, refusal);
}

function tokenForm(first, onSignedIn, refuse) {
  return form(
    ".stack",
    ({ token }) => post("session", { token }).then(onSignedIn, refuse),
    field("Your token", h("input", { name: "token", type: "password", required: true, autocomplete: "current-password" })),
    h(first ? "button.primary" : "button", "Sign in"),
    h("p.muted", "Ask whoever runs this server for one."),
  );
}
