//! Two recorded games cross a relay in one broadcast. Each side knows its own, and so gets the other.

use plypack::repair::latin::LatinSquare;
use plypack::{Game, Recorder, Result};

/// A game's bytes after their length, padded to the size of a message.
fn message(moves: &str, result: &str) -> Result<Vec<u8>> {
    let mut recorder = Recorder::new();
    moves.split(' ').try_for_each(|word| recorder.push(word))?;
    let mut bytes = recorder.finish(result)?.pack()?;
    bytes.insert(0, bytes.len() as u8);
    bytes.resize(12, 0);
    Ok(bytes)
}

fn show(who: &str, message: &[u8]) -> Result<()> {
    let game = Game::unpack(&message[1..=usize::from(message[0])])?;
    println!("{who} recovers {}", String::from_utf8_lossy(&game.to_pgn()).trim_end());
    Ok(())
}

fn main() -> Result<()> {
    // Any Latin square will do. This one is not symmetric, so it matters who is first.
    let rows: Vec<Vec<u8>> = (0..=255u8)
        .map(|first| (0..=255u8).map(|second| first.wrapping_mul(3).wrapping_add(second)).collect())
        .collect();
    let square = LatinSquare::new(&rows)?;
    let (first, second) = (message("e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#", "1-0")?, message("f3 e5 g4 Qh4#", "0-1")?);
    let broadcast = square.combine(&first, &second)?;
    println!("first sends  {first:02x?}\nsecond sends {second:02x?}\nrelay sends  {broadcast:02x?}");
    show("first", &square.recover_second(&broadcast, &first)?)?;
    show("second", &square.recover_first(&broadcast, &second)?)
}
