//! The moves that a game's lines go on with from a position, as a tree or a book counts them.

use rustc_hash::FxHashSet;
use shakmaty::Move;
use shakmaty::variant::VariantPosition;

use super::PositionPattern;
use crate::codec::Verdict;
use crate::game::{AnyPosition, GameRef, Start};
use crate::values::polyglot_key;

/// Whether a game is of ordinary chess or Chess960, which are all that count.
pub(super) fn is_chess(game: GameRef) -> bool {
    !matches!(game.start, Start::Own(start) if !matches!(**start, VariantPosition::Chess(_)))
}

/// A position of a line, from the root on.
struct Visit {
    key: u64,
    /// The index of the visit before it.
    parent: Option<usize>,
    /// How many plies lie between the root and it.
    ply: usize,
    /// Whether its line has been in the same position before.
    is_repeated: bool,
}

pub(super) struct LinesFrom<'a> {
    pub(super) root: &'a PositionPattern,
    /// How many plies of each line count.
    pub(super) depth: usize,
    pub(super) with_variations: bool,
}

impl LinesFrom<'_> {
    /// Calls `count` with each move, the position before it and that position's Polyglot key. A line counts only at its
    /// first visit to a position, a game only once for a move, and nothing after a null move. Gives the root as the
    /// game has it, if the game reaches it.
    pub(super) fn follow(
        &self,
        game: GameRef,
        mut count: impl FnMut(Option<Move>, &AnyPosition, u64),
    ) -> Option<AnyPosition> {
        is_chess(game).then_some(())?;
        let mut visits: Vec<Visit> = Vec::new();
        let mut counted = FxHashSet::default();
        let mut root = None;
        // The state of a line is its last visit, or `None` before the root.
        game.follow_lines(self.with_variations, |from, now| {
            let (parent, ply) = match from.and_then(|from| Some(((*from.state)?, from))) {
                Some((parent, from)) => {
                    let Visit { key, ply, is_repeated, .. } = visits[parent];
                    if !is_repeated && (!self.with_variations || counted.insert((key, from.played))) {
                        count(from.played, from.position, key);
                    }
                    from.played.filter(|_| ply + 1 < self.depth)?;
                    (Some(parent), ply + 1)
                }
                None => match self.root.judge(now) {
                    Verdict::Match => (root.get_or_insert_with(|| now.clone()), (None, 0)).1,
                    Verdict::Open => return Some(None),
                    Verdict::NoMatch => return None,
                },
            };
            let key = polyglot_key(now);
            let mut earlier = std::iter::successors(parent, |&visit: &usize| visits[visit].parent);
            let is_repeated = earlier.any(|visit| visits[visit].key == key);
            visits.push(Visit { key, parent, ply, is_repeated });
            Some(Some(visits.len() - 1))
        });
        root
    }
}
