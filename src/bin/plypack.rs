//! The `plypack` command.

fn main() -> std::process::ExitCode {
    plypack::cli::run(std::env::args_os().collect()).into()
}
