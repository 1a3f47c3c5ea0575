//! What a copy must not take with it when it is dropped: comments, NAGs, variations, and known players and results.

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use super::signature::{Fact, Signature, hash_words, move_bytes};
use crate::game::GameRef;
use crate::values::Row;
use crate::{Element, Encoding, Game, Strip};

/// The notes which say that White, Black and the result are known.
pub(super) const KNOWN: [Fact; 3] = [Fact::new(Fact::NOTE, 0), Fact::new(Fact::NOTE, 1), Fact::new(Fact::NOTE, 2)];

/// What an output leaves out of each game. That is no reason to keep a copy.
#[derive(Clone, Debug, Default)]
pub(crate) struct Omitted {
    /// An output that strips any of these also leaves out the text around a game.
    pub(crate) annotations: Vec<Strip>,
    players: bool,
}

impl Omitted {
    pub(crate) fn all_but_the_result() -> Self {
        Self { annotations: vec![Strip::Comments, Strip::Variations, Strip::Nags], players: true }
    }

    pub(crate) fn is_nothing(&self) -> bool {
        self.annotations.is_empty()
    }

    /// The signature of what is left of a game.
    pub(crate) fn signature(&self, row: &Row, encoding: Encoding) -> Signature {
        if self.is_nothing() {
            return Signature::of(row.game, row.text, encoding);
        }
        let mut signature = Signature::of(Game::from(row.game).stripped(&self.annotations).lend(), None, encoding);
        signature.facts.retain(|fact| !self.players || !KNOWN[..2].contains(fact));
        signature
    }
}

/// A hash for each comment, NAG and variation, with its place, and for what stands around the game in its `text`.
/// What programs write after every move, such as clocks, would take too much memory that way, and has one
/// hash for each kind.
pub(super) fn hashes(game: GameRef, text: Option<&[u8]>) -> Vec<u64> {
    let stray = text.into_iter().flat_map(|text| crate::pgn::stray_text(game, text));
    let mut notes: Vec<u64> = stray.map(|stretch| hash_words(u64::MAX, stretch)).collect();
    let mut series = FxHashMap::<&[u8], u64>::default();
    // A hash of the moves that lead here, and for each open variation the places to return to.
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

/// The commands of a comment with their names, an engine's figures under an empty name, and prose without one.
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
