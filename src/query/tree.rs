//! What is played from a position, how often and with what score.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use serde_json::json;
use shakmaty::san::{San, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Color, Move};

use super::PositionPattern;
use crate::bytes::wire;
use crate::game::{AnyPosition, GameNumber, GameRef, GameResult};
use crate::values::Outcome;

const TOP_GAMES: usize = 5;

/// The sum of a game's two ratings, and how many games come before it. The least of these is the best game.
type Standing = (Reverse<u64>, u64);

/// The moves that games of ordinary chess and Chess960 went on with from one position. A game
/// counts once, at its first visit.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tree {
    /// The games that reached it, also those that ended there.
    pub games: u64,
    /// The most frequent first.
    pub moves: Vec<Branch>,
    /// In order.
    best: ArrayVec<Standing, TOP_GAMES>,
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
        self.figures().average_rating()
    }

    /// The mover's share of the points, in the games that were won or drawn.
    pub fn score(&self) -> Option<f64> {
        self.figures().score(self.mover)
    }

    fn figures(&self) -> Figures {
        let &Self { games, white, draws, black, rated, rating_sum, .. } = self;
        Figures { games, white, draws, black, rated, rating_sum }
    }

    fn add(&mut self, more: Figures) {
        self.games += more.games;
        self.white += more.white;
        self.draws += more.draws;
        self.black += more.black;
        self.rated += more.rated;
        self.rating_sum += more.rating_sum;
    }
}

/// What is counted for a move, as in a [`Branch`].
#[derive(Clone, Copy, Default)]
pub(super) struct Figures {
    pub(super) games: u64,
    pub(super) white: u64,
    pub(super) draws: u64,
    pub(super) black: u64,
    rated: u64,
    rating_sum: u64,
}

impl Figures {
    #[inline]
    pub(super) fn add(&mut self, &Outcome { result, ratings, .. }: &Outcome, mover: Color) {
        self.games += 1;
        self.white += u64::from(result == GameResult::WhiteWins);
        self.draws += u64::from(result == GameResult::Draw);
        self.black += u64::from(result == GameResult::BlackWins);
        self.rated += u64::from(ratings.get(mover).is_some());
        self.rating_sum += u64::from(ratings.get(mover).unwrap_or(0));
    }

    pub(super) fn average_rating(&self) -> Option<f64> {
        (self.rated > 0).then(|| self.rating_sum as f64 / self.rated as f64)
    }

    pub(super) fn half_points(&self, mover: Color) -> u64 {
        2 * mover.fold_wb(self.white, self.black) + self.draws
    }

    pub(super) fn score(&self, mover: Color) -> Option<f64> {
        let decided = self.white + self.draws + self.black;
        (decided > 0).then(|| self.half_points(mover) as f64 / (2 * decided) as f64)
    }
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
    /// The five best-rated games that reached the position, the best first. They go by the sum of both ratings, where a
    /// missing one counts as 0. Of equal games, the earlier comes first.
    pub fn top(&self) -> impl Iterator<Item = GameNumber> {
        self.best.iter().map(|&(_, earlier)| GameNumber::after(earlier))
    }

    /// The object that `plypack tree --json` prints for the tree of `position`.
    pub fn to_json(&self, position: &PositionPattern) -> String {
        let object = |branch: &Branch| {
            json!({
                "uci": branch.uci.to_string(),
                "san": branch.san.to_string(),
                "games": branch.games,
                "white": branch.white,
                "draws": branch.draws,
                "black": branch.black,
                "average_elo": branch.average_rating().map(|rating| rating.round() as u64),
            })
        };
        let moves: Vec<_> = self.moves.iter().map(object).collect();
        let top: Vec<_> = self.top().map(GameNumber::get).collect();
        let opening = position.opening();
        let tree = json!({
            "fen": position.shown(self.mover()),
            "games": self.games,
            "moves": moves,
            "top": top,
            "eco": opening.map(|opening| opening.eco),
            "opening": opening.map(|opening| opening.name),
        });
        tree.to_string()
    }

    /// The side that plays all of the tree's moves. `None` if there are no moves, or moves of both sides.
    pub(crate) fn mover(&self) -> Option<Color> {
        Some(self.moves.first()?.mover).filter(|&mover| self.moves.iter().all(|branch| branch.mover == mover))
    }

