// How the package waits for a server, and resumes a download.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open } from "plypack";

import { frozen, sendRange, serve } from "./common.js";

const archive = Buffer.concat([frozen("3/many-players-fast.plp"), frozen("3/blocks-fast.plp")]);
const expected = await (await open(archive)).game(2);
const SILENCE_MS = 30_000;

/**
 * Stands in for the network and the clock, so that minutes take no time. `fault` may give a failure in place of a
 * range. The result lists the pauses between tries.
 */
function simulate(t, fault) {
  const pauses = [];
  let now = 0;
  let endSilence;
  t.mock.method(performance, "now", () => now);
  t.mock.method(globalThis, "setTimeout", (callback, milliseconds) => {
    const elapse = () => ((now += milliseconds), callback());
    if (milliseconds === SILENCE_MS) endSilence = elapse;
    else setImmediate(elapse, pauses.push(milliseconds));
  });
  t.mock.method(globalThis, "fetch", async (_, { headers, signal }) => {
    const failure = fault();
    if (failure === "silent") endSilence();
    signal.throwIfAborted();
    if (failure === "refused") throw new TypeError("fetch failed");
    if (failure) return new Response(null, failure);
    const [first, last] = headers.get("Range").match(/\d+/g).map(Number);
    const range = { "Content-Range": `bytes ${first}-${last}/${archive.length}` };
    return new Response(archive.subarray(first, last + 1), { status: 206, headers: range });
  });
  return pauses;
}

const SIMULATED = "http://127.0.0.1/games.plp";

test("an address that has never answered is tried five times", async (t) => {
  const pauses = simulate(t, () => "refused");
  await assert.rejects(open(SIMULATED, { onWarning: assert.fail }), { kind: "io", message: /connection failed/ });
  assert.deepEqual(pauses, [100, 200, 400, 800]);
});

test("once a server has answered, pauses double up to 5 s for three minutes, with one warning", async (t) => {
  let faults = [];
  const pauses = simulate(t, () => faults.shift());
  const warnings = [];
  const readDespite = async (next) => {
    faults = [];
    const db = await open(SIMULATED, { onWarning: (warning) => warnings.push(warning) });
    faults = next;
    pauses.length = 0;
    return db.game(2);
  };
  const mixed = [{ status: 503 }, "refused", "silent", { status: 408 }, { status: 429 }, { status: 500 }, "refused"];
  assert.deepEqual(await readDespite(mixed), expected);
  assert.deepEqual(pauses, [100, 200, 400, 800, 1600, 3200, 5000]);
  assert.deepEqual(warnings, [`${SIMULATED}: the server answers 503; trying again for up to 3 minutes`]);

  await assert.rejects(readDespite(Array(100).fill("refused")), { kind: "io", message: /connection was lost/ });
  const waited = pauses.reduce((sum, pause) => sum + pause);
  assert.ok(waited > 175_000 && waited <= 180_000, String(waited));

  const throttled = { status: 429, headers: { "Retry-After": "120" } };
  await assert.rejects(readDespite([throttled, throttled]), { kind: "io", message: /429/ });
  assert.deepEqual(pauses, [120_000]);

  await assert.rejects(readDespite([{ status: 403 }]), { kind: "io", message: /403/ });
  assert.deepEqual(pauses, []);
});

test("a signal ends a pause, and a request that gets no answer", async (t) => {
  let fault;
  const server = await serve({ a: (request, response) => (fault ?? sendRange)(request, response, archive) });
  t.after(server.close);
  let stop;
  const db = await open(`${server.url}a`, { onWarning: () => stop.abort() });
  const busy = (_, response) => response.writeHead(503, { "Retry-After": "60" }).end();
  for (fault of [busy, () => stop.abort()]) {
    for (const work of [
      (signal) => db.game(2, { signal }),
      (signal) => db.count("Result=1-0", { signal }),
      (signal) => db.restore("", { signal }).next(),
      (signal) => db.tree({}, { signal }),
      (signal) => open(`${server.url}a`, { signal, onWarning: () => stop.abort() }),
    ]) {
      stop = new AbortController();
      await assert.rejects(work(stop.signal), { name: "AbortError" }, String(work));
    }
  }
  fault = undefined;
  assert.deepEqual(await db.game(2), expected);
});

test("a download that is dropped goes on where it was, unless the file has changed", async (t) => {
  const PIECE_BYTES = 50_000;
  const dropping = (response, status, headers, bytes) => {
    response.writeHead(status, { ...headers, "Content-Length": bytes.length });
    if (bytes.length <= PIECE_BYTES) response.end(bytes);
    else response.write(bytes.subarray(0, PIECE_BYTES), () => setTimeout(() => response.destroy(), 50));
  };
  const ranges = (request, response, ETag = '"new"') => {
    const [first, last = archive.length - 1] = request.headers.range.match(/\d+/g).map(Number);
    const headers = { ETag, "Content-Range": `bytes ${first}-${last}/${archive.length}` };
    dropping(response, 206, headers, archive.subarray(first, last + 1));
  };
  const isFirst = () => server.log.length === 1;
  const server = await serve({
    ranges,
    whole: (request, response) => (isFirst() ? dropping(response, 200, {}, archive) : ranges(request, response)),
    rangeless: (_, response) => (isFirst() ? dropping(response, 200, {}, archive) : response.end(archive)),
    replaced: (request, response) =>
      isFirst()
        ? dropping(response, 200, { ETag: '"old"' }, Buffer.alloc(archive.length))
        : sendRange(request, response, archive, { ETag: '"new"' }),
  });
  t.after(server.close);
  for (const [name, asked] of Object.entries({
    ranges: ["0-65535", "50000-65535"],
    whole: ["0-65535", "50000-", "100000-", "150000-"],
    rangeless: ["0-65535", "50000-"],
    replaced: ["0-65535", "50000-", "0-65535"],
  })) {
    server.log.length = 0;
    assert.deepEqual(await (await open(server.url + name, { onWarning: () => undefined })).game(2), expected, name);
    const first = server.log.slice(0, asked.length).map(({ range }) => range.replace("bytes=", ""));
    assert.deepEqual(first, asked, name);
  }
});
