//! The `plypack` command. `docs/commands.md` is its manual.
//!
//! It is public only so that the program and the Python package can start it, and may change with any release.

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
mod edit;
mod exit;
mod files;
mod index;
mod info;

mod lists;
mod output;
mod record;
mod remove;
mod repair;
mod show;
mod signals;
mod stats;
mod token;
mod tree;
mod verify;

/// Runs a command line, which starts with the program's name, and gives its exit code.
pub fn run(words: Vec<std::ffi::OsString>) -> u8 {
    let done = arguments::run(&words).and_then(|()| Ok(std::io::Write::flush(&mut output::stdout())?));
    done.map_or_else(|error| exit::report(&error), |()| 0)
}
