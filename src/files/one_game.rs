//! Single games by number.

use std::sync::Arc;

use super::Database;
use super::recent::{GameTexts, MOST_RUN_BYTES, RUN_GAMES};
use crate::batch;
use crate::error::{Error, Result};
use crate::game::{Depth, Game, GameNumber};
use crate::parallel::locked;
use crate::pgn::Chunk;
use crate::query::{Adding, Found, Query};
use crate::values::Row;

impl Database {
    /// One game, with its text. After a few calls it keeps up to 256 MiB of the games around those that were asked for,
    /// so that further ones are quick.
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn game(&self, number: GameNumber) -> Result<Found> {
        let run = number.index() / RUN_GAMES;
        let place = (number.index() % RUN_GAMES) as usize;
        let mut kept = locked(&self.recent).get(run);
        if kept.is_none() && locked(&self.recent).is_worth_reading(run) {
            // If the run cannot be read, it is kept as empty. The game itself may still be sound, and is then read
            // alone.
            let games = Arc::clone(kept.insert(Arc::new(self.read_run(run).unwrap_or_default())));
            locked(&self.recent).add(run, games);
        }
        if let Some((text, ends)) = kept.as_deref().filter(|(_, ends)| place < ends.len()) {
            let text = text[ends[..place].last().copied().unwrap_or(0)..ends[place]].to_vec();
            let chunk = Chunk::of_one_game(text);
            let batch = batch::read_text(&chunk, Depth::Annotations, false).1;
            let game = batch.games.first().map(|place| Game::from(batch.game(place))).unwrap_or_default();
            return Ok(Found { number, game, text: Some(chunk.text) });
        }
        let query = Query::default().games(number.into()).with_text().threads(1);
        let mut found = None;
        self.fold(
            &query,
            |own: &mut Option<Found>, found| *own = Some(found.clone()),
            |own| {
                found = own.or(found.take());
                Ok(())
            },
        )?;
        found.ok_or(Error::NoSuchGame { game: number, games: number.index() })
    }

    fn read_run(&self, run: u64) -> Result<GameTexts> {
        let numbers = GameNumber::after(run * RUN_GAMES)..=GameNumber::after((run + 1) * RUN_GAMES - 1);
        let (mut text, mut ends) = GameTexts::default();
        let add = |texts: &mut Vec<Vec<u8>>, row: &Row| texts.push_mut(row.text.unwrap_or_default().to_vec()).len();
        self.run(&Query::default().games(numbers.into()).text_only().threads(1), &Adding(&add), |games| {
            for game in games {
                text.extend(game);
                ends.push(text.len());
            }
            if text.len() > MOST_RUN_BYTES { Err(Error::Cancelled) } else { Ok(()) }
        })?;
        text.shrink_to_fit();
        Ok((text, ends))
    }
}
