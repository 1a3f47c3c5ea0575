//! A game for the viewer: all that its movetext holds, with the position after each move.

use serde_json::{Value, json};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, EnPassantMode, Move, Position};

use crate::error::{Error, Result};
use crate::game::{Game, Ply};
use crate::pgn::read_game;
use crate::rules;
use crate::values::Element;

fn describe(position: &VariantPosition) -> Value {
    let fen = Fen::from_position(position, EnPassantMode::Legal).to_string();
    json!({ "fen": fen, "turn": position.turn().to_string(), "check": position.is_check() })
}

fn play(position: &mut VariantPosition, played: Option<Move>) -> Option<Value> {
    let number = position.fullmoves().get();
    let san = played.map_or("--".to_owned(), |played| SanPlus::from_move(position.clone(), played).to_string());
    let squares = played.into_iter().flat_map(|played| played.from().into_iter().chain([played.to()]));
    let squares: Vec<_> = squares.map(|square| square.to_string()).collect();
    let uci = played.map_or("0000".to_owned(), |played| played.to_uci(position.castles().mode()).to_string());
    Ply::play_unmarked(position, played)?;
    Some(
        json!({ "kind": "move", "number": number, "san": san, "uci": uci, "squares": squares, "after": describe(position) }),
    )
}

fn walk(game: &Game, start: &VariantPosition) -> Option<Vec<Value>> {
    // For each open line, the positions before and after its last move.
    let mut lines = vec![[start.clone(), start.clone()]];
    let mut steps = Vec::new();
    for element in game.walk() {
        let [before, position] = lines.last_mut()?;
        let text = |kind: &str, text: &[u8]| json!({ "kind": kind, "text": String::from_utf8_lossy(text) });
        steps.push(match element {
            Element::Move(played) => {
                before.clone_from(position);
                play(position, played)?
            }
            Element::Comment(comment) => text("comment", comment),
            Element::Unread(unread) => text("unread", unread),
            Element::Sign(sign) => text("sign", sign.as_bytes()),
            Element::Nag(nag) => json!({ "kind": "nag", "nag": nag }),
            Element::StartVariation => {
                let line = [before.clone(), before.clone()];
                lines.push(line);
                json!({ "kind": "open" })
            }
            Element::EndVariation => {
                lines.pop();
                json!({ "kind": "close" })
            }
        });
    }
    Some(steps)
}

/// The first game of `pgn` as JSON: its `start`, the `base` time of its clocks, and its `steps`.
///
/// # Errors
/// If there is no game, or its start cannot be read.
pub fn steps(pgn: &str) -> Result<String> {
    let unplayable = || Error::Refused("this game cannot be played through".to_owned());
    let game = read_game(pgn.as_bytes()).unwrap_or_default().0;
    let start = game.position(0).ok_or_else(unplayable)?;
    let base = game.time_control().map(|control| control.base.as_secs_f64());
    Ok(json!({ "start": describe(&start), "base": base, "steps": walk(&game, &start).ok_or_else(unplayable)? })
        .to_string())
}

/// The legal moves of ordinary chess or Chess960 in UCI. There are none if `fen` is no such position.
pub fn legal_moves(fen: &str) -> Vec<String> {
    let setup = fen.parse::<Fen>().ok().map(Fen::into_setup);
    let Some(position) = setup.and_then(|setup| rules::from_setup(Variant::Chess, CastlingMode::Standard, setup))
    else {
        return Vec::new();
    };
    position.legal_moves().iter().map(|played| played.to_uci(position.castles().mode()).to_string()).collect()
}
