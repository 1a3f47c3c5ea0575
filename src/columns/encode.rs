//! Games to columns. The adaptive columns take the pages in turn, and any thread then codes a page's moves.

use std::sync::{Arc, Mutex};

use super::budget::Budget;
use super::transform::comments::CommentParser;
use super::transform::{final_position, orders, text};
use super::v1::annotations::{Annotations, Numbers, ParsedComments};
use super::v1::layouts::Layouts;
use super::v1::shapes::Shapes;
use super::v1::streams::{PAGE_GAMES, STREAMS, Stream};
use super::v1::tags::Tags;
use super::v1::text_stream::TextStream;
use super::v1::variations;
use super::v2::{starts, streams};
use super::{Method, Priors, StreamLayout};
use crate::bytes::wire;
use crate::entropy::{ContextModel, Encoder, Mixer, RangeEncoder};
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
    /// Codes all of a game but its moves, and gives the start of those.
    fn code(&mut self, entry: &mut Entry, parsed: &mut ParsedComments) -> Option<Walker> {
        let budget = &mut Budget::endless();
        final_position::shorten(&mut entry.game, &mut self.fen_spelling);
        self.tags.code(&mut entry.game, budget)?;
        let summary = self.tags.tag_values.summary(StreamLayout::Tagged);
        self.shapes.code(&mut entry.game, &summary, budget)?;
        self.annotations.code(&mut entry.game, parsed, &summary, budget)?;
        self.layouts.code(entry, budget)?;
        Some(Walker::at(&entry.game.start, summary.hints))
    }
}

/// A page's mainlines, and its variations.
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
    let numbers = Numbers::new(model(Stream::Numbers));
    let adaptive = Adaptive {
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
    let source =
        Mutex::new((adaptive, entries.chunks_mut(PAGE_GAMES).zip(all_parsed.chunks_mut(PAGE_GAMES)).enumerate()));
    let next_page = || {
        let mut source = locked(&source);
        let (number, (page, all_parsed)) = source.1.next()?;
        let starts: Option<Vec<Walker>> =
            page.iter_mut().zip(&mut *all_parsed).map(|(entry, parsed)| source.0.code(entry, parsed)).collect();
        drop(source);
        Some((number, starts.and_then(|starts| encode_moves(page, all_parsed, starts, method))))
    };
    let mut pages = parallel::share(|| std::iter::from_fn(next_page).collect::<Vec<_>>()).concat();
    pages.sort_unstable_by_key(|(number, _)| *number);
    let (mainline_pages, mut variation_pages): (Vec<_>, Vec<_>) =
        pages.into_iter().map(|(_, page)| page).collect::<Option<_>>()?;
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
    ] {
        streams[stream as usize] = bytes;
    }
    Some(streams)
}
