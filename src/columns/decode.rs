//! Columns to games, as far as a reader needs them.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::annotations::{Annotations, Numbers, ParsedComments, Templates};
use super::budget::Budget;
use super::layouts::Layouts;
use super::shape::Shapes;
use super::tags::Tags;
use super::text_stream::{self, TextStream};
use super::{Level, PAGE_GAMES, Priors, STREAMS, Stream, final_position, variations, wire};
use crate::entropy::{BitDecoder, RangeDecoder};
use crate::game::{Game, Ply};
use crate::moves::{MoveCoder, Walker};
use crate::pgn::Entry;

/// How much of each game to decode.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub(crate) enum Depth {
    /// Tags and the mainline.
    Mainline,
    /// Also comments and variations.
    #[default]
    Annotations,
    /// Also all it takes to write the game's text.
    Text,
}

/// What bytes are spent on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Moves,
    Tags,
    Numbers,
    Comments,
    Layout,
    Raw,
}

/// The columns of one block. Its methods give `None` if they are not what an encoder wrote.
pub(crate) struct Decoder<'a> {
    streams: [&'a [u8]; STREAMS],
    level: Level,
    games: usize,
    text_bytes: usize,
    known: Option<&'a [Entry]>,
    escaped_line_feeds: bool,
    met_escaped_line_feed: Cell<bool>,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(columns: &'a [u8], level: Level, games: usize, text_bytes: usize) -> Option<Self> {
        let streams = wire::split(columns, STREAMS)?.try_into().ok()?;
        Some(Self {
            streams,
            level,
            games,
            text_bytes,
            known: None,
            escaped_line_feeds: false,
            met_escaped_line_feed: Cell::default(),
        })
    }

    /// Takes the mainlines from `entries`, which are the block's games, instead of decoding them.
    pub(crate) fn with_mainlines(self, entries: &'a [Entry]) -> Self {
        Self { known: Some(entries), ..self }
    }

    /// Reads a line feed after a backslash in a tag as itself. Release 1 let such tags into its
    /// columns, where a line feed otherwise starts a back-reference.
    pub(crate) fn with_escaped_line_feeds(self) -> Self {
        Self { escaped_line_feeds: true, ..self }
    }

    /// Whether a tag so far could be read both ways, so that only the text's checksum tells.
    pub(crate) fn met_escaped_line_feed(&self) -> bool {
        self.met_escaped_line_feed.get()
    }

    /// The inverse of [`super::encode_text`].
    pub(crate) fn text(packed: &[u8], text_bytes: usize) -> Option<Vec<u8>> {
        text_stream::unpack(packed, text_bytes)
    }

    /// The size of each stream.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (Part, usize)> + use<> {
        use Part::*;
        [Tags, Moves, Moves, Moves, Comments, Comments, Numbers, Layout, Layout, Raw]
            .into_iter()
            .zip(self.streams.map(<[u8]>::len))
    }

    fn tags(&self, wanted: &dyn Fn(&[u8]) -> bool) -> Option<(Tags<RangeDecoder<'a>>, Vec<usize>, Budget)> {
        let mut budget = Budget::for_text(self.text_bytes);
        let (mut tags, sizes) =
            Tags::decoder(self.streams[Stream::Tags as usize], Priors::built_in(self.level), wanted, &mut budget)?;
        tags.tag_values.escaped_line_feeds = self.escaped_line_feeds;
        Some((tags, sizes, budget))
    }

    /// The size of each tag's column.
    pub(crate) fn tag_sizes(&self) -> Option<Vec<(Vec<u8>, usize)>> {
        let (tags, sizes, _) = self.tags(&|_| false)?;
        Some(tags.plan.labels().zip(sizes).collect())
    }

    /// The names of the tags that any game has.
    pub(crate) fn tag_names(&self) -> Option<Vec<Vec<u8>>> {
        Some(self.tags(&|_| false)?.0.plan.names().map(<[u8]>::to_vec).collect())
    }

    /// Shows `visit` the first `games` games with no moves, and at least their `wanted` tags.
    pub(crate) fn each_tags(
        &self,
        wanted: &dyn Fn(&[u8]) -> bool,
        games: usize,
        mut visit: impl FnMut(usize, &Game),
    ) -> Option<()> {
        let (mut tags, _, mut budget) = self.tags(wanted)?;
        let mut game = Game::default();
        for index in 0..games.min(self.games) {
            game.clear();
            tags.code(&mut game, &mut budget)?;
            visit(index, &game);
        }
        self.met_escaped_line_feed.update(|met| met | tags.tag_values.met_escaped_line_feed);
        Some(())
    }

    /// Shows `visit` each game that is `chosen`, until it breaks off.
    pub(crate) fn each_game(
        &self,
        depth: Depth,
        chosen: &[bool],
        visit: &mut dyn FnMut(usize, &Entry) -> ControlFlow<()>,
    ) -> Option<()> {
        match self.level {
            Level::Fast => self.each_game_with(depth, chosen, visit, BitDecoder::new),
            Level::Default => self.each_game_with(depth, chosen, visit, RangeDecoder::new),
        }
    }

    fn each_game_with<M: MoveCoder>(
        &self,
        depth: Depth,
        chosen: &[bool],
        visit: &mut dyn FnMut(usize, &Entry) -> ControlFlow<()>,
        open_page: fn(&'a [u8]) -> M,
    ) -> Option<()> {
        let stream = |stream: Stream| self.streams[stream as usize];
        let model = |name| Priors::built_in(self.level).model(name, RangeDecoder::new(stream(name)));
        // Markers, escapes and ends of strings make a text stream at most a few times its source.
        let strings = |name| text_stream::unpack(stream(name), 4 * self.text_bytes + 64).map(TextStream::new);
        let pages = |name| wire::split(stream(name), self.games.div_ceil(PAGE_GAMES));
        let (mut tags, _, mut budget) = self.tags(&|_| true)?;
        let mut shapes = Shapes::new(model(Stream::Shapes));
        let (mut annotations, mut layouts) = (None, None);
        if depth >= Depth::Annotations {
            let (numbers, text) =
                (Numbers::new(model(Stream::Numbers)), [strings(Stream::Templates)?, strings(Stream::Unread)?]);
            annotations = Some(Annotations::new(model(Stream::Annotations), numbers, Templates::default(), text));
        }
        if depth == Depth::Text {
            layouts = Some(Layouts::new(model(Stream::Layouts), strings(Stream::PatchText)?));
        }
        let (main_pages, variation_pages) = (pages(Stream::Mainlines)?, pages(Stream::Variations)?);

        let (mut entry, mut parsed) = (Entry::default(), ParsedComments::default());
        let needed = |games: &[bool]| games.iter().rposition(|&chosen| chosen).map_or(0, |last| last + 1);
        for (page, chosen) in chosen[..needed(chosen)].chunks(PAGE_GAMES).enumerate() {
            let (mut main, mut side) =
                (open_page(main_pages.get(page)?), open_page(variation_pages.get(page).copied().unwrap_or_default()));
            let (mut odds, needed) = (variations::EVEN_ODDS, needed(chosen));
            for (index, &chosen) in chosen.iter().enumerate() {
                entry.game.clear();
                entry.layout.patches.clear();
                parsed.clear();
                tags.code(&mut entry.game, &mut budget)?;
                self.met_escaped_line_feed.update(|met| met | tags.tag_values.met_escaped_line_feed);
                shapes.code(&mut entry.game, &tags.tag_values, &mut budget)?;
                annotations.as_mut().map_or(Some(()), |annotations| {
                    annotations.code(&mut entry.game, &mut parsed, &tags.tag_values, &mut budget)
                })?;
                layouts.as_mut().map_or(Some(()), |layouts| layouts.code(&mut entry, &mut budget))?;
                if index >= needed {
                    continue;
                }
                let game = &mut entry.game;
                if let Ok(position) = game.start() {
                    game.number_from(&position);
                    let start = Walker::new(position, tags.tag_values.hints());
                    let (mut walker, written) = (start.clone(), chosen && depth == Depth::Text);
                    if let Some(known) = self.known {
                        let plies = &known.get(page * PAGE_GAMES + index)?.game.plies;
                        let is_null = |ply: &Ply| ply.played.is_none();
                        plies.iter().map(is_null).eq(game.plies.iter().map(is_null)).then_some(())?;
                        game.plies.clone_from(plies);
                        if game.values(final_position::TAG).next().is_some() {
                            final_position::restore(game, &game.position(plies.len())?);
                        }
                    } else {
                        walker.advance(&mut main, &mut game.plies, written)?;
                        final_position::restore(game, &walker.position);
                    }
                    if variations::has_any(game, &parsed) {
                        variations::code(&mut side, &mut odds, game, &mut parsed, &start)?;
                    }
                } else if !game.plies.is_empty() {
                    return None;
                }
                if chosen {
                    annotations
                        .as_ref()
                        .map_or(Some(()), |annotations| annotations.templates.join(&parsed, game, &mut budget))?;
                    if visit(page * PAGE_GAMES + index, &entry).is_break() {
                        return Some(());
                    }
                }
            }
        }
        Some(())
    }
}
