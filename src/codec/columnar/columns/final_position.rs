//! A game's final position as the value of a tag.

use shakmaty::fen::{Epd, Fen};

use crate::codec::columnar::templates::field::Field;
use crate::rules::{ChessPosition, Legal};

/// The text of a `Kind::Position` field: the position `end` as FEN, or as EPD if the field has no move counters.
pub(crate) fn final_position(end: &ChessPosition, field: Field) -> Vec<u8> {
    let (Some(mut setup), mut text) = (end.to_setup(), Vec::with_capacity(96)) else { return Vec::new() };
    setup.ep_square = setup.ep_square.filter(|_| field.plus == 1 || Legal::new(end).en_passant_square().any());
    if field.width == 1 {
        Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore()).append_ascii_to(&mut text);
    } else {
        Epd::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore()).append_ascii_to(&mut text);
    }
    text
}
