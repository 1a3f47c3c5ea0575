//! A position to look for.

use std::num::NonZeroU32;
use std::str::FromStr;

use shakmaty::fen::{Fen, ParseFenError};
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, CastlingMode, Color, EnPassantMode, Move, Position, Rank, RemainingChecks, Role,
    Setup, Square,
};

use super::material::Sought;
use crate::codec::Verdict;
use crate::error::{Error, Result};
use crate::game::{AnyPosition, Game, GameRef, Ply, Start};
use crate::rules::{self, View, pawn_captures};
use crate::values::Opening;

/// A position to look for. It parses from a FEN, and the fields that are there must match: pieces, side to move,
/// castling rights, a possible capture en passant, pockets, promoted pieces and remaining checks. Move counters never
/// matter.
#[derive(Clone, Debug)]
pub struct PositionPattern {
    pub(super) board: Board,
    /// The board as each side sees it.
    views: ByColor<View>,
    pub(super) turn: Option<Color>,
    pub(super) castling: Option<Bitboard>,
    pub(super) en_passant: Option<Option<Square>>,
    variant: VariantFields,
    pub(super) sought: Sought,
    /// The move counters, which serve only for writing the pattern as a FEN.
    halfmoves: u32,
    fullmoves: NonZeroU32,
    /// The moves from the usual start by which it was named, if it was. They serve only to name its opening and to
    /// begin a book.
    pub(super) line: Vec<Option<Move>>,
}

/// The fields of a FEN that only variants have.
#[derive(Clone, Debug, PartialEq, Eq)]
struct VariantFields {
    pockets: Option<ByColor<ByRole<u8>>>,
    promoted: Bitboard,
    remaining_checks: Option<ByColor<RemainingChecks>>,
}

impl VariantFields {
    fn of(setup: &Setup) -> Self {
        Self { pockets: setup.pockets, promoted: setup.promoted, remaining_checks: setup.remaining_checks }
    }

    /// Rules without pockets count as having empty ones, and rules without a count of checks as having had no check.
    fn fit(&self, setup: &Setup) -> bool {
        self.pockets.is_none_or(|wanted| wanted == setup.pockets.unwrap_or_default())
            && self.remaining_checks.is_none_or(|wanted| wanted == setup.remaining_checks.unwrap_or_default())
            && self.promoted.is_subset(setup.promoted)
    }

    fn fit_ordinary_chess(&self) -> bool {
        self.pockets.is_none_or(|wanted| wanted == ByColor::default())
            && self.remaining_checks.is_none_or(|wanted| wanted == ByColor::default())
            && self.promoted.is_empty()
    }
}

/// A FEN's setup, and how many of its usual fields are given. In an address, `_` or `%20` stands for a blank.
pub(super) fn read_fen(text: &str) -> Result<(Setup, usize), ParseFenError> {
    let text = text.replace("%20", " ").replace('_', " ").replace("[-]", "[]");
    let fields: Vec<&str> = text.split_whitespace().collect();
    Ok((fields.join(" ").parse::<Fen>()?.into_setup(), fields.len()))
}

impl PartialEq for PositionPattern {
    fn eq(&self, other: &Self) -> bool {
        (&self.board, self.turn, self.castling, self.en_passant, &self.variant)
            == (&other.board, other.turn, other.castling, other.en_passant, &other.variant)
    }
}

impl Eq for PositionPattern {}

impl FromStr for PositionPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |error| {
            Error::Invalid(format!(
                "{error}; a FEN looks like 'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -'"
            ))
        };
        let (mut setup, fields) = read_fen(text).map_err(invalid)?;
        let variant = VariantFields::of(&setup);
        // Many programs name a square after every double step, and claim rights that are gone.
        if let Some(position) = rules::from_setup(Variant::Chess, CastlingMode::Standard, setup.clone()) {
            setup = position.to_setup(EnPassantMode::Legal);
        }
        Ok(Self {
            variant,
            turn: (fields > 1).then_some(setup.turn),
            castling: (fields > 2).then_some(setup.castling_rights),
            en_passant: (fields > 3).then_some(setup.ep_square),
            views: ByColor::new_with(|mover| View::new(&setup.board, mover)),
            sought: Sought::of(&setup.board),
            board: setup.board,
            halfmoves: setup.halfmoves,
            fullmoves: setup.fullmoves,
            line: Vec::new(),
        })
    }
}

