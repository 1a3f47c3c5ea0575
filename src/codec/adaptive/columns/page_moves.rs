//! The passes over a page that need nothing of other pages: mainlines, variations, comments' text.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::annotations::Templates;
use super::block_lines::BlockLines;
use super::budget::Budget;
use super::page::PageGame;
use super::streams::{PAGE_GAMES, Stream};
use super::{Coding, Columns, Page, final_position, starts, variations};
use crate::bytes::wire;
use crate::codec::adaptive::moves::{Line, MoveStream, Walker};
use crate::codec::{Verdict, Watch};
use crate::game::{AnyPosition, Depth, Ply, Start};
use crate::pgn::Entry;

/// What a game asks of the decoding of its page.
struct Need {
    is_chosen: bool,
    has_start: bool,
    has_variations: bool,
}

/// Decodes `lines` a ply at a time, until `watch` has a verdict on each chosen game. `first` is the index in the block
/// of the first line's game.
fn judge(
    stream: &mut dyn MoveStream,
    lines: &mut [Line],
    needs: &mut [Need],
    first: usize,
    watch: &mut dyn Watch,
) -> Option<()> {
    let mut open: ArrayVec<usize, PAGE_GAMES> = (0..lines.len()).filter(|&game| needs[game].is_chosen).collect();
    for ply in 0.. {
        open.retain(|&mut game| {
            let line = &mut lines[game];
            let need = &mut needs[game];
            let verdict =
                watch.see(first + game, ply, need.has_start.then_some(&line.walker.position), line.plies.is_empty());
            need.is_chosen = verdict != Verdict::NoMatch;
            line.written &= need.is_chosen;
            verdict == Verdict::Open
        });
        if open.is_empty() {
            break;
        }
        stream.advance_all(lines, 1)?;
    }
    Some(())
}

pub(crate) struct PageMoves<'a> {
    mainlines: Vec<&'a [u8]>,
    /// Used in place of `mainlines` if the block's openings come first.
    lines: Option<Arc<BlockLines<'a>>>,
    variations: Vec<&'a [u8]>,
    pub(super) templates: Arc<Templates>,
    coding: Coding,
    depth: Depth,
    text_bytes: usize,
}

impl<'a> PageMoves<'a> {
    pub(super) fn new(
        columns: &Columns<'a>,
        depth: Depth,
        templates: Arc<Templates>,
        lines: Option<Arc<BlockLines<'a>>>,
    ) -> Option<Self> {
        let pages = |name| match columns.stream(name) {
            [] => Some(Vec::new()),
            list => wire::split(list, columns.games.div_ceil(PAGE_GAMES)),
        };
        let mainlines = pages(Stream::Mainlines)?;
        let variations = pages(Stream::Variations)?;
        Some(Self {
            mainlines,
            lines,
            variations,
            templates,
            coding: columns.coding,
            depth,
            text_bytes: columns.text_bytes,
        })
    }

    /// Decodes the mainlines of the chosen games, and as little of the other games as their shared stream allows. With
    /// `watch`, only the games that match stay chosen.
    pub(crate) fn mainlines(&self, page: &mut Page, watch: Option<&mut dyn Watch>) {
        let number = page.first / PAGE_GAMES;
        let mut stream = match &self.lines {
            Some(lines) => Box::new(lines.stream(number)),
            None => self.coding.move_codec.decoder(self.mainlines.get(number).copied().unwrap_or_default()),
        };
        if page.needed() > 0 && self.decode_mainlines(&mut *stream, page, watch).is_none() {
            page.cut_off(0);
        }
        self.lines.iter().for_each(|lines| lines.work_ahead(number));
    }

