// Files on web servers.

import { PlypackError } from "./error.js";
import { type Answer, isEncoded, request, shown } from "./request.js";
import type { Source } from "./ranges.js";

/** The first request asks for so much, which tells the length. The library reads in chunks of this size. */
const HEAD_BYTES = 64 << 10;
/** A file ends with the checksum of its last index. */
const TRAILER_BYTES = 8;
/** How often in a row a server may ignore a range before the whole file is taken. A cache may do so once. */
const MOST_IGNORED_RANGES = 2;

async function bytesOf(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

export async function download(url: URL): Promise<Uint8Array> {
  return bytesOf((await request(url)).body);
}

/** Caches turn strong tags into weak ones, so the two count alike. Encoded content has a tag of its own. */
function validator({ headers }: Answer): string | undefined {
  return isEncoded(headers) ? undefined : (headers.get("ETag") ?? headers.get("Last-Modified"))?.replace(/^W\//, "");
}

/** Where a partial answer's bytes start, and the length of the file, which is NaN if the server does not tell it. */
function sentRange({ status, headers, body }: Answer): { start: number; size: number } | undefined {
  const found = /^bytes (\d+)-\d+\/(\d+|\*)$/.exec(headers.get("Content-Range") ?? "");
  return status === 206 && found && body.size > 0 ? { start: Number(found[1]), size: Number(found[2]) } : undefined;
}

async function whole(url: URL, answer: Answer): Promise<Blob> {
  return (answer.status === 200 ? answer : await request(url)).body;
}

/** The file in ranges, or all of it if the server sends no ranges or hides their header from other sites. */
export async function remote(url: URL): Promise<Source | Blob> {
  const first = await request(url, `bytes=0-${HEAD_BYTES - 1}`);
  if (first.status === 416) return new Blob();
  const sent = sentRange(first);
  if (sent?.start !== 0 || Number.isNaN(sent.size)) return whole(url, first);
  const { size } = sent;
  const changed = () => new PlypackError("io", `${shown(url)} changed on the server while it was read; try again`);
  // The start of the file, or all of it once the server has sent that.
  let known = first.body;
  let trailer: string | undefined;

  /** At least one byte from `start` on. */
  const part = async (start: number, end: number): Promise<Blob> => {
    for (let ignored = 1; end > known.size; ignored++) {
      const answer = await request(url, `bytes=${start}-${end - 1}`);
      const [range, now, before] = [sentRange(answer), validator(answer), validator(first)];
      const isOther = now !== undefined && before !== undefined && now !== before;
      if (answer.status === 416 || isOther || (range && !Number.isNaN(range.size) && range.size !== size))
        throw changed();
      if (range && range.start <= start && start < range.start + answer.body.size) {
        return answer.body.slice(start - range.start, end - range.start);
      }
      if (answer.status === 200 || ignored >= MOST_IGNORED_RANGES) {
        const all = await whole(url, answer);
        if (all.size !== size) throw changed();
        known = all;
      }
    }
    return known.slice(start, end);
  };

  const read = async (start: number, end: number): Promise<Uint8Array> => {
    let blob = new Blob();
    while (start + blob.size < end) blob = new Blob([blob, await part(start + blob.size, end)]);
    const bytes = await bytesOf(blob);
    if (end === size && bytes.length >= TRAILER_BYTES) {
      const last = bytes.subarray(-TRAILER_BYTES).join();
      if ((trailer ??= last) !== last) throw changed();
    }
    return bytes;
  };
  return { size, read, check: () => read(Math.max(0, size - TRAILER_BYTES), size) };
}
