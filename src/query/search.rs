//! Runs a query on an archive.

use super::{Found, Games, PositionPattern, Query, Tree};
use crate::container::ArchiveRef;
use crate::error::Result;
use crate::game::{Game, GameNumber};

impl ArchiveRef<'_> {
    /// One game, with its comments.
    ///
    /// # Errors
    /// [`Error::NoSuchGame`](crate::Error::NoSuchGame), or as for [`Self::count`].
    pub fn game(&self, number: GameNumber) -> Result<Game> {
        let found = self.games(&Query::default().games(number.into())).next();
        found
            .unwrap_or(Err(crate::error::Error::NoSuchGame { game: number, games: self.game_count() }))
            .map(|found| found.game)
    }

    /// Reads the chosen games on this thread. An error, as for [`Self::count`], is the last item.
    pub fn games(&self, query: &Query) -> Games<'_> {
        Games::new(self, query)
    }

    /// Counts the chosen games. Conditions alone need only their own tags' columns.
    ///
    /// # Errors
    /// [`Error::NoSuchGame`](crate::Error::NoSuchGame) if a range starts past the last game,
    /// [`Error::Damaged`](crate::Error::Damaged), [`Error::Newer`](crate::Error::Newer) or
    /// [`Error::Io`](crate::Error::Io).
    pub fn count(&self, query: &Query) -> Result<u64> {
        Ok(super::count(self, query)?.0)
    }

    /// What the chosen games played from a position.
    ///
    /// ```
    /// # let mut bytes = Vec::new();
    /// # plypack::compress(&b"1. e4 e5 1-0\n\n1. e4 c5 0-1\n\n1. e4 c5 *\n"[..], &mut bytes, &Default::default())?;
    /// # let archive = plypack::ArchiveRef::from_slice(&bytes)?;
    /// let tree = archive.tree(&Default::default(), &"1. e4".parse::<plypack::MovesPattern>()?.position())?;
    /// assert_eq!((tree.moves[0].san.to_string(), tree.moves[0].games, tree.moves[0].black), ("c5".to_owned(), 2, 1));
    /// # Ok::<(), plypack::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn tree(&self, query: &Query, position: &PositionPattern) -> Result<Tree> {
        Ok(super::tree(self, query, position)?.0)
    }

    /// Runs `map` on the chosen games on several threads, and hands its results to `take` in order.
    ///
    /// # Errors
    /// As for [`Self::count`], and the first of `take`.
    pub fn map<T: Send>(
        &self,
        query: &Query,
        map: impl Fn(Found) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        self.fold(
            query,
            |results: &mut Vec<T>, found| results.push(map(found.clone())),
            |results| results.into_iter().try_for_each(&mut take),
        )
    }

    /// As [`Self::map`], but lends the games. `add` folds a few games in a row into a new `T`.
    ///
    /// ```
    /// # let mut bytes = Vec::new();
    /// # plypack::compress(&b"1. e4 e5 *\n\n1. d4 *\n"[..], &mut bytes, &Default::default())?;
    /// # let archive = plypack::Archive::from_reader(std::io::Cursor::new(bytes))?;
    /// let mut plies = 0;
    /// let add = |sum: &mut usize, found: &plypack::Found| *sum += found.game.moves().len();
    /// archive.fold(&plypack::Query::default(), add, |sum| Ok(plies += sum))?;
    /// assert_eq!(plies, 3);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::map`].
    pub fn fold<T: Default + Send>(
        &self,
        query: &Query,
        add: impl Fn(&mut T, &Found) + Sync,
        take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        super::fold(self, query, add, take).map(drop)
    }
}
