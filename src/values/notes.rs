//! The glyphs and comments that follow each move of a mainline, outside variations.

use memchr::memmem;

use super::{Element, score};
use crate::game::{GameRef, Item};

pub(super) enum Note<'a> {
    Nag(u8),
    Comment(&'a [u8]),
}

impl Note<'_> {
    pub(super) fn nag(&self) -> Option<u8> {
        if let Self::Nag(nag) = self { Some(*nag) } else { None }
    }

    /// The depth of an engine's search, if this is a comment that gives one.
    pub(super) fn depth(&self) -> Option<i32> {
        if let Self::Comment(text) = self { score::depth(text.trim_ascii()) } else { None }
    }
}

/// Calls `look` with the notes after each ply in `plies`, which are ascending indices from 0.
pub(super) fn each<'a>(game: GameRef<'a>, plies: &[usize], mut look: impl FnMut(&[Note<'a>])) {
    let mut annotations = game.mainline_annotations().peekable();
    let mut notes = Vec::new();
    for &ply in plies {
        notes.clear();
        while let Some(annotation) = annotations.next_if(|annotation| annotation.after as usize <= ply + 1) {
            match game.element(Item::Annotation(annotation.kind)) {
                _ if annotation.after as usize <= ply => {}
                Element::Comment(text) => notes.push(Note::Comment(text)),
                other => notes.extend(other.nag().map(Note::Nag)),
            }
        }
        look(&notes);
    }
}

/// The comments without their `[%…]` commands, with a blank between their parts and for each line break.
pub(super) fn prose(notes: &[Note]) -> Vec<u8> {
    let mut parts = Vec::new();
    for note in notes {
        let Note::Comment(mut rest) = *note else { continue };
        while let Some(start) = memmem::find(rest, b"[%")
            && let Some(length) = memchr::memchr(b']', &rest[start..])
        {
            parts.push(&rest[..start]);
            rest = &rest[start + length + 1..];
        }
        parts.push(rest);
    }
    let lines = parts.into_iter().flat_map(|part| part.split(|byte| b"\r\n".contains(byte))).map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(&b' ')
}
