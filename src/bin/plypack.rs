//! The `plypack` command.

/// It keeps freed memory for the next block, where the system's allocator would have each page faulted in again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // The shells of Windows leave it to the program to expand `*.pgn`.
    plypack::cli::run(wild::args_os().collect()).into()
}
