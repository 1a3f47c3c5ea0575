//! `GameRef`, a borrowed view of a game whose parts lie in a `Game` or in the flat arrays of a batch. The accessors of
//! `Game` delegate to it.

use std::borrow::Cow;

use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, Color, Move, Position};

use super::{
    Annotation, AnnotationKind, Cause, Check, Game, GameResult, Item, Ply, Problem, Span, Start, Tag,
    TerminationMarker, fen_fault, start, unescape,
};
use crate::rules::{self, ChessPosition, Legal};

/// A borrowed game. Its fields mean the same as those of `Game`.
#[derive(Clone, Copy)]
pub(crate) struct GameRef<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) tags: &'a [Tag],
    pub(crate) plies: &'a [Ply],
    pub(crate) annotations: &'a [Annotation],
    pub(crate) marker: TerminationMarker,
    pub(crate) problem: Option<(Cause, u32)>,
    pub(crate) start: &'a Start,
    pub(crate) end: Option<&'a ChessPosition>,
}

impl Game {
    #[inline]
    pub(crate) fn lend(&self) -> GameRef<'_> {
        let Self { bytes, tags, plies, annotations, start, .. } = self;
        GameRef {
            bytes,
            tags,
            plies,
            annotations,
            marker: self.marker,
            problem: self.problem,
            start,
            end: self.end.as_ref(),
        }
    }
}

impl<'a> GameRef<'a> {
    /// Makes `game` a copy of this one, reusing its allocations.
    pub(crate) fn copy_to(self, game: &mut Game) {
        game.clear();
        self.tags.iter().for_each(|tag| game.push_tag(self.text(tag.name), self.text(tag.value)));
        game.plies.extend_from_slice(self.plies);
        game.annotations.extend_from_slice(self.annotations);
        for annotation in &mut game.annotations {
            use AnnotationKind::{Comment, LineComment, Unread};
            if let Comment(text) | LineComment(text) | Unread(text) = &mut annotation.kind {
                *text = Span::push(&mut game.bytes, self.text(*text));
            }
        }
        game.marker = self.marker;
        game.problem = self.problem;
        game.start = self.start.clone();
        game.end = self.end.copied();
    }

