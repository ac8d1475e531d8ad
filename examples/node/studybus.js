// A small client. It uses only what docs/bus.md describes.
import { randomUUID } from "node:crypto";
import { connect } from "nats";

export async function open(address, learner = "me") {
  // This NATS client does not read credentials from a URL by itself.
  const url = new URL(address);
  const [user, pass] = [url.username, url.password].map(decodeURIComponent);
  const nats = await connect({ servers: url.host, ...(pass ? { user, pass } : user ? { token: user } : {}) });

  // Gives the request's `finished` event.
  async function ask({ id = randomUUID(), ...request }, onEvent = () => {}) {
    let finish;
    const outcome = new Promise((resolve) => (finish = resolve));
    const hear = (event) => (event.type === "finished" ? finish(event) : onEvent(event));

    // Live events are lost while disconnected, and a repeated id emits none. Replay has them all.
    let after = 0;
    async function catchUp() {
      for (let more = true; more; ) {
        const query = JSON.stringify({ after });
        const reply = await nats.request(`studybus.v1.replay.${learner}.${id}`, query, { timeout: 10_000 });
        for (const event of reply.json()) {
          after = event.seq;
          if (event.type === "finished") finish(event);
        }
        more = reply.headers?.has("Studybus-More");
      }
    }

    const callback = (error, message) => error || hear(message.json());
    const events = nats.subscribe(`studybus.v1.events.${learner}.${id}.*`, { callback });
    const body = JSON.stringify({ id, ...request });
    await nats.jetstream().publish(`studybus.v1.requests.${learner}`, body, { msgID: `${learner}/${id}` });
    const polling = setInterval(() => catchUp().catch(() => {}), 2000);
    const finished = await outcome;
    clearInterval(polling);
    events.unsubscribe();
    return finished;
  }

  async function call(name, body = {}, seconds = 60) {
    const subject = `studybus.v1.calls.${learner}.${name}`;
    const reply = (await nats.request(subject, JSON.stringify(body), { timeout: seconds * 1000 })).json();
    if (reply.error) throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
    return reply;
  }

  return { ask, call, close: () => nats.close() };
}
