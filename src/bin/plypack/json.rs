//! A game as a line of JSON, or of UCI moves.

use encoding_rs::Encoding;
use plypack::shakmaty::fen::Fen;
use plypack::shakmaty::uci::UciMove;
use plypack::shakmaty::{CastlingMode, EnPassantMode, Position};
use plypack::{Found, Game};
use serde_json::{Map, Value, json};

/// Castling is the king's move in ordinary chess, and the king taking its rook in Chess960.
pub fn uci_moves(game: &Game) -> Vec<String> {
    let mode = game.position(0).map_or(CastlingMode::Standard, |start| start.castles().mode());
    game.moves().map(|played| played.map_or(UciMove::Null, |played| played.to_uci(mode)).to_string()).collect()
}

/// The line, and whether some of the game's text did not fit the encoding.
pub fn game_line(Found { number, game, .. }: &Found, encoding: &'static Encoding) -> (Vec<u8>, bool) {
    let mut misfit = false;
    let mut decode = |bytes: &[u8]| {
        let (text, malformed) = encoding.decode_without_bom_handling(bytes);
        misfit |= malformed;
        text.into_owned()
    };
    let mut tags = Map::new();
    for (name, value) in game.tags() {
        tags.entry(decode(name)).or_insert(decode(&value).into());
    }
    fn if_any<T>(readings: Vec<Option<T>>) -> Option<Vec<Option<T>>> {
        readings.iter().any(Option::is_some).then_some(readings)
    }
    let object = json!({
        "game": number.get(),
        "tags": tags,
        "moves": uci_moves(game),
        "fen": game.position(game.moves().len()).map(|position| Fen::from_position(&position, EnPassantMode::Legal).to_string()),
        "result": game.result(),
        "clocks": if_any(game.clocks().into_iter().map(|clock| clock.map(|clock| clock.as_millis() as f64 / 1000.0)).collect()),
        "evals": if_any(game.evals()),
        "problem": game.problem().map(|problem| problem.to_string()),
    });
    (line(&object).into_bytes(), misfit)
}

/// A value and a line feed. JSON lets DEL and the C1 controls stand as they are, but a terminal may act on them.
pub fn line(value: &Value) -> String {
    let text = format!("{value}\n");
    if memchr::memchr2(0x7f, 0xc2, text.as_bytes()).is_none() {
        return text;
    }
    let escape = |letter: char| match letter {
        '\u{7f}'..='\u{9f}' => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}
