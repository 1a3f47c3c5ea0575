// Builds the package and the viewer into `dist`.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";

import { build } from "esbuild";

const TARGET = "wasm32-unknown-unknown";

function run(program, ...words) {
  execFileSync(program, words, { stdio: "inherit" });
}

const flags = ["--locked", "--target-dir", "target"];
run(process.execPath, "scripts/cargo.js", TARGET, "build", "--release", ...flags);
run("cargo", "run", ...flags, "--example", "bindgen", "--", `target/${TARGET}/release/plypack_web.wasm`);

rmSync("dist", { recursive: true, force: true });
const options = { bundle: true, format: "esm", target: "es2022", outdir: "dist", entryNames: "[name]" };
await build({ ...options, entryPoints: ["src/plypack.ts"] });
await build({ ...options, entryPoints: ["viewer/viewer.ts", "viewer/worker.ts", "viewer/viewer.css"], minify: true });
run(process.execPath, "node_modules/typescript/bin/tsc", "--project", "src/tsconfig.types.json");

copyFileSync("generated/binding_bg.wasm", "dist/plypack.wasm");
copyFileSync("viewer/index.html", "dist/index.html");
copyFileSync("NOTICES.txt", "dist/NOTICES.txt");
copyFileSync("../LICENSE", "dist/LICENSE");
copyFileSync("../data/openings.bin", "dist/openings.bin");
const joined = (...names) => Buffer.concat(names.map((name) => readFileSync(`../data/${name}`)));
writeFileSync("dist/default.bin", joined("moves-1.bin", "counts-1.bin"));
writeFileSync("dist/best.bin", joined("lookahead-1.bin", "numbers-1.bin"));
