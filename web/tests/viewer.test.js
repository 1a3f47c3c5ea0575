// The viewer in Chromium, which is found on the PATH. If SCREENSHOTS names a folder, pictures go there.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";
import { open, toToken } from "plypack";

import { frozen, project, serve } from "./common.js";

const files = {
  "games.plp": frozen("1-default.plp"),
  "many.plp": Buffer.concat(Array(8).fill(frozen("1-default.plp"))),
  "best.plp": frozen("2/tags-best.plp"),
  "markup.plp": readFileSync(project("web/tests/markup.plp")),
};
let browser, server;

before(async () => {
  const paths = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  browser = await chromium.launch({ executablePath: paths.find(existsSync), args: ["--disable-quic"] });
  server = await serve(files);
});

after(async () => {
  await browser?.close();
  server?.close();
});

async function visit(t, address, width = 1280) {
  const [page, faults] = [await browser.newPage({ viewport: { width, height: 760 } }), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
  page.on(
    "request",
    (request) => /^https?:/.test(request.url()) && !request.url().startsWith(server.url) && faults.push(request.url()),
  );
  t.after(async () => {
    const path = join(process.env.SCREENSHOTS ?? "", `${t.name.replace(/\W+/g, "-")}.png`);
    if (process.env.SCREENSHOTS) await page.waitForTimeout(300).then(() => page.screenshot({ path, fullPage: true }));
    await page.close();
    assert.deepEqual(faults, []);
  });
  server.log.length = 0;
  await page.goto(server.url + address);
  return page;
}

const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const fen = (page) => page.locator("#board").getAttribute("aria-label");

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await download.path());
}

test("an address opens at a game, which the keyboard plays through", async (t) => {
  const [page, game] = [await visit(t, "?url=games.plp&game=5"), await (await open(files["games.plp"])).game(5)];
  await shows(page, "#bottom", game.tags.White);
  await page.keyboard.press("End");
  assert.equal(await fen(page), game.fen);
  await page.keyboard.press("Home");
  for (let ply = 0; ply < 21; ply++) await page.keyboard.press("ArrowRight");
  const seconds = game.clocks[20];
  await shows(page, "#bottom .clock", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  assert.ok(!server.log.some((request) => request.name === "best.bin"));
});

test("games are listed, filtered and saved", async (t) => {
  const [page, db] = [await visit(t, "?url=many.plp"), await open(files["many.plp"])];
  await page.click("#more");
  await page.locator("#game-100").press("Enter");
  await page.waitForURL(/game=100/);
  await page.fill("#filter", "WhiteElo>=");
  await page.keyboard.press("Enter");
  await shows(page, ".error", "Search");
  await page.fill("#filter", "Result=0-1");
  await page.keyboard.press("Enter");
  await shows(page, "#summary", `${await db.count("Result=0-1")} of ${db.games} games`);
  let chosen = "";
  for await (const game of db.select("Result=0-1")) chosen += game.pgn;
  assert.equal(String(await saved(page, "#save-chosen")), chosen);
  assert.ok((await saved(page, "#save-all")).equals(Buffer.concat(Array(8).fill(frozen("1.pgn")))));
});

test("a dropped file of the best level loads its models", async (t) => {
  const page = await visit(t, "");
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "best.plp"));
      return transfer;
    },
    [...files["best.plp"]],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await page.click("#game-3");
  await shows(page, "#played", "Start");
  assert.equal(server.log.filter((request) => request.name === "best.bin").length, 1);
  assert.ok(server.log.every((request) => request.method === "GET"));
});

test("on a phone, tags and comments are text, and variations are played", async (t) => {
  const page = await visit(t, "?url=markup.plp&game=1", 360);
  await shows(page, ".comment", "<script>alert(1)</script>");
  await shows(page, "#bottom", "<img src=x onerror=alert(1)>");
  assert.equal(await page.locator("main img, main script, main b").count(), 0);
  for (const key of ["ArrowRight", "ArrowRight", "v", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await fen(page), "rnbqkbnr/pp1ppppp/8/2p5/4P3/2P5/PP1P1PPP/RNBQKBNR b KQkq - 0 2");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("a token opens", async (t) => {
  const page = await visit(t, `#${await toToken("1. f3 e5 2. g4 Qh4# 0-1")}`);
  await page.click("#last");
  await shows(page, "#played", "2… Qh4#");
  await page.fill("#token", "*");
  await page.keyboard.press("Enter");
  await shows(page, ".error", "The token");
});

test("a missing, foreign or damaged file is named", async (t) => {
  const page = await visit(t, "?url=missing.plp");
  await shows(page, ".error", "404");
  const choose = (name, buffer) => page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer });
  await choose("games.pgn", frozen("1.pgn"));
  await shows(page, ".error", "games.pgn: not a plypack archive");
  await choose("bad.plp", frozen("1-default.plp").fill(0, 1000, 1100));
  await shows(page, ".error", /bad.plp: damaged.*plypack repair/);
});
