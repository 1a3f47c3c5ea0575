//! The start that a game's tags give.

use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, Position};

use crate::game::{Cause, Game};
use crate::rules;

impl Game {
    /// The start position that the `Variant`, `FEN` and `SetUp` tags give.
    pub(crate) fn start(&self) -> Result<VariantPosition, Cause> {
        let (variant, mode) = match self.values("Variant").next() {
            None => (Variant::Chess, CastlingMode::Standard),
            Some(name) => rules::variant_named(name).ok_or(Cause::UnknownVariant)?,
        };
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

    pub(crate) fn number_from(&mut self, start: &VariantPosition) {
        self.first_ply = (start.fullmoves().get() - 1).min(u32::MAX / 4) * 2 + u32::from(start.turn().is_black());
    }
}
