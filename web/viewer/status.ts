// What the page says of its work. Each message has a subject, and goes when the page leaves that subject.

import { byId, make } from "./dom.js";

const [loading, messages] = [byId("loading", HTMLElement), byId("messages", HTMLElement)];

export type Subject = "archive" | "list" | "game" | "saving";

export function clear(subject: Subject): void {
  messages.querySelectorAll(`[data-subject=${subject}]`).forEach((message) => message.remove());
}

export function say(subject: Subject, kind: "warning" | "error", text: string): void {
  if ([...messages.children].some((message) => message.firstChild?.textContent === text)) return;
  const close = Object.assign(make("button", "", "×"), { ariaLabel: "Close this message" });
  const message = messages.appendChild(make("p", kind, make("span", "", text), close));
  message.dataset.subject = subject;
  close.addEventListener("click", () => message.remove());
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A share of some work as " 42%", to follow its name. It is left out at the start, and never reads as finished. */
export function percent(share: number): string {
  return share >= 0.01 ? ` ${Math.min(Math.floor(100 * share), 99)}%` : "";
}

/** Says what is going on until `job` is done. */
export async function during<T>(what: string | HTMLElement, job: Promise<T>): Promise<T> {
  const line = loading.appendChild(typeof what === "string" ? make("p", "", `${what}…`) : what);
  return job.finally(() => line.remove());
}
