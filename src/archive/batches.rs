//! Gathers the chunks of several inputs into batches of one block's size.

use std::cell::RefCell;

use super::chunks::Chunks;
use super::options::Options;
use super::tally::Tally;
use crate::container::Settings;
use crate::error::Result;
use crate::input::{Input, Parts};
use crate::pgn::Chunk;
use crate::warning::Warning;

/// The chunks for one block. For each chunk, `tallies` has the index of the `Tally` of the input that it came from.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) tallies: Vec<usize>,
    pub(super) chunks: Vec<Chunk>,
}

pub(super) struct Batches<'a, 't, I> {
    inputs: I,
    options: &'t Options,
    /// A tally for each part of an input that has been opened so far. The last belongs to `current`.
    tallies: &'t RefCell<Vec<Tally>>,
    parts: Option<Parts<'a>>,
    current: Option<Chunks<'a>>,
    /// The chunk that did not fit the last batch.
    held: Option<Chunk>,
    /// The warnings from opening and unpacking the inputs.
    pub(super) warnings: Vec<Warning>,
}

impl<'a, 't, I: Iterator<Item = Result<Input<'a>>>> Batches<'a, 't, I> {
    pub(super) fn new(inputs: I, options: &'t Options, tallies: &'t RefCell<Vec<Tally>>) -> Result<Self> {
        let mut batches =
            Self { inputs, options, tallies, parts: None, current: None, held: None, warnings: Vec::new() };
        batches.open_next()?;
        Ok(batches)
    }

    /// The settings of the part that is being read, if that part is an archive.
    pub(super) fn settings(&self) -> Option<Settings> {
        self.current.as_ref()?.settings()
    }

    fn open_next(&mut self) -> Result<()> {
        self.current = None;
        loop {
            if let Some(part) = self.parts.as_mut().map(Parts::next_part).transpose()?.flatten() {
                self.tallies.borrow_mut().push(Tally::new(part.name.clone()));
                self.current = Some(Chunks::new(part, self.options)?);
                return Ok(());
            }
            self.warnings.extend(self.parts.take().into_iter().flat_map(|parts| parts.warnings));
            let Some(input) = self.inputs.next() else { return Ok(()) };
            self.parts = Some(Parts::new(input?, self.options.unpacking()));
        }
    }

    /// The next batch of up to about `block_bytes` of text, or `None` at the end. Small inputs share a batch, and a
    /// chunk that no longer fits starts the next one.
    pub(super) fn next(&mut self, block_bytes: usize) -> Result<Option<Batch>> {
        let mut batch = Batch::default();
        let mut bytes = 0;
        while bytes <= block_bytes / 32 * 31
            && let Some(chunks) = &mut self.current
        {
            let tally = self.tallies.borrow().len() - 1;
            match self.held.take().map_or_else(|| chunks.next_chunk(), |held| Ok(Some(held)))? {
                Some(chunk)
                    if batch
                        .chunks
                        .last()
                        .is_some_and(|last| bytes + chunk.text.len() > block_bytes || !chunk.can_follow(last)) =>
                {
                    self.held = Some(chunk);
                    break;
                }
                Some(chunk) => {
                    bytes += chunk.text.len();
                    batch.tallies.push(tally);
                    batch.chunks.push(chunk);
                }
                None => {
                    self.tallies.borrow_mut()[tally].cut_off = chunks.was_cut_off;
                    self.open_next()?;
                }
            }
        }
        Ok((bytes > 0).then_some(batch))
    }
}
