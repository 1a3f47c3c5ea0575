//! Start positions, from a variant's name and a FEN as people write them.

use std::num::NonZeroU32;

use shakmaty::fen::Fen;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, Color, EnPassantMode, Position, PositionError, Setup};

/// The rules that a `Variant` tag names, whatever its case, spaces and punctuation.
pub(crate) fn variant_named(name: &[u8]) -> Option<(Variant, CastlingMode)> {
    let name: Vec<u8> = name
        .iter()
        .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        .map(u8::to_ascii_lowercase)
        .collect();
    let variant = match name.strip_suffix(b"chess").filter(|rest| *rest != b"anti").unwrap_or(&name) {
        b"" | b"standard" | b"normal" | b"classical" | b"orthodox" | b"fromposition" | b"odds" => Variant::Chess,
        b"chess960" | b"960" | b"fischerandom" | b"fischerrandom" | b"frc" | b"dfrc" | b"freestyle" | b"wildfr" => {
            return Some((Variant::Chess, CastlingMode::Chess960));
        }
        b"crazyhouse" | b"zh" => Variant::Crazyhouse,
        b"atomic" => Variant::Atomic,
        b"antichess" | b"giveaway" | b"suicide" => Variant::Antichess,
        b"horde" => Variant::Horde,
        b"racingkings" => Variant::RacingKings,
        b"threecheck" | b"3check" | b"threechecks" | b"3checks" => Variant::ThreeCheck,
        b"kingofthehill" | b"koth" => Variant::KingOfTheHill,
        _ => return None,
    };
    Some((variant, CastlingMode::Standard))
}

/// The position of a FEN, or the variant's usual start without one.
pub(crate) fn start_position(variant: Variant, mode: CastlingMode, fen: Option<&[u8]>) -> Option<VariantPosition> {
    let setup = match (fen, mode) {
        (None, CastlingMode::Standard) => return Some(VariantPosition::new(variant)),
        (None, CastlingMode::Chess960) => VariantPosition::new(variant).to_setup(EnPassantMode::Legal),
        (Some(fen), _) => Fen::from_ascii(fen.trim_ascii()).ok()?.into_setup(),
    };
    from_setup(variant, mode, setup)
}

/// Builds a position leniently. Castling rights that fit only Chess960 make it Chess960, and rights that fit nothing
/// are dropped.
pub(crate) fn from_setup(variant: Variant, mode: CastlingMode, setup: Setup) -> Option<VariantPosition> {
    let build = |mode| {
        let built = VariantPosition::from_setup(variant, setup.clone(), mode)
            .or_else(PositionError::ignore_invalid_ep_square)
            .or_else(PositionError::ignore_impossible_check);
        // Extra pieces with drops could outgrow shakmaty's list of moves.
        if variant == Variant::Crazyhouse { built } else { built.or_else(PositionError::ignore_too_much_material) }
            .map_err(Box::new)
    };
    build(mode)
        .or_else(|error| {
            build(CastlingMode::Chess960).or_else(|_| error.ignore_invalid_castling_rights().map_err(drop))
        })
        .ok()
}

/// The position after a null move, which a player in check cannot make.
pub(crate) fn after_null_move(position: &VariantPosition) -> Option<VariantPosition> {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    setup.halfmoves = setup.halfmoves.saturating_add(1);
    setup.fullmoves = NonZeroU32::saturating_add(setup.fullmoves, u32::from(setup.turn == Color::Black));
    setup.swap_turn();
    from_setup(position.variant(), position.castles().mode(), setup)
}
