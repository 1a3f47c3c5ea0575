//! Which piece do players move when they are short of time, and how long do they think about it?
//!
//! `cargo run --example time_trouble [ARCHIVE]` reads moves and clocks without any PGN text.

use std::io::Cursor;
use std::time::Duration;

use plypack::shakmaty::Role;
use plypack::{Archive, Options, Query, Result};

const SHORT_OF_TIME: Duration = Duration::from_secs(20);

fn open() -> Result<Archive> {
    if let Some(path) = std::env::args().nth(1) {
        return Archive::open(path);
    }
    let mut bytes = Vec::new();
    plypack::compress(&include_bytes!("../data/sample.pgn")[..], &mut bytes, &Options::default())?;
    Archive::from_reader(Cursor::new(bytes))
}

fn main() -> Result<()> {
    // By whether time is short, and by role: how many moves, and the seconds that came off the clock.
    let mut tally = [[(0u32, 0.0); 6]; 2];
    for found in open()?.games(&Query::default()) {
        let game = found?.game;
        for (played, clocks) in game.moves().skip(2).zip(game.clocks().windows(3)) {
            if let (Some(played), &[Some(before), _, Some(after)]) = (played, clocks) {
                let (moves, seconds) = &mut tally[usize::from(before < SHORT_OF_TIME)][played.role() as usize - 1];
                *moves += 1;
                *seconds += before.saturating_sub(after).as_secs_f64();
            }
        }
    }
    for (title, roles) in ["With time to think", "With under 20 seconds"].into_iter().zip(tally) {
        let all: u32 = roles.iter().map(|(moves, _)| moves).sum();
        println!("{title}: {all} moves");
        for (role, (moves, seconds)) in Role::ALL.into_iter().zip(roles).filter(|(_, (moves, _))| *moves > 0) {
            println!(
                "  {:<7}{:5.1}% of moves, {:4.1} s each",
                format!("{role:?}"),
                f64::from(moves) * 100.0 / f64::from(all),
                seconds / f64::from(moves)
            );
        }
    }
    Ok(())
}
