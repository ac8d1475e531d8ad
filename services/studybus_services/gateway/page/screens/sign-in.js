// Trading a token for a cookie.

import { field, fill, form, h } from "../parts/dom.js";
import { problem } from "../parts/feedback.js";
import { post } from "../state/api.js";

export function signInScreen(onSignedIn) {
  const refusal = h("div", { role: "alert" });
  return form(
    ".card.stack.sign-in",
    ({ token }) => post("session", { token }).then(onSignedIn, (error) => fill(refusal, problem(error))),
    h("p.brand", h("img", { src: "page/icon.svg", alt: "" }), "studybus"),
    h("h1", "Sign in"),
    field(
      "Your token",
      h("input", {
        name: "token",
        type: "password",
        required: true,
        autofocus: true,
        autocomplete: "current-password",
      }),
    ),
    refusal,
    h("button.primary", "Sign in"),
    h("p.muted", "Ask whoever runs this server for one."),
  );
}
