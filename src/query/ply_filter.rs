//! Filters of plies, which choose the rows of a table and make up the test `any(…)`.

use std::str::FromStr;

use super::board::BoardTest;
use super::filter::{Link, Node, Test};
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

    pub(crate) fn encoding(self, encoding: Encoding) -> Self {
        Self(self.0.map_conditions(&|condition| condition.encoding(encoding)))
    }

    /// For each of its tests, how much of a game must be decoded.
    pub(crate) fn depths(&self) -> impl Iterator<Item = Depth> {
        self.0.conditions.iter().map(Condition::depth).chain(self.0.uses_moves().then_some(Depth::Mainline))
    }

    /// Fills `plies` with the plies of a game for which the filter holds, counted from 0.
    pub(crate) fn choose(&self, row: &Row, plies: &mut Vec<usize>) {
        plies.clear();
        plies.extend(0..row.game.plies.len());
        self.0.keep_plies(&self.0.root, row, plies, Care::Exact);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Care {
    /// Only tests that take next to no time are made, so plies may stay that do not pass.
    Rough,
    Exact,
}

/// Removes from `plies` those in `others`. Both are ascending.
fn remove(plies: &mut Vec<usize>, others: &[usize]) {
    let mut others = others.iter().peekable();
    plies.retain(|ply| others.next_if_eq(&ply).is_none());
}

impl Filter {
    /// Keeps those of a game's plies for which a part of this filter holds. Each test is made only for the plies that
    /// still depend on it.
    fn keep_plies(&self, node: &Node, row: &Row, plies: &mut Vec<usize>, care: Care) {
        let failing = |node, plies: &mut Vec<usize>| {
            let mut passing = plies.clone();
            self.keep_plies(node, row, &mut passing, care);
            remove(plies, &passing);
        };
        match node {
            _ if plies.is_empty() => {}
            Node::Joined(true, nodes) => nodes.iter().for_each(|node| self.keep_plies(node, row, plies, care)),
            Node::Joined(false, nodes) => {
                let mut failing_all = plies.clone();
                nodes.iter().for_each(|node| failing(node, &mut failing_all));
                remove(plies, &failing_all);
            }
            Node::Test(Test::Tag(place)) if care == Care::Rough => {
                self.conditions[*place].keep_possible_plies(row, plies)
            }
            _ if care == Care::Rough => {}
            Node::Not(node) => failing(node, plies),
            Node::Test(Test::Tag(place)) => self.conditions[*place].keep_plies(row, plies),
            Node::Test(Test::Game(place)) if self.holds_of_game(*place, row) => {}
            Node::Test(Test::Game(_)) => plies.clear(),
            Node::Test(Test::Board(place)) => match &self.boards[*place] {
                moves @ BoardTest::Moves(_) => plies.truncate(moves.first_match(row.game).map_or(0, |_| usize::MAX)),
                test => {
                    let all = std::mem::take(plies);
                    let mut each = all.iter();
                    row.game.each_position(all.iter().copied(), |now| {
                        plies.extend(each.next().filter(|_| test.judge(now, 0, &mut None) == Verdict::Match));
                    });
                }
            },
        }
    }

    /// Whether a game has plies that pass the filters one after the other. A rough pass rules most games out before
    /// any board is needed, and each pass ends at the first filter that no ply is left for.
    pub(super) fn sequence_holds(steps: &[(Self, Link)], row: &Row) -> bool {
        let end = row.game.plies.len();
        let mut plies = Vec::with_capacity(end);
        let mut pass = |care| {
            plies.clear();
            plies.extend(0..end);
            steps.iter().all(|(filter, link)| {
                filter.keep_plies(&filter.root, row, &mut plies, care);
                let Some(&first) = plies.first() else { return false };
                match link {
                    Link::Then => plies.splice(.., first + 1..end).for_each(drop),
                    Link::Next => plies.retain_mut(|ply| (*ply += 1, *ply < end).1),
                }
                true
            })
        };
        pass(Care::Rough) && pass(Care::Exact)
    }
}
