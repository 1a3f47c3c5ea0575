//! Tags in export format.

use std::borrow::Cow;
use std::collections::BTreeMap;

use shakmaty::fen::Fen;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{EnPassantMode, Position};

use crate::game::{Game, GameResult};
use crate::rules;

/// The tags that every PGN game has, in their order, with the values that say "unknown".
pub(crate) const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];
/// The tags that give a game's rules and start.
const OF_START: [&str; 3] = ["Variant", "SetUp", "FEN"];

/// Escapes a tag's value for writing between quotes. Bytes below the space, such as line breaks, become spaces.
pub(crate) fn escaped(value: &[u8]) -> Vec<u8> {
    let escape = |&byte: &u8| {
        matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([if byte < b' ' { b' ' } else { byte }])
    };
    value.iter().flat_map(escape).collect()
}

fn pair(name: &[u8], value: &[u8]) -> Vec<u8> {
    [b"[", name, b" \"", &escaped(value), b"\"]\n"].concat()
}

/// The name that Lichess gives the rules, which other programs know. `None` for ordinary chess.
fn variant_name(start: &VariantPosition) -> Option<&'static str> {
    Some(match start.variant() {
        Variant::Chess => return start.castles().mode().is_chess960().then_some("Chess960"),
        Variant::Antichess if rules::is_giveaway(start) => "Giveaway",
        Variant::Antichess => "Antichess",
        Variant::Atomic => "Atomic",
        Variant::KingOfTheHill => "King of the Hill",
        Variant::ThreeCheck => "Three-check",
        Variant::Crazyhouse => "Crazyhouse",
        Variant::RacingKings => "Racing Kings",
        Variant::Horde => "Horde",
    })
}

/// Writes the tags and the blank line after them. If the start position could not be read, the `Variant`, `SetUp` and
/// `FEN` tags are left out of `out`, and their text is returned instead.
pub(super) fn write(game: &Game, result: GameResult, out: &mut Vec<u8>) -> Vec<u8> {
    for (name, unknown) in ROSTER {
        let value = if name == "Result" { Some(result.name().as_bytes().into()) } else { game.tag(name) };
        out.extend(pair(name.as_bytes(), value.as_deref().unwrap_or(unknown.as_bytes())));
    }
    let is_among = |name: &[u8], names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()));
    let mut others = BTreeMap::<Vec<u8>, Cow<[u8]>>::new();
    let mut unplayable = Vec::new();
    let start = game.start();
    for (name, value) in game.tags().filter(|(name, _)| !is_among(name, &ROSTER.map(|(name, _)| name))) {
        if !is_among(name, &OF_START) {
            others
                .entry(name.iter().map(|&byte| if byte.is_ascii_alphanumeric() { byte } else { b'_' }).collect())
                .or_insert(value);
        } else if start.is_err() {
            unplayable.extend(pair(name, &value));
        }
    }
    let mut set = |name: &str, value: &[u8]| others.insert(name.into(), value.to_vec().into());
    if let Ok(start) = start {
        let usual =
            game.tag("Variant").map(|name| if &*name == b"From Position" { "From Position" } else { "Standard" });
        if let Some(name) = variant_name(&start).or(usual) {
            set("Variant", name.as_bytes());
        }
        if game.tag("FEN").is_some() {
            set("SetUp", b"1");
            set("FEN", Fen::from_position(&start, EnPassantMode::Legal).to_string().as_bytes());
        }
    }
    if result != game.outcome() {
        set("OriginalResult", game.result().as_bytes());
    }
    out.extend(others.iter().flat_map(|(name, value)| pair(name, value)));
    out.push(b'\n');
    unplayable
}
