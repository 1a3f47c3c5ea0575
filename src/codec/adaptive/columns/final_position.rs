//! Restores Chess.com's `CurrentPosition` tag, the FEN of the final position. It follows from the moves, so it is
//! stored as a two-byte stand-in.

use shakmaty::EnPassantMode;
use shakmaty::fen::Fen;
use shakmaty::variant::VariantPosition;

use crate::game::Game;

pub(crate) const TAG: &str = "CurrentPosition";
/// The first byte of the stand-in: a line feed, which no tag as read holds. The digit after it says which spelling of
/// the FEN is meant.
pub(crate) const STAND_IN: u8 = b'\n';
const MODES: [EnPassantMode; 3] = [EnPassantMode::Legal, EnPassantMode::Always, EnPassantMode::PseudoLegal];
pub(crate) const SPELLINGS: u8 = 6;

/// The FEN of `position` in one of six spellings. `spelling % 3` picks the rule for the en passant square from `MODES`,
/// and spellings 0 to 2 leave out the move counters.
pub(crate) fn spell(position: &VariantPosition, spelling: u8) -> String {
    let fen = Fen::from_position(position, MODES[usize::from(spelling % 3)]).to_string();
    if spelling < 3 { fen.rsplitn(3, ' ').last().unwrap_or_default().to_owned() } else { fen }
}

pub(crate) fn find(game: &Game) -> Option<usize> {
    game.tags.iter().position(|tag| game.text(tag.name) == TAG.as_bytes())
}

pub(crate) fn restore(game: &mut Game) {
    if let Some(index) = find(game)
        && let &[STAND_IN, digit @ b'0'..=b'5'] = game.text(game.tags[index].value)
        && let Some(position) = game.position(game.plies.len())
    {
        game.tags[index].value = game.store(spell(&position, digit - b'0').as_bytes());
    }
}
