//! Explains in words why a FEN is not a playable start position.

use shakmaty::fen::{Fen, ParseFenError};
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, PositionErrorKinds};

pub(super) fn fen_fault(fen: &[u8], variant: Variant) -> String {
    let setup = match Fen::from_ascii(fen.trim_ascii()) {
        Ok(fen) => fen.into_setup(),
        Err(ParseFenError::InvalidBoard) => return board_fault(fen),
        Err(error) => return error.to_string().replace(" in fen", ""),
    };
    let kinds = VariantPosition::from_setup(variant, setup, CastlingMode::Chess960).err().map(|error| error.kinds());
    let faults = [
        (PositionErrorKinds::EMPTY_BOARD, "the board is empty"),
        (PositionErrorKinds::MISSING_KING, "a king is missing"),
        (PositionErrorKinds::TOO_MANY_KINGS, "a side has more than one king"),
        (PositionErrorKinds::PAWNS_ON_BACKRANK, "a pawn stands on the first or last rank"),
        (PositionErrorKinds::OPPOSITE_CHECK, "the king of the side that is not to move is in check"),
        (PositionErrorKinds::IMPOSSIBLE_CHECK, "a king is in a check that the rules do not allow"),
        (PositionErrorKinds::TOO_MUCH_MATERIAL, "there are too many pieces"),
    ];
    let found = faults.into_iter().find(|(kind, _)| kinds.is_some_and(|kinds| kinds.contains(*kind)));
    found.map_or("it breaks the variant's rules", |(_, fault)| fault).to_owned()
}

fn board_fault(fen: &[u8]) -> String {
    let board = fen.trim_ascii().split(|byte| b" [".contains(byte)).next().unwrap_or_default();
    let ranks: Vec<&[u8]> = board.split(|&byte| byte == b'/').collect();
    let squares = |rank: &[u8]| {
        rank.iter().map(|&byte| char::from(byte).to_digit(10).unwrap_or((byte != b'~').into())).sum::<u32>()
    };
    if let Some(stray) = board.iter().find(|byte| !b"pnbrqkPNBRQK0123456789/~".contains(byte)) {
        format!("the board has '{}', which is no piece", stray.escape_ascii())
    } else if ranks.len() != 8 {
        format!("the board has {} ranks, not 8", ranks.len())
    } else if let Some(index) = ranks.iter().position(|rank| squares(rank) != 8) {
        format!("rank {} has {} squares, not 8", 8 - index, squares(ranks[index]))
    } else {
        "the board is malformed".to_owned()
    }
}
