//! Codes a game's shape, which a decoder needs before the moves: the number of plies, which of them are null moves, the
//! termination marker, and any problem in reading the game.

use super::StreamLayout;
use super::budget::Budget;
use super::selector::{COUNT, ENDING, LENGTH};
use super::tags::TagSummary;
use crate::codec::adaptive::entropy::{Coder, ContextModel, magnitude, mix};
use crate::game::{Cause, Game, MAX_ITEMS, Ply, TerminationMarker};

// Context IDs.
const IS_PLY_COUNT: u64 = 0;
const IS_UNUSUAL: u64 = 1;
const HAS_NULL_MOVES: u64 = 2;
const IS_NULL_MOVE: u64 = 3;
const CAUSE: u64 = 4;
const PLIES_AFTER_PROBLEM: u64 = 5;
/// A context ID for the selector `ENDING`.
const PARITY: u64 = 1;

pub(crate) struct Shapes<C> {
    pub(crate) model: ContextModel<C>,
    last_length: u64,
    /// How many termination markers the format has.
    markers: usize,
}

impl<C: Coder> Shapes<C> {
    pub(crate) fn new(model: ContextModel<C>, layout: StreamLayout) -> Self {
        let markers =
            if layout == StreamLayout::Listed { TerminationMarker::FORMAT_1 } else { TerminationMarker::ALL.len() };
        Self { model, markers, last_length: 0 }
    }

    /// Codes one game's shape. A decoder fills `game` with the right number of plies, each pending or null.
    pub(crate) fn code(&mut self, game: &mut Game, tags: &TagSummary, budget: &mut Budget) -> Option<()> {
        let model = &mut self.model;
        let result = tags.result;
        let termination = tags.termination;
        let marker = model.pick(
            ENDING,
            [result, mix(result, tags.dialect)],
            (1 << self.markers) - 1,
            game.marker.number() as u32,
        );
        game.marker = TerminationMarker::ALL[marker as usize];

        let mut length = game.plies.len() as u64;
        length = match tags.ply_count.filter(|&tagged| model.flag(COUNT, [IS_PLY_COUNT], tagged == length)) {
            Some(tagged) => tagged,
            None => {
                let ending = mix(u64::from(game.marker == TerminationMarker::DRAW), termination);
                let contexts = [
                    mix(ending, tags.dialect),
                    mix(tags.dialect, tags.white_rating.unwrap_or(0) as u64 / 300),
                    magnitude(self.last_length) / 2,
                ];
                let pairs = model.number(LENGTH, contexts, length / 2, 2).min(MAX_ITEMS as u64);
                // The winner has usually made the last move.
                pairs * 2
                    + u64::from(model.flag(
                        ENDING,
                        [mix(PARITY, marker.into()), mix(marker.into(), termination)],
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
        if model.flag(COUNT, [IS_UNUSUAL], has_nulls || game.problem.is_some()) {
            if model.flag(COUNT, [HAS_NULL_MOVES], has_nulls) {
                let mut last = 0;
                for ply in &mut game.plies {
                    last =
                        (last << 1 | u64::from(model.flag(COUNT, [mix(IS_NULL_MOVE, last)], ply.played.is_none()))) & 3;
                    ply.played = ply.played.filter(|_| last & 1 == 0);
                }
            }
            let (cause, ply) = game.problem.map_or((0, 0), |(cause, ply)| (cause.number() as u64 + 1, u64::from(ply)));
            if let Some(cause) = model.number(COUNT, [CAUSE], cause, 4).checked_sub(1) {
                let ply =
                    length.checked_sub(model.number(COUNT, [PLIES_AFTER_PROBLEM], length.wrapping_sub(ply), 0))?;
                game.problem = Some((*Cause::ALL.get(cause as usize)?, ply as u32));
            }
        }
        Some(())
    }
}