impl<P: Position> From<&P> for PositionPattern {
    /// A pattern with all the fields that the position's FEN would have.
    fn from(position: &P) -> Self {
        let board = position.board().clone();
        Self {
            views: ByColor::new_with(|mover| View::new(&board, mover)),
            sought: Sought::of(&board),
            board,
            variant: VariantFields::of(&position.to_setup(EnPassantMode::Legal)),
            turn: Some(position.turn()),
            castling: Some(position.castles().castling_rights()),
            en_passant: Some(position.legal_ep_square()),
            halfmoves: position.halfmoves(),
            fullmoves: position.fullmoves(),
            line: Vec::new(),
        }
    }
}

impl PositionPattern {
    /// As a FEN. Fields that were left out are those of White to move, without rights.
    pub fn fen(&self) -> String {
        Fen::try_from_setup(self.setup()).unwrap_or_else(|lossy| lossy.ignore()).to_string()
    }

    fn setup(&self) -> Setup {
        Setup {
            board: self.board.clone(),
            turn: self.turn.unwrap_or(Color::White),
            castling_rights: self.castling.unwrap_or_default(),
            ep_square: self.en_passant.flatten(),
            fullmoves: self.fullmoves,
            halfmoves: self.halfmoves,
            pockets: self.variant.pockets,
            promoted: self.variant.promoted,
            remaining_checks: self.variant.remaining_checks,
        }
    }

    pub(super) fn mirrored(&self) -> Self {
        let setup = self.setup().into_mirrored();
        Self {
            variant: VariantFields::of(&setup),
            turn: self.turn.map(|_| setup.turn),
            castling: self.castling.map(|_| setup.castling_rights),
            en_passant: self.en_passant.map(|_| setup.ep_square),
            views: ByColor::new_with(|mover| View::new(&setup.board, mover)),
            sought: Sought::of(&setup.board),
            board: setup.board,
            line: Vec::new(),
            ..*self
        }
    }

    pub(super) fn reached_by(self, line: &[Option<Move>]) -> Self {
        Self { line: line.to_vec(), ..self }
    }

    /// The opening that ends in this position. If there is none and the pattern was made of moves, the last one that
    /// they pass through.
    pub fn opening(&self) -> Option<Opening> {
        if !self.line.is_empty() {
            return Game { plies: self.line.iter().copied().map(Ply::unmarked).collect(), ..Game::default() }.opening();
        }
        // Castling rights that are left out are taken to be all that the board allows.
        let castling_rights = self.castling.unwrap_or(Bitboard::CORNERS);
        let with_turn = |turn| {
            let setup = Setup { turn, castling_rights, ..self.setup() };
            Opening::at(&AnyPosition::new(rules::from_setup(Variant::Chess, CastlingMode::Standard, setup)?))
        };
        Color::ALL.into_iter().filter(|&turn| self.turn.is_none_or(|own| own == turn)).find_map(with_turn)
    }

    /// Whether so few pieces have moved that many games may be here after their first few moves.
    pub(super) fn is_near_the_start(&self) -> bool {
        const MOST_MOVED: usize = 4;
        (Board::default().occupied() & !self.board.occupied()).count() <= MOST_MOVED
    }

    /// The pattern as a FEN for display. If it gives no side to move, `mover` is taken, and without either only the
    /// board is written.
    pub(crate) fn shown(&self, mover: Option<Color>) -> String {
        let turn = self.turn.or(mover);
        let fen = Self { turn, ..self.clone() }.fen();
        if turn.is_some() { fen } else { fen.split(' ').next().unwrap_or_default().to_owned() }
    }

