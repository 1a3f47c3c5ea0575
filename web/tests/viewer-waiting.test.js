// The viewer while work takes long, and with servers that are slow, fail or belong to another site.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { open } from "plypack";

import { jumpTo, recordTexts, saved, searchFor, shows, useViewer } from "./browser.js";
import { frozen, project, sendRange } from "./common.js";

const part = frozen("3/many-players-fast.plp");
const large = Buffer.concat([frozen("3/blocks-fast.plp"), part, part]);
/** This game lies in a block that the first rows of the list do not need. */
const FAR_GAME = 291 + (await open(part)).games;
const sample = readFileSync(project("web/tests/sample.plp"));
const index = readFileSync(project("web/tests/sample.plp.index"));

/** While this is set, it answers the requests for `large.plp`. */
let fault;
const files = {
  "games.plp": frozen("1-default.plp"),
  "large.plp": (request, response) => (fault ?? sendRange)(request, response, large),
};

const ALLOWED = { "Access-Control-Allow-Origin": "*" };
const EXPOSED = { ...ALLOWED, "Access-Control-Expose-Headers": "Content-Range" };
const withHeaders = (bytes, headers) => (request, response) =>
  request.headers.range ? sendRange(request, response, bytes, headers) : response.writeHead(200, headers).end(bytes);
const { server, otherSite, visit } = useViewer(files, {
  // Only the index can answer for an archive whose blocks are destroyed.
  "exposed.plp": withHeaders(Buffer.from(sample).fill(0, 100, 2000), EXPOSED),
  "exposed.plp.index": withHeaders(index, EXPOSED),
  "hidden.plp": withHeaders(sample, ALLOWED),
  "hidden.plp.index": withHeaders(index, ALLOWED),
  "closed.plp": sample,
});

async function visitLarge(t) {
  fault = undefined;
  const page = await visit(t, "?url=large.plp");
  await shows(page, "#game-1", "–");
  return page;
}

test("an archive of another site is read in ranges with its index, or else whole, if that site allows it", async (t) => {
  const tree = await (await open(sample)).tree({ moves: "e4" });
  const explore = (name) => `?url=${otherSite.url}${name}&explore=1&moves=e2e4`;
  const page = await visit(t, explore("exposed.plp"));
  await shows(page, "#explorer-summary", `${tree.games} games`);
  assert.ok(otherSite.log.every(({ method, range }) => method === "GET" && range));

  await page.goto(server.url + explore("hidden.plp"));
  await shows(page, "#explorer-summary", `${tree.games} games`);
  await shows(page, "#game-2", "–");
  const hidden = otherSite.log.filter(({ name }) => name.startsWith("hidden"));
  assert.deepEqual(
    hidden.map(({ name, range }) => `${name} ${range ?? "whole"}`),
    ["hidden.plp bytes=0-65535", "hidden.plp whole"],
  );
  assert.ok(!server.log.some(({ name }) => /(default|best)\.bin$/.test(name)));

  await page.goto(server.url + explore("closed.plp"));
  await shows(page, ".error", "does not let other sites read it");
});

test("a search within the last block does not look finished while it runs", async (t) => {
  const { fen } = await (await open(files["games.plp"])).game(113);
  const page = await visit(t, "?url=games.plp");
  await shows(page, "#summary", "115 games");
  const [summaries, refusals] = [await recordTexts(page, "#summary"), await recordTexts(page, "#none")];
  await searchFor(page, `position('${fen}')`);
  await shows(page, "#summary", /^[1-9]\d* of 115 games$/);
  const whileRunning = (await summaries()).slice(0, -1);
  assert.ok(whileRunning.length > 0);
  for (const summary of whileRunning) assert.match(summary, /searching…( \d\d?%)?$/);
  assert.deepEqual(await refusals(), []);
});

test("the page says that it waits for a server, resumes, and tries again what has failed", async (t) => {
  const page = await visitLarge(t);
  fault = (_, response) => response.writeHead(503, { "Retry-After": "3600" }).end();
  await searchFor(page, "Result=1-0");
  await shows(page, "#summary", "the search broke off");
  await shows(page, ".error", /503. Try again/);
  assert.ok(await page.isHidden("#none"));
  await page.click("#clear");
  await jumpTo(page, FAR_GAME);
  await shows(page, ".error", "503");

  fault = (_, response) => response.writeHead(503).end();
  await jumpTo(page, FAR_GAME);
  await shows(page, "#waiting", "Waiting for the server");
  let rest;
  fault = (request, response) => {
    const [first, last] = request.headers.range.match(/\d+/g).map(Number);
    const headers = { "Content-Range": `bytes ${first}-${last}/${large.length}`, "Content-Length": last + 1 - first };
    response.writeHead(206, headers).write(large.subarray(first, first + 5000));
    setTimeout(() => response.destroy(), 300);
    rest = `bytes=${first + 5000}-${last}`;
    fault = undefined;
  };
  await shows(page, "#played", "Start");
  await page.locator("#waiting").waitFor({ state: "hidden" });
  assert.ok(server.log.some(({ range }) => range === rest));
  assert.equal(await page.locator("#messages .error").count(), 0);
});

test("the same search runs again after a failure", async (t) => {
  const page = await visitLarge(t);
  fault = (_, response) => response.writeHead(403).end();
  await searchFor(page, "Result=1-0");
  await shows(page, ".error", "403");
  fault = undefined;
  await page.keyboard.press("Enter");
  await shows(page, "#summary", /of [\d,]+ games$/);
  assert.equal(await page.locator("#messages .error").count(), 0);
});

test("saving shows its progress, and work that the user leaves hangs up", { timeout: 60_000 }, async (t) => {
  const page = await visitLarge(t);
  const held = new EventEmitter();
  const responses = [];
  fault = (_, response) => held.emit("request", responses.push(response));
  const hangsUp = async (begin, leave) => {
    responses.length = 0;
    await Promise.all([once(held, "request"), begin()]);
    await leave();
    const pending = responses.filter((response) => !response.closed);
    const closing = pending.map((response) => once(response, "close", { signal: AbortSignal.timeout(5000) }));
    await assert.doesNotReject(Promise.all(closing), String(begin));
  };
  await hangsUp(
    () => searchFor(page, "Result=1-0"),
    () => page.click("#clear"),
  );
  await hangsUp(
    () => page.click("#explore"),
    () => page.goBack(),
  );
  await hangsUp(
    () => page.click("#save-all"),
    () => page.click("#loading button"),
  );
  await hangsUp(
    () => jumpTo(page, FAR_GAME),
    () => jumpTo(page, 1),
  );
  fault = undefined;
  await shows(page, "#played", "Start");
  assert.equal(await page.locator("#messages .error").count(), 0);

  const lines = await recordTexts(page, "#loading");
  await saved(page, "#save-all");
  assert.match((await lines()).join(), /Saving large\.pgn… \d\d?%/);
});

test("a file that the site lacks is not blamed on the link", async (t) => {
  files["default.bin"] = (_, response) => response.writeHead(404).end();
  t.after(() => delete files["default.bin"]);
  const page = await visit(t, "?url=games.plp&game=5");
  await shows(page, ".error", "This site lacks default.bin");
  assert.doesNotMatch(await page.textContent("#messages"), /link/);
});
