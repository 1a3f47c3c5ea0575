//! Encodes a block's games as columns. The adaptive columns take the pages in order, and any thread then codes a page's
//! moves. Where the openings come first, the tags, the shapes and the mainlines of all games are coded before the other
//! columns.

use std::sync::{Arc, Mutex};

use super::annotations::{Annotations, Numbers, ParsedComments};
use super::budget::Budget;
use super::guide::Guide;
use super::layouts::Layouts;
use super::openings::{Mainline, PageLines, code_openings};
use super::shapes::Shapes;
use super::streams::{PAGE_GAMES, STREAMS, Stream};
use super::tags::{TagSummary, Tags};
use super::text_stream::TextStream;
use super::transform::comments::CommentParser;
use super::transform::{final_position, orders, text};
use super::{Method, PageOrder, Priors, StreamLayout, starts, tagged_streams, variations};
use crate::bytes::wire;
use crate::codec::adaptive::entropy::{ContextModel, Encoder, Mixer, RangeEncoder};
use crate::codec::adaptive::moves::{Difficulty, Line, Walker};
use crate::error::{Error, Result};
use crate::parallel::{self, locked};
use crate::pgn::Entry;

pub(crate) struct Encoded {
    pub(crate) data: Vec<u8>,
    /// The difficulty of each ply of each game, if the lookahead codec has encoded them. The check of a block needs
    /// these to decode its numbers.
    pub(crate) difficulties: Vec<Vec<Difficulty>>,
}

/// Encodes `entries` as the data of one block. `harvest` is called with each stream's mixer in its final state, which
/// the trainer learns from.
pub(crate) fn encode(
    entries: &mut [Entry],
    method: Method,
    priors: Priors,
    harvest: &mut dyn FnMut(&Mixer),
) -> Result<Encoded> {
    encode_streams(entries, method, priors, harvest).ok_or_else(|| {
        Error::Refused("a game that was read could not be encoded, which is a fault in plypack".to_owned())
    })
}

struct Adaptive {
    tags: Tags<RangeEncoder>,
    shapes: Shapes<RangeEncoder>,
    annotations: Annotations<RangeEncoder>,
    layouts: Layouts<RangeEncoder>,
    fen_spelling: u8,
}

impl Adaptive {
    /// Codes a game's tags and its shape.
    fn code_head(&mut self, entry: &mut Entry) -> Option<TagSummary> {
        let budget = &mut Budget::endless();
        final_position::shorten(&mut entry.game, &mut self.fen_spelling);
        self.tags.code(&mut entry.game, budget)?;
        let summary = self.tags.tag_values.summary(StreamLayout::Tagged);
        self.shapes.code(&mut entry.game, &summary, budget)?;
        Some(summary)
    }

    /// Codes all of a game but its moves, and returns a walker at its start position. `summary` is given if `code_head`
    /// has already coded the game's tags and shape.
    fn code(
        &mut self,
        entry: &mut Entry,
        parsed: &mut ParsedComments,
        summary: Option<TagSummary>,
        difficulties: &[Difficulty],
    ) -> Option<Walker> {
        let summary = summary.or_else(|| self.code_head(entry))?;
        let budget = &mut Budget::endless();
        let mut known = Guide::default();
        known.set(&entry.game.plies, difficulties);
        let fetch = &mut |guide: &mut Guide| {
            std::mem::swap(guide, &mut known);
            Some(())
        };
        self.annotations.code(&mut entry.game, parsed, &summary, fetch, budget)?;
        self.layouts.code(entry, budget)?;
        Some(Walker::at(&entry.game.start, summary.hints))
    }
}

/// Encodes all mainlines, and returns the stream of openings and each page's stream of the later moves. Appends each
/// game's difficulties to `difficulties`.
fn encode_openings_first(
    entries: &[Entry],
    summaries: &[TagSummary],
    difficulties: &mut Vec<Vec<Difficulty>>,
) -> Option<(Vec<u8>, Vec<Vec<u8>>)> {
    let mut lines: Vec<_> =
        entries.iter().zip(summaries).map(|(entry, tags)| Mainline::new(&entry.game, tags)).collect();
    let mut openings = RangeEncoder::default();
    code_openings(&mut openings, &mut lines)?;
    let count = lines.len().div_ceil(PAGE_GAMES);
    let mut lines = lines.into_iter();
    let page = |_| Mutex::new(PageLines::new(RangeEncoder::default(), lines.by_ref().take(PAGE_GAMES).collect()));
    let pages: Vec<_> = (0..count).map(page).collect();
    parallel::map(&pages, |page| locked(page).reach(usize::MAX)).into_iter().collect::<Option<()>>()?;
    let pages = pages.into_iter().filter_map(|page| page.into_inner().ok()).map(|page| {
        difficulties.extend(page.lines.into_iter().map(|line| line.difficulties));
        page.stream.coder.finish()
    });
    Some((openings.finish(), pages.collect()))
}