    /// `Match` if `now` is this position, `NoMatch` if no later position of the game can be it either, and otherwise
    /// `Open`.
    pub(crate) fn judge(&self, now: &AnyPosition) -> Verdict {
        match now {
            AnyPosition::Chess(position) => {
                let wanted = self.views.get(position.view.mover);
                let fits = || self.fits(position.view.mover, now.castling_rights(), now.en_passant());
                if position.view == *wanted && fits() {
                    return Verdict::Match;
                }
                let rights = position.view.mirror_all(self.castling.unwrap_or_default());
                if rights.is_subset(position.castling) && may_follow(&position.view, wanted) {
                    Verdict::Open
                } else {
                    Verdict::NoMatch
                }
            }
            AnyPosition::Variant(position) if self.is(position) => Verdict::Match,
            AnyPosition::Variant(_) => Verdict::Open,
        }
    }

    fn is(&self, position: &VariantPosition) -> bool {
        position.board() == &self.board
            && self.has_rights(position.turn(), position.castles().castling_rights(), position.legal_ep_square())
            && self.variant.fit(&position.to_setup(EnPassantMode::Legal))
    }

    /// Whether a position of ordinary chess matches in everything other than the board.
    pub(super) fn fits(&self, turn: Color, castling: Bitboard, en_passant: Option<Square>) -> bool {
        self.has_rights(turn, castling, en_passant) && self.variant.fit_ordinary_chess()
    }

    fn has_rights(&self, turn: Color, castling: Bitboard, en_passant: Option<Square>) -> bool {
        self.turn.is_none_or(|wanted| wanted == turn)
            && self.castling.is_none_or(|wanted| wanted == castling)
            && self.en_passant.is_none_or(|wanted| wanted == en_passant)
    }
}

/// Whether the board `later` could still arise from `now`. It rules a board out only on the grounds that in ordinary
/// chess no piece comes back, and a pawn only goes forward.
fn may_follow(now: &View, later: &View) -> bool {
    let pawns = |view: &View| [view.all(Role::Pawn) & view.ours, (view.all(Role::Pawn) & view.theirs).flip_vertical()];
    let losses =
        [now.ours.count().checked_sub(later.ours.count()), now.theirs.count().checked_sub(later.theirs.count())];
    let now_pawns = pawns(now);
    let later_pawns = pawns(later);
    (0..2).all(|side| {
        let pawns = now_pawns[side];
        let wanted = later_pawns[side];
        let at_home = |pawns: Bitboard| pawns & (Bitboard::from(Rank::Second) | Rank::Third);
        // A pawn changes its file only by a capture, and one that is wanted where it stands stays there.
        let mut reach = pawns & !(wanted & Rank::Second);
        let captures = losses[1 - side] > Some(0);
        for _ in 0..5 {
            let [left, right] = pawn_captures(reach, true);
            reach |= Bitboard(reach.0 << 8) | if captures { left | right } else { Bitboard::EMPTY };
        }
        losses[side].is_some()
            && wanted.is_subset(pawns | reach)
            && pawns.count() >= wanted.count()
            && at_home(pawns).count() >= at_home(wanted).count()
    })
}

/// Shows `judge` a game's positions with their plies, until it has a verdict. Gives the ply of a match.
pub(super) fn first_match(game: GameRef, mut judge: impl FnMut(&AnyPosition, usize) -> Verdict) -> Option<usize> {
    let mut now = AnyPosition::at(game.start);
    let mut moves = game.moves();
    for ply in (0..).take_while(|_| !matches!(game.start, Start::Unreadable(_))) {
        match judge(&now, ply) {
            Verdict::Match => return Some(ply),
            Verdict::NoMatch => break,
            Verdict::Open => _ = now.play(moves.next()?, false)?,
        }
    }
    None
}
