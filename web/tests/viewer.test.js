// The viewer as a player uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { open, toToken } from "plypack";

import { choose, jumpTo, saved, searchFor, shows, useViewer } from "./browser.js";
import { frozen, project } from "./common.js";

const fast = frozen("3/blocks-fast.plp");
const files = {
  "games.plp": frozen("1-default.plp"),
  "many.plp": Buffer.concat(Array(8).fill(frozen("1-default.plp"))),
  "long.plp": Buffer.concat(Array(4).fill(frozen("3/many-games-fast.plp"))),
  "fast.plp": fast,
  "best.plp": frozen("2/tags-best.plp"),
  "sample.plp": readFileSync(project("web/tests/sample.plp")),
  "sample.plp.index": readFileSync(project("web/tests/sample.plp.index")),
  "unindexed.plp": readFileSync(project("web/tests/sample.plp")),
  "markup.plp": readFileSync(project("web/tests/markup.plp")),
  "names.plp": readFileSync(project("web/tests/names.plp")),
};
const { server, visit } = useViewer(files);

const fen = (page) => page.locator("#board").getAttribute("aria-label");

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

const part = (page, name) => new URL(page.url()).searchParams.get(name);

test("full names find shortened ones, and a wrong field is named", async (t) => {
  const page = await visit(t, "?url=names.plp");
  for (const [words, game] of [
    ["Boris Aldor", 1],
    ["Anna Eskel", 2],
    ["Corvin-Dale", 1],
    ["aldor, bert", 2],
  ]) {
    await searchFor(page, words);
    await page.waitForURL((url) => url.searchParams.get("filter") === words);
    await shows(page, "#summary", /^1 of 2 games$/);
    await shows(page, `#game-${game}`, "Aldor");
  }
  await page.click("#fields > summary");
  await page.fill("[name=player]", "Boris Aldor");
  await searchFor(page, "");
  await shows(page, "#game-1", "Aldor,Bo");
  await page.fill("[name=from]", "last year");
  await page.keyboard.press("Enter");
  await shows(page, "#search-message", /^"From" takes a date/);
});

test("games are searched for and saved, and a wrong filter keeps the list", async (t) => {
  const [page, db] = [await visit(t, "?url=many.plp"), await open(files["many.plp"], { onWarning: () => undefined })];
  const { White } = (await db.game(5)).tags;
  await searchFor(page, White.toUpperCase());
  await shows(page, "#summary", `${await db.count(`Player~'${White}'`)} of ${db.games} games`);
  await searchFor(page, "WhiteElo>=");
  await shows(page, "#search-message", "expected a value");
  await shows(page, "#game-5", White);
  await searchFor(page, "nobody at all");
  await shows(page, "#none", "No game fits");
  assert.ok((await page.isHidden("#save-chosen")) && (await page.isHidden("#search-message")));
  await page.click("#fields > summary");
  await page.selectOption("[name=result]", "0-1");
  await searchFor(page, "");
  await page.waitForURL(/result/);
  await page.reload();
  await shows(page, "#summary", `${await db.count("Result=0-1")} of ${db.games} games`);
  let chosen = "";
  for await (const game of db.select("Result=0-1")) chosen += game.pgn;
  assert.equal(String(await saved(page, "#save-chosen")), chosen);
  assert.ok((await saved(page, "#save-all")).equals(Buffer.concat(Array(8).fill(frozen("1.pgn")))));
});

test("the address is the state", async (t) => {
  const page = await visit(t, "?url=markup.plp");
  await page.click("#game-1");
  await shows(page, "#played", "Start");
  for (const key of ["ArrowRight", "ArrowRight", "v", "ArrowRight", "f"]) await page.keyboard.press(key);
  await page.selectOption("#encoding", "windows-1252");
  await shows(page, "#bottom", "MÃ¼ller");
  const position = await fen(page);
  await page.click("#menu summary");
  await page.click("#copy-link");
  await shows(page, "#copy-message", "Copied");
  const other = await visit(t, (await page.evaluate(() => navigator.clipboard.readText())).slice(server.url.length));
  await shows(other, "#bottom", "MÃ¼ller");
  assert.deepEqual([await fen(other), await other.inputValue("#encoding")], [position, "windows-1252"]);
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#copy-link"));
  await page.goBack();
  await page.locator("#game").waitFor({ state: "hidden" });
  await page.goForward();
  await shows(page, "#played", "2. c3");
  await page.click("#first");
  await page.click("#menu summary");
  await page.click("#same-position");
  await shows(page, "#summary", /^\d of \d games/);
});

