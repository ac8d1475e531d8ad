// Which plan's task a request was started for, so that finishing its quiz ticks the task.

import { patch } from "./api.js";
import { tell } from "./news.js";

const key = (request) => `task-of-${request}`;

export const startedFor = (run, task) => localStorage.setItem(key(run.id), task.id);

export async function finishTask(request) {
  const task = localStorage.getItem(key(request));
  if (!task) return;
  localStorage.removeItem(key(request));
  // The plan may have been replaced since, and then there is nothing to tick.
  await patch(`tasks/${task}`, { completed: true }).then(
    () => tell("plans"),
    () => {},
  );
}
