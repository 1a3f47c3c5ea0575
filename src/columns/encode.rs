//! Games to columns. The adaptive columns take the pages in turn, and any thread then codes a page's moves.
//! Where the openings come first, the tags, the shapes and the mainlines of all games go before that.

use std::sync::{Arc, Mutex};

use super::budget::Budget;
use super::transform::comments::CommentParser;
use super::transform::{final_position, orders, text};
use super::v1::annotations::{Annotations, Numbers, ParsedComments};
use super::v1::layouts::Layouts;
use super::v1::shapes::Shapes;
use super::v1::streams::{PAGE_GAMES, STREAMS, Stream};
use super::v1::tags::{TagSummary, Tags};
use super::v1::text_stream::TextStream;
use super::v1::variations;
use super::v2::guide::Guide;
use super::v2::openings::{Mainline, PageLines, code_openings};
use super::v2::{starts, streams};
use super::{Method, PageOrder, Priors, StreamLayout};
use crate::bytes::wire;
use crate::entropy::{ContextModel, Encoder, Mixer, RangeEncoder};
use crate::game::Game;
use crate::moves::{Line, Walker};
use crate::parallel::{self, locked};
use crate::pgn::Entry;
use crate::{Error, Result};

/// The columns of some games. The trainer looks at each mixer in `harvest` once it is done.
pub(crate) fn encode(
    entries: &mut [Entry],
    method: Method,
    priors: Priors,
    harvest: &mut dyn FnMut(&Mixer),
) -> Result<Vec<u8>> {
    encode_streams(entries, method, priors, harvest).map(|all| streams::join(&all, priors.predictor)).ok_or_else(|| {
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

    /// Codes all of a game but its moves, and gives the start of those. It has a `summary` if its head is done.
    fn code(&mut self, entry: &mut Entry, parsed: &mut ParsedComments, summary: Option<TagSummary>) -> Option<Walker> {
        let (summary, budget) = (summary.or_else(|| self.code_head(entry))?, &mut Budget::endless());
        let Game { plies, difficulties, .. } = &entry.game;
        let mut known = Guide::default();
        known.set(plies, difficulties);
        let fetch = &mut |guide: &mut Guide| {
            std::mem::swap(guide, &mut known);
            Some(())
        };
        self.annotations.code(&mut entry.game, parsed, &summary, fetch, budget)?;
        self.layouts.code(entry, budget)?;
        Some(Walker::at(&entry.game.start, summary.hints))
    }
}

/// The stream of openings, and the pages of the moves after them. Each game learns its difficulties.
fn encode_openings_first(entries: &mut [Entry], summaries: &[TagSummary]) -> Option<(Vec<u8>, Vec<Vec<u8>>)> {
    let mut lines: Vec<_> =
        entries.iter().zip(summaries).map(|(entry, tags)| Mainline::new(&entry.game, tags)).collect();
    let mut openings = RangeEncoder::default();
    code_openings(&mut openings, &mut lines)?;
    let mut lines = lines.into_iter();
    let page = |entries| Mutex::new((entries, lines.by_ref().take(PAGE_GAMES).collect::<Vec<_>>()));
    let pages: Vec<_> = entries.chunks_mut(PAGE_GAMES).map(page).collect();
    let pages = parallel::map(&pages, |page| {
        let (entries, lines) = &mut *locked(page);
        let mut page = PageLines::new(RangeEncoder::default(), std::mem::take(lines));
        page.reach(usize::MAX)?;
        entries.iter_mut().zip(page.lines).for_each(|(entry, line)| entry.game.difficulties = line.difficulties);
        Some(page.stream.coder.finish())
    });
    Some((openings.finish(), pages.into_iter().collect::<Option<_>>()?))
}

/// A page's mainlines, unless they are done, and its variations.
fn encode_moves(
    page: &mut [Entry],
    all_parsed: &mut [ParsedComments],
    mut starts: Vec<Walker>,
    method: Method,
) -> Option<(Vec<u8>, Vec<u8>)> {
    let (mut mainlines, mut others, mut odds) =
        (method.move_codec.encoder(), method.move_codec.encoder(), variations::EVEN_ODDS);
    for ((entry, parsed), start) in page.iter_mut().zip(all_parsed).zip(&starts) {
        if variations::has_any(&entry.game, parsed) {
            variations::code(&mut *others, &mut odds, &mut entry.game, parsed, start)?;
        }
    }
    if method.coding().page_order == PageOrder::OpeningsFirst {
        return Some((Vec::new(), others.finish()));
    }
    let mut lines: Vec<Line> = page
        .iter_mut()
        .zip(&mut starts)
        .map(|(entry, walker)| Line { walker, plies: &mut entry.game.plies, written: false })
        .collect();
    lines
        .chunks_mut(method.coding().page_order.games_at_once())
        .try_for_each(|lines| mainlines.advance_all(lines, usize::MAX))?;
    Some((mainlines.finish(), others.finish()))
}

fn encode_streams(
    entries: &mut [Entry],
    method: Method,
    priors: Priors,
    harvest: &mut dyn FnMut(&Mixer),
) -> Option<[Vec<u8>; STREAMS]> {
    let games = || entries.iter().map(|entry| &entry.game);
    let model = |stream| priors.model(stream, RangeEncoder::default());
    let (templates, mut all_parsed) = CommentParser::parse(games());
    let ((orders, of_game), starts) = (orders::find(games()), starts::encode(games()));
    let order = method.coding().page_order;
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
    let (mut summaries, mut early) = (Vec::new(), None);
    if order == PageOrder::OpeningsFirst {
        summaries = entries.iter_mut().map(|entry| adaptive.code_head(entry)).collect::<Option<_>>()?;
        early = Some(encode_openings_first(entries, &summaries)?);
    }
    let source =
        Mutex::new((adaptive, entries.chunks_mut(PAGE_GAMES).zip(all_parsed.chunks_mut(PAGE_GAMES)).enumerate()));
    let next_page = || {
        let mut source = locked(&source);
        let (number, (page, all_parsed)) = source.1.next()?;
        let games = (number * PAGE_GAMES..).zip(page.iter_mut().zip(&mut *all_parsed));
        let starts: Option<Vec<Walker>> =
            games.map(|(game, (entry, parsed))| source.0.code(entry, parsed, summaries.get(game).copied())).collect();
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
    let pack = |text: &[u8]| text::pack(text, method.text).ok();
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
    Some(streams)
}
