// Files on web servers.

import { PlypackError } from "./error.js";
import type { Source } from "./source.js";

/** The first request asks for so much, which tells the length. The library reads in chunks of this size. */
const HEAD_BYTES = 64 << 10;
/** A file ends with the checksum of its last index. */
const TRAILER_BYTES = 8;

async function reaching<T>(url: URL, work: Promise<T>): Promise<T> {
  return work.catch((cause: unknown) => {
    const why = "the connection failed, or the server does not let other sites read it";
    throw new PlypackError("io", `${url.href} could not be fetched: ${why}`, { cause });
  });
}

async function request(url: URL, init: RequestInit = {}): Promise<Response> {
  const response = await reaching(url, fetch(url, init));
  if (response.status === 416) throw new PlypackError("io", `${url.href} is empty, or has shrunk`);
  if (!response.ok) throw new PlypackError("io", `${url.href}: the server answers ${response.status}`);
  return response;
}

function requestRange(url: URL, start: number, end: number): Promise<Response> {
  return request(url, { headers: { Range: `bytes=${start}-${end - 1}` }, cache: "no-store" });
}

async function body(url: URL, response: Response): Promise<Uint8Array> {
  return new Uint8Array(await reaching(url, response.arrayBuffer()));
}

export async function download(url: URL): Promise<Uint8Array> {
  return body(url, await request(url));
}

function validator(response: Response): string | null {
  return response.headers.get("ETag") ?? response.headers.get("Last-Modified");
}

/** The file in ranges, or all of it if the server sends no ranges or hides their header from other sites. */
export async function remote(url: URL): Promise<Source | Blob> {
  const first = await requestRange(url, 0, HEAD_BYTES);
  if (first.status !== 206) return reaching(url, first.blob());
  const head = await body(url, first);
  const size = Number(/^bytes 0-\d+\/(\d+)$/.exec(first.headers.get("Content-Range") ?? "")?.[1]);
  if (Number.isNaN(size)) return reaching(url, (await request(url)).blob());

  const changed = () => new PlypackError("io", `${url.href} changed on the server while it was read; try again`);
  let trailer: string | undefined;
  const read = async (start: number, end: number): Promise<Uint8Array> => {
    if (end <= head.length) return head.subarray(start, end);
    const response = await requestRange(url, start, end);
    const bytes = await body(url, response);
    const isRange = response.headers.get("Content-Range") === `bytes ${start}-${end - 1}/${size}`;
    if (!isRange || validator(response) !== validator(first)) throw changed();
    if (bytes.length !== end - start) throw new PlypackError("io", `the connection to ${url.host} was lost; try again`);
    if (end === size && bytes.length >= TRAILER_BYTES) {
      const sent = bytes.subarray(-TRAILER_BYTES).join();
      if ((trailer ??= sent) !== sent) throw changed();
    }
    return bytes;
  };
  return { size, read, check: () => read(Math.max(0, size - TRAILER_BYTES), size) };
}
