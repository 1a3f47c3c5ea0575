//! The games of PGN, without an archive in between.

use super::pack::read;
use super::{Input, Options, Source};
use crate::pgn::{Fitter, MAX_CHUNK_BYTES};
use crate::{Error, Game, Result};

/// Reads games from PGN as people write it, also within zstd, bzip2 or gzip. A game that cannot be
/// read in full has a [`Game::problem`]. An error is the last item.
///
/// ```
/// let games = plypack::PgnGames::new(&b"1. e4 e5 1-0\n\n1. d2-d4 *\n"[..])?;
/// let plies: Vec<usize> = games.map(|game| Ok(game?.moves().len())).collect::<plypack::Result<_>>()?;
/// assert_eq!(plies, [2, 1]);
/// # Ok::<(), plypack::Error>(())
/// ```
pub struct PgnGames<'a> {
    source: Option<Source<'a>>,
    fitter: Fitter,
    ready: std::vec::IntoIter<Game>,
}

impl<'a> PgnGames<'a> {
    /// Starts reading.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn new(input: impl std::io::Read + 'a) -> Result<Self> {
        Ok(Self {
            source: Some(Source::open(Input::new(input), &Options::default())?),
            fitter: Fitter::default(),
            ready: Default::default(),
        })
    }

    fn next_game(&mut self) -> Result<Option<Game>> {
        while self.ready.len() == 0
            && let Some(mut source) = self.source.take()
            && let Some(chunk) = source.next_chunk()?
        {
            let (findings, parts) = read(&chunk, &mut self.fitter);
            if let Some(why) = findings.seems {
                return Err(Error::Refused(format!("no games found, because {why}")));
            } else if chunk.oversize {
                return Err(Error::Refused(format!("no game ends within the limit of {} MiB", MAX_CHUNK_BYTES >> 20)));
            }
            self.ready = parts.into_iter().filter_map(|(_, entry)| Some(entry?.game)).collect::<Vec<_>>().into_iter();
            self.source = Some(source);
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
