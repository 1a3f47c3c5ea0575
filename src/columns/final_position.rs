//! Chess.com's `CurrentPosition` tag, which the moves give. It is stored as a two-byte stand-in.

use shakmaty::EnPassantMode;
use shakmaty::fen::Fen;
use shakmaty::variant::VariantPosition;

use crate::game::Game;

pub(crate) const TAG: &str = "CurrentPosition";
/// No tag as read holds a line feed. The digit after it says which spelling is meant.
const STAND_IN: u8 = b'\n';
const MODES: [EnPassantMode; 3] = [EnPassantMode::Legal, EnPassantMode::Always, EnPassantMode::PseudoLegal];
const SPELLINGS: u8 = 6;

/// The first three spellings leave out the move counters.
fn spell(position: &VariantPosition, spelling: u8) -> String {
    let fen = Fen::from_position(position, MODES[usize::from(spelling % 3)]).to_string();
    if spelling < 3 { fen.rsplitn(3, ' ').last().unwrap_or_default().to_owned() } else { fen }
}

fn find(game: &Game) -> Option<usize> {
    game.tags.iter().position(|tag| game.text(tag.name) == TAG.as_bytes())
}

/// Replaces the tag's value if it is the final position. `last` is the spelling to try first.
pub(super) fn shorten(game: &mut Game, last: &mut u8) {
    if let Some(index) = find(game)
        && let Some(position) = game.position(game.plies.len())
        && let Some(spelling) = (0..SPELLINGS)
            .map(|step| (*last + step) % SPELLINGS)
            .find(|&spelling| spell(&position, spelling).as_bytes() == game.text(game.tags[index].value))
    {
        *last = spelling;
        game.tags[index].value = game.store(&[STAND_IN, b'0' + spelling]);
    }
}

pub(super) fn restore(game: &mut Game, position: &VariantPosition) {
    if let Some(index) = find(game)
        && let &[STAND_IN, digit @ b'0'..=b'5'] = game.text(game.tags[index].value)
    {
        game.tags[index].value = game.store(spell(position, digit - b'0').as_bytes());
    }
}
