// One request to a web server, tried once.

/** How long a server may be silent. */
const SILENCE_MS = 30_000;

export interface Answer {
  status: number;
  headers: Headers;
  body: Blob;
  /** False if the connection was lost within the body, which then holds what did arrive. */
  isComplete: boolean;
}

/** An address without its password and its query, which may be signed. */
export function shown(url: URL): string {
  return url.origin + url.pathname;
}

export function isEncoded(headers: Headers): boolean {
  return (headers.get("Content-Encoding") ?? "identity").toLowerCase() !== "identity";
}

/** Caches turn strong tags into weak ones, so the two count alike. Encoded content has a tag of its own. */
function validator({ headers }: Answer): string | undefined {
  return isEncoded(headers) ? undefined : (headers.get("ETag") ?? headers.get("Last-Modified"))?.replace(/^W\//, "");
}

/** Whether the headers of two answers show that the file has changed between them. */
export function hasChanged(before: Answer, after: Answer): boolean {
  const [old, now] = [validator(before), validator(after)];
  return old !== undefined && now !== undefined && old !== now;
}

/** The bytes that a partial answer promises. `size` is the file's length, or NaN if the server does not tell it. */
export function sentRange({ status, headers, body }: Answer): { start: number; end: number; size: number } | undefined {
  const found = /^bytes (\d+)-(\d+)\/(\d+|\*)$/.exec(headers.get("Content-Range") ?? "");
  if (status !== 206 || !found || body.size === 0) return undefined;
  return { start: Number(found[1]), end: Number(found[2]) + 1, size: Number(found[3]) };
}

/** `fetch` refuses an address with a password, so the password goes into a header. */
function withoutPassword(url: URL, headers: Headers): URL {
  const target = new URL(url);
  if (url.username !== "" || url.password !== "") {
    const bytes = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
      String.fromCharCode(parseInt(hex, 16)),
    );
    headers.set("Authorization", `Basic ${btoa(bytes)}`);
    target.username = target.password = "";
  }
  return target;
}

/** The answer, whatever its status, or undefined if none came. It fails only if the signal is aborted. */
export async function request(url: URL, range?: string, signal?: AbortSignal): Promise<Answer | undefined> {
  signal?.throwIfAborted();
  const headers = new Headers(range === undefined ? {} : { Range: range });
  const target = withoutPassword(url, headers);
  const connection = new AbortController();
  const close = () => connection.abort();
  signal?.addEventListener("abort", close);
  let timer = setTimeout(close, SILENCE_MS);
  let response: Response | undefined;
  const parts: BlobPart[] = [];
  let isComplete = true;
  try {
    const cache = range === undefined ? "default" : "no-store";
    response = await fetch(target, { headers, cache, signal: connection.signal });
    const reader = response.body?.getReader();
    // An error's page is of no use, and a part of encoded content cannot be decoded.
    if (!response.ok || (response.status === 206 && isEncoded(response.headers))) {
      await reader?.cancel().catch(() => undefined);
    } else {
      for (let part; (part = (await reader?.read())?.value) !== undefined; timer = setTimeout(close, SILENCE_MS)) {
        clearTimeout(timer);
        parts.push(part);
      }
    }
  } catch {
    signal?.throwIfAborted();
    isComplete = false;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", close);
  }
  return response && { status: response.status, headers: response.headers, body: new Blob(parts), isComplete };
}
