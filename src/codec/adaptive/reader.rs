//! Decodes a block's games into batches, a page at a time.

use std::sync::{Mutex, OnceLock};

use super::columns::{Coding, Columns, Decoder, FINAL_POSITION_TAG, Page, PageMoves, RemarkPlans};
use super::restore::{needs_patched_writing, restore, write_game};
use crate::batch::Batch;
use crate::codec::{BlockReader, Verdict, Wanted, Watch};
use crate::container::Block;
use crate::error::Result;
use crate::game::{AnnotationKind, Depth};
use crate::parallel::{self, locked};
use crate::pgn::{Entry, Writer, has_two_texts};

pub(super) struct Reader<'a> {
    block: &'a Block,
    coding: Coding,
    /// The decoder of the columns, and how many games it has decoded.
    decoder: Mutex<(Decoder<'a>, usize)>,
    moves: PageMoves<'a>,
    /// For each game, whether it is wanted. The list ends with the last wanted game.
    games: Vec<bool>,
    depth: Depth,
    /// The depth that was asked for. `depth` may be greater: comments, for one, need the layout for their line breaks.
    wanted_depth: Depth,
    wants_text: bool,
    text_is_right: OnceLock<bool>,
    needs_patched_writing: OnceLock<bool>,
    /// Spare buffers. A thread takes a set to decode a page, and puts it back afterwards.
    idle: Mutex<Vec<(Page, RemarkPlans, Writer)>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        block: &'a Block,
        coding: Coding,
        Wanted { mut games, mut depth, text, tags, .. }: Wanted,
    ) -> Result<Self> {
        let columns = Columns::new(block, coding)?;
        let last = FINAL_POSITION_TAG.as_bytes();
        if depth < Depth::Mainline && tags(last) && columns.tag_names().iter().flatten().any(|name| name == last) {
            depth = Depth::Mainline;
        }
        let wanted_depth = depth;
        let wants_text = text || depth == Depth::Text;
        depth = if text || depth == Depth::Annotations { Depth::Text } else { depth };
        while games.pop_if(|is_wanted| !*is_wanted).is_some() {}
        let (decoder, moves) = columns.open(depth, tags).ok_or_else(|| block.undecodable())?;
        Ok(Self {
            block,
            coding,
            decoder: Mutex::new((decoder, 0)),
            moves,
            games,
            depth,
            wanted_depth,
            wants_text,
            text_is_right: OnceLock::new(),
            needs_patched_writing: OnceLock::new(),
            idle: Mutex::default(),
        })
    }

    fn write(&self, writer: &mut Writer, entry: &Entry, text: &mut Vec<u8>) -> Option<()> {
        let find_out = || parallel::alone(|| needs_patched_writing(self.block, self.coding));
        let as_patched = entry.layout.patches.is_empty()
            && has_two_texts(&entry.game, entry.layout.style)
            && *self.needs_patched_writing.get_or_init(find_out);
        write_game(writer, entry, as_patched, text)
    }

    fn next_columns(&self, page: &mut Page) -> Result<bool> {
        let (decoder, done) = &mut *locked(&self.decoder);
        if *done >= self.games.len() || !decoder.next_page(page) {
            return Ok(false);
        }
        *done += page.games().len();
        // Only the text's checksum tells whether a tag with an escaped line feed was read rightly.
        let restores = || {
            parallel::alone(|| restore(self.block, self.coding, false))
                .is_ok_and(|(text, _)| self.block.is_its_text(&text))
        };
        let is_right = !decoder.met_escaped_line_feed() || *self.text_is_right.get_or_init(restores);
        page.whole().filter(|()| is_right).map(|()| true).ok_or_else(|| self.block.undecodable())
    }

    fn fill(
        &self,
        (page, plans, writer): &mut (Page, RemarkPlans, Writer),
        batch: &mut Batch,
        watch: Option<&mut dyn Watch>,
    ) -> Option<()> {
        // The tag with the final position is known only after the moves.
        let mut watch =
            watch.filter(|watch| self.depth >= Depth::Mainline && !watch.reads_tag(FINAL_POSITION_TAG.as_bytes()));
        for (index, game) in (page.first..).zip(page.games_mut()) {
            let mut begin = || watch.as_mut().map(|watch| watch.begin(index, Some(game.entry.game.lend())));
            game.chosen = self.games.get(index) == Some(&true) && begin() != Some(Verdict::NoMatch);
        }
        if self.depth >= Depth::Mainline {
            self.moves.mainlines(page, watch);
        }
        self.moves.annotations(page);
        for (index, game) in (page.first..).zip(page.games_mut()).filter(|(_, game)| game.chosen) {
            let start = batch.texts.len();
            match self.depth {
                Depth::Text => {
                    if self.wants_text {
                        self.write(writer, &game.entry, &mut batch.texts)?;
                    }
                    if self.wanted_depth >= Depth::Annotations {
                        writer.restore_line_breaks(&mut game.entry.game, &game.entry.layout)?;
                    }
                }
                Depth::Remarks => {
                    plans.read(game, &self.moves, &mut batch.remarks);
                    // What could not be read stays, since a problem quotes it.
                    game.entry
                        .game
                        .annotations
                        .retain(|annotation| matches!(annotation.kind, AnnotationKind::Unread(_)));
                }
                _ => {}
            }
            batch.push(index, game.entry.game.lend(), self.wants_text.then_some(start..batch.texts.len()));
        }
        page.whole()
    }
}

impl BlockReader for Reader<'_> {
    fn next(&self, batch: &mut Batch, watch: Option<&mut dyn Watch>) -> Result<bool> {
        batch.clear();
        let mut memory = locked(&self.idle).pop().unwrap_or_default();
        let goes_on = self.next_columns(&mut memory.0)?;
        if goes_on {
            self.fill(&mut memory, batch, watch).ok_or_else(|| self.block.undecodable())?;
        }
        locked(&self.idle).push(memory);
        Ok(goes_on)
    }
}
