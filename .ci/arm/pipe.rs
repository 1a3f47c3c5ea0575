//! Compresses standard input at a level, or restores it if none is named.

use std::io::{stdin, stdout};

use plypack::Options;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let Some(level) = std::env::args().nth(1) {
        plypack::compress(stdin().lock(), stdout().lock(), &Options::default().level(level.parse()?))?;
    } else {
        plypack::decompress(stdin().lock(), stdout().lock(), 0)?;
    }
    Ok(())
}