/// Encodes a page's moves, and returns its stream of mainlines and its stream of variations. The first is empty if the
/// openings come first, since `encode_openings_first` has then coded the mainlines.
fn encode_moves(
    page: &mut [Entry],
    all_parsed: &mut [ParsedComments],
    mut starts: Vec<Walker>,
    method: Method,
) -> Option<(Vec<u8>, Vec<u8>)> {
    let mut mainlines = method.coding.move_codec.encoder();
    let mut others = method.coding.move_codec.encoder();
    let mut odds = variations::EVEN_ODDS;
    for ((entry, parsed), start) in page.iter_mut().zip(all_parsed).zip(&starts) {
        if variations::has_any(&entry.game, parsed) {
            variations::code(&mut *others, &mut odds, &mut entry.game, parsed, start)?;
        }
    }
    if method.coding.page_order == PageOrder::OpeningsFirst {
        return Some((Vec::new(), others.finish()));
    }
    let mut lines: Vec<Line> = page
        .iter_mut()
        .zip(&mut starts)
        .map(|(entry, walker)| Line { walker, plies: &mut entry.game.plies, written: false })
        .collect();
    lines
        .chunks_mut(method.coding.page_order.games_at_once())
        .try_for_each(|lines| mainlines.advance_all(lines, usize::MAX))?;
    Some((mainlines.finish(), others.finish()))
}

fn encode_streams(
    entries: &mut [Entry],
    method: Method,
    priors: Priors,
    harvest: &mut dyn FnMut(&Mixer),
) -> Option<Encoded> {
    let games = || entries.iter().map(|entry| &entry.game);
    let model = |stream| priors.model(stream, RangeEncoder::default());
    let (templates, mut all_parsed) = CommentParser::parse(games());
    let (orders, of_game) = orders::find(games());
    let starts = starts::encode(games());
    let order = method.coding.page_order;
    let numbers = Numbers::of_block(RangeEncoder::default(), priors, order)?;
    let mut adaptive = Adaptive {
        tags: Tags::encoder(orders, of_game, priors)?,
        shapes: Shapes::new(model(Stream::Shapes), StreamLayout::Tagged),
        annotations: Annotations::new(
            model(Stream::Annotations),
            numbers,
            Arc::new(templates),
            TextStream::default(),
            StreamLayout::Tagged,
        ),
        layouts: Layouts::new(model(Stream::Layouts), TextStream::default()),
        fen_spelling: 0,
    };
    let mut summaries = Vec::new();
    let mut early = None;
    let mut difficulties = Vec::new();
    if order == PageOrder::OpeningsFirst {
        summaries = entries.iter_mut().map(|entry| adaptive.code_head(entry)).collect::<Option<_>>()?;
        early = Some(encode_openings_first(entries, &summaries, &mut difficulties)?);
    }
    let source =
        Mutex::new((adaptive, entries.chunks_mut(PAGE_GAMES).zip(all_parsed.chunks_mut(PAGE_GAMES)).enumerate()));
    let next_page = || {
        let mut source = locked(&source);
        let (number, (page, all_parsed)) = source.1.next()?;
        let games = (number * PAGE_GAMES..).zip(page.iter_mut().zip(&mut *all_parsed));
        let starts: Option<Vec<Walker>> = games
            .map(|(game, (entry, parsed))| {
                source.0.code(
                    entry,
                    parsed,
                    summaries.get(game).copied(),
                    difficulties.get(game).map_or(&[], Vec::as_slice),
                )
            })
            .collect();
        drop(source);
        Some((number, starts.and_then(|starts| encode_moves(page, all_parsed, starts, method))))
    };
    let mut pages = parallel::share(|| std::iter::from_fn(next_page).collect::<Vec<_>>()).concat();
    pages.sort_unstable_by_key(|(number, _)| *number);
    let (mainline_pages, mut variation_pages): (Vec<_>, Vec<_>) =
        pages.into_iter().map(|(_, page)| page).collect::<Option<_>>()?;
    let (openings, mainline_pages) = early.unwrap_or((Vec::new(), mainline_pages));
    while variation_pages.pop_if(|page| page.is_empty()).is_some() {}

    let (Adaptive { tags, shapes, annotations, layouts, .. }, _) = source.into_inner().ok()?;
    let mut close = |model: ContextModel<RangeEncoder>| {
        harvest(&model.mixer);
        model.coder.finish()
    };
    let pack = |text: &[u8]| text::pack(text).ok();
    let mut streams: [Vec<u8>; STREAMS] = Default::default();
    for (stream, bytes) in [
        (Stream::Tags, tags.finish(&mut close)),
        (Stream::Shapes, close(shapes.model)),
        (Stream::Annotations, close(annotations.model)),
        (Stream::Numbers, close(annotations.numbers.model)),
        (Stream::Layouts, close(layouts.model)),
        (Stream::Mainlines, wire::join(&mainline_pages)),
        (Stream::Variations, if variation_pages.is_empty() { Vec::new() } else { wire::join(&variation_pages) }),
        (Stream::Templates, pack(&annotations.strings.text)?),
        (Stream::PatchText, pack(&layouts.strings.text)?),
        (Stream::Unread, pack(&annotations.unread.text)?),
        (Stream::Starts, pack(&starts)?),
        (Stream::Openings, openings),
    ] {
        streams[stream as usize] = bytes;
    }
    Some(Encoded { data: tagged_streams::join(&streams, priors.predictor), difficulties })
}
