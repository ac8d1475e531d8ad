// A side of a card. It may hold bold, code and maths, but what a learner types is otherwise shown as typed.

import { prose } from "./prose.js";

const VERBATIM = /(```[^]*?```|`[^`\n]+`|\$\$[^$]+\$\$|\$(?!\s)[^$\n]+(?<!\s)\$(?!\d)|\\[([][^]+?\\[)\]])/;

function asTyped(text) {
  const escaped = (piece, at) =>
    at % 2
      ? piece
      : piece
          .replace(/(?<=[\p{L}\p{N})])\*+(?=[\p{L}\p{N}(])|(?<!\\)_+|&(?=#?\w+;)/gu, (marks) => marks.replace(/./g, "\\$&"))
          .replace(/^( *\d+)([.)])/gm, "$1\\$2")
          .replace(/^( *)([#>+]|[-*=~]+ *$)/gm, "$1\\$2")
          .replace(/(?<=[^\n])\n(?!\n)/g, "  \n");
  return text.split(VERBATIM).map(escaped).join("");
}

export const cardSide = (text) => prose(asTyped(text));
