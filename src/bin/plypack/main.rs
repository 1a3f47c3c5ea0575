//! The `plypack` command. `docs/commands.md` is its manual.

mod append;
mod arguments;
mod bench;
mod cat;
mod chart;
mod compress;
mod console;
mod decompress;
mod files;
mod info;
mod json;
mod output;
mod record;
mod repair;
mod show;
mod token;
mod verify;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use plypack::Error;

fn main() -> ExitCode {
    let Err(error) = arguments::Arguments::parse().run() else { return ExitCode::SUCCESS };
    let code = match error.cause() {
        Error::Io(cause) if cause.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Error::Invalid(_) => 2,
        Error::Damaged(_) | Error::NotAnArchive => 3,
        _ => 1,
    };
    console::complain(&error);
    ExitCode::from(code)
}
