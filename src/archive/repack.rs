//! Reads an archive as chunks of PGN, to be compressed again. Each game keeps the bounds that it has in the archive.

use std::collections::VecDeque;
use std::io::Read;

use crate::container::block::Block;
use crate::container::{Blocks, Settings};
use crate::error::Result;
use crate::game::TerminationMarker;
use crate::pgn::{Chunk, Holds, MAX_CHUNK_BYTES, Token, lex, read_games};

pub(super) struct Repacker<R> {
    blocks: Blocks<R>,
    /// The settings of the archive's first block.
    pub(super) settings: Option<Settings>,
    chunk_bytes: usize,
    /// Chunks that are decoded but not yet handed out. The last one waits for the next block, which may hold the rest
    /// of its last game.
    ready: VecDeque<Chunk>,
    /// The first block, which was read for its settings.
    first: Option<Block>,
    ended: bool,
    /// Whether text that was UTF-16 is to stay so.
    keeps_utf16: bool,
}

impl<R: Read> Repacker<R> {
    pub(super) fn new(input: R, chunk_bytes: usize, keeps_utf16: bool) -> Result<Self> {
        let mut blocks = Blocks::new(input);
        let first = blocks.next_block()?;
        let settings = first.as_ref().map(|first| first.settings);
        Ok(Self { blocks, settings, chunk_bytes, ready: VecDeque::new(), first, ended: false, keeps_utf16 })
    }

    /// The next chunk, or `None` at the end. After an error, further calls give the chunks that were decoded before it.
    pub(super) fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        while !self.ended && self.ready.len() < 2 {
            let added = self.add_block();
            self.ended = !matches!(added, Ok(true));
            added?;
        }
        Ok(self.ready.pop_front())
    }

    /// Decodes the next block into `ready`. False if there is no further block.
    fn add_block(&mut self) -> Result<bool> {
        let Some(block) = self.first.take().map_or_else(|| self.blocks.next_block(), |first| Ok(Some(first)))? else {
            return Ok(false);
        };
        let earlier = self.ready.len();
        self.add_chunks(&block)?;
        let utf16 = block.utf16.filter(|_| self.keeps_utf16).map(|utf16| utf16.form);
        Chunk::set_utf16(self.ready.range_mut(earlier..), utf16);
        Ok(true)
    }

    fn add_chunks(&mut self, block: &Block) -> Result<()> {
        let (text, ends) = block.text()?;
        let mut start = 0;
        let mut rest = ends.as_slice();
        let first_end = ends.first().copied().unwrap_or(text.len());
        if block.number == 0 && block.utf16.is_none() && self.complete_last_game(&text[..first_end]) {
            start = first_end;
            rest = rest.get(1..).unwrap_or_default();
        } else if ends.is_empty() {
            self.ready.push_back(Chunk::new(text, Holds::NoGames));
            return Ok(());
        }
        while let Some(games @ [.., last]) =
            rest.split_off(..rest.partition_point(|end| end - start <= self.chunk_bytes).max(1))
        {
            let holds = Holds::Games(games.iter().map(|end| end - start).collect());
            self.ready.push_back(Chunk::new(text[start..*last].to_vec(), holds));
            start = *last;
        }
        Ok(())
    }

    /// Adds `rest` to the last game, if two appends have provably split a game there: the first piece has no
    /// result, the second is no sound game by itself, and together they are one.
    fn complete_last_game(&mut self, rest: &[u8]) -> bool {
        let Some(Chunk { text, holds: Holds::Games(ends), utf16: None }) = self.ready.back_mut() else { return false };
        let last = &text[ends.iter().nth_back(1).copied().unwrap_or(0)..];
        let games = |text: &[u8]| read_games(text).take(2).map(|(_, game)| game).collect::<Vec<_>>();
        let is_split = last.len() + rest.len() <= MAX_CHUNK_BYTES
            && games(last).iter().all(|game| game.marker == TerminationMarker::Missing)
            && (lex(rest.trim_ascii_start()).0 == Token::Number { first: false }
                || games(rest).iter().all(|game| game.problem.is_some() && game.tags.is_empty()))
            && matches!(&games(&[last, rest].concat())[..], [game] if game.problem.is_none() && game.marker != TerminationMarker::Missing);
        if is_split {
            text.extend_from_slice(rest);
            ends.pop();
            ends.push(text.len());
        }
        is_split
    }
}
