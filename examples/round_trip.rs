//! Compresses a PGN file, restores it, and compares: `cargo run --example round_trip [FILE]`.

use plypack::Options;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).unwrap_or("data/sample.pgn".to_owned());
    let (text, mut archive, mut restored) = (std::fs::read(&path)?, Vec::new(), Vec::new());
    let summary = plypack::compress(text.as_slice(), &mut archive, &Options::default().raw(true))?;
    plypack::decompress(archive.as_slice(), &mut restored, 0)?;
    if restored != text {
        return Err("the restored bytes differ".into());
    }
    println!("{path}: {} games, {} bytes in {}, restored exactly", summary.games, text.len(), archive.len());
    Ok(())
}
