//! The passes over a page that need nothing of other pages: mainlines, variations, comments' text.

use std::sync::Arc;

use super::budget::Budget;
use super::page::PageGame;
use super::v1::annotations::Templates;
use super::v1::streams::{PAGE_GAMES, Stream};
use super::v1::{final_position, variations};
use super::{Coding, Columns, Depth, Page};
use crate::bytes::wire;
use crate::game::Ply;
use crate::moves::Walker;
use crate::pgn::Entry;

pub(crate) struct PageMoves<'a> {
    mainlines: Vec<&'a [u8]>,
    variations: Vec<&'a [u8]>,
    templates: Arc<Templates>,
    coding: Coding,
    depth: Depth,
    text_bytes: usize,
}

impl<'a> PageMoves<'a> {
    pub(super) fn new(columns: &Columns<'a>, depth: Depth, templates: Arc<Templates>) -> Option<Self> {
        let pages = |name| wire::split(columns.stream(name), columns.games.div_ceil(PAGE_GAMES));
        let (mainlines, variations) = (pages(Stream::Mainlines)?, pages(Stream::Variations)?);
        Some(Self { mainlines, variations, templates, coding: columns.coding, depth, text_bytes: columns.text_bytes })
    }

    /// Decodes the mainlines of the chosen games.
    pub(crate) fn mainlines(&self, page: &mut Page) {
        let mut stream = self.mainlines.get(page.first / PAGE_GAMES).map(|bytes| self.coding.move_codec.decoder(bytes));
        page.pass(page.needed(), |PageGame { entry: Entry { game, .. }, chosen, tags, .. }| {
            let Ok(start) = game.start() else { return game.plies.is_empty().then_some(()) };
            game.number_from(&start);
            let mut walker = Walker::new(start, tags.hints);
            stream.as_mut()?.advance(&mut walker, &mut game.plies, *chosen && self.depth == Depth::Text)?;
            final_position::restore(game, &walker.position);
            Some(())
        });
    }

    /// Takes the mainlines from `entries`, which are the block's games, instead of decoding them.
    pub(crate) fn copy_mainlines(&self, page: &mut Page, entries: &[Entry]) {
        let mut known = entries.iter().skip(page.first);
        page.pass(page.needed(), |PageGame { entry: Entry { game, .. }, .. }| {
            let (plies, is_null) = (&known.next()?.game.plies, |ply: &Ply| ply.played.is_none());
            plies.iter().map(is_null).eq(game.plies.iter().map(is_null)).then_some(())?;
            let Ok(start) = game.start() else { return game.plies.is_empty().then_some(()) };
            game.number_from(&start);
            game.plies.clone_from(plies);
            if final_position::find(game).is_some() {
                final_position::restore(game, &game.position(plies.len())?);
            }
            Some(())
        });
    }

    /// Decodes the variations of the chosen games, and gives their comments their text. The mainlines come first.
    pub(crate) fn annotations(&self, page: &mut Page) {
        if self.depth < Depth::Annotations {
            return;
        }
        let bytes = self.variations.get(page.first / PAGE_GAMES).copied().unwrap_or_default();
        let (mut stream, mut odds) = (self.coding.move_codec.decoder(bytes), variations::EVEN_ODDS);
        let mut budget = Budget::for_text(self.text_bytes);
        page.pass(page.needed(), |PageGame { entry: Entry { game, .. }, chosen, comments, tags }| {
            if variations::has_any(game, comments) {
                variations::code(
                    &mut *stream,
                    &mut odds,
                    game,
                    comments,
                    &Walker::new(game.start().ok()?, tags.hints),
                )?;
            }
            if *chosen { self.templates.join(comments, game, &mut budget) } else { Some(()) }
        });
    }
}
