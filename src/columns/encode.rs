//! Games to columns.

use std::sync::Arc;

use super::budget::Budget;
use super::transform::comments::CommentParser;
use super::transform::{final_position, orders, text};
use super::v1::annotations::{Annotations, Numbers};
use super::v1::layouts::Layouts;
use super::v1::shapes::Shapes;
use super::v1::streams::{self, PAGE_GAMES, STREAMS, Stream};
use super::v1::tags::Tags;
use super::v1::text_stream::TextStream;
use super::v1::variations;
use super::{Method, Priors};
use crate::bytes::wire;
use crate::entropy::{ContextModel, Encoder, Mixer, RangeEncoder};
use crate::moves::Walker;
use crate::pgn::Entry;
use crate::{Error, Result};

/// The columns of some games. The trainer looks at each mixer in `harvest` once it is done.
pub(crate) fn encode(
    entries: &mut [Entry],
    method: Method,
    priors: Priors,
    harvest: &mut dyn FnMut(&Mixer),
) -> Result<Vec<u8>> {
    encode_streams(entries, method, priors, harvest).map(|streams| streams::join(&streams)).ok_or_else(|| {
        Error::Refused("a game that was read could not be encoded, which is a fault in plypack".to_owned())
    })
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
    let (orders, of_game) = orders::find(games());
    let mut tags = Tags::encoder(orders, of_game, priors)?;
    let mut shapes = Shapes::new(model(Stream::Shapes));
    let mut annotations = Annotations::new(
        model(Stream::Annotations),
        Numbers::new(model(Stream::Numbers)),
        Arc::new(templates),
        TextStream::default(),
    );
    let mut layouts = Layouts::new(model(Stream::Layouts), TextStream::default());
    let (budget, mut spelling) = (&mut Budget::endless(), 0);
    let (mut mainline_pages, mut variation_pages) = (Vec::new(), Vec::new());
    for (page, all_parsed) in entries.chunks_mut(PAGE_GAMES).zip(all_parsed.chunks_mut(PAGE_GAMES)) {
        let [mut mainlines, mut others] = [(); 2].map(|()| method.coding.move_codec.encoder());
        let mut odds = variations::EVEN_ODDS;
        for (entry, parsed) in page.iter_mut().zip(all_parsed) {
            final_position::shorten(&mut entry.game, &mut spelling);
            tags.code(&mut entry.game, budget)?;
            let summary = tags.tag_values.summary();
            shapes.code(&mut entry.game, &summary, budget)?;
            annotations.code(&mut entry.game, parsed, &summary, budget)?;
            layouts.code(entry, budget)?;
            let Ok(start) = entry.game.start().map(|position| Walker::new(position, summary.hints)) else { continue };
            mainlines.advance(&mut start.clone(), &mut entry.game.plies, false)?;
            if variations::has_any(&entry.game, parsed) {
                variations::code(&mut *others, &mut odds, &mut entry.game, parsed, &start)?;
            }
        }
        mainline_pages.push(mainlines.finish());
        variation_pages.push(others.finish());
    }
    while variation_pages.pop_if(|page| page.is_empty()).is_some() {}
    let mut close = |model: ContextModel<RangeEncoder>| {
        harvest(&model.mixer);
        model.coder.finish()
    };
    let pack = |strings: TextStream| text::pack(&strings.text, method.text).ok();
    let mut streams: [Vec<u8>; STREAMS] = Default::default();
    for (stream, bytes) in [
        (Stream::Tags, tags.finish(&mut close)),
        (Stream::Shapes, close(shapes.model)),
        (Stream::Annotations, close(annotations.model)),
        (Stream::Numbers, close(annotations.numbers.model)),
        (Stream::Layouts, close(layouts.model)),
        (Stream::Mainlines, wire::join(&mainline_pages)),
        (Stream::Variations, wire::join(&variation_pages)),
        (Stream::Templates, pack(annotations.strings)?),
        (Stream::PatchText, pack(layouts.strings)?),
        (Stream::Unread, pack(annotations.unread)?),
    ] {
        streams[stream as usize] = bytes;
    }
    Some(streams)
}
