//! Leaves duplicates out of the chunks that are being compressed.

use rustc_hash::FxHashSet;

use super::batches::Batches;
use super::{Options, Tally};
use crate::duplicates::{Seen, Signature};
use crate::encoding::Encoding;
use crate::error::Result;
use crate::game::Depth;
use crate::input::Input;
use crate::pgn::{Chunk, Holds};
use crate::{batch, parallel};

/// Decides which games of the inputs are duplicates, either of earlier ones or of games that the archive has.
#[derive(Default)]
pub(crate) struct Unique {
    seen: Seen,
    /// How many games of the inputs have been checked for being duplicates. `passed` counts those that have gone
    /// through `drop_duplicates`, and is lower after reading ahead.
    judged: u64,
    passed: u64,
    /// The indices of the games that were found to be duplicates and have yet to be left out.
    dropped: FxHashSet<u64>,
    pub(super) left_out: u64,
}

/// For each game, where its text ends, and its signature.
fn signatures(chunk: &Chunk, encoding: Encoding) -> Vec<(usize, Signature)> {
    let batch = batch::read_text(chunk, Depth::Annotations, true).1;
    let sign = |place: &crate::batch::GameEntry| {
        let text = place.text.clone()?;
        Some((text.end, Signature::of(batch.game(place), Some(&chunk.text[text]), encoding)))
    };
    batch.games.iter().filter_map(sign).collect()
}

impl Unique {
    /// Adds a game that the archive already has. It stays, even if a better copy of it follows.
    pub(crate) fn add_stored(&mut self, signature: Signature) {
        self.seen.insert(u64::MAX, signature);
    }

    fn judge(&mut self, signature: Signature) {
        self.dropped.extend((!self.seen.insert(self.judged, signature)).then_some(self.judged));
        self.judged += 1;
    }

    /// Reads the inputs a first time, up to the first that cannot be opened again, so that a copy of a game without
    /// annotations can be dropped in favour of a later one with them. Gives all inputs back, ready to be read.
    pub(super) fn read_ahead<'a, I: Iterator<Item = Result<Input<'a>>>>(
        &mut self,
        inputs: I,
        options: &Options,
    ) -> Result<impl Iterator<Item = Result<Input<'a>>> + use<'a, I>> {
        let mut inputs = inputs.peekable();
        let mut openers = Vec::new();
        let tallies = std::cell::RefCell::<Vec<Tally>>::default();
        let can_reopen =
            |input: &Result<Input>| options.unique && input.as_ref().is_ok_and(|input| input.reopen.is_some());
        let first = std::iter::from_fn(|| inputs.next_if(can_reopen));
        let first = first.inspect(|input| openers.extend(input.iter().filter_map(|input| input.reopen.clone())));
        let mut batches = Batches::new(first, options, &tallies)?;
        self.seen.begin_reading_ahead();
        parallel::in_order(
            options.threads,
            || batches.next(options.chunk_bytes),
            |batch| Ok(batch.chunks.iter().flat_map(|chunk| signatures(chunk, options.encoding)).collect::<Vec<_>>()),
            |games| {
                games.into_iter().for_each(|(_, signature)| self.judge(signature));
                Ok(())
            },
        )?;
        drop(batches);
        self.dropped.extend(self.seen.end_reading_ahead());
        Ok(openers.into_iter().map(|open| open()).chain(inputs))
    }

    pub(super) fn drop_duplicates(&mut self, chunk: &mut Chunk, encoding: Encoding) {
        let mut text = Vec::new();
        let mut ends = Vec::new();
        let mut start = 0;
        let before = self.left_out;
        for (end, signature) in signatures(chunk, encoding) {
            if self.passed == self.judged {
                self.judge(signature);
            }
            if self.dropped.remove(&self.passed) {
                self.left_out += 1;
            } else {
                text.extend_from_slice(&chunk.text[start..end]);
                ends.push(text.len());
            }
            start = end;
            self.passed += 1;
        }
        if self.left_out > before {
            *chunk = Chunk { text, holds: Holds::Games(ends), ..*chunk };
        }
    }
}
