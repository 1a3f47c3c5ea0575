//! What is played from a position, how often and with what score.

use shakmaty::Color;
use shakmaty::san::{San, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::variant::VariantPosition;

use super::feed::{Origin, Report};
use super::position::first_match;
use super::run::run;
use super::scan::Purpose;
use super::task::Task;
use super::{PositionPattern, Query};
use crate::error::Result;
use crate::game::{GameResult, Start};
use crate::values::Row;

/// The moves that games of ordinary chess and Chess960 went on with from one position. A game
/// counts once, at its first visit.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tree {
    /// The games that reached it, also those that ended there.
    pub games: u64,
    /// The most frequent first.
    pub moves: Vec<Branch>,
}

/// One move of a [`Tree`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Branch {
    /// The move.
    pub uci: UciMove,
    /// The same in SAN.
    pub san: SanPlus,
    /// Who plays it.
    pub mover: Color,
    /// The games, whatever their results.
    pub games: u64,
    /// White's wins.
    pub white: u64,
    /// The draws.
    pub draws: u64,
    /// Black's wins.
    pub black: u64,
    rated: u64,
    rating_sum: u64,
}

impl Branch {
    /// The mover's mean rating, in the games that give one.
    pub fn average_rating(&self) -> Option<f64> {
        (self.rated > 0).then(|| self.rating_sum as f64 / self.rated as f64)
    }

    /// The mover's share of the points, in the games that were won or drawn.
    pub fn score(&self) -> Option<f64> {
        let decided = self.white + self.draws + self.black;
        (decided > 0)
            .then(|| (self.mover.fold_wb(self.white, self.black) as f64 + self.draws as f64 / 2.0) / decided as f64)
    }
}

/// One game's move from the position.
struct Visit {
    uci: UciMove,
    mover: Color,
    result: GameResult,
    rating: Option<u32>,
}

/// A branch's move in UCI, with castling written as the king's move. Chess960 writes it as the king taking its rook,
/// but from the usual squares that is the same move as ordinary castling.
fn usual_spelling(branch: &Branch) -> UciMove {
    match (branch.san.san, branch.uci) {
        (San::Castle(side), UciMove::Normal { from, .. }) => {
            UciMove::Normal { from, to: side.king_to(branch.mover), promotion: None }
        }
        (_, uci) => uci,
    }
}

impl Tree {
    /// The side that plays all of the tree's moves. `None` if there are no moves, or moves of both sides.
    #[cfg(feature = "cli")]
    pub(crate) fn mover(&self) -> Option<Color> {
        Some(self.moves.first()?.mover).filter(|&mover| self.moves.iter().all(|branch| branch.mover == mover))
    }

    /// Counts one game's move. `position` is called only for a move that is new to the tree, to write its SAN.
    fn add(&mut self, Visit { uci, mover, result, rating }: Visit, position: impl FnOnce() -> Option<VariantPosition>) {
        if !self.moves.iter().any(|branch| (branch.uci, branch.mover) == (uci, mover)) {
            let san = position()
                .and_then(|position| Some(SanPlus::from_move(position.clone(), uci.to_move(&position).ok()?)));
            let san = san.unwrap_or(SanPlus { san: San::Null, suffix: None });
            self.moves.push(Branch {
                uci,
                san,
                mover,
                games: 0,
                white: 0,
                draws: 0,
                black: 0,
                rated: 0,
                rating_sum: 0,
            });
        }
        let Some(branch) = self.moves.iter_mut().find(|branch| (branch.uci, branch.mover) == (uci, mover)) else {
            return;
        };
        branch.games += 1;
        branch.white += u64::from(result == GameResult::WhiteWins);
        branch.draws += u64::from(result == GameResult::Draw);
        branch.black += u64::from(result == GameResult::BlackWins);
        branch.rated += u64::from(rating.is_some());
        branch.rating_sum += u64::from(rating.unwrap_or(0));
    }

    fn merge(&mut self, other: Self) {
        self.games += other.games;
        for more in other.moves {
            let Some(branch) =
                self.moves.iter_mut().find(|branch| (branch.san, branch.mover) == (more.san, more.mover))
            else {
                self.moves.push(more);
                continue;
            };
            if branch.uci != more.uci {
                branch.uci = usual_spelling(branch);
            }
            branch.games += more.games;
            branch.white += more.white;
            branch.draws += more.draws;
            branch.black += more.black;
            branch.rated += more.rated;
            branch.rating_sum += more.rating_sum;
        }
    }
}

struct Growing<'a>(&'a PositionPattern);

impl Task for Growing<'_> {
    type Output = Tree;
    const PURPOSE: Purpose = Purpose::NextMove;

    fn add(&self, tree: &mut Tree, row: &Row) -> usize {
        let game = row.game;
        let is_variant = matches!(game.start, Start::Own(start) if !matches!(**start, VariantPosition::Chess(_)));
        let Some(ply) = first_match(game, |now, _| self.0.judge(now)).filter(|_| !is_variant) else { return 0 };
        tree.games += 1;
        if let Some(played) = game.moves().nth(ply) {
            let uci = played.map_or(UciMove::Null, |played| played.to_uci(game.start.castling_mode()));
            let mover = game.start.mover(ply);
            tree.add(Visit { uci, mover, result: game.outcome(), rating: row.rating(mover) }, || game.position(ply));
        }
        0
    }
}

pub(crate) fn tree(origin: &dyn Origin, query: &Query, position: &PositionPattern) -> Result<(Tree, Report)> {
    let query = Query { omitted: crate::duplicates::Omitted::all_but_the_result(), ..query.clone() };
    let query = query.filter(position.clone()).mainline_only().only_tags(["WhiteElo", "BlackElo"]);
    let mut tree = Tree::default();
    let warnings = run(origin, &query, &Growing(position), |part| {
        tree.merge(part);
        Ok(())
    })?;
    tree.moves.sort_by_cached_key(|branch| (std::cmp::Reverse(branch.games), branch.uci.to_string()));
    Ok((tree, warnings))
}
