// node ask.js NATS_URL "Explain mitosis" [REQUEST_ID]
// Prints the request's `finished` event. It uses only what docs/bus.md describes.
import { randomUUID } from "node:crypto";
import { connect } from "nats";

const [address, text, id = randomUUID()] = process.argv.slice(2);
const learner = "me";

// This client does not read credentials from a URL by itself.
const url = new URL(address);
const [user, pass] = [url.username, url.password].map(decodeURIComponent);
const nats = await connect({ servers: url.host, ...(pass ? { user, pass } : user ? { token: user } : {}) });

const { promise: outcome, resolve } = deferred();
let after = 0;

function hear(event) {
  if (event.type === "agent" && event.state === "active") console.error(`${event.agent} is working`);
  if (event.type === "approval" && event.state === "pending") console.error(`${event.action.name} needs approval`);
  if (event.type === "finished") resolve(event);
}

// Live events are lost while disconnected, and a repeated id emits none. Replay has them all.
async function catchUp() {
  for (let more = true; more; ) {
    const query = JSON.stringify({ after });
    const reply = await nats.request(`studybus.v1.replay.${learner}.${id}`, query, { timeout: 10_000 });
    for (const event of reply.json()) {
      after = event.seq;
      if (event.type === "finished") resolve(event);
    }
    more = reply.headers?.has("Studybus-More");
  }
}

function deferred() {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
}

nats.subscribe(`studybus.v1.events.${learner}.${id}.*`, { callback: (error, message) => error || hear(message.json()) });
await nats.jetstream().publish(`studybus.v1.requests.${learner}`, JSON.stringify({ id, text }), {
  msgID: `${learner}/${id}`,
});
const polling = setInterval(() => catchUp().catch(() => {}), 2000);

const finished = await outcome;
clearInterval(polling);
await nats.close();
console.log(JSON.stringify(finished, null, 2));
process.exitCode = finished.status === "done" ? 0 : 1;
