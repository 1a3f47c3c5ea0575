//! Games to columns.

use super::annotations::{Annotations, Numbers, Templates};
use super::budget::Budget;
use super::layouts::Layouts;
use super::shape::Shapes;
use super::tags::Tags;
use super::text_stream::{self, TextStream};
use super::{Level, PAGE_GAMES, Priors, Stream, final_position, variations, wire};
use crate::entropy::{BitEncoder, ContextModel, Mixer, RangeEncoder};
use crate::moves::{MoveCoder, Walker};
use crate::pgn::Entry;
use crate::{Error, Result};

/// The columns of some games. The trainer looks at each mixer in `harvest` once it is done.
pub(crate) fn encode(
    entries: &mut [Entry],
    level: Level,
    priors: Priors,
    harvest: &mut dyn FnMut(&Mixer),
) -> Result<Vec<u8>> {
    let columns = match level {
        Level::Fast => encode_with(entries, level, priors, harvest, |coder: BitEncoder| coder.finish().ok()),
        Level::Default => encode_with(entries, level, priors, harvest, |coder: RangeEncoder| Some(coder.finish())),
    };
    columns.ok_or_else(|| {
        Error::Refused("a game that was read could not be encoded, which is a fault in plypack".to_owned())
    })
}

/// Text that holds no games.
pub(crate) fn encode_text(text: &[u8], level: Level) -> Result<Vec<u8>> {
    text_stream::pack(text, level)
}

fn encode_with<M: MoveCoder + Default>(
    entries: &mut [Entry],
    level: Level,
    priors: Priors,
    harvest: &mut dyn FnMut(&Mixer),
    end_page: fn(M) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let games = || entries.iter().map(|entry| &entry.game);
    let model = |stream| priors.model(stream, RangeEncoder::default());
    let (templates, mut all_parsed) = Templates::parse(games());
    let mut tags = Tags::encoder(games(), priors)?;
    let mut shapes = Shapes::new(model(Stream::Shapes));
    let mut annotations = Annotations::new(
        model(Stream::Annotations),
        Numbers::new(model(Stream::Numbers)),
        templates,
        Default::default(),
    );
    let mut layouts = Layouts::new(model(Stream::Layouts), TextStream::default());
    let (budget, mut spelling) = (&mut Budget::endless(), 0);

    // A column at a time would be kinder to the caches, but most need the game's row of tags.
    let mut hints = Vec::with_capacity(entries.len());
    for (entry, parsed) in entries.iter_mut().zip(&mut all_parsed) {
        final_position::shorten(&mut entry.game, &mut spelling);
        tags.code(&mut entry.game, budget)?;
        shapes.code(&mut entry.game, &tags.tag_values, budget)?;
        annotations.code(&mut entry.game, parsed, &tags.tag_values, budget)?;
        layouts.code(entry, budget)?;
        hints.push(tags.tag_values.hints());
    }

    let (mut main_pages, mut variation_pages) = (Vec::new(), Vec::new());
    let mut games: Vec<_> = entries.iter_mut().map(|entry| &mut entry.game).zip(&mut all_parsed).zip(hints).collect();
    for page in games.chunks_mut(PAGE_GAMES) {
        let (mut main, mut side, mut odds) = (M::default(), M::default(), variations::EVEN_ODDS);
        for ((game, parsed), hints) in page {
            let Ok(start) = game.start().map(|position| Walker::new(position, *hints)) else { continue };
            let mut walker = start.clone();
            walker.advance(&mut main, &mut game.plies, false)?;
            if variations::has_any(game, parsed) {
                variations::code(&mut side, &mut odds, game, parsed, &start)?;
            }
        }
        main_pages.push(end_page(main)?);
        variation_pages.push(end_page(side)?);
    }
    while variation_pages.pop_if(|page| page.is_empty()).is_some() {}

    let mut close = |model: ContextModel<RangeEncoder>| {
        harvest(&model.mixer);
        model.coder.finish()
    };
    let pack = |strings: TextStream| text_stream::pack(&strings.text, level).ok();
    Some(wire::join(&[
        tags.finish(&mut close),
        close(shapes.model),
        wire::join(&main_pages),
        wire::join(&variation_pages),
        close(annotations.model),
        pack(annotations.strings)?,
        close(annotations.numbers.model),
        close(layouts.model),
        pack(layouts.strings)?,
        pack(annotations.unread)?,
    ]))
}
