//! Hashes a game's notes: its comments, NAGs, variations and the text around it. A duplicate is dropped only if the
//! copy that stays has all of its notes.

use rustc_hash::FxHashMap;
use shakmaty::Move;
use twox_hash::XxHash3_64;

use crate::game::GameRef;
use crate::values::Element;

pub(super) fn move_bytes(played: Option<Move>) -> [u8; 3] {
    played.map_or([0xff; 3], |played| {
        [
            played.from().unwrap_or(played.to()) as u8,
            played.to() as u8,
            played.promotion().unwrap_or(played.role()) as u8,
        ]
    })
}

/// A hash of the words of `text`. It is equal for texts that differ only in their blanks and line breaks.
pub(super) fn hash_words(seed: u64, text: &[u8]) -> u64 {
    let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.fold(seed, XxHash3_64::oneshot_with_seed)
}

/// A hash for each comment, NAG and move of a variation, mixed with its place in the game, and for each stretch of
/// stray text in `text`. What programs write after every move, such as clocks, would take too much memory that way, and
/// has one hash for each kind.
pub(super) fn hashes(game: GameRef, text: Option<&[u8]>) -> Vec<u64> {
    let stray = text.into_iter().flat_map(|text| crate::pgn::stray_text(game, text));
    let mut notes: Vec<u64> = stray.map(|stretch| hash_words(u64::MAX, stretch)).collect();
    let mut series = FxHashMap::<&[u8], u64>::default();
    // `place` is a hash of the moves that lead here, and `before` is the same without the last move. `outer` saves both
    // for each open variation.
    let mut place = 0u64;
    let mut outer = Vec::new();
    let mix = |place: u64, bytes: &[u8]| XxHash3_64::oneshot_with_seed(place, bytes);
    let mut before = 0;
    for element in game.walk().take(if game.annotations.is_empty() { 0 } else { usize::MAX }) {
        match element {
            Element::Move(played) => {
                before = place;
                place = mix(place, &move_bytes(played));
                notes.extend((!outer.is_empty()).then_some(place));
            }
            Element::StartVariation => outer.push((before, std::mem::replace(&mut place, before))),
            Element::EndVariation => (before, place) = outer.pop().unwrap_or_default(),
            Element::Nag(_) | Element::Sign(_) => notes.extend(element.nag().map(|nag| mix(place, &[b'$', nag]))),
            Element::Unread(text) => notes.push(hash_words(place, text)),
            Element::Comment(comment) => {
                for (kind, text) in pieces(comment) {
                    match kind {
                        Some(kind) => {
                            let so_far = series.entry(kind).or_default();
                            *so_far = hash_words(place ^ *so_far, text);
                        }
                        None => notes.push(hash_words(place, text)),
                    }
                }
            }
        }
    }
    notes.extend(series.into_values());
    notes
}

/// Splits a comment into pieces, each with its kind: the name of a command such as `[%clk`, an empty name for an
/// engine's figures, and `None` for prose.
fn pieces(mut comment: &[u8]) -> impl Iterator<Item = (Option<&[u8]>, &[u8])> {
    std::iter::from_fn(move || {
        comment = Some(comment.trim_ascii()).filter(|rest| !rest.is_empty())?;
        if comment.starts_with(b"[%") {
            let command = comment.split_off(..memchr::memchr(b']', comment).map_or(comment.len(), |end| end + 1))?;
            return Some((command.split(u8::is_ascii_whitespace).next(), command));
        }
        let text = comment.split_off(..memchr::memmem::find(comment, b"[%").unwrap_or(comment.len()))?;
        let first = text.split(u8::is_ascii_whitespace).next()?;
        let is_figures = first.iter().any(u8::is_ascii_digit) && first.iter().any(|byte| b"/=:".contains(byte));
        Some((is_figures.then_some(&b""[..]), text))
    })
}