    #[inline]
    pub(crate) fn text(self, span: Span) -> &'a [u8] {
        span.of(self.bytes)
    }

    pub(crate) fn tags(self) -> impl Iterator<Item = (&'a [u8], Cow<'a, [u8]>)> {
        self.tags.iter().map(move |tag| (self.text(tag.name), unescape(self.text(tag.value))))
    }

    pub(crate) fn tag(self, name: &str) -> Option<Cow<'a, [u8]>> {
        self.value(name).map(unescape)
    }

    /// The value of the first tag of this name in any letter case, still escaped as it is written.
    #[inline(always)]
    pub(crate) fn value(self, name: &str) -> Option<&'a [u8]> {
        self.values(name).next()
    }

    #[inline(always)]
    pub(crate) fn values(self, name: &str) -> impl Iterator<Item = &'a [u8]> {
        // Most files spell a tag as it is asked for, and equal bytes are compared sooner than equal letters.
        let is_name = move |own: &[u8]| own == name.as_bytes() || own.eq_ignore_ascii_case(name.as_bytes());
        let named = move |tag: &&Tag| tag.name.len() == name.len() && is_name(self.text(tag.name));
        self.tags.iter().filter(named).map(move |tag| self.text(tag.value))
    }

    pub(crate) fn moves(self) -> impl ExactSizeIterator<Item = Option<Move>> + use<'a> {
        self.plies.iter().map(|ply| ply.played)
    }

    /// The mainline's moves and the annotations, in the order that they are written.
    #[inline]
    pub(crate) fn items(self) -> impl Iterator<Item = Item> + use<'a> {
        let mut annotations = self.annotations;
        let mut played = 0;
        std::iter::from_fn(move || match annotations.split_first() {
            Some((annotation, rest)) if annotation.after as usize <= played => {
                annotations = rest;
                Some(Item::Annotation(annotation.kind))
            }
            _ => {
                played += 1;
                self.plies.get(played - 1).copied().map(Item::Mainline)
            }
        })
    }

    /// The annotations of the mainline itself. Variations are left out, with their parentheses and all that they hold.
    pub(crate) fn mainline_annotations(self) -> impl Iterator<Item = &'a Annotation> {
        let mut depth = 0;
        self.annotations.iter().filter(move |annotation| {
            depth += i32::from(matches!(annotation.kind, AnnotationKind::Open));
            let is_outside = depth == 0;
            depth -= i32::from(matches!(annotation.kind, AnnotationKind::Close));
            is_outside
        })
    }

    pub(crate) fn position(self, ply: usize) -> Option<VariantPosition> {
        if let Some(end) = self.end.filter(|_| ply == self.plies.len()) {
            return end.to_shakmaty();
        }
        let mut position = self.start.position().ok()?;
        for ply in self.plies.get(..ply)? {
            Ply::play_unmarked(&mut position, ply.played)?;
        }
        Some(position)
    }

    /// The rules that the `Variant` tag names.
    pub(super) fn rules(self) -> Option<(Variant, CastlingMode)> {
        let name = self.value("Variant").unwrap_or_default();
        start::later_variant(name).or_else(|| rules::variant_named(name))
    }

    fn tagged_result(self) -> Option<GameResult> {
        self.value("Result").and_then(GameResult::of_tag).filter(|&result| result != GameResult::Unfinished)
    }

    pub(crate) fn outcome(self) -> GameResult {
        self.tagged_result().or(self.marker.result()).unwrap_or(GameResult::Unfinished)
    }

    /// Whether the `Result` tag differs from the marker, or the result from a mate or stalemate on the board. The board
    /// counts only where the moves have been decoded.
    pub(crate) fn contradicts_its_result(self) -> bool {
        let result = self.outcome();
        let plies = self.plies.len();
        let on_board = match self.end {
            _ if self.is_cut_short() || result == GameResult::Unfinished => None,
            Some(end) => Legal::new(end).is_stuck().then(|| end.checkers.any().then_some(!end.view.mover)),
            None if self.plies.last().is_some_and(|last| last.check == Check::Mate) => {
                self.position(plies).and_then(|end| Some(end.outcome().known()?.winner()))
            }
            None => None,
        };
        let won_by = |winner: Color| winner.fold_wb(GameResult::WhiteWins, GameResult::BlackWins);
        let on_board = on_board.map(|winner| winner.map_or(GameResult::Draw, won_by));
        self.marker.result().into_iter().chain(on_board).any(|other| other != result)
    }

    pub(crate) fn problem(self) -> Option<Problem> {
        let (cause, ply) = self.problem?;
        if cause == Cause::BadFen {
            let variant = self.rules().map(|(variant, _)| variant).unwrap_or_default();
            return Some(Problem::bad_fen(fen_fault::fen_fault(self.value("FEN").unwrap_or_default(), variant)));
        }
        let mut unread = self.annotations.iter().filter_map(|annotation| match annotation.kind {
            AnnotationKind::Unread(text) if annotation.after >= ply => Some(self.text(text)),
            _ => None,
        });
        let unread = if cause.spares_mainline() { unread.next() } else { unread.next_back() };
        let subject = if cause == Cause::UnknownVariant { self.value("Variant") } else { unread };
        Some(Problem::new(cause, ply, subject.unwrap_or_default()))
    }

    /// Whether this is surely a game and not an accident. Arbitrary bytes may hold something like a move, so a game
    /// without tags that has a problem and at most one ply does not count.
    pub(crate) fn is_surely_chess(self) -> bool {
        self.problem.is_none() || !self.tags.is_empty() || self.plies.len() > 1
    }

    /// Whether mainline moves are missing because they could not be read.
    pub(crate) fn is_cut_short(self) -> bool {
        self.problem.is_some_and(|(cause, _)| !cause.spares_mainline())
    }
}

impl From<GameRef<'_>> for Game {
    fn from(lent: GameRef) -> Self {
        let mut game = Self::default();
        lent.copy_to(&mut game);
        game
    }
}
