//! A condition in a filter of plies.

use shakmaty::san::San;
use shakmaty::{Move, Rank};

use super::{Condition, Subject};
use crate::query::Comparison;
use crate::query::operand::Operand;
use crate::values::{PlyColumn, PlyValues, Row};

/// Whether a move may be written as `san`, as far as that can be told without the board.
#[inline]
fn may_be(san: San, played: Move) -> bool {
    match san {
        San::Normal { role, capture, to, .. } => {
            played.to() == to && played.role() == role && played.is_capture() == capture
        }
        San::Castle(side) => played.castling_side() == Some(side),
        San::Put { .. } | San::Null => true,
    }
}

impl Condition {
    /// As [`Self::new`], but `name` is first looked up among the columns of a ply.
    pub(in crate::query) fn of_ply(name: &str, comparison: Comparison, value: &str) -> Self {
        let test = Self::new(name, comparison, value);
        let Some(column) = PlyColumn::named(name) else { return test };
        Self { subject: Subject::Ply(column), operand: Operand::of_ply(column, comparison, value), ..test }
    }

    /// The move that a ply must have to pass, if it is a test such as `san=Nf3`.
    #[inline]
    pub(in crate::query) fn required_move(&self) -> Option<San> {
        let (&Ok(Operand::San(mut san)), Comparison::Equal) = (&self.operand, self.comparison) else { return None };
        if let (San::Normal { to, rank, .. }, true) = (&mut san, self.is_mirrored) {
            *to = to.flip_vertical();
            *rank = rank.map(Rank::flip_vertical);
        }
        Some(san)
    }

    /// Removes some of the plies for which it does not hold, in far less time than `keep_plies` takes.
    #[inline]
    pub(in crate::query) fn keep_possible_plies(&self, row: &Row, plies: &mut Vec<usize>) {
        if let Some(san) = self.required_move() {
            plies.retain(|&ply| row.game.plies[ply].played.is_none_or(|played| may_be(san, played)));
        }
    }

    /// Keeps those of a game's plies, which are ascending indices from 0, for which it holds.
    pub(in crate::query) fn keep_plies(&self, row: &Row, plies: &mut Vec<usize>) {
        let (Subject::Ply(column), Ok(operand)) = (self.subject, &self.operand) else {
            return plies.truncate(if self.holds_for(row) { usize::MAX } else { 0 });
        };
        self.keep_possible_plies(row, plies);
        let mut values = PlyValues::default();
        values.add(column, row, plies, self.encoding);
        self.take_doubts(row);
        let mut places = 0..;
        plies.retain(|_| {
            let fits =
                places.next().is_some_and(|place| values.fits(column, place, |value| self.fits_value(operand, value)));
            self.experience.note(fits);
            fits != self.comparison.is_negated()
        });
    }
}
