//! The `plypack` command. `docs/commands.md` is its manual.

mod append;
mod arguments;
mod bench;
mod browse;
mod cat;
mod chart;
mod choice;
mod compress;
mod console;
mod damage;
mod decompress;
mod exit;
mod files;
mod index;
mod info;
mod json;
mod output;
mod record;
mod repair;
mod show;
mod signals;
mod token;
mod tree;
mod verify;

use std::process::ExitCode;

fn main() -> ExitCode {
    arguments::run().map_or_else(|error| exit::report(&error).into(), |()| ExitCode::SUCCESS)
}
