//! Chooses the rows of a table of plies.

use std::str::FromStr;

use super::board::BoardTest;
use super::filter::Test;
use super::{Condition, Filter};
use crate::codec::Verdict;
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::game::Depth;
use crate::values::Row;

/// Tests of the columns of a ply, and of its game. It parses as a [`Filter`] does, but `position(…)`, `material(…)` and
/// `pattern(…)` test the position before the move.
#[derive(Clone, Debug, Default)]
pub struct PlyFilter(Filter);

impl FromStr for PlyFilter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Filter::parse(text, Condition::of_ply).map(Self)
    }
}

#[cfg_attr(not(feature = "arrow"), allow(dead_code))]
impl PlyFilter {
    pub(crate) fn conditions(&self) -> &[Condition] {
        self.0.conditions()
    }

    pub(crate) fn encoding(mut self, encoding: Encoding) -> Self {
        self.0.conditions = self.0.conditions.into_iter().map(|condition| condition.encoding(encoding)).collect();
        self
    }

    /// For each of its tests, how much of a game must be decoded.
    pub(crate) fn depths(&self) -> impl Iterator<Item = Depth> {
        self.0.conditions.iter().map(Condition::depth).chain(self.0.boards.iter().map(|_| Depth::Mainline))
    }

    /// Fills `plies` with the plies of a game for which the filter holds, counted from 0.
    pub(crate) fn choose(&self, row: &Row, plies: &mut Vec<usize>) {
        plies.clear();
        plies.extend(0..row.game.plies.len());
        if self.0.is_empty() {
            return;
        }
        let of_board = |test: &BoardTest| {
            let mut holds = Vec::new();
            if let BoardTest::Moves(_) = test {
                holds.resize(plies.len(), test.first_match(row.game).is_some());
            } else {
                row.game
                    .each_position(0..plies.len(), |now| holds.push(test.judge(now, 0, &mut None) == Verdict::Match));
            }
            holds
        };
        // A test's column is worked out only if some ply depends on it.
        let mut tags = vec![None; self.0.conditions.len()];
        let mut boards = vec![None; self.0.boards.len()];
        let mut holds = |ply: usize| {
            self.0.decide(|test| {
                Some(match test {
                    Test::Tag(place) => {
                        tags[place].get_or_insert_with(|| self.0.conditions[place].holds_for_plies(row, plies))[ply]
                    }
                    Test::Board(place) => boards[place].get_or_insert_with(|| of_board(&self.0.boards[place]))[ply],
                })
            })
        };
        *plies = (0..plies.len()).filter(|&ply| holds(ply) == Some(true)).collect();
    }
}
