// The API words its errors for programmers and terminals too. This leaves what a learner at the page can use.

const FOR_A_TERMINAL = /`(?:studybus|ollama|--|Authorization)[^`]*`|\b(?:STUDYBUS|ANTHROPIC|OLLAMA)_[A-Z_]+/;
const NAMED_BY_ID = /\b(request|thread|artifact|card|quiz|plan|task|document|passage|fact) [0-9a-f]{12,}\b/gi;
const INVALID = /^(?:That|The [\w ]+) is not valid: (.*)\.$/s;
const CAUSES = [
  [/^String should have at most (\d+) characters?/, (most) => `can be at most ${Number(most).toLocaleString()} characters`],
  [/^(?:String should have at least 1 character|Field required)/, () => "cannot be empty"],
  [/^Input should be less than or equal to (\S+)/, (most) => `can be at most ${most}`],
  [/^Input should be greater than or equal to (\S+)/, (least) => `must be at least ${least}`],
  [/^Input should be (greater|less) than (\S+)/, (side, bound) => `must be ${side} than ${bound}`],
];
const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

function fault(text) {
  const [, path = "", cause] = text.match(/^(?:([\w.[\]-]+): )?(.*)$/s);
  if (path.startsWith("path.")) return "That link leads nowhere.";
  const name = path.split(".").findLast((part) => /^[a-z_]+$/.test(part) && part !== "body");
  const field = name ? `the ${name.replaceAll("_", " ")}` : "that";
  for (const [form, words] of CAUSES)
    if (form.test(cause)) return sentence(`${field} ${words(...cause.match(form).slice(1))}`);
  // Our own validators write in lower case, and for people.
  return sentence(/^[a-z]/.test(cause) ? `${field} is not valid: ${cause}` : `${field} is not valid`);
}

export function plainly(message) {
  const faults = message.match(INVALID)?.[1].split(/; (?=[\w.[\]-]+: )/);
  const said = (faults ? [...new Set(faults.map(fault))].join(" ") : message)
    .replace(/ \([^()]*\)/g, (aside) => (FOR_A_TERMINAL.test(aside) ? "" : aside))
    .replace(NAMED_BY_ID, (_, kind) => (/^[A-Z]/.test(kind) ? `A ${kind.toLowerCase()}` : `${kind} of that name`));
  const kept = said.split(/(?<=[.?!]) +/).flatMap((whole) => {
    if (!FOR_A_TERMINAL.test(whole)) return whole;
    const [opening] = whole.split(/[;:] |, or /);
    return FOR_A_TERMINAL.test(opening) || /^(Check|Set|Run)\b/.test(whole) ? [] : `${opening}.`;
  });
  return kept.join(" ") || "That did not work. Whoever set up studybus can find the cause in its log.";
}

/** An error of the API or of an event, or null. */
export const plainError = (error) => error && { ...error, message: plainly(error.message) };
