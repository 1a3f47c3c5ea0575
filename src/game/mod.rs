//! A game as plypack understands it: tags, a mainline, and the annotations between its moves.

mod annotation;
mod any_position;
mod cursor;
mod depth;
mod fen_fault;
mod lent;
mod lines;
mod number;
mod ply;
mod problem;
mod start;
mod tagged_start;
mod termination;

use std::borrow::Cow;

use crate::rules::ChessPosition;
pub(crate) use annotation::{Annotation, AnnotationKind, Item, Span};
pub(crate) use any_position::AnyPosition;
pub(crate) use cursor::Cursor;
pub(crate) use depth::Depth;
pub(crate) use lent::GameRef;
pub use number::GameNumber;
pub(crate) use ply::{Check, Ply};
pub use problem::{Cause, Problem};
use shakmaty::Move;
use shakmaty::variant::VariantPosition;
pub(crate) use start::Start;
pub use termination::GameResult;
pub(crate) use termination::TerminationMarker;

pub(crate) use problem::MAX_ITEMS;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tag {
    pub(crate) name: Span,
    /// As written between the quotes, escapes included.
    pub(crate) value: Span,
}

/// One game. Its text is bytes, because PGN has no one encoding.
#[derive(Clone, Debug, Default)]
pub struct Game {
    /// What the spans of tags, annotations and patches point into.
    pub(crate) bytes: Vec<u8>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) plies: Vec<Ply>,
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) marker: TerminationMarker,
    /// What could not be read, and how many mainline plies come before it.
    pub(crate) problem: Option<(Cause, u32)>,
    pub(crate) start: Start,
    /// The final position, cached if a reader or decoder has reached it anyway.
    pub(crate) end: Option<ChessPosition>,
}

impl Game {
    /// The tags' names and values, in order, with `\"` and `\\` unescaped.
    pub fn tags(&self) -> impl Iterator<Item = (&[u8], Cow<'_, [u8]>)> {
        self.lend().tags()
    }

    /// The value of the first tag of this name, in any letter case.
    pub fn tag(&self, name: &str) -> Option<Cow<'_, [u8]>> {
        self.lend().tag(name)
    }

    /// The mainline. `None` is a null move.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Option<Move>> {
        self.lend().moves()
    }

    /// The position after `ply` moves of the mainline, so 0 is the start. `None` past the last
    /// move, or if the game's variant or FEN could not be read.
    pub fn position(&self, ply: usize) -> Option<VariantPosition> {
        self.lend().position(ply)
    }

    /// The name of [`Self::outcome`]: `1-0`, `0-1`, `1/2-1/2`, `0-0`, `1/2-0`, `0-1/2` or `*`.
    pub fn result(&self) -> &'static str {
        self.outcome().name()
    }

    /// The game's result: from the `Result` tag if that gives one, and otherwise from the termination marker after the
    /// moves.
    pub fn outcome(&self) -> GameResult {
        self.lend().outcome()
    }

    /// What could not be read, if anything. [`Self::moves`] holds the moves before it.
    pub fn problem(&self) -> Option<Problem> {
        self.lend().problem()
    }

    #[inline]
    pub(crate) fn text(&self, span: Span) -> &[u8] {
        span.of(&self.bytes)
    }

    #[inline]
    pub(crate) fn store(&mut self, text: &[u8]) -> Span {
        Span::push(&mut self.bytes, text)
    }

    #[inline]
    pub(crate) fn push_tag(&mut self, name: &[u8], value: &[u8]) {
        let tag = Tag { name: self.store(name), value: self.store(value) };
        self.tags.push(tag);
    }

    #[inline]
    pub(crate) fn push_annotation(&mut self, kind: AnnotationKind) {
        self.annotations.push(Annotation { after: self.plies.len() as u32, kind });
    }

    #[inline]
    pub(crate) fn values(&self, name: &str) -> impl Iterator<Item = &[u8]> {
        self.lend().values(name)
    }

    /// The mainline's moves and the annotations, in the order that they are written.
    #[inline]
    pub(crate) fn items(&self) -> impl Iterator<Item = Item> {
        self.lend().items()
    }

    /// Makes this an empty game, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.tags.clear();
        self.plies.clear();
        self.annotations.clear();
        self.marker = TerminationMarker::Missing;
        self.problem = None;
        self.start = Start::Usual;
        self.end = None;
    }

    /// The number of tags, mainline plies and annotations, which `MAX_ITEMS` limits.
    pub(crate) fn size(&self) -> usize {
        self.tags.len() + self.plies.len() + self.annotations.len()
    }
}

pub(crate) fn unescape(value: &[u8]) -> Cow<'_, [u8]> {
    if !value.contains(&b'\\') {
        return Cow::Borrowed(value);
    }
    let mut bytes = value.iter().copied().peekable();
    let plain = std::iter::from_fn(|| {
        let byte = bytes.next()?;
        Some(bytes.next_if(|next| byte == b'\\' && matches!(next, b'"' | b'\\')).unwrap_or(byte))
    });
    Cow::Owned(plain.collect())
}
