//! Gathers the chunks of several inputs into batches of one block's size.

use std::cell::RefCell;

use super::Settings;
use super::input::{Input, Source};
use super::options::Options;
use super::tally::Tally;
use crate::Result;
use crate::pgn::Chunk;

/// Chunks, and the number of each one's input.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) inputs: Vec<usize>,
    pub(super) chunks: Vec<Chunk>,
}

pub(super) struct Batches<'a, 't, I> {
    inputs: I,
    options: &'t Options,
    /// One for each input so far. The last is that of `current`.
    tallies: &'t RefCell<Vec<Tally>>,
    current: Option<Source<'a>>,
    /// The chunk that did not fit the last batch.
    held: Option<Chunk>,
}

impl<'a, 't, I: Iterator<Item = Result<Input<'a>>>> Batches<'a, 't, I> {
    pub(super) fn new(inputs: I, options: &'t Options, tallies: &'t RefCell<Vec<Tally>>) -> Result<Self> {
        let mut batches = Self { inputs, options, tallies, current: None, held: None };
        batches.open_next()?;
        Ok(batches)
    }

    /// The settings of the input in hand, if it is an archive.
    pub(super) fn settings(&self) -> Option<Settings> {
        self.current.as_ref()?.settings()
    }

    fn open_next(&mut self) -> Result<()> {
        self.current = self.inputs.next().map(|input| Source::open(input?, self.options)).transpose()?;
        self.tallies.borrow_mut().extend(self.current.as_ref().map(|source| Tally::new(source.name.clone())));
        Ok(())
    }

    /// Small inputs share a batch. The chunk that no longer fits starts the next.
    pub(super) fn next(&mut self, block_bytes: usize) -> Result<Option<Batch>> {
        let (mut batch, mut bytes) = (Batch::default(), 0);
        while bytes <= block_bytes / 32 * 31
            && let Some(source) = &mut self.current
        {
            let input = self.tallies.borrow().len() - 1;
            match self.held.take().map_or_else(|| source.next_chunk(), |held| Ok(Some(held)))? {
                Some(chunk) if bytes > 0 && bytes + chunk.text.len() > block_bytes => {
                    self.held = Some(chunk);
                    break;
                }
                Some(chunk) => {
                    bytes += chunk.text.len();
                    batch.inputs.push(input);
                    batch.chunks.push(chunk);
                }
                None => {
                    self.tallies.borrow_mut()[input].cut_off = source.was_cut_off();
                    self.open_next()?;
                }
            }
        }
        Ok((bytes > 0).then_some(batch))
    }
}
