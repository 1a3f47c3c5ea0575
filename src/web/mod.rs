//! What the JavaScript package builds on. It is public only for that, and may change with any release.

mod archive;
mod chunks;
mod search;
mod steps;

pub use crate::codec::adaptive::models::{load_models, missed_models};
pub use crate::values::load_openings;
pub use archive::PartialArchive;
pub use search::Search;
pub use steps::{legal_moves, steps};

use crate::encoding::Encoding;
use crate::game::Game;
use crate::json;

/// The game of a token as a line of JSON, in the form that `Search::read` gives.
///
/// # Errors
/// As for [`Game::from_token`].
pub fn token_json(token: &str) -> crate::error::Result<Vec<u8>> {
    Ok(game_json(&Game::from_token(token)?))
}

/// The same for some moves in SAN or UCI, which may follow tags. Unlike a token, this needs no model.
///
/// # Errors
/// As for [`Game::from_pgn`].
pub fn line_json(pgn: &str) -> crate::error::Result<Vec<u8>> {
    Ok(game_json(&Game::from_pgn(pgn.as_bytes())?))
}

fn game_json(game: &Game) -> Vec<u8> {
    let mut out = Vec::new();
    json::write_game(
        &crate::values::Row::new(game.lend(), None, Some(&game.to_pgn())),
        Encoding::default(),
        true,
        &mut out,
    );
    out
}
