//! Games to columns.

use super::budget::Budget;
use super::layouts::Layouts;
use super::notes::{Notes, Numbers, Templates};
use super::prose::{self, Prose};
use super::shape::Shapes;
use super::tags::Tags;
use super::{Level, PAGE_GAMES, Priors, Stream, final_position, sidelines, wire};
use crate::entropy::{BitEncoder, Channel, Mixer, RangeEncoder};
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
    prose::pack(text, level)
}

fn encode_with<M: MoveCoder + Default>(
    entries: &mut [Entry],
    level: Level,
    priors: Priors,
    harvest: &mut dyn FnMut(&Mixer),
    end_page: fn(M) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let games = || entries.iter().map(|entry| &entry.game);
    let channel = |stream| priors.channel(stream, RangeEncoder::default());
    let (templates, mut drafts) = Templates::draft(games());
    let mut tags = Tags::encoder(games(), priors)?;
    let mut shapes = Shapes::new(channel(Stream::Shapes));
    let mut notes =
        Notes::new(channel(Stream::Notes), Numbers::new(channel(Stream::Numbers)), templates, Default::default());
    let mut layouts = Layouts::new(channel(Stream::Layouts), Prose::default());
    let (budget, mut spelling) = (&mut Budget::endless(), 0);

    // A column at a time would be kinder to the caches, but most need the game's row of tags.
    let mut hints = Vec::with_capacity(entries.len());
    for (entry, draft) in entries.iter_mut().zip(&mut drafts) {
        final_position::shorten(&mut entry.game, &mut spelling);
        tags.code(&mut entry.game, budget)?;
        shapes.code(&mut entry.game, &tags.row, budget)?;
        notes.code(&mut entry.game, draft, &tags.row, budget)?;
        layouts.code(entry, budget)?;
        hints.push(tags.row.hints());
    }

    let (mut main_pages, mut side_pages) = (Vec::new(), Vec::new());
    let mut games: Vec<_> = entries.iter_mut().map(|entry| &mut entry.game).zip(&mut drafts).zip(hints).collect();
    for page in games.chunks_mut(PAGE_GAMES) {
        let (mut main, mut side, mut odds) = (M::default(), M::default(), sidelines::EVEN_ODDS);
        for ((game, draft), hints) in page {
            let Ok(start) = game.start().map(|position| Walker::new(position, *hints)) else { continue };
            let mut walker = start.clone();
            walker.advance(&mut main, &mut game.plies, false)?;
            if sidelines::has_any(game, draft) {
                sidelines::code(&mut side, &mut odds, game, draft, &start)?;
            }
        }
        main_pages.push(end_page(main)?);
        side_pages.push(end_page(side)?);
    }
    while side_pages.pop_if(|page| page.is_empty()).is_some() {}

    let mut close = |channel: Channel<RangeEncoder>| {
        harvest(&channel.mixer);
        channel.coder.finish()
    };
    let pack = |prose: Prose| prose::pack(&prose.text, level).ok();
    Some(wire::join(&[
        tags.finish(&mut close),
        close(shapes.channel),
        wire::join(&main_pages),
        wire::join(&side_pages),
        close(notes.channel),
        pack(notes.prose)?,
        close(notes.numbers.channel),
        close(layouts.channel),
        pack(layouts.prose)?,
        pack(notes.unread)?,
    ]))
}