test("any game of a long list is near, and the last one asked for stays", async (t) => {
  const [page, { games }] = [await visit(t, "?url=long.plp"), await open(files["long.plp"])];
  await jumpTo(page, 4742);
  await shows(page, "#game-4742[aria-current=true]", "–");
  for (const key of ["n", "n", "p", "l", "p"]) await page.keyboard.press(key);
  await shows(page, `#game-${games - 1}[aria-current=true]`, "–");
  assert.deepEqual([part(page, "game"), await page.textContent("#title")], [`${games - 1}`, `Game ${games - 1}`]);
  await page.locator("#list").evaluate((list) => (list.scrollTop = 0));
  await shows(page, "#game-1", "–");
  assert.ok(games > 200_000 && (await page.locator(".row").count()) < 30);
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

test("on a phone, a game is one screen, and its text stays text", async (t) => {
  const page = await visit(t, "?url=markup.plp", 390);
  await shows(page, ".warning", "another encoding");
  await page.click("#game-1");
  await shows(page, ".comment", "<script>alert(1)</script>");
  await shows(page, "#bottom", "<img src=x onerror=alert(1)>");
  assert.equal(await page.locator("main img, main script, main b").count(), 0);
  await page.click("#forward");
  await page.click("#variations button");
  await page.click("#forward");
  assert.equal(await fen(page), "rnbqkbnr/pp1ppppp/8/2p5/4P3/2P5/PP1P1PPP/RNBQKBNR b KQkq - 0 2");
  for (const selector of ["#board", "#forward", "#next-game", ".move[aria-current]", "#variations button >> nth=0"]) {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    assert.ok(x >= 0 && x + width <= 390 && y >= 0 && y + height <= 720 && width >= 44 && height >= 44, selector);
  }
  assert.ok(await page.isHidden("#list"));
  assert.ok((await page.locator("#board").boundingBox()).width > 350);

  await page.setViewportSize({ width: 844, height: 390 });
  const [flip, text] = await Promise.all(["#flip", "#text"].map((selector) => page.locator(selector).boundingBox()));
  assert.ok(flip.x + flip.width <= text.x && flip.y + flip.height <= 390);

  // Only the second game has a letter in another encoding.
  await page.setViewportSize({ width: 360, height: 640 });
  assert.equal(await page.locator(".warning:visible").count(), 0);
  await page.click("#next-game");
  await shows(page, "#odd-letters", "another encoding");
  assert.ok((await page.locator("#board").boundingBox()).width > 290);
  await page.selectOption("#game-encoding", "windows-1252");
  await shows(page, "#bottom", "Réti");
});

test("the link to a game of a file says what it leaves out, and a game without one says so", async (t) => {
  const page = await visit(t, "");
  await choose(page, "own.plp", files["games.plp"]);
  await jumpTo(page, 5);
  await shows(page, "#played", "Start");
  // The arrow keys have left the field of the game's number.
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await shows(page, "#played", "1…");
  await page.click("#menu summary");
  await page.click("#copy-link");
  await shows(page, "#copy-message", /Copied.*without names, comments or variations/);
  assert.match(await page.inputValue("#copied"), /\?ply=2#[\w-]+$/);
  await page.click("#last-game");
  await shows(page, "#title", "Game 115");
  await page.click("#menu summary");
  await page.click("#copy-pgn");
  await shows(page, "#copy-message", "Copied");
  await page.keyboard.press("p");
  await shows(page, "#problem", "Moon Chess");
  assert.ok(await page.isHidden("#copy-message"));
  await page.click("#copy-link");
  await shows(page, "#copy-message", "This game has no link");
  assert.ok(await page.isHidden("#copied"));
  await page.click("h1");
  assert.ok(await page.isHidden("#copy-link"));
  await searchFor(page, "any(san=Qh5)");
  await shows(page, "#messages .warning", "a move that cannot be read. A search sees only the moves before it.");
});

test("on a phone, the list comes back at the game", async (t) => {
  const page = await visit(t, "?url=many.plp&game=90", 390);
  await shows(page, "#played", "Start");
  for (let ply = 0; ply < 30; ply++) {
    await page.click("#forward");
    const { y, height } = await page.locator(".move[aria-current]").boundingBox();
    assert.ok(y > 400 && y + height <= 720);
  }
  await page.click("#to-list");
  await shows(page, "#game-90[aria-current=true]", "–");
});

test("glyphs, marks, pockets and first clocks are shown as players know them", async (t) => {
  const page = await visit(t, "?url=markup.plp&game=2", 390);
  await shows(page, "#bottom .clock", "3:00");
  await page.click("#last");
  await shows(page, "#bottom .pocket", "♙");
  await shows(page, "#variant", "Crazyhouse");
  await page.locator("#board .cg-shapes line").waitFor({ state: "attached" });
  assert.doesNotMatch(await page.textContent("#moves"), /[$%]/);
  assert.equal(
    await page
      .locator(".glyph")
      .first()
      .evaluate((glyph) => getComputedStyle(glyph).whiteSpace),
    "nowrap",
  );
});

test("a token opens", async (t) => {
  const page = await visit(t, `#${await toToken("1. f3 e5 2. g4 Qh4# 0-1")}`);
  await shows(page, "#played", "Start");
  await page.click("#last");
  await shows(page, "#played", "2… Qh4#");
  await page.goto(`${server.url}?url=games.plp&game=6#*`);
  await shows(page, ".error", "The token is cut short or mistyped");
  assert.equal(await page.inputValue("#token"), "*");
  await page.fill("#token", await toToken("1. d4"));
  await page.keyboard.press("Enter");
  await shows(page, ".move", "d4");
  assert.equal(await page.locator("#messages p").count(), 0);
});

test("a missing, foreign or damaged file is named", async (t) => {
  const page = await visit(t, "?url=missing.plp");
  await shows(page, ".error", /no file at this address.*Check the link/);
  await choose(page, "games.pgn", frozen("1.pgn"));
  await shows(page, ".error", /games.pgn is a PGN file.*plypack compress/);
  await choose(page, "cut.plp", fast.subarray(0, 3000));
  await shows(page, ".error", /cut off.*Download it again/);
  await choose(page, "old.plp", files["markup.plp"]);
  await shows(page, ".warning", /another encoding.*"Text"/);
  assert.equal(await page.locator("#messages .error").count(), 0);
  await choose(page, "bad.plp", frozen("1-default.plp").fill(0, 1000, 1100));
  await shows(page, ".error", /bad.plp is damaged.*plypack verify/);
});

async function centre(page, square) {
  const { x, y, width } = await page.locator("cg-board").boundingBox();
  return [x + ((square.charCodeAt(0) - 96.5) * width) / 8, y + ((8.5 - Number(square[1])) * width) / 8];
}

async function drag(page, from, to) {
  await page.mouse.move(...(await centre(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await centre(page, to)), { steps: 4 });
  await page.mouse.up();
}

async function explores(page, query) {
  const tree = await (await open(files["sample.plp"])).tree(query);
  await page.locator(`#board[aria-label="${tree.fen}"]`).waitFor();
  await shows(page, "#explorer-summary", new RegExp(`^${tree.games} game`));
  assert.deepEqual(
    await page.locator(".branch .san, .branch .count").allTextContents(),
    tree.moves.flatMap(({ san, games }) => [san, String(games)]),
  );
  return tree;
}

for (const [name, width] of [
  ["sample.plp", 1280],
  ["unindexed.plp", 375],
]) {
  test(`the explorer plays clicked and dragged moves of ${name}, and Back undoes them`, async (t) => {
    const page = await visit(t, `?url=${name}`, width);
    await page.click("#explore");
    await explores(page, {});
    const isClipped = (parts) => parts.some((part) => part.scrollWidth > part.clientWidth);
    assert.ok(!(await page.locator(".bar > span").evaluateAll(isClipped)));
    await page.locator(".branch", { hasText: "e4" }).click();
    await explores(page, { moves: "e4" });
    await drag(page, "c7", "c5");
    await explores(page, { moves: "e4 c5" });
    assert.ok(page.url().endsWith("explore=1&moves=e2e4,c7c5"), page.url());
    await page.goBack();
    await explores(page, { moves: "e4" });
    await page.goForward();
    await page.reload();
    const { top } = await explores(page, { moves: "e4 c5" });
    await shows(page, ".best", (await (await open(files[name])).game(top[0])).tags.White);
    await shows(page, "#opening", "B20 Sicilian Defense");
    await page.click("#first");
    await explores(page, {});
    assert.ok(!server.log.some((request) => /(default|best)\.bin$/.test(request.name)));
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
  });
}

test("the explorer follows a game, and a search narrows it", async (t) => {
  const page = await visit(t, "?url=sample.plp&game=5");
  const { moves } = await (await open(files["sample.plp"])).game(5);
  await shows(page, "#played", "Start");
  await page.keyboard.press("e");
  await page.keyboard.press("ArrowRight");
  await explores(page, { moves: moves[0] });
  await searchFor(page, "WhiteElo>=2000");
  const { top } = await explores(page, { moves: moves[0], filter: "WhiteElo>=2000" });
  await page.locator(".best").first().click();
  await shows(page, "#title", `Game ${top[0]}`);
  await explores(page, { moves: moves[0], filter: "WhiteElo>=2000" });
  assert.equal(part(page, "ply"), "1");
});

test("the explorer castles and promotes, and names a line that is wrong", async (t) => {
  const start = "4k3/P7/8/8/8/8/8/4K2R w K - 0 1";
  const page = await visit(t, `?url=sample.plp&explore=1&start=${start}`);
  for (const [from, to, san] of [
    ["e1", "g1", "O-O"],
    ["e8", "e7", "Ke7"],
    ["a7", "a8", "a8=Q"],
  ]) {
    await shows(page, "#explorer-summary", "0 games");
    await drag(page, from, to);
    await shows(page, "#played", san);
  }
  await page.goto(`${server.url}?url=sample.plp&explore=1&moves=e2e5`);
  await shows(page, "#messages", "cannot be played");
});
