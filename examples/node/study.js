// node study.js NATS_URL FILE TOPIC
// Adds a file, asks for a quiz on it, and takes the answers from standard input.
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { open } from "./studybus.js";

const PART_BYTES = 512 * 1024; // In base64 it still fits a message.
const [address, file, topic] = process.argv.slice(2);
const bus = await open(address);

async function add(path) {
  const [name, content] = [basename(path), await readFile(path)];
  if (content.length <= PART_BYTES) return bus.call("add-document", { name, base64: content.toString("base64") }, 600);
  const parts = [];
  for (let start = 0; start < content.length; start += PART_BYTES) {
    parts.push((await bus.call("upload-part", { base64: content.toString("base64", start, start + PART_BYTES) })).part);
  }
  return bus.call("add-document", { name, parts }, 600);
}

try {
  const { document, change } = await add(file);
  console.log(`${document.name}: ${change}`);

  const finished = await bus.ask({ steps: [{ agent: "quiz", topic, count: 2 }] });
  if (finished.error) throw new Error(finished.error.message);
  const [quiz] = finished.artifacts;

  const typed = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  for (const [index, { question, options }] of quiz.questions.entries()) {
    console.log([question, ...options.map((option, at) => `  ${"ABCD"[at]}. ${option}`)].join("\n"));
    const { value: choice, done } = await typed.next();
    if (done) break;
    const graded = await bus.call("answer", { quiz: quiz.id, number: index + 1, choice, attempt: randomUUID() });
    console.log(graded.correct ? "Right." : `No: ${graded.answer}`, `${graded.score.correct} of ${graded.score.total}`);
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  process.stdin.destroy();
  await bus.close();
}