    fn decode_mainlines(
        &self,
        stream: &mut dyn MoveStream,
        page: &mut Page,
        mut watch: Option<&mut dyn Watch>,
    ) -> Option<()> {
        let first_index = page.first;
        let games = page.games_mut();
        let need = |PageGame { entry: Entry { game, .. }, chosen, comments, .. }: &PageGame| Need {
            is_chosen: *chosen,
            has_start: !matches!(game.start, Start::Unreadable(_)),
            has_variations: self.depth >= Depth::Annotations && variations::has_any(game, comments),
        };
        let mut needs: Vec<Need> = games.iter().map(need).collect();
        let mut walkers: Vec<Walker> =
            games.iter().map(|game| Walker::at(&game.entry.game.start, game.tags.hints)).collect();
        let is_written = self.depth == Depth::Text;
        let lines = games.iter_mut().zip(&mut walkers);
        let mut lines: Vec<Line> = lines
            .map(|(game, walker)| Line {
                walker,
                plies: &mut game.entry.game.plies,
                written: game.chosen && is_written,
            })
            .collect();
        let at_once = self.coding.page_order.games_at_once();
        for (first, lines) in (0..).step_by(at_once).zip(lines.chunks_mut(at_once)) {
            let needs = &mut needs[first..];
            if let Some(watch) = &mut watch {
                judge(stream, lines, needs, first_index + first, *watch)?;
            }
            if needs[lines.len()..].iter().any(|later| later.is_chosen) {
                stream.advance_all(lines, usize::MAX)?;
                continue;
            }
            // A game's variations come after those of earlier games, which need their own mainlines.
            let last_varied = needs.iter().rposition(|need| need.is_chosen && need.has_variations);
            let is_needed =
                |game: usize| needs[game].is_chosen || needs[game].has_variations && Some(game) < last_varied;
            let longest = (0..lines.len()).filter(|&game| is_needed(game)).map(|game| lines[game].plies.len()).max();
            stream.advance_all(
                lines,
                longest.unwrap_or(0).min(watch.as_ref().map_or(usize::MAX, |watch| watch.further_plies())),
            )?;
            break;
        }
        let are_finished: Vec<bool> = lines.iter().map(|line| line.plies.is_empty()).collect();
        for (((game, walker), need), is_finished) in games.iter_mut().zip(&walkers).zip(needs).zip(are_finished) {
            game.chosen = need.is_chosen;
            if need.is_chosen && need.has_start && is_finished {
                if let AnyPosition::Chess(end) = walker.position {
                    game.entry.game.end = Some(end);
                }
                final_position::restore(&mut game.entry.game);
            }
        }
        Some(())
    }

    /// Takes the mainlines from `entries`, which are the block's games, instead of decoding them.
    pub(crate) fn copy_mainlines(&self, page: &mut Page, entries: &[Entry]) {
        let mut known = entries.iter().skip(page.first);
        page.pass(page.needed(), |PageGame { entry: Entry { game, .. }, .. }| {
            let known = &known.next()?.game;
            let is_null = |ply: &Ply| ply.played.is_none();
            let agrees = known.plies.iter().map(is_null).eq(game.plies.iter().map(is_null))
                && starts::same(&known.start, &game.start);
            game.plies.clone_from(&known.plies);
            final_position::restore(game);
            agrees.then_some(())
        });
    }

    /// Decodes the variations of the chosen games, and gives their comments their text. The page's mainlines must be
    /// filled in first.
    pub(crate) fn annotations(&self, page: &mut Page) {
        if self.depth < Depth::Annotations {
            return;
        }
        let bytes = self.variations.get(page.first / PAGE_GAMES).copied().unwrap_or_default();
        let mut stream = self.coding.move_codec.decoder(bytes);
        let mut odds = variations::EVEN_ODDS;
        let mut budget = Budget::for_text(self.text_bytes);
        let varied =
            page.games().iter().rposition(|game| game.chosen && variations::has_any(&game.entry.game, &game.comments));
        let mut games = 0..;
        page.pass(page.needed(), |PageGame { entry: Entry { game, .. }, chosen, comments, tags }| {
            if games.next() <= varied && variations::has_any(game, comments) {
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