    /// Counts games that are at the tree's position after `ply` plies, and that have the same moves as `game` up to the
    /// next one.
    pub(super) fn add(&mut self, game: GameRef, ply: usize, outcomes: &[Outcome]) {
        self.add_games(outcomes);
        if let Some(next) = game.plies.get(ply) {
            let position = || game.position(ply).map(AnyPosition::new);
            self.add_move(next.played, game.start.mover(ply), game.start.castling_mode(), position, outcomes);
        }
    }

    /// Counts games that reach the tree's position, but not their moves.
    pub(super) fn add_games(&mut self, outcomes: &[Outcome]) {
        self.games += outcomes.len() as u64;
        for Outcome { number, ratings, .. } in outcomes {
            self.rank((Reverse(ratings.iter().flatten().map(|&rating| u64::from(rating)).sum()), number.index()));
        }
    }

    /// Counts a move of some games. `position` gives the position before it, and is called only for a new move.
    #[inline]
    pub(super) fn add_move(
        &mut self,
        played: Option<Move>,
        mover: Color,
        mode: CastlingMode,
        position: impl FnOnce() -> Option<AnyPosition>,
        outcomes: &[Outcome],
    ) {
        let uci = played.map_or(UciMove::Null, |played| played.to_uci(mode));
        let branch = match self.moves.iter().position(|branch| (branch.uci, branch.mover) == (uci, mover)) {
            Some(place) => &mut self.moves[place],
            None => {
                let san = position().and_then(|mut now| now.play(played, true)).unwrap_or_default().san();
                let [games, white, draws, black, rated, rating_sum] = [0; 6];
                self.moves.push_mut(Branch { uci, san, mover, games, white, draws, black, rated, rating_sum })
            }
        };
        let mut figures = Figures::default();
        outcomes.iter().for_each(|outcome| figures.add(outcome, mover));
        branch.add(figures);
    }

    /// Keeps a game if it is among the best.
    fn rank(&mut self, game: Standing) {
        if self.best.get(TOP_GAMES - 1).is_none_or(|&worst| game < worst) {
            self.best.truncate(TOP_GAMES - 1);
            self.best.insert(self.best.partition_point(|&other| other < game), game);
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.games += other.games;
        other.best.into_iter().for_each(|game| self.rank(game));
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
            branch.add(more.figures());
        }
    }

    /// With its moves in the order that [`Self::moves`] promises.
    pub(crate) fn sorted(mut self) -> Self {
        self.moves
            .sort_by_cached_key(|branch| (Reverse(branch.games), branch.uci.to_string(), branch.mover.is_black()));
        self
    }

    /// With its games numbered on from `earlier` ones.
    pub(super) fn after(mut self, earlier: u64) -> Self {
        self.best.iter_mut().for_each(|(_, index)| *index += earlier);
        self
    }

    /// Writes it as an index holds it.
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let best = self.best.iter().flat_map(|&(Reverse(ratings), earlier)| [ratings, earlier]);
        [self.games, self.moves.len() as u64].into_iter().chain(best).for_each(|number| wire::put(number, out));
        for &Branch { uci, san, mover, games, white, draws, black, rated, rating_sum } in &self.moves {
            out.extend(format!("{uci} {san} ").bytes());
            let numbers = [mover.is_white().into(), games, white, draws, black, rated, rating_sum];
            numbers.into_iter().for_each(|number| wire::put(number, out));
        }
    }

    /// Takes what [`Self::write`] wrote from the start of `bytes`.
    pub(super) fn read(bytes: &mut &[u8]) -> Option<Self> {
        // No segment has numbers so large, and sums of smaller ones do not overflow.
        let number = |bytes: &mut &[u8]| wire::take(bytes).filter(|&number| number >> 40 == 0);
        let mut tree = Self { games: number(bytes)?, ..Self::default() };
        let moves = number(bytes)?;
        for _ in 0..tree.games.min(TOP_GAMES as u64) {
            tree.rank((Reverse(number(bytes)?), number(bytes)?));
        }
        for _ in 0..moves {
            let mut parts = bytes.splitn(3, |&byte| byte == b' ');
            let uci = UciMove::from_ascii(parts.next()?).ok()?;
            let san = SanPlus::from_ascii(parts.next()?).ok()?;
            *bytes = parts.next()?;
            tree.moves.push(Branch {
                uci,
                san,
                mover: Color::from_white(number(bytes)? == 1),
                games: number(bytes).filter(|&games| games > 0)?,
                white: number(bytes)?,
                draws: number(bytes)?,
                black: number(bytes)?,
                rated: number(bytes)?,
                rating_sum: number(bytes)?,
            });
        }
        Some(tree)
    }
}
