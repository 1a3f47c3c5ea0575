//! Steps through the adaptive columns of a block, a page of games at a time and a pass for each column.

use std::sync::Arc;

use super::annotations::{Annotations, Numbers, Templates};
use super::block_lines::BlockLines;
use super::budget::Budget;
use super::guide::Guide;
use super::layouts::Layouts;
use super::page::PageGame;
use super::page_moves::PageMoves;
use super::shapes::Shapes;
use super::starts::Starts;
use super::streams::{PAGE_GAMES, Stream};
use super::tags::Tags;
use super::text_stream::{self, TextStream};
use super::{Columns, Page, PageOrder, StreamLayout};
use crate::codec::adaptive::entropy::RangeDecoder;
use crate::codec::adaptive::moves::Difficulty;
use crate::game::{Depth, Start};
use crate::pgn::Entry;

/// The source of the mainlines, for numbers that are predicted from the moves.
enum Guidance<'a> {
    None,
    Decoded(Arc<BlockLines<'a>>),
    /// The games as they were just encoded, with the difficulty of each ply.
    Known(&'a [Entry], &'a [Vec<Difficulty>]),
}

impl Guidance<'_> {
    fn fetch(&self, game: usize, guide: &mut Guide) -> Option<()> {
        match self {
            Self::None => None,
            Self::Decoded(lines) => lines.guide(game, guide),
            Self::Known(entries, difficulties) => {
                difficulties.get(game).map(|known| guide.set(&entries[game].game.plies, known))
            }
        }
    }
}

pub(crate) struct Decoder<'a> {
    guidance: Guidance<'a>,
    tags: Tags<RangeDecoder<'a>>,
    layout: StreamLayout,
    shapes: Option<(Shapes<RangeDecoder<'a>>, Starts)>,
    annotations: Option<Annotations<RangeDecoder<'a>>>,
    layouts: Option<Layouts<RangeDecoder<'a>>>,
    budget: Budget,
    /// The games that are still to come.
    games: std::ops::Range<usize>,
}

impl<'a> Columns<'a> {
    /// Opens the two halves of decoding: a `Decoder` for the columns, which must be read in order, and `PageMoves` for
    /// the moves, whose pages stand alone. Games get at least their `wanted` tags.
    pub(crate) fn open(&self, depth: Depth, wanted: &dyn Fn(&[u8]) -> bool) -> Option<(Decoder<'a>, PageMoves<'a>)> {
        let has_openings = self.coding.page_order == PageOrder::OpeningsFirst && depth >= Depth::Mainline;
        self.open_with(
            depth,
            wanted,
            if has_openings { Guidance::Decoded(Arc::new(BlockLines::new(self)?)) } else { Guidance::None },
        )
    }

    /// As `open`, for the check of a block that was just encoded from `entries`. The check copies the mainlines from
    /// `entries` and does not decode them.
    pub(crate) fn open_to_check(
        &self,
        entries: &'a [Entry],
        difficulties: &'a [Vec<Difficulty>],
    ) -> Option<(Decoder<'a>, PageMoves<'a>)> {
        self.open_with(Depth::Text, &|_| true, Guidance::Known(entries, difficulties))
    }

    fn open_with(
        &self,
        depth: Depth,
        wanted: &dyn Fn(&[u8]) -> bool,
        guidance: Guidance<'a>,
    ) -> Option<(Decoder<'a>, PageMoves<'a>)> {
        let model = |name| self.priors(name).model(name, RangeDecoder::new(self.stream(name)));
        // Placeholders, escapes and ends of strings make a text stream at most a few times its source.
        let text = |name| text_stream::unpack(self.stream(name), 4 * self.text_bytes + 64).map(TextStream::new);
        let mut budget = Budget::for_text(self.text_bytes);
        let sets_start =
            |name: &[u8]| ["Variant", "FEN", "SetUp"].iter().any(|tag| name.eq_ignore_ascii_case(tag.as_bytes()));
        let with_moves = depth > Depth::Tags;
        let layout = self.coding.layout;
        let (tags, _) = self.tags(
            &|name| depth == Depth::Text || wanted(name) || with_moves && sets_start(name),
            with_moves,
            &mut budget,
        )?;
        let shapes = if with_moves {
            Some((Shapes::new(model(Stream::Shapes), layout), Starts::new(text(Stream::Starts)?.text)))
        } else {
            None
        };
        let mut templates = Arc::default();
        let mut annotations = None;
        let mut layouts = None;
        if depth >= Depth::Remarks {
            templates = Arc::new(Templates::read(text(Stream::Templates)?, self.text_bytes));
            let numbers = Numbers::of_block(
                RangeDecoder::new(self.stream(Stream::Numbers)),
                self.priors(Stream::Numbers),
                self.coding.page_order,
            )?;
            annotations = Some(Annotations::new(
                model(Stream::Annotations),
                numbers,
                Arc::clone(&templates),
                text(Stream::Unread)?,
                layout,
            ));
        }
        if depth == Depth::Text {
            layouts = Some(Layouts::new(model(Stream::Layouts), text(Stream::PatchText)?));
        }
        let lines = if let Guidance::Decoded(lines) = &guidance { Some(Arc::clone(lines)) } else { None };
        Some((
            Decoder { guidance, tags, layout, shapes, annotations, layouts, budget, games: 0..self.games },
            PageMoves::new(self, depth, templates, lines)?,
        ))
    }
}

impl Decoder<'_> {
    /// Decodes the next games into `page`, except for their moves and the text of their comments, and marks them all as
    /// chosen. Returns false if no games are left, which is also the case after a page has failed to decode.
    pub(crate) fn next_page(&mut self, page: &mut Page) -> bool {
        let Self { guidance, tags, layout, shapes, annotations, layouts, budget, games } = self;
        let length = games.len().min(PAGE_GAMES);
        page.reset(games.start, length);
        page.pass(length, |game| {
            tags.code(&mut game.entry.game, budget)?;
            if shapes.is_some() {
                game.tags = tags.tag_values.summary(*layout);
            }
            Some(())
        });
        if let Some((shapes, starts)) = shapes {
            page.pass(length, |PageGame { entry: Entry { game, .. }, tags, .. }| {
                shapes.code(game, tags, budget)?;
                starts.decode(game)?;
                (game.plies.is_empty() || !matches!(game.start, Start::Unreadable(_))).then_some(())
            });
        }
        if let Some(annotations) = annotations {
            let mut numbers = games.clone();
            page.pass(length, |PageGame { entry, comments, tags, .. }| {
                let number = numbers.next()?;
                annotations.code(&mut entry.game, comments, tags, &mut |guide| guidance.fetch(number, guide), budget)
            });
        }
        if let Some(layouts) = layouts {
            page.pass(length, |game| layouts.code(&mut game.entry, budget));
        }
        games.start = page.whole().map_or(games.end, |()| games.start + length);
        length > 0
    }

    /// Whether a tag so far had a line feed after a backslash. In format 1 that may be a back-reference or stand for
    /// itself, and only the checksum of the block's text tells which.
    pub(crate) fn met_escaped_line_feed(&self) -> bool {
        self.tags.tag_values.met_escaped_line_feed
    }
}
