//! A move with what SAN says about it, so that it can be written without its position.

use shakmaty::san::{San, Suffix};
use shakmaty::variant::VariantPosition;
use shakmaty::{Bitboard, Chess, Move, Position, Role, Square};

use crate::rules::{self, ChessPosition, Legal, ViewMove};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Check {
    #[default]
    None,
    Single,
    Double,
    /// Also a win by a variant's own rules.
    Mate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ply {
    /// `None` is a null move.
    pub(crate) played: Option<Move>,
    /// Whether another piece could go to the same square, so that SAN names the file or rank.
    pub(crate) names_file: bool,
    pub(crate) names_rank: bool,
    pub(crate) check: Check,
}

impl Ply {
    /// Holds the place of a move, other than a null move, that is not decoded yet.
    pub(crate) const PENDING: Self = Self::unmarked(Some(Move::Put { role: Role::King, to: Square::A1 }));

    pub(crate) const fn unmarked(played: Option<Move>) -> Self {
        Self { played, names_file: false, names_rank: false, check: Check::None }
    }

    /// Plays a legal move or a null move. `None` if a null move is not possible.
    #[inline]
    pub(crate) fn play(position: &mut VariantPosition, played: Option<Move>) -> Option<Self> {
        let mut ply = Self::unmarked(played);
        match (position, played) {
            (VariantPosition::Chess(position), Some(played)) => ply = Self::play_chess(position, played),
            (position, Some(played)) if rules::takes_a_king(position, played) => return None,
            (position, Some(played)) => ply.play_variant(position, played),
            (position, None) => *position = rules::after_null_move(position)?,
        }
        Some(ply)
    }

    /// As `play`, but without working out the disambiguation and check marks of SAN, for a move that will not be
    /// written.
    #[inline]
    pub(crate) fn play_unmarked(position: &mut VariantPosition, played: Option<Move>) -> Option<Self> {
        match (position, played) {
            (VariantPosition::Chess(position), Some(played)) => position.play_unchecked(played),
            (position, Some(played)) if rules::takes_a_king(position, played) => return None,
            (position, Some(played)) => position.play_unchecked(played),
            (position, None) => *position = rules::after_null_move(position)?,
        }
        Some(Self::unmarked(played))
    }

    #[inline(always)]
    fn play_chess(position: &mut Chess, played: Move) -> Self {
        let mut ply = Self::unmarked(Some(played));
        let mover = position.turn();
        if let Move::Normal { role, from, to, .. } = played {
            let board = position.board();
            let twins = position.our(role) & !Bitboard::from(from) & rules::farthest_reach(to, role);
            if twins.any() {
                let rivals = (twins & rules::reach(to, role, board.occupied())).into_iter();
                let rivals: Bitboard = rivals.filter(|&twin| rules::keeps_king_safe(board, mover, twin, to)).collect();
                [ply.names_file, ply.names_rank] = disambiguation(from, rivals);
            }
        }
        position.play_unchecked(played);
        let board = position.board();
        let Some(king) = board.king_of(!mover) else { return ply };
        let checkers = rules::attackers(board, king, mover, board.occupied());
        if checkers.any() {
            ply.mark_check(checkers, is_stuck(&ChessPosition::new(position)));
        }
        ply
    }

    /// As `play`, on a `ChessPosition`. The test for mate is skipped unless `may_end` says that the move may be the
    /// last of its line.
    #[inline(always)]
    pub(crate) fn play_step(position: &mut ChessPosition, step: ViewMove, may_end: bool) -> Self {
        let ViewMove { role, from, to, .. } = step;
        let view = &position.view;
        let twins = view.ours & view.all(role) & !Bitboard::from(from) & rules::farthest_reach(to, role);
        let mut names_file = false;
        let mut names_rank = false;
        if twins.any() {
            let mut rivals = twins & rules::reach(to, role, view.occupied());
            for pinned in rivals & position.pinned {
                rivals.set(pinned, shakmaty::attacks::aligned(position.king, pinned, to));
            }
            [names_file, names_rank] = disambiguation(from, rivals);
        }
        let mut ply = Self { played: Some(position.play(step)), names_file, names_rank, check: Check::None };
        ply.check = [Check::None, Check::Single, Check::Double][position.checkers.count().min(2)];
        if may_end && position.checkers.any() && is_stuck(position) {
            ply.check = Check::Mate;
        }
        ply
    }

    fn play_variant(&mut self, position: &mut VariantPosition, played: Move) {
        if played.role() != Role::Pawn
            && let San::Normal { file, rank, .. } = San::from_move(position, played)
        {
            self.names_file = file.is_some();
            self.names_rank = rank.is_some();
        }
        position.play_unchecked(played);
        if let Some(suffix) = Suffix::from_position(position) {
            self.mark_check(position.checkers(), suffix == Suffix::Checkmate);
        }
    }

    fn mark_check(&mut self, checkers: Bitboard, mate: bool) {
        self.check = match (mate, checkers.more_than_one()) {
            (true, _) => Check::Mate,
            (false, true) => Check::Double,
            (false, false) => Check::Single,
        };
    }
}

/// Whether SAN names the file and the rank of a piece on `from`, where `rivals` are the others that could make its move.
///
/// Variants ask shakmaty instead, since each has its own legal moves. The `lanes` module has this rule in SIMD form.
/// There pinned pieces count as rivals too, which is part of the columnar codec's format.
#[inline(always)]
fn disambiguation(from: Square, rivals: Bitboard) -> [bool; 2] {
    let names_rank = (rivals & from.file()).any();
    [if names_rank { (rivals & from.rank()).any() } else { rivals.any() }, names_rank]
}

#[inline(never)]
fn is_stuck(position: &ChessPosition) -> bool {
    Legal::new(position).is_stuck()
}
