//! An archive's text as chunks, cut anew.
//!
//! Games end where they did, so that none runs on into the next input. Only where a member starts
//! in the middle of a game are the two parts joined.

use std::collections::VecDeque;
use std::io::Read;

use super::Settings;
use super::block::Block;
use super::member::Blocks;
use crate::Result;
use crate::pgn::{Chunk, MAX_CHUNK_BYTES, continues_game};

pub(super) struct Repacker<R> {
    blocks: Blocks<R>,
    /// The first block, which was read for its settings.
    first: Option<Block>,
    pub(super) settings: Option<Settings>,
    chunk_bytes: usize,
    /// The text that is not handed out yet starts at `start`. Games end at `ends`.
    text: Vec<u8>,
    start: usize,
    ends: VecDeque<usize>,
    /// Whether the old bounds are those of a split game's fragments.
    joining: bool,
    ended: bool,
}

impl<R: Read> Repacker<R> {
    pub(super) fn new(input: R, chunk_bytes: usize) -> Result<Self> {
        let mut blocks = Blocks::new(input);
        let first = blocks.next_block()?;
        let (settings, text, ends) = (first.as_ref().map(|first| first.settings), Vec::new(), VecDeque::new());
        Ok(Self { blocks, first, settings, chunk_bytes, text, start: 0, ends, joining: false, ended: false })
    }

    /// After an error, further calls give the text before it.
    pub(super) fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        while !self.ended && self.ends.back().is_none_or(|&end| end - self.start < self.chunk_bytes) {
            let added = self.add_block();
            if !matches!(added, Ok(true)) {
                self.ended = true;
                self.end_game(self.text.len());
            }
            added?;
        }
        let count = self.ends.partition_point(|&end| end - self.start <= self.chunk_bytes).max(1).min(self.ends.len());
        let ends: Vec<usize> = self.ends.drain(..count).map(|end| end - self.start).collect();
        let Some(&length) = ends.last() else { return Ok(None) };
        self.start += length;
        Ok(Some(Chunk { text: self.text[self.start - length..self.start].to_vec(), oversize: false, ends }))
    }

    fn game_start(&self) -> usize {
        self.ends.back().copied().unwrap_or(self.start)
    }

    fn end_game(&mut self, end: usize) {
        if end > self.game_start() {
            self.ends.push_back(end);
        }
    }

    /// False if there is none.
    fn add_block(&mut self) -> Result<bool> {
        let Some(block) = self.first.take().map_or_else(|| self.blocks.next_block(), |first| Ok(Some(first)))? else {
            return Ok(false);
        };
        let (text, ends) = block.text()?;
        self.text.drain(..self.start);
        self.ends.iter_mut().for_each(|end| *end -= self.start);
        let offset = self.text.len();
        (self.start, self.joining) = (0, self.joining || block.number == 0 && offset > 0);
        self.text.extend(text);
        // Whether the last game ends with its block is not known before the next one.
        let starts =
            [0].into_iter().chain(ends[..ends.len().saturating_sub(1)].iter().copied()).map(|start| offset + start);
        for start in starts {
            let first = self.game_start();
            self.joining = self.joining
                && self.text.len() - first <= MAX_CHUNK_BYTES
                && continues_game(&self.text[first..start], &self.text[start..]);
            if !self.joining {
                self.end_game(start);
            }
        }
        Ok(true)
    }
}
