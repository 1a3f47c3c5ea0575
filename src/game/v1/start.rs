//! The start that a game's tags give.

use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, Color, Position};

use crate::game::{Cause, Game, Start};
use crate::rules;

impl Game {
    /// The start position that the `Variant`, `FEN` and `SetUp` tags give.
    pub(crate) fn tagged_start(&self) -> Start {
        match self.values("Variant").next().map(rules::variant_named) {
            None if self.values("FEN").next().is_none() => Start::Usual,
            None => Start::new(self.start_under(Variant::Chess, CastlingMode::Standard)),
            Some(None) => Start::Unreadable(Cause::UnknownVariant),
            Some(Some((variant, mode))) => Start::new(self.start_under(variant, mode)),
        }
    }

    /// The start that the `FEN` and `SetUp` tags give under these rules.
    pub(crate) fn start_under(&self, variant: Variant, mode: CastlingMode) -> Result<VariantPosition, Cause> {
        let mut fens = self.values("FEN").filter(|fen| !matches!(fen.trim_ascii(), b"" | b"?" | b"-"));
        let fen = fens.next();
        let position = rules::start_position(variant, mode, fen).ok_or(Cause::BadFen)?;
        if fens.any(|other| Some(other) != fen) {
            return Err(Cause::TwoFens);
        }
        let differs = || position.board() != VariantPosition::new(variant).board();
        if fen.is_some() && self.values("SetUp").next() == Some(b"0") && differs() {
            return Err(Cause::FenWithoutSetUp);
        }
        Ok(position)
    }
}

pub(crate) fn first_ply(fullmoves: u32, turn: Color) -> u32 {
    (fullmoves - 1).min(u32::MAX / 4) * 2 + u32::from(turn.is_black())
}
