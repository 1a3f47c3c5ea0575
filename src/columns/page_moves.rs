//! The passes over a page that need nothing of other pages: mainlines, variations, comments' text.

use std::sync::Arc;

use super::block_lines::BlockLines;
use super::budget::Budget;
use super::page::PageGame;
use super::v1::annotations::Templates;
use super::v1::streams::{PAGE_GAMES, Stream};
use super::v1::{final_position, variations};
use super::v2::starts;
use super::{Coding, Columns, Depth, Page};
use crate::bytes::wire;
use crate::game::{Ply, Start};
use crate::moves::{AnyPosition, Line, MoveStream, Walker};
use crate::pgn::Entry;

/// What is known so far of whether a game is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Open,
    Match,
    NoMatch,
}

/// Judges the games of a page by their positions, as those are decoded.
pub(crate) trait Watch {
    /// Sees a game's position after `ply` plies, or none if its start could not be read. At the `last`, `Open` is no match.
    fn see(&mut self, game: usize, ply: usize, position: Option<&Walker>, last: bool) -> Verdict;

    /// How many more plies of a game that matches are wanted.
    fn further_plies(&self) -> usize;
}

pub(crate) struct PageMoves<'a> {
    mainlines: Vec<&'a [u8]>,
    /// In place of those, if the block's openings come first.
    lines: Option<Arc<BlockLines<'a>>>,
    variations: Vec<&'a [u8]>,
    templates: Arc<Templates>,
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
        let (mainlines, variations) = (pages(Stream::Mainlines)?, pages(Stream::Variations)?);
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

    /// Decodes the mainlines of the chosen games, and no more of the others than that takes. With
    /// `watch`, only those that match stay chosen.
    pub(crate) fn mainlines(&self, page: &mut Page, watch: Option<&mut dyn Watch>) {
        let number = page.first / PAGE_GAMES;
        let mut stream = match &self.lines {
            Some(lines) => Box::new(lines.stream(number)),
            None => self.coding.move_codec.decoder(self.mainlines.get(number).copied().unwrap_or_default()),
        };
        if page.needed() > 0 && self.decode_mainlines(&mut *stream, page.games_mut(), watch).is_none() {
            page.cut_off(0);
        }
        self.lines.iter().for_each(|lines| lines.work_ahead(number));
    }

    fn decode_mainlines(
        &self,
        stream: &mut dyn MoveStream,
        games: &mut [PageGame],
        mut watch: Option<&mut dyn Watch>,
    ) -> Option<()> {
        // Sets of games, as a bit for each.
        let set = |holds: &dyn Fn(&PageGame) -> bool| {
            games.iter().rev().fold(0u64, |set, game| set << 1 | u64::from(holds(game)))
        };
        let (mut chosen, unreadable) =
            (set(&|game| game.chosen), set(&|game| matches!(game.entry.game.start, Start::Unreadable(_))));
        let varied = set(&|game| variations::has_any(&game.entry.game, &game.comments));
        let mut walkers: Vec<Walker> =
            games.iter().map(|game| Walker::at(&game.entry.game.start, game.tags.hints)).collect();
        let mut lines: Vec<Line> = games
            .iter_mut()
            .zip(&mut walkers)
            .map(|(game, walker)| Line {
                walker,
                plies: &mut game.entry.game.plies,
                written: game.chosen && self.depth == Depth::Text,
            })
            .collect();
        let at_once = self.coding.page_order.games_at_once();
        for (first, lines) in (0..).step_by(at_once).zip(lines.chunks_mut(at_once)) {
            let (mut open, mut ply) = (chosen >> first & ((1 << lines.len()) - 1), 0);
            while open != 0
                && let Some(watch) = &mut watch
            {
                for index in members(open) {
                    let (line, game) = (&mut lines[index], first + index);
                    let position = Some(&*line.walker).filter(|_| unreadable >> game & 1 == 0);
                    match watch.see(game, ply, position, line.plies.is_empty()) {
                        Verdict::Open if !line.plies.is_empty() => continue,
                        Verdict::Match => {}
                        _ => (chosen, line.written) = (chosen & !(1 << game), false),
                    }
                    open ^= 1 << index;
                }
                stream.advance_all(lines, usize::from(open != 0))?;
                ply += 1;
            }
            // A game's variations come after those of earlier games, which need their own mainlines.
            let earlier = varied & u64::MAX.unbounded_shr((chosen & varied).leading_zeros());
            let further = watch.as_ref().map_or(usize::MAX, |watch| watch.further_plies());
            let rounds = members((chosen | earlier) >> first)
                .filter_map(|index| Some(lines.get(index)?.plies.len().min(further)))
                .max();
            let is_last = chosen >> (first + lines.len()) == 0;
            stream.advance_all(lines, if is_last { rounds.unwrap_or(0) } else { usize::MAX })?;
            if is_last {
                break;
            }
        }
        let finished = lines.iter().rev().fold(0u64, |set, line| set << 1 | u64::from(line.plies.is_empty()));
        for (index, (game, walker)) in games.iter_mut().zip(&walkers).enumerate() {
            game.chosen = chosen >> index & 1 == 1;
            if (chosen & finished & !unreadable) >> index & 1 == 1 {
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
            let (known, is_null) = (&known.next()?.game, |ply: &Ply| ply.played.is_none());
            let agrees = known.plies.iter().map(is_null).eq(game.plies.iter().map(is_null))
                && starts::same(&known.start, &game.start);
            game.plies.clone_from(&known.plies);
            final_position::restore(game);
            agrees.then_some(())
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

fn members(set: u64) -> impl Iterator<Item = usize> {
    shakmaty::Bitboard(set).into_iter().map(usize::from)
}
