//! Where a game starts, and under which rules.

use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, Chess, Position};

use super::Cause;
use crate::rules;

#[derive(Clone, Debug, Default)]
pub(crate) enum Start {
    #[default]
    Usual,
    Own(Box<VariantPosition>),
    Unreadable(Cause),
}

impl Start {
    pub(crate) fn new(position: Result<VariantPosition, Cause>) -> Self {
        position.map_or_else(Self::Unreadable, |position| Self::Own(Box::new(position)))
    }

    pub(crate) fn position(&self) -> Result<VariantPosition, Cause> {
        match self {
            Self::Usual => Ok(VariantPosition::default()),
            Self::Own(position) => Ok(*position.clone()),
            Self::Unreadable(cause) => Err(*cause),
        }
    }

    pub(crate) fn castling_mode(&self) -> CastlingMode {
        match self {
            Self::Own(start) if !rules::is_giveaway(start) => start.castles().mode(),
            _ => CastlingMode::Standard,
        }
    }

    /// Whether it is the usual start of ordinary chess, also where a `FEN` tag spells that out.
    pub(crate) fn is_usual(&self) -> bool {
        match self {
            Self::Own(start) => {
                matches!(&**start, VariantPosition::Chess(start) if *start == Chess::default())
                    && start.castles().mode().is_standard()
            }
            _ => matches!(self, Self::Usual),
        }
    }

    /// The name of its rules, in small letters. `None` if it could not be read.
    pub(crate) fn rules_name(&self) -> Option<&'static str> {
        let start = match self {
            Self::Usual => return Some("chess"),
            Self::Own(start) => start,
            Self::Unreadable(_) => return None,
        };
        Some(match start.variant() {
            Variant::Chess if start.castles().mode().is_chess960() => "chess960",
            Variant::Antichess if rules::is_giveaway(start) => "giveaway",
            Variant::ThreeCheck => "threecheck",
            variant => variant.uci(),
        })
    }

    /// The side to move after `ply` plies of the mainline.
    pub(crate) fn mover(&self, ply: usize) -> shakmaty::Color {
        shakmaty::Color::from_white((self.first_ply() as usize + ply).is_multiple_of(2))
    }

    /// How many plies were played before the start position, as its move number and its side to move imply.
    pub(crate) fn first_ply(&self) -> u32 {
        let Self::Own(start) = self else { return 0 };
        (start.fullmoves().get() - 1).min(u32::MAX / 4) * 2 + u32::from(start.turn().is_black())
    }
}

/// The rules for a `Variant` name that format 1 does not know, or takes for other rules. Numbers, as in `wild/22`, are
/// the variant numbers of FICS and ICC.
pub(super) fn later_variant(name: &[u8]) -> Option<(Variant, CastlingMode)> {
    let name: String =
        String::from_utf8_lossy(name).to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
    let name = name.strip_suffix("chess").unwrap_or(&name);
    let number = name.strip_prefix("wild").or(name.strip_prefix('w')).unwrap_or_default();
    let variant = match (name, number) {
        ("giveaway", _) | (_, "26") => return Some(rules::GIVEAWAY),
        ("fischer" | "fr" | "chess9lx" | "doublefischerrandom" | "doublefischerandom" | "fischerrandom960", _)
        | (_, "22") => {
            return Some((Variant::Chess, CastlingMode::Chess960));
        }
        (
            "nocastle" | "nocastling" | "wildcastle" | "shuffle" | "chess324" | "setup" | "custom" | "thematic"
            | "handicap",
            _,
        )
        | ("regular" | "classic" | "fide" | "armageddon" | "untimed" | "lightning" | "bullet" | "blitz" | "rapid", _)
        | (
            _,
            "0" | "1" | "2" | "3" | "4" | "5" | "7" | "8" | "8a" | "10" | "11" | "12" | "13" | "14" | "15" | "18"
            | "19" | "20" | "21",
        ) => Variant::Chess,
        (_, "23") => Variant::Crazyhouse,
        (_, "25") => Variant::ThreeCheck,
        (_, "27") => Variant::Atomic,
        _ => return None,
    };
    Some((variant, CastlingMode::Standard))
}
