// `npm run bench -- COMMAND ARCHIVE…` times restoring each archive here and with the native command on one thread.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { decompress } from "../dist/plypack.js";

const RUNS = 5;

async function bestSeconds(work) {
  let best = Infinity;
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    await work();
    best = Math.min(best, performance.now() - start);
  }
  return best / 1000;
}

const [command, ...archives] = process.argv.slice(2);
for (const path of archives) {
  const bytes = readFileSync(path);
  const ours = await bestSeconds(() => decompress(bytes));
  const native = await bestSeconds(() => execFileSync(command, ["verify", "--quiet", "--threads", "1", path]));
  console.log(`${path}: ${ours.toFixed(3)} s, ${(native / ours).toFixed(2)} times the command's speed`);
}
