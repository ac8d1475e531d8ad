// Numbers, dates and names as people say them.

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const seconds = (value) => (value < 1 ? `${Math.round(value * 1000)} ms` : `${value.toFixed(1)} s`);
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

/** A date with no time is the learner's day, whatever this browser's zone. */
export function day(date, options = { weekday: "short", day: "numeric", month: "short" }) {
  return new Date(`${date}T12:00Z`).toLocaleDateString(undefined, { ...options, timeZone: "UTC" });
}

export function countdown(today, exam) {
  const days = Math.round((new Date(exam) - new Date(today)) / 86_400_000);
  return ["Exam today", "Exam tomorrow"][days] ?? `Exam in ${days} days`;
}

export function cost(usd) {
  if (usd === null) return "unknown";
  return usd ? `$${usd.toFixed(usd < 0.1 ? 4 : 2)}` : "$0";
}

export const heading = (section) => section.section?.split(" > ").at(-1) || section.document;

export const ENGINES = { claude: "Claude", openai: "Your own model", offline: "Offline engine" };
