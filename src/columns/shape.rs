//! What a decoder must know of a game besides its moves: how many, which are null, how it ends.

use super::budget::Budget;
use super::purpose::{COUNT, ENDING, LENGTH};
use super::tags::{Known, Row};
use crate::digits;
use crate::entropy::{Channel, Coder, magnitude, mix};
use crate::game::{Cause, Game, MAX_ITEMS, Marker, Ply};

pub(super) struct Shapes<C> {
    pub(super) channel: Channel<C>,
    last_length: u64,
}

impl<C: Coder> Shapes<C> {
    pub(super) fn new(channel: Channel<C>) -> Self {
        Self { channel, last_length: 0 }
    }

    /// A decoder gives `game` that many plies, pending or null.
    pub(super) fn code(&mut self, game: &mut Game, row: &Row, budget: &mut Budget) -> Option<()> {
        let channel = &mut self.channel;
        let (result, termination) = (row.hash(Known::Result), row.hash(Known::Termination));
        let marker =
            channel.pick(ENDING, [result, mix(result, row.dialect)], (1 << Marker::ALL.len()) - 1, game.marker as u32);
        game.marker = Marker::ALL[marker as usize];

        let mut length = game.plies.len() as u64;
        let tagged = row.text(Known::PlyCount).and_then(digits::read).map(|(count, _)| count as u64);
        length = match tagged.filter(|&tagged| channel.flag(COUNT, [0], tagged == length)) {
            Some(tagged) => tagged,
            None => {
                let ending = mix(u64::from(game.marker == Marker::Draw), termination);
                let contexts = [
                    mix(ending, row.dialect),
                    mix(row.dialect, row.ratings[0].unwrap_or(0) as u64 / 300),
                    magnitude(self.last_length) / 2,
                ];
                let pairs = channel.number(LENGTH, contexts, length / 2, 2).min(MAX_ITEMS as u64);
                // The winner has usually made the last move.
                pairs * 2
                    + u64::from(channel.flag(
                        ENDING,
                        [mix(1, marker.into()), mix(marker.into(), termination)],
                        length % 2 == 1,
                    ))
            }
        };
        self.last_length = length;
        if C::DECODES {
            budget.spend(4 * usize::try_from(length).ok().filter(|&length| length <= MAX_ITEMS)?)?;
            game.plies.resize(length as usize, Ply::PENDING);
        }

        let has_nulls = game.plies.iter().any(|ply| ply.played.is_none());
        if channel.flag(COUNT, [1], has_nulls || game.problem.is_some()) {
            if channel.flag(COUNT, [2], has_nulls) {
                let mut last = 0;
                for ply in &mut game.plies {
                    last = (last << 1 | u64::from(channel.flag(COUNT, [mix(3, last)], ply.played.is_none()))) & 3;
                    ply.played = ply.played.filter(|_| last & 1 == 0);
                }
            }
            let (cause, ply) = game.problem.map_or((0, 0), |(cause, ply)| (cause as u64 + 1, u64::from(ply)));
            if let Some(cause) = channel.number(COUNT, [4], cause, 4).checked_sub(1) {
                let ply = length.checked_sub(channel.number(COUNT, [5], length.wrapping_sub(ply), 0))?;
                game.problem = Some((*Cause::ALL.get(cause as usize)?, ply as u32));
            }
        }
        Some(())
    }
}
