// The worker's long jobs, which take turns and can be stopped.

/** Of each kind, one job runs at a time. `names` are those of the explorer's best games. */
export type Job = "archive" | "search" | "list" | "game" | "tree" | "names" | "save";

/** A job lets other requests in this often. */
const TURN_MS = 40;

const running = new Map<Job, AbortController>();
let turnStart = 0;

export function stop(job: Job): void {
  running.get(job)?.abort();
}

export function stopAll(): void {
  for (const job of running.keys()) stop(job);
}

/** Stops the last job of this kind, and gives the signal for the next. */
export function start(job: Job): AbortSignal {
  stop(job);
  const controller = new AbortController();
  running.set(job, controller);
  return controller.signal;
}

/** Comes between two steps of a job. If the turn is over, it calls `report` and lets the page's requests in. */
export async function pause(report?: () => unknown): Promise<void> {
  if (performance.now() < turnStart + TURN_MS) return;
  report?.();
  // Unlike a timer, a message is not delayed by some milliseconds.
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  turnStart = performance.now();
}
