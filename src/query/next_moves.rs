//! The search that makes a [`Tree`].

use shakmaty::variant::VariantPosition;

use super::feed::{Origin, Report};
use super::position::first_match;
use super::run::run;
use super::scan::Purpose;
use super::task::Task;
use super::tree::Tree;
use super::{PositionPattern, Query};
use crate::duplicates::Omitted;
use crate::error::Result;
use crate::game::Start;
use crate::values::{Outcome, Row};

/// Counts the moves that games played from a position.
pub(crate) struct NextMoves<'a>(pub(crate) &'a PositionPattern);

impl NextMoves<'_> {
    /// Narrows a query to the games that reach the position, and to what a tree needs of them.
    pub(crate) fn query(&self, query: &Query) -> Query {
        let query = Query { omitted: Omitted::all_but_the_result(), ..query.clone() };
        query.filter(self.0.clone()).mainline_only().only_tags(Outcome::TAGS)
    }
}

impl Task for NextMoves<'_> {
    type Output = Tree;
    const PURPOSE: Purpose = Purpose::NextMove;

    fn add(&self, tree: &mut Tree, row: &Row) -> usize {
        let game = row.game;
        let is_variant = matches!(game.start, Start::Own(start) if !matches!(**start, VariantPosition::Chess(_)));
        if !is_variant && let Some(ply) = first_match(game, |now, _| self.0.judge(now)) {
            tree.add(game, ply, &[Outcome::of(row)]);
        }
        0
    }

    fn add_tree(&self, tree: &mut Tree, more: Tree) {
        tree.merge(more);
    }
}

pub(crate) fn tree(origin: &dyn Origin, query: &Query, position: &PositionPattern) -> Result<(Tree, Report)> {
    let task = NextMoves(position);
    let mut tree = Tree::default();
    let report = run(origin, &task.query(query), &task, |part| {
        tree.merge(part);
        Ok(())
    })?;
    Ok((tree.sorted(), report))
}
