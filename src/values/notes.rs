//! The glyphs and comments that follow each move of a mainline, outside variations.

use memchr::memmem;

use super::{Element, score};
use crate::game::GameRef;

pub(super) enum Note<'a> {
    Nag(u8),
    Comment(&'a [u8]),
}

impl Note<'_> {
    pub(super) fn nag(&self) -> Option<u8> {
        if let Self::Nag(nag) = self { Some(*nag) } else { None }
    }

    /// That of an engine's search.
    pub(super) fn depth(&self) -> Option<i32> {
        if let Self::Comment(text) = self { score::depth(text.trim_ascii()) } else { None }
    }
}

/// Shows `look` the notes after each of these plies, which rise and count from 0.
pub(super) fn each<'a>(game: GameRef<'a>, mut plies: &[usize], mut look: impl FnMut(&[Note<'a>])) {
    let (mut notes, mut moves, mut depth) = (Vec::new(), 0usize, 0);
    for element in game.walk().chain([Element::Move(None)]) {
        match element {
            Element::StartVariation => depth += 1,
            Element::EndVariation => depth -= 1,
            _ if depth > 0 => {}
            Element::Move(_) => {
                if let Some(later) = plies.strip_prefix(&[moves.wrapping_sub(1)]) {
                    look(&notes);
                    plies = later;
                }
                notes.clear();
                moves += 1;
            }
            Element::Comment(text) => notes.push(Note::Comment(text)),
            other => notes.extend(other.nag().map(Note::Nag)),
        }
    }
}

/// The comments without their `[%…]` commands, with a blank between their parts.
pub(super) fn prose(notes: &[Note]) -> Vec<u8> {
    let mut parts = Vec::new();
    for note in notes {
        let Note::Comment(mut rest) = *note else { continue };
        while let Some(start) = memmem::find(rest, b"[%")
            && let Some(length) = memchr::memchr(b']', &rest[start..])
        {
            parts.push(rest[..start].trim_ascii());
            rest = &rest[start + length + 1..];
        }
        parts.push(rest.trim_ascii());
    }
    parts.retain(|part| !part.is_empty());
    parts.join(&b' ')
}
