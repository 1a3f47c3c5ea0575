//! What a decoder must know of a game besides its moves: how many, which are null, how it ends.

use super::budget::Budget;
use super::selector::{COUNT, ENDING, LENGTH};
use super::tags::{Known, TagValues};
use crate::digits;
use crate::entropy::{Coder, ContextModel, magnitude, mix};
use crate::game::{Cause, Game, MAX_ITEMS, Ply, TerminationMarker};

pub(super) struct Shapes<C> {
    pub(super) model: ContextModel<C>,
    last_length: u64,
}

impl<C: Coder> Shapes<C> {
    pub(super) fn new(model: ContextModel<C>) -> Self {
        Self { model, last_length: 0 }
    }

    /// A decoder gives `game` that many plies, pending or null.
    pub(super) fn code(&mut self, game: &mut Game, tag_values: &TagValues, budget: &mut Budget) -> Option<()> {
        let model = &mut self.model;
        let (result, termination) = (tag_values.hash(Known::Result), tag_values.hash(Known::Termination));
        let marker = model.pick(
            ENDING,
            [result, mix(result, tag_values.dialect)],
            (1 << TerminationMarker::ALL.len()) - 1,
            game.marker as u32,
        );
        game.marker = TerminationMarker::ALL[marker as usize];

        let mut length = game.plies.len() as u64;
        let tagged = tag_values.text(Known::PlyCount).and_then(digits::read).map(|(count, _)| count as u64);
        length = match tagged.filter(|&tagged| model.flag(COUNT, [0], tagged == length)) {
            Some(tagged) => tagged,
            None => {
                let ending = mix(u64::from(game.marker == TerminationMarker::Draw), termination);
                let contexts = [
                    mix(ending, tag_values.dialect),
                    mix(tag_values.dialect, tag_values.ratings[0].unwrap_or(0) as u64 / 300),
                    magnitude(self.last_length) / 2,
                ];
                let pairs = model.number(LENGTH, contexts, length / 2, 2).min(MAX_ITEMS as u64);
                // The winner has usually made the last move.
                pairs * 2
                    + u64::from(model.flag(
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
        if model.flag(COUNT, [1], has_nulls || game.problem.is_some()) {
            if model.flag(COUNT, [2], has_nulls) {
                let mut last = 0;
                for ply in &mut game.plies {
                    last = (last << 1 | u64::from(model.flag(COUNT, [mix(3, last)], ply.played.is_none()))) & 3;
                    ply.played = ply.played.filter(|_| last & 1 == 0);
                }
            }
            let (cause, ply) = game.problem.map_or((0, 0), |(cause, ply)| (cause as u64 + 1, u64::from(ply)));
            if let Some(cause) = model.number(COUNT, [4], cause, 4).checked_sub(1) {
                let ply = length.checked_sub(model.number(COUNT, [5], length.wrapping_sub(ply), 0))?;
                game.problem = Some((*Cause::ALL.get(cause as usize)?, ply as u32));
            }
        }
        Some(())
    }
}
