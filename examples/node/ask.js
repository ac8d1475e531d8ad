// node ask.js NATS_URL "Explain mitosis" [REQUEST_ID]
// Prints the request's `finished` event.
import { open } from "./studybus.js";

const [address, text, id] = process.argv.slice(2);
const bus = await open(address);

const finished = await bus.ask({ id, text }, (event) => {
  if (event.type === "agent" && event.state === "active") console.error(`${event.agent} is working`);
  if (event.type === "approval" && event.state === "pending") console.error(`${event.action.name} needs approval`);
});

await bus.close();
console.log(JSON.stringify(finished, null, 2));
process.exitCode = finished.status === "done" ? 0 : 1;
