//! Where a game's text departs from what a writer would work out: the marks of a move, the length of a line, or the
//! pattern of an item of its spelling.

use crate::codec::columnar::entropy::series::{Coder, Decoder, Encoder};
use crate::codec::columnar::suffixes::decode::ByGame;

// The kinds of exception, as indices into `Exceptions`. Only a block with spellings has `PATTERNS`.
pub(crate) const MARKS: usize = 0;
pub(crate) const LINES: usize = 1;

pub(crate) const PATTERNS: usize = 2;

/// For each kind and game: the numbers of the plies, lines or items, in order, each with its value.
#[derive(Default)]
pub(crate) struct Exceptions(pub(crate) [ByGame<[u32; 2]>; 3]);

impl Exceptions {
    pub(crate) fn encode(&self, games: usize, has_spellings: bool) -> Vec<u8> {
        let mut encoder = Encoder::default();
        for (kind, all) in self
            .0
            .iter()
            .enumerate()
            .take(PATTERNS + usize::from(has_spellings))
            .filter(|_| self.0.iter().any(|all| !all.items.is_empty()))
        {
            for game in 0..games {
                encoder.code(3 * kind, all.of(game).len() as u64);
                let mut next = 0;
                for &[place, value] in all.of(game) {
                    encoder.code(3 * kind + 1, (place - std::mem::replace(&mut next, place + 1)).into());
                    encoder.code(3 * kind + 2, value.into());
                }
            }
        }
        encoder.finish()
    }

    pub(crate) fn decode(bytes: &[u8], games: usize, has_spellings: bool, mut budget: usize) -> Option<Self> {
        let mut exceptions = Self::default();
        let mut decoder = Decoder::new(bytes)?;
        for (kind, all) in exceptions
            .0
            .iter_mut()
            .enumerate()
            .take(PATTERNS + usize::from(has_spellings))
            .filter(|_| !bytes.is_empty())
        {
            for _ in 0..games {
                all.begin_game();
                let mut next = 0u32;
                for _ in 0..decoder.code(3 * kind, 0) {
                    budget = budget.checked_sub(1)?;
                    next = next.wrapping_add(decoder.code(3 * kind + 1, 0) as u32).wrapping_add(1);
                    all.items.push([next.wrapping_sub(1), decoder.code(3 * kind + 2, 0) as u32]);
                }
            }
        }
        Some(exceptions)
    }
}
