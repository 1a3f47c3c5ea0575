// The viewer's reader of games by number, outside a browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { build } from "esbuild";
import { open } from "plypack";

import { frozen, project } from "./common.js";

const bundle = await build({
  entryPoints: [project("web/viewer/games.ts")],
  bundle: true,
  format: "esm",
  write: false,
});
const { GameReader } = await import(`data:text/javascript,${encodeURIComponent(bundle.outputFiles[0].text)}`);
const wanted = new AbortController().signal;

test("a block is decoded once for the games around one, also after a read is dropped", async (t) => {
  const db = await open(frozen("1-default.plp"), { onWarning: () => undefined });
  const numbers = [100, 101, 99, 115, 1];
  const expected = await Promise.all(numbers.map((number) => db.game(number)));
  const stop = new AbortController();
  // Each step of the decoder uses up a turn, and the user goes on at the first chance.
  let now = 0;
  t.mock.method(performance, "now", () => (stop.abort(), (now += 1000)));
  const searches = t.mock.method(db, "search").mock;
  const reader = new GameReader(db);
  await assert.rejects(reader.read(98, stop.signal), { name: "AbortError" });
  for (const game of expected) assert.deepEqual(await reader.read(game.game, wanted), game);
  assert.equal(searches.callCount(), 1);
});

test("games are found across blocks, and after they are no longer kept", async () => {
  const db = await open(Buffer.concat([frozen("3/blocks-fast.plp"), frozen("3/many-games-fast.plp")]));
  const reader = new GameReader(db);
  for (const number of [290, 291, 1, 2000, 3900, 5800, 291, db.games, 289]) {
    assert.deepEqual(await reader.read(number, wanted), await db.game(number));
  }
});
