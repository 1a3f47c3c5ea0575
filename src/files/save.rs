//! Makes an archive of chosen games.

use std::io::Write;

use super::Database;
use crate::archive::{Compressor, Options, Summary};
use crate::error::Result;
use crate::game::Game;
use crate::pgn::{Chunk, Holds};
use crate::query::{Query, Task};
use crate::values::{Row, Strip};

/// Collects the texts of games, and text that is no game.
struct Copying<'a>(&'a [Strip]);

enum Piece {
    Game(Vec<u8>),
    OtherText(Vec<u8>),
}

impl Task for Copying<'_> {
    type Output = Vec<Piece>;

    fn add(&self, pieces: &mut Vec<Piece>, row: &Row) -> usize {
        let text = row
            .text
            .filter(|_| self.0.is_empty())
            .map_or_else(|| Game::from(row.game).stripped(self.0).export(), <[u8]>::to_vec);
        (text.len(), pieces.push(Piece::Game(text))).0
    }

    fn add_other_text(&self, pieces: &mut Vec<Piece>, text: Vec<u8>) {
        pieces.push(Piece::OtherText(text));
    }
}

impl Database {
    /// Writes an archive of exactly the games that [`Self::count`] counts, without the annotations in `strip`. Its
    /// level and recovery data are those of the first source that is an archive, unless `options` has others. Text that
    /// is stored but is no game is copied if nothing is filtered or stripped, and is otherwise named in a warning.
    ///
    /// ```
    /// use plypack::{Database, Query};
    ///
    /// let (database, query) = (Database::default().path("data/sample.pgn"), Query::default().games("3-7".parse()?));
    /// assert_eq!(database.compress(&query, &[], Vec::new(), &Default::default())?.games, 5);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`] and [`Compressor::finish`].
    pub fn compress(&self, query: &Query, strip: &[Strip], output: impl Write, options: &Options) -> Result<Summary> {
        let options = options.clone().keeping(self.settings()?)?;
        let mut compressor = Compressor::new(output, &options);
        let query = query.clone().stripping(strip).for_copying(strip.is_empty());
        let mut add = |piece| match piece {
            Piece::Game(text) => compressor.add_game(&text),
            Piece::OtherText(text) => compressor.add_chunk(Chunk::new(text, Holds::NoGames)),
        };
        self.run(&query, &Copying(strip), |pieces| pieces.into_iter().try_for_each(&mut add))?;
        Ok(compressor.finish()?.1)
    }
}
