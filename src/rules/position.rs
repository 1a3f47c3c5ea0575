//! A position of ordinary chess or Chess960, kept as its mover sees it.
//!
//! The codecs want every position mirrored, with its checks and pins. Playing a move here gives
//! all of that for less than shakmaty takes to play it.

use std::hint::select_unpredictable;
use std::num::NonZeroU32;

use shakmaty::attacks::{between, knight_attacks, pawn_attacks};
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, CastlingMode, CastlingSide, Chess, Color, Move, Position, Rank, Role, Setup,
    Square,
};

use super::sliders::open_lines;
use super::{View, ViewMove, from_setup};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ChessPosition {
    pub(crate) view: View,
    /// Both sides' rooks that may castle.
    pub(crate) castling: Bitboard,
    /// The square that a pawn has just passed, whether or not it can be taken there.
    pub(crate) passed: Bitboard,
    pub(crate) checkers: Bitboard,
    pub(crate) pinned: Bitboard,
    pub(crate) fullmoves: u32,
    pub(crate) halfmoves: u32,
    pub(crate) king: Square,
    pub(crate) mode: CastlingMode,
}

impl ChessPosition {
    pub(crate) fn new(chess: &Chess) -> Self {
        let view = View::new(chess.board(), chess.turn());
        let castling = chess.castles().castling_rights();
        let passed = chess.maybe_ep_square().into_iter().collect();
        let counters = [chess.halfmoves(), chess.fullmoves().get()];
        Self::of_parts(view, view.mirror_all(castling), view.mirror_all(passed), counters, chess.castles().mode())
    }

    pub(crate) fn usual() -> Self {
        static USUAL: std::sync::LazyLock<ChessPosition> =
            std::sync::LazyLock::new(|| ChessPosition::new(&Chess::default()));
        *USUAL
    }

    /// Builds a position and finds its checks and pins. `castling` and `passed` are on the squares of `view`.
    #[inline(always)]
    pub(crate) fn of_parts(
        view: View,
        castling: Bitboard,
        passed: Bitboard,
        [halfmoves, fullmoves]: [u32; 2],
        mode: CastlingMode,
    ) -> Self {
        let checkers = Bitboard::EMPTY;
        let pinned = Bitboard::EMPTY;
        let king = Square::A1;
        let mut position = Self { view, castling, passed, checkers, pinned, fullmoves, halfmoves, king, mode };
        position.find_checks();
        position
    }

    pub(crate) fn to_shakmaty(self) -> Option<VariantPosition> {
        from_setup(Variant::Chess, self.mode, self.to_setup()?)
    }

    pub(crate) fn to_setup(self) -> Option<Setup> {
        let view = &self.view;
        let [pawn, knight, bishop, rook, queen, king] = view.roles.map(|squares| view.mirror_all(squares));
        let colors =
            ByColor::new_with(|color| view.mirror_all(if color == view.mover { view.ours } else { view.theirs }));
        Some(Setup {
            board: Board::try_from_bitboards(ByRole { pawn, knight, bishop, rook, queen, king }, colors).ok()?,
            turn: view.mover,
            castling_rights: view.mirror_all(self.castling),
            ep_square: view.mirror_all(self.passed).first(),
            halfmoves: self.halfmoves,
            fullmoves: NonZeroU32::new(self.fullmoves)?,
            ..Setup::empty()
        })
    }

    #[inline(always)]
    fn find_checks(&mut self) {
        let view = &self.view;
        let [pawns, knights, bishops, rooks, queens, kings] = view.roles;
        // Ordinary chess has no position without a king.
        let king = super::lowest(kings & view.ours);
        let mut checkers = view.theirs & (knight_attacks(king) & knights | pawn_attacks(Color::White, king) & pawns);
        let mut pinned = Bitboard::EMPTY;
        let [diagonal, straight] = open_lines(king);
        let mut sliders = (diagonal & (bishops | queens) | straight & (rooks | queens)) & view.theirs;
        // Running the loop once even without a slider costs less than a branch on whether there is one.
        loop {
            let slider = sliders & Bitboard(sliders.0.wrapping_neg());
            let shield = between(king, super::lowest(sliders)) & view.occupied();
            checkers |= select_unpredictable(shield.is_empty(), slider, Bitboard::EMPTY);
            pinned |=
                select_unpredictable(shield.more_than_one() | slider.is_empty(), Bitboard::EMPTY, shield & view.ours);
            sliders ^= slider;
            if sliders.is_empty() {
                break;
            }
        }
        self.king = king;
        self.checkers = checkers;
        self.pinned = pinned;
    }

    /// The mover's castling rights times 4, plus the other side's. 2 is the king's side, and 1 the queen's.
    #[inline(always)]
    pub(crate) fn rights(&self) -> usize {
        let of = |side: Bitboard| {
            let rooks = (self.castling & side).0;
            let below = (self.view.all(Role::King) & side).0.wrapping_sub(1);
            2 * usize::from(rooks & !below != 0) + usize::from(rooks & below != 0)
        };
        4 * of(self.view.ours) + of(self.view.theirs)
    }

    /// Plays a legal move, and gives it as it is on the real board.
    #[inline(always)]
    pub(crate) fn play(&mut self, step: ViewMove) -> Move {
        let ViewMove { role, from, to, promotion } = step;
        let played = self.view.to_move(step);
        let view = &mut self.view;
        let left = Bitboard::from(from);
        let mut lands = Bitboard::from(to);
        let mut taken = lands;
        let mut rook = Bitboard::EMPTY;
        match played {
            Move::Castle { .. } => {
                let side = CastlingSide::from_king_side(from < to);
                lands = side.king_to(Color::White).into();
                rook = side.rook_to(Color::White).into();
            }
            Move::EnPassant { .. } => taken = Bitboard(lands.0 >> 8),
            _ => {}
        }
        let stays = !(left | taken);
        let is_pawn = role == Role::Pawn;
        let zeroes = is_pawn | (taken & view.theirs).any();
        for squares in &mut view.roles {
            *squares = (*squares & stays).flip_vertical();
        }
        view.roles[Role::Rook as usize - 1] |= rook.flip_vertical();
        view.roles[promotion.unwrap_or(role) as usize - 1] |= lands.flip_vertical();
        (view.ours, view.theirs) =
            ((view.theirs & stays).flip_vertical(), (view.ours & stays | lands | rook).flip_vertical());
        let forfeited = select_unpredictable(role == Role::King, Rank::First.into(), Bitboard::EMPTY);
        self.castling = (self.castling & stays & !forfeited).flip_vertical();
        self.passed =
            Bitboard(select_unpredictable(is_pawn, left.0 << 8 & lands.0 >> 8 & Bitboard::from(Rank::Third).0, 0))
                .flip_vertical();
        self.halfmoves = select_unpredictable(zeroes, 0, self.halfmoves.saturating_add(1));
        self.fullmoves = self.fullmoves.saturating_add(view.mover.is_black().into());
        view.mover = !view.mover;
        self.find_checks();
        played
    }
}
