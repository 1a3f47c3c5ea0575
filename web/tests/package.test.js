import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { decompress, fromToken, open, toToken } from "plypack";

import { frozen, project, sendRange, serve } from "./common.js";

const rows = (name) =>
  String(frozen(name))
    .trimEnd()
    .split("\n")
    .map((line) => line.split(/ {2}(.*)/));
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

test("every frozen archive decodes, whole and block by block", async () => {
  for (const format of ["1", "2", "3", "4"]) {
    const archives = rows(`${format}/text.sha256`);
    assert.ok(archives.length > 5);
    for (const [digest, name] of archives) {
      assert.equal(sha256(await decompress(frozen(`${format}/${name}`))), digest, name);
      const db = await open(project(`tests/frozen/${format}/${name}`));
      if (db.games < 1000) assert.equal(sha256(Buffer.concat(await all(db.restore()))), digest, name);
    }
  }
  for (const name of ["1-default.plp", "1-fast-recovery.plp"]) {
    assert.equal(sha256(await decompress(frozen(name))), sha256(frozen("1.pgn")));
  }
});

test("games are counted, selected and read by number", async () => {
  const texts = String(frozen("1.pgn")).split(/^(?=\[Event )/m);
  const isStrong = (text) => Number(/WhiteElo "(\d+)"/.exec(text)?.[1]) >= 2000;
  const twice = Buffer.concat([frozen("1-default.plp"), frozen("1-fast-recovery.plp")]);
  const strong = [...texts, ...texts].filter(isStrong);
  assert.ok(strong.length > 0 && strong.length < 2 * texts.length);
  for (const source of [twice, new Blob([twice])]) {
    const db = await open(source);
    const [count, games] = await Promise.all([db.count("WhiteElo>=2000"), all(db.select("WhiteElo>=2000"))]);
    assert.equal(count, strong.length);
    assert.deepEqual(
      games.map((game) => game.pgn),
      strong,
    );
    assert.equal(String(Buffer.concat(await all(db.restore("WhiteElo>=2000")))), strong.join(""));
    assert.deepEqual(await db.game(games.at(-1).game), games.at(-1));
    assert.equal(await db.count(), db.games);
    assert.equal((await db.game(2)).result, "0-1");
    for (const number of [0, 1.5, db.games + 1]) await assert.rejects(db.game(number), { kind: "invalid" });
    await assert.rejects(db.count("WhiteElo>=2000 and"), { kind: "invalid" });
    await assert.rejects(db.count("", { signal: AbortSignal.abort() }), { name: "AbortError" });
  }
});

test("progress counts a block only once it is done", async () => {
  const db = await open(Buffer.concat([frozen("1-default.plp"), frozen("1-default.plp")]));
  const progress = [];
  await db.count("any(san=Qh5)", { onProgress: (games) => progress.push(games) });
  assert.deepEqual([...new Set(progress)], [0, db.games / 2, db.games]);
  assert.equal(progress.indexOf(db.games), progress.length - 1);
});

test("a tag that no game has, and values that cannot be read, get a warning", async () => {
  const warnings = [];
  const db = await open(frozen("1-default.plp"), { onWarning: (warning) => warnings.push(warning) });
  assert.equal(await db.count("Whit=Tal or White>=2000"), 0);
  assert.equal(warnings.length, 2);
  assert.match(warnings[0], /Whit\b/);
});

test("tokens", async () => {
  assert.deepEqual((await fromToken(await toToken("1. e4 e5"))).moves, ["e2e4", "e7e5"]);
  for (const [token, pgn] of rows("1-tokens.txt")) {
    assert.deepEqual(await fromToken(token), await fromToken(await toToken(pgn)));
  }
  await assert.rejects(toToken("1. e5"), { kind: "invalid" });
  await assert.rejects(fromToken("*"), { kind: "invalid" });
});

test("damage and foreign files are named", async () => {
  const damaged = frozen("1-default.plp").fill(0, 1000, 1100);
  await assert.rejects(decompress(damaged), { name: "PlypackError", kind: "damaged" });
  await assert.rejects(all((await open(damaged)).select()), { kind: "damaged" });
  await assert.rejects(open(frozen("1-default.plp").subarray(0, 3000)), { kind: "damaged" });
  for (const bytes of [frozen("1.pgn"), new Uint8Array()])
    await assert.rejects(open(bytes), { kind: "not-an-archive" });
  await assert.rejects(open("no-such-file.plp"), { kind: "io" });
});

test("an address is read in ranges, and a server's faults are not called damage", async (t) => {
  const archive = frozen("1/many-players-fast.plp");
  const large = Buffer.concat([archive, archive, frozen("1-default.plp")]);
  const other = Buffer.concat([large.subarray(0, 1000), large.subarray(1000).map((byte) => byte ^ 1)]);
  let fault;
  const faulty = (request, response) => {
    if (fault === "refused") response.writeHead(403).end();
    else sendRange(request, response, fault === "bytes" ? other : large, { ETag: `"${fault === "tag"}"` });
  };
  const whole = (_, response) => response.end(large);
  const moved = (_, response) => response.writeHead(302, { Location: "ranges" }).end();
  const server = await serve({ ranges: large, whole, moved, faulty });
  t.after(server.close);
  const expected = await (await open(large)).game(2);
  for (const name of ["ranges", "whole", "moved"]) {
    assert.deepEqual(await (await open(new URL(name, server.url))).game(2), expected);
  }
  assert.ok(server.log.every((request) => request.range));
  await assert.rejects(open(`${server.url}missing`), { kind: "io", message: /404/ });
  for (const [kind, message] of Object.entries({ refused: /403/, bytes: /changed/, tag: /changed/ })) {
    fault = undefined;
    const db = await open(`${server.url}faulty`);
    fault = kind;
    await assert.rejects(db.game(2), { kind: "io", message });
  }
});

test("all that the viewer needs for a fast archive is about 1.1 MB gzipped", () => {
  const sizes = ["index.html", "viewer.css", "viewer.js", "worker.js", "plypack.wasm"].map(
    (name) => gzipSync(readFileSync(project(`web/dist/${name}`))).length,
  );
  assert.ok(sizes.reduce((sum, size) => sum + size) < 1_150_000, String(sizes));
});

test("the manual's example runs", (t) => {
  const cwd = mkdtempSync(project("web/generated/manual-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  writeFileSync(`${cwd}/games.plp`, frozen("1-default.plp"));
  writeFileSync(`${cwd}/example.js`, /```js\n(.*?)```/s.exec(readFileSync(project("docs/web.md"), "utf8"))[1]);
  assert.match(String(execFileSync(process.execPath, ["example.js"], { cwd })), /'e2e4', 'e7e5' \]\n$/);
});

test("servers that redirect, throttle, shorten, ignore or encode ranges give the same games", async () => {
  const archive = Buffer.concat(Array(20).fill(frozen("1-default.plp")));
  const expected = await (await open(archive)).count("moves(e4)");
  const calls = {};
  const counted = (name, handle) => (request, response) =>
    handle(request, response, (calls[name] = (calls[name] ?? 0) + 1));
  const files = {
    signed: (request, response) => response.writeHead(302, { Location: `/target?for=${request.headers.range}` }).end(),
    target: (request, response) =>
      request.url.endsWith(request.headers.range)
        ? sendRange(request, response, archive)
        : response.writeHead(403).end(),
    busy: counted("busy", (request, response, call) =>
      call % 2 ? response.writeHead(429, { "Retry-After": "0" }).end() : sendRange(request, response, archive),
    ),
    dropped: counted("dropped", (request, response, call) =>
      call === 2 ? response.destroy() : sendRange(request, response, archive),
    ),
    whole: counted("whole", (request, response, call) =>
      call === 2 ? response.end(archive) : sendRange(request, response, archive),
    ),
    short: (request, response) => {
      const [first, last] = /(\d+)-(\d+)/.exec(request.headers.range).slice(1).map(Number);
      sendRange({ headers: { range: `${first}-${Math.min(last, first + 20_000)}` } }, response, archive);
    },
    encoded: (request, response) =>
      request.headers.range
        ? sendRange(request, response, gzipSync(archive), { "Content-Encoding": "gzip" })
        : response.writeHead(200, { "Content-Encoding": "gzip" }).end(gzipSync(archive)),
    private: (request, response) =>
      request.headers.authorization === `Basic ${btoa("me:p@ss")}`
        ? sendRange(request, response, archive)
        : response.writeHead(401).end(),
  };
  const server = await serve(files);
  try {
    assert.ok(archive.length > 64 << 10);
    for (const name of ["signed", "busy", "dropped", "whole", "short", "encoded"]) {
      assert.equal(
        await (await open(server.url + name, { onWarning: () => undefined })).count("moves(e4)"),
        expected,
        name,
      );
    }
    const withPassword = (password) => `${server.url.replace("//", `//me:${password}@`)}private?key=secret`;
    assert.equal(await (await open(withPassword("p%40ss"))).count("moves(e4)"), expected);
    await assert.rejects(
      open(withPassword("secret")),
      ({ message }) => message.includes("401") && !message.includes("secret"),
    );
  } finally {
    server.close();
  }
});

test("a tree is the same with an index, without one and with a wrong one, and a click takes one range", async (t) => {
  const archive = readFileSync(project("web/tests/sample.plp"));
  const index = readFileSync(project("web/tests/sample.plp.index"));
  const other = frozen("3/blocks-fast.plp");
  const server = await serve({
    "a.plp": archive,
    "a.plp.index": index,
    "b.plp": archive,
    "c.plp": other,
    "c.plp.index": index,
  });
  t.after(server.close);
  const warnings = [];
  const onWarning = (warning) => warnings.push(warning);
  const bare = await open(archive);
  const rare = (await bare.game(7)).fen;
  const questions = [{}, { moves: "1. e4 c5" }, { position: rare }, { moves: "e4", filter: "WhiteElo>=2000" }];
  const expected = await Promise.all(questions.map((question) => bare.tree(question)));
  assert.deepEqual([expected[0].games, expected[2].top], [200, [7]]);
  assert.deepEqual([expected[0].opening, expected[1].eco, expected[1].opening], [null, "B20", "Sicilian Defense"]);
  assert.equal(
    await bare.count("book_eco=B20-B99 and moves(e4 c5)"),
    await bare.count("any(ply=1 and san=e4 next san=c5)"),
  );
  assert.equal(expected[3].games, await bare.count("WhiteElo>=2000 and moves(e4)"));
  for (const source of [project("web/tests/sample.plp"), `${server.url}a.plp`, `${server.url}b.plp`]) {
    const db = await open(source, { onWarning });
    assert.deepEqual(await Promise.all(questions.map((question) => db.tree(question))), expected);
    assert.equal(await db.count(`position('${rare}')`), 1);
  }
  assert.deepEqual(warnings, []);
  const foreign = await open(`${server.url}c.plp`, { onWarning });
  assert.deepEqual(await foreign.tree(), await (await open(other)).tree());
  assert.match(warnings.join(), /passed over/);

  // Only the index can answer for an archive whose blocks are destroyed.
  const destroyed = await serve({ "a.plp": Buffer.from(archive).fill(0, 100, 2000), "a.plp.index": index });
  t.after(destroyed.close);
  const db = await open(`${destroyed.url}a.plp`);
  destroyed.log.length = 0;
  assert.deepEqual(await db.tree(), expected[0]);
  assert.equal(destroyed.log.length, 1);
  await assert.rejects(bare.tree({ moves: "e5" }), { kind: "invalid" });
});
