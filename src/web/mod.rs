//! What the JavaScript package builds on. It is public only for that, and may change with any release.

mod archive;
mod chunks;
mod search;
mod steps;

pub use crate::best_models::{load_models, models_were_missed};
pub use archive::PartialArchive;
pub use search::Search;
pub use steps::steps;

use crate::{Encoding, Game, GameNumber, json};

/// A game's JSON, as `plypack cat --format jsonl` has it, with its text as `pgn`. Gives whether all of it fits the encoding.
fn write_game(number: GameNumber, game: &Game, text: &[u8], encoding: Encoding, out: &mut Vec<u8>) -> bool {
    json::write_game(&crate::values::Row::new(game.lend(), Some(number), None), encoding, out);
    out.truncate(out.len() - "}\n".len());
    let (text, misfit) = encoding.decode(text);
    out.extend_from_slice(format!(",\"pgn\":{}}}\n", serde_json::Value::from(text)).as_bytes());
    !misfit
}

/// The same JSON for the game of a token.
///
/// # Errors
/// As for [`Game::from_token`].
pub fn token_json(token: &str) -> crate::Result<Vec<u8>> {
    let (game, mut out) = (Game::from_token(token)?, Vec::new());
    write_game(GameNumber::FIRST, &game, &game.to_pgn(), Encoding::default(), &mut out);
    Ok(out)
}
