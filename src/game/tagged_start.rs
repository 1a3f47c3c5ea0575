//! The start that a game's tags give.

use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, Position};

use super::start::later_variant;
use super::{Cause, Game, Start};
use crate::rules;

/// Rewrites a nonstandard FEN, as some programs write it, in the standard's form.
fn mended_fen(fen: &[u8]) -> String {
    // cutechess writes an empty pocket as a dash.
    let fen = String::from_utf8_lossy(fen).replace("[-]", "[]");
    let fields: Vec<&str> = fen.split_whitespace().collect();
    // A line of EPD has operations after the position, each ended by a semicolon. Two of them stand for the counters.
    let Some((position, rest)) = fields.split_at_checked(4).filter(|_| fen.contains(';')) else {
        return fields.join(" ");
    };
    let rest = rest.join(" ");
    let operand = |opcode: &str| rest.split(';').find_map(|operation| operation.trim().strip_prefix(opcode));
    let mut counters = rest.split([' ', ';']).take_while(|word| word.parse::<u32>().is_ok());
    let halfmoves = counters.next().or(operand("hmvc ")).unwrap_or("0");
    let fullmoves = counters.next().or(operand("fmvn ")).unwrap_or("1");
    format!("{} {halfmoves} {fullmoves}", position.join(" "))
}

impl Game {
    pub(crate) fn start(&self) -> Result<VariantPosition, Cause> {
        self.start.position()
    }

    /// Sets `start` from the tags. Unlike `tagged_start`, whose rule format 1 froze, this accepts more variant names
    /// and mends FENs, and may be extended.
    pub(crate) fn read_start(&mut self) {
        let named = self.values("Variant").next().and_then(later_variant);
        self.start =
            named.map_or_else(|| self.tagged_start(), |(variant, mode)| Start::new(self.start_under(variant, mode)));
        match &self.start {
            // In FICS's wild 0 and 1 a king on the d-file castles in a way of its own.
            Start::Own(start) if named.is_some_and(|(_, mode)| mode != start.castles().mode()) => {
                self.start = Start::Unreadable(Cause::UnknownVariant)
            }
            Start::Unreadable(Cause::BadFen) => {
                let mended = |fen: &[u8]| {
                    let (variant, mode) = self.lend().rules()?;
                    rules::start_position(variant, mode, Some(mended_fen(fen).as_bytes()))
                };
                let position = self.values("FEN").next().and_then(mended).filter(|_| self.values("FEN").count() == 1);
                self.start = Start::new(position.ok_or(Cause::BadFen));
            }
            _ => {}
        }
        if matches!(&self.start, Start::Own(start) if rules::lets_a_king_be_taken(start)) {
            self.start = Start::Unreadable(Cause::BadFen);
        }
    }

    /// How to write castling in UCI: as the king's own move, or in Chess960 as the king taking its rook.
    pub fn castling_mode(&self) -> CastlingMode {
        self.start.castling_mode()
    }

    /// The start position that the `Variant`, `FEN` and `SetUp` tags give. Archives rely on this rule, so it may never change.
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
