// What the page says of its work: progress, warnings and errors.

import { byId, make } from "./dom.js";

const [bar, messages] = [byId("progress", HTMLProgressElement), byId("messages", HTMLElement)];
let jobs = 0;

export function clear(): void {
  messages.replaceChildren();
}

export function say(kind: "warning" | "error", text: string): void {
  const isSaid = [...messages.children].some((message) => message.textContent === text);
  if (!isSaid) messages.append(make("p", kind, text));
}

export function progress(share: number): void {
  bar.value = share;
}

/** Shows that `job` is running, and its error as one about `subject`. */
export function run(subject: string, job: () => Promise<void>): void {
  jobs += 1;
  bar.hidden = false;
  bar.removeAttribute("value");
  job()
    .catch((error: unknown) => {
      if (error instanceof Error && error.name === "AbortError") return;
      const message = error instanceof Error ? error.message : String(error);
      const hint = message.startsWith("damaged") ? "; `plypack repair` may mend it" : "";
      say("error", `${subject}: ${message}${hint}`);
    })
    .finally(() => (bar.hidden = --jobs === 0));
}
