//! Annotations, which are all that stands between the moves of a mainline: comments, NAGs and variations.

use super::Ply;

/// A byte range in a buffer that is kept elsewhere, such as `Game::bytes`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// From `start` to the end of `buffer`.
    #[inline]
    pub(crate) fn since(start: usize, buffer: &[u8]) -> Self {
        Self { start: start as u32, end: buffer.len() as u32 }
    }

    #[inline]
    pub(crate) fn push(buffer: &mut Vec<u8>, text: &[u8]) -> Self {
        buffer.extend_from_slice(text);
        Self::since(buffer.len() - text.len(), buffer)
    }

    #[inline]
    pub(crate) fn of(self, buffer: &[u8]) -> &[u8] {
        &buffer[self.start as usize..self.end as usize]
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        (self.end - self.start) as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Annotation {
    /// How many mainline plies come before it.
    pub(crate) after: u32,
    pub(crate) kind: AnnotationKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum AnnotationKind {
    /// What stands between braces.
    Comment(Span),
    /// What stands between a semicolon and the end of its line.
    LineComment(Span),
    Nag(u8),
    /// An evaluation sign such as `+-`, as its index in `pgn::SIGNS`.
    Sign(u8),
    /// Starts a variation: an alternative to the last move of the current line.
    Open,
    Close,
    /// A move in a variation.
    Move(Ply),
    /// The text of the rest of a variation or mainline that could not be read.
    Unread(Span),
}

#[derive(Clone, Copy)]
pub(crate) enum Item {
    Mainline(Ply),
    Annotation(AnnotationKind),
}
