// `node cargo.js TARGET ARGUMENTS…` runs cargo for a target. If the installed Rust lacks that target and
// micromamba is there, conda-forge's Rust is installed into the project's `target` folder and used instead.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";

const CONDA_RUST = "1.96.0";

/** conda-forge may lack this version of these targets' standard library, so cargo builds it. */
const FROM_SOURCE = ["aarch64-unknown-linux-gnu", "x86_64-pc-windows-gnu"];

const [target, command, ...flags] = process.argv.slice(2);
const env = { ...process.env };
const library = spawnSync("rustc", ["--print", "target-libdir", "--target", target], { encoding: "utf8" });
if (!existsSync(library.stdout?.trim() ?? "")) {
  const prefix = join(import.meta.dirname, "../../target/toolchains", target);
  const isFromSource = FROM_SOURCE.includes(target);
  const packages = ["rust", isFromSource ? "rust-src" : `rust-std-${target}`].map((name) => `${name}=${CONDA_RUST}`);
  const install = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages];
  const isThere = existsSync(join(prefix, "lib/rustlib", isFromSource ? "src" : target));
  if (!isThere && spawnSync("micromamba", install, { stdio: "inherit" }).status !== 0) {
    console.error(`Rust cannot build for ${target} yet. Run: rustup target add ${target}`);
    process.exit(1);
  }
  env.PATH = join(prefix, "bin") + delimiter + env.PATH;
  if (isFromSource) Object.assign(env, { RUSTC_BOOTSTRAP: "1", CARGO_UNSTABLE_BUILD_STD: "std,panic_unwind" });
  // MinGW programs are linked with two objects of Rust's that cargo does not build.
  for (const name of target.endsWith("windows-gnu") ? ["rsbegin", "rsend"] : []) {
    const source = join(prefix, `lib/rustlib/src/rust/library/rtstartup/${name}.rs`);
    const folder = join(prefix, "lib/rustlib", target, "lib");
    mkdirSync(folder, { recursive: true });
    spawnSync("rustc", ["--target", target, "--emit=obj", "-o", join(folder, `${name}.o`), source], {
      env,
      stdio: "inherit",
    });
  }
}
process.exit(spawnSync("cargo", [command, "--target", target, ...flags], { env, stdio: "inherit" }).status ?? 1);
