//! Reads games straight from PGN, without making an archive first.

use super::{Options, all_chunks};
use crate::batch::read_text;
use crate::error::{Error, Result};
use crate::game::{Depth, Game};
use crate::input::Input;
use crate::pgn::{Chunk, MAX_CHUNK_BYTES};

/// Reads games from PGN as people write it, also in UTF-16, compressed or in a zip. A game that cannot be
/// read in full has a [`Game::problem`]. An error is the last item.
///
/// ```
/// let games = plypack::PgnGames::new(&b"1. e4 e5 1-0\n\n1. d2-d4 *\n"[..])?;
/// let plies: Vec<usize> = games.map(|game| Ok(game?.moves().len())).collect::<plypack::Result<_>>()?;
/// assert_eq!(plies, [2, 1]);
/// # Ok::<(), plypack::Error>(())
/// ```
pub struct PgnGames<'a> {
    /// `None` after an error.
    chunks: Option<Box<dyn Iterator<Item = Result<Chunk>> + 'a>>,
    ready: std::vec::IntoIter<Game>,
}

impl<'a> PgnGames<'a> {
    /// Starts reading.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn new(input: impl std::io::Read + 'a) -> Result<Self> {
        Ok(Self {
            chunks: Some(Box::new(all_chunks(Input::new(input), &Options::default()))),

            ready: Default::default(),
        })
    }

    fn next_game(&mut self) -> Result<Option<Game>> {
        while self.ready.len() == 0
            && let Some(mut chunks) = self.chunks.take()
            && let Some(chunk) = chunks.next().transpose()?
        {
            let (findings, batch) = read_text(&chunk, Depth::Annotations, false);
            if let Some(why) = findings.seems {
                return Err(Error::Refused(format!("no games found, because {why}")));
            } else if findings.oversize {
                return Err(Error::Refused(format!("no game ends within the limit of {} MiB", MAX_CHUNK_BYTES >> 20)));
            }
            self.ready = batch.to_games().into_iter();
            self.chunks = Some(chunks);
        }
        Ok(self.ready.next())
    }
}

impl Iterator for PgnGames<'_> {
    type Item = Result<Game>;

    fn next(&mut self) -> Option<Result<Game>> {
        self.next_game().transpose()
    }
}
