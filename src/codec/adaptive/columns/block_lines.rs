//! Decodes and caches the mainlines of a block whose openings come first. Such a block's numbers are predicted from its
//! moves, so both the decoder of the columns and the reader of a page may ask for a page's moves. The cache lets them
//! be decoded only once.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::guide::Guide;
use super::openings::{Mainline, PageLines, code_openings};
use super::streams::{PAGE_GAMES, Stream};
use super::{Columns, Page};
use crate::bytes::wire;
use crate::codec::adaptive::entropy::RangeDecoder;
use crate::codec::adaptive::moves::{Line, MoveStream};
use crate::game::Depth;
use crate::parallel::{self, locked};

pub(super) struct BlockLines<'a> {
    /// `None` once a page has failed to decode.
    pages: Vec<Mutex<Option<PageLines<RangeDecoder<'a>>>>>,
    /// Whether the columns have needed moves since a thread last worked ahead.
    in_demand: AtomicBool,
}

impl<'a> BlockLines<'a> {
    /// Decodes the openings, which takes the tags and the shapes of all games.
    pub(super) fn new(columns: &Columns<'a>) -> Option<Self> {
        let (mut decoder, _) = columns.open(Depth::Shapes, &|name| name == b"White" || name == b"Black")?;
        let mut page = Page::default();
        let mut lines = Vec::with_capacity(columns.games);
        let mut plies = 0;
        while decoder.next_page(&mut page) {
            page.whole()?;
            plies += page.games().iter().map(|game| game.entry.game.plies.len()).sum::<usize>();
            (plies <= columns.text_bytes).then_some(())?;
            lines.extend(page.games().iter().map(|game| Mainline::new(&game.entry.game, &game.tags)));
        }
        code_openings(&mut RangeDecoder::new(columns.stream(Stream::Openings)), &mut lines)?;
        let count = columns.games.div_ceil(PAGE_GAMES);
        let mut lines = lines.into_iter();
        let streams = wire::split(columns.stream(Stream::Mainlines), count).filter(|streams| streams.len() == count)?;
        let page = |bytes| {
            Mutex::new(Some(PageLines::new(RangeDecoder::new(bytes), lines.by_ref().take(PAGE_GAMES).collect())))
        };
        Some(Self { pages: streams.into_iter().map(page).collect(), in_demand: AtomicBool::new(false) })
    }

    /// Decodes a page's mainlines up to at least `plies` plies, and calls `read` with them.
    fn read<T>(&self, page: usize, plies: usize, read: impl FnOnce(&[Mainline]) -> Option<T>) -> Option<T> {
        let mut page = locked(self.pages.get(page)?);
        page.take_if(|page| page.reach(plies).is_none());
        read(&page.as_ref()?.lines)
    }

    pub(super) fn guide(&self, game: usize, guide: &mut Guide) -> Option<()> {
        self.in_demand.store(true, Ordering::Relaxed);
        self.read(game / PAGE_GAMES, usize::MAX, |lines| {
            lines.get(game % PAGE_GAMES).map(|line| guide.set(&line.plies, &line.difficulties))
        })
    }

    /// Decodes ahead the moves of the page that this thread will likely get after `page`, if the columns have been
    /// asking for moves. The columns are decoded in order by one thread at a time, so other threads would wait while it
    /// decoded moves.
    pub(super) fn work_ahead(&self, page: usize) {
        if parallel::helpers() > 1 && self.in_demand.swap(false, Ordering::Relaxed) {
            self.read(page + parallel::helpers(), usize::MAX, |_| Some(()));
        }
    }

    pub(super) fn stream(&self, page: usize) -> KnownMoves<'_, 'a> {
        KnownMoves { block: self, page, rounds: 0 }
    }
}

/// A `MoveStream` that replays a page's moves from the cache in `BlockLines`.
pub(super) struct KnownMoves<'b, 'a> {
    block: &'b BlockLines<'a>,
    page: usize,
    rounds: usize,
}

impl MoveStream for KnownMoves<'_, '_> {
    fn decodes(&self) -> bool {
        true
    }

    fn advance_all(&mut self, lines: &mut [Line], rounds: usize) -> Option<()> {
        let done = self.rounds;
        self.rounds = done.saturating_add(rounds);
        self.block.read(self.page, self.rounds, |known| {
            for (Line { walker, plies, written }, known) in lines.iter_mut().zip(known) {
                for known in known.plies.iter().skip(done).take(rounds) {
                    *plies.split_off_first_mut()? = walker.play(known.played, *written)?;
                }
            }
            Some(())
        })
    }

    /// Mainlines have no flags.
    fn flag(&mut self, flag: bool, _: u16) -> bool {
        flag
    }
}
