//! Replaces a `CurrentPosition` tag by a stand-in where its value follows from the moves.

use crate::codec::adaptive::columns::final_position::{SPELLINGS, STAND_IN, find, spell};
use crate::game::Game;

/// Replaces the tag's value if it is the final position. `last` is the spelling to try first.
pub(crate) fn shorten(game: &mut Game, last: &mut u8) {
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
