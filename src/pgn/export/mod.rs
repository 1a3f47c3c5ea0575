//! Writes a game in the export format of the PGN standard, the strict form that every PGN reader accepts.

mod lines;
mod movetext;
mod tags;

pub(crate) use tags::{ROSTER, escaped};

use crate::game::{Game, GameResult};
use lines::Lines;

impl Game {
    /// The game in the export format of the PGN standard: the seven tag roster and then the other tags in order, `$`
    /// glyphs, a termination marker that agrees with `Result`, and lines under 80 characters.
    ///
    /// What could not be read goes into escape lines, which start with `%` and which readers pass over. A result
    /// that the standard lacks, such as `0-0`, becomes `*` and is kept in the tag `OriginalResult`.
    ///
    /// ```
    /// let game = plypack::Game::from_pgn(b"[Result \"1/2\"]\n\n1. e4! += ; sharp\ne5")?;
    /// assert!(game.export().starts_with(b"[Event \"?\"]\n"));
    /// assert!(game.export().ends_with(b"\n\n1. e4 $1 $14 {sharp} 1... e5 1/2-1/2\n\n"));
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn export(&self) -> Vec<u8> {
        let result = match self.outcome() {
            GameResult::BothLose | GameResult::WhiteHalf | GameResult::BlackHalf => GameResult::Unfinished,
            result => result,
        };
        let mut lines = Lines::default();
        let unplayable = tags::write(self, result, &mut lines.text);
        lines.escape(&unplayable);
        movetext::write(self, &mut lines);
        lines.word(result.name().as_bytes());
        lines.finish()
    }
}
