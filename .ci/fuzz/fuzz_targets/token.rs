//! Any bytes unpack to an error, or to a game that packs again to the same moves.
#![no_main]

use plypack::Game;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Game::from_token(&String::from_utf8_lossy(bytes));
    for game in [Game::unpack(bytes), Game::from_pgn(bytes)].into_iter().flatten() {
        if let Ok(token) = game.to_token() {
            assert!(Game::from_token(&token).unwrap().moves().eq(game.moves()));
        }
        game.to_pgn();
    }
});
