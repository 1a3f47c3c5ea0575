// One request to a web server, tried again where that may help.

import { PlypackError } from "./error.js";

/** How long a server may be silent. */
const PATIENCE_MS = 30_000;
/** How often in a row a request is tried, and the first pause. Each pause is twice the last. */
const TRIES = 5;
const PAUSE_MS = 100;
/** A server that asks for a longer pause is not waited for. */
const LONGEST_PAUSE_MS = 120_000;

export interface Answer {
  /** 200, 206 or 416. */
  status: number;
  headers: Headers;
  body: Blob;
}

/** An address without its password and its query, which may be signed. */
export function shown(url: URL): string {
  return url.origin + url.pathname;
}

/** Seconds, or a date (RFC 9110, section 10.2.3). */
function retryAfter(headers: Headers): number | undefined {
  const value = headers.get("Retry-After")?.trim() ?? "";
  const pause = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(pause) ? undefined : Math.max(pause, 0);
}

/** The answer to one try, whatever its status. `fetch` refuses an address with a password, so that goes into a header. */
async function attempt(url: URL, range: string | undefined): Promise<Answer> {
  const [target, headers, stop] = [new URL(url), new Headers(), new AbortController()];
  if (url.username !== "" || url.password !== "") {
    const bytes = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
      String.fromCharCode(parseInt(hex, 16)),
    );
    headers.set("Authorization", `Basic ${btoa(bytes)}`);
    target.username = target.password = "";
  }
  if (range !== undefined) headers.set("Range", range);
  const wait = () => setTimeout(() => stop.abort(), PATIENCE_MS);
  let timer = wait();
  try {
    const cache = range === undefined ? "default" : "no-store";
    const response = await fetch(target, { headers, cache, signal: stop.signal });
    const [reader, parts] = [response.body?.getReader(), [] as BlobPart[]];
    // A part of encoded content cannot be decoded, and is of no use.
    if (response.status === 206 && isEncoded(response.headers)) await reader?.cancel().catch(() => undefined);
    else {
      for (let part; (part = (await reader?.read())?.value) !== undefined; timer = wait()) {
        clearTimeout(timer);
        parts.push(part);
      }
    }
    return { status: response.status, headers: response.headers, body: new Blob(parts) };
  } finally {
    clearTimeout(timer);
  }
}

export function isEncoded(headers: Headers): boolean {
  return (headers.get("Content-Encoding") ?? "identity").toLowerCase() !== "identity";
}

/** Each request starts at `url`, since the target of a redirect may be signed for one range or a few minutes only. */
export async function request(url: URL, range?: string): Promise<Answer> {
  for (let tried = 1; ; tried++) {
    const answer = await attempt(url, range).catch(() => undefined);
    if (answer && [200, 206, 416].includes(answer.status)) return answer;
    const mayPass = !answer || answer.status >= 500 || [408, 429].includes(answer.status);
    const pause = (answer && retryAfter(answer.headers)) ?? PAUSE_MS << (tried - 1);
    if (!mayPass || tried === TRIES || pause > LONGEST_PAUSE_MS) {
      const lost = "the connection failed or was lost, or the server does not let other sites read it";
      const why = answer ? `the server answers ${answer.status}` : lost;
      throw new PlypackError("io", `${shown(url)} could not be fetched: ${why}`);
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
