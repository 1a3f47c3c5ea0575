//! What a recorder says of a move that it cannot play.

use shakmaty::Position;
use shakmaty::san::SanPlus;
use shakmaty::variant::VariantPosition;

use crate::error::Error;
use crate::game::Cause;

/// How many legal moves an error suggests.
const SUGGESTIONS: usize = 12;

/// The legal moves in SAN, sorted.
pub(super) fn legal_moves(position: &VariantPosition) -> Vec<String> {
    let san = |legal| SanPlus::from_move(position.clone(), legal).to_string();
    let mut moves: Vec<String> = position.legal_moves().into_iter().map(san).collect();
    moves.sort();
    moves
}

pub(super) fn move_number(position: &VariantPosition) -> String {
    format!("{}{}", position.fullmoves(), position.turn().fold_wb(".", "..."))
}

/// The error for a word that cannot be played, with the legal moves nearest to it.
pub(super) fn refusal(position: &VariantPosition, word: &str, cause: Cause) -> Error {
    let legal = legal_moves(position);
    let square = word
        .as_bytes()
        .windows(2)
        .rfind(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']))
        .and_then(|pair| str::from_utf8(pair).ok());
    let same_piece = |legal: &&String| legal.chars().next() == word.chars().next();
    let same_square = |legal: &&String| square.is_some_and(|square| legal.contains(square));
    let pick = |fits: &dyn Fn(&&String) -> bool| {
        Some(legal.iter().filter(fits).take(SUGGESTIONS).cloned().collect::<Vec<_>>().join(" "))
            .filter(|near| !near.is_empty())
    };
    let near = pick(&|legal| same_piece(legal) && same_square(legal))
        .or_else(|| pick(&|legal| same_piece(legal) || same_square(legal)))
        .or_else(|| pick(&|_| true));
    let fault = match cause {
        Cause::AmbiguousMove => "is ambiguous",
        Cause::IllegalMove if position.is_check() => "is illegal, and the king is in check",
        Cause::IllegalMove => "is illegal",
        _ => "is not a move",
    };
    let word: String = word.chars().take(40).flat_map(char::escape_debug).collect();
    let help = near.map_or("the game is over".to_owned(), |near| format!("legal moves include {near}"));
    Error::IllegalMove(format!("{} {word} {fault}; {help}", move_number(position)))
}
