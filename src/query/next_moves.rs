//! The search that makes a [`Tree`].

use super::feed::{Origin, Report};
use super::lines_from::{LinesFrom, is_chess};
use super::position::first_match;
use super::run::run;
use super::scan::Purpose;
use super::task::Task;
use super::tree::Tree;
use super::{PositionPattern, Query};
use crate::error::Result;
use crate::values::{Outcome, Row};

/// Counts the moves that games played from a position.
pub(crate) struct NextMoves<'a>(LinesFrom<'a>);

impl<'a> NextMoves<'a> {
    pub(crate) fn new(query: &Query, position: &'a PositionPattern) -> Self {
        Self(LinesFrom { root: position, depth: 1, with_variations: query.variations })
    }

    /// Narrows a query to the games that reach the position, and to what a tree needs of them.
    pub(crate) fn query(&self, query: &Query) -> Query {
        query.for_moves_from(self.0.root)
    }
}

impl Task for NextMoves<'_> {
    type Output = Tree;
    const PURPOSE: Purpose = Purpose::NextMove;

    fn add(&self, tree: &mut Tree, row: &Row) -> usize {
        let game = row.game;
        let outcome = [Outcome::of(row)];
        if self.0.with_variations {
            let mode = game.start.castling_mode();
            let root = self.0.follow(game, |played, now, _| {
                tree.add_move(played, now.view().mover, mode, || Some(now.clone()), &outcome);
            });
            root.inspect(|_| tree.add_games(&outcome));
        } else if is_chess(game)
            && let Some(ply) = first_match(game, |now, _| self.0.root.judge(now))
        {
            tree.add(game, ply, &outcome);
        }
        0
    }

    fn add_tree(&self, tree: &mut Tree, more: Tree) {
        tree.merge(more);
    }
}

pub(crate) fn tree(origin: &dyn Origin, query: &Query, position: &PositionPattern) -> Result<(Tree, Report)> {
    let task = NextMoves::new(query, position);
    let mut tree = Tree::default();
    let report = run(origin, &task.query(query), &task, |part| {
        tree.merge(part);
        Ok(())
    })?;
    Ok((tree.sorted(), report))
}
