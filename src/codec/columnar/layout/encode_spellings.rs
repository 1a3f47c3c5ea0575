//! Finds the [spellings](super::spelling) of a block: games that agree share one, which has the pattern that most of
//! their items have. This is the encoder's choice alone, since exceptions make any spelling right.

use rustc_hash::FxHashMap;

use super::spelling::{ItemKey, KEYS, MOST_SPELLINGS, code_numbers};
use crate::bytes::wire;
use crate::codec::columnar::entropy::series::{Coder, Encoder};
use crate::codec::columnar::entropy::strings::{self, Effort};
use crate::codec::columnar::suffixes::decode::ByGame;

/// How many of the latest spellings a game is compared with.
const COMPARED: usize = 8;

/// A key, and the number of its pattern.
pub(crate) type Item = (ItemKey, u32);

/// A spelling that is being built. For each key: the leading pattern and its count in the Boyer-Moore majority vote.
pub(crate) struct Votes(Vec<(u32, u32)>);

impl Votes {
    pub(crate) fn new() -> Self {
        Self(vec![(0, 0); KEYS])
    }

    pub(crate) fn add(&mut self, items: &[Item]) {
        for &(key, own) in items {
            let (pattern, lead) = &mut self.0[usize::from(key)];
            *pattern = if *lead == 0 { own } else { *pattern };
            *lead = if *pattern == own { *lead + 1 } else { *lead - 1 };
        }
    }

    /// How many of the items would be exceptions.
    pub(crate) fn misses(&self, items: &[Item]) -> usize {
        let differs = |&&(key, own): &&Item| matches!(self.0[usize::from(key)], (pattern, lead) if pattern != own && (lead > 0 || pattern > 0));
        items.iter().filter(differs).count()
    }
}

/// Numbers patterns in the order of their first use. The empty one is 0.
#[derive(Default)]
pub(crate) struct NewPatterns {
    numbers: FxHashMap<Vec<u8>, u32>,
}

impl NewPatterns {
    pub(crate) fn number(&mut self, pattern: &[u8]) -> u32 {
        let next = self.numbers.len() as u32 + 1;
        match self.numbers.get(pattern) {
            _ if pattern.is_empty() => 0,
            Some(&known) => known,
            None => *self.numbers.entry(pattern.to_vec()).or_insert(next),
        }
    }
}

#[derive(Default)]
pub(crate) struct NewSpellings {
    pub(crate) patterns: NewPatterns,
    spellings: Vec<Votes>,
    /// Each game that has a spelling: its place in the block, that spelling, and its items.
    games: Vec<(usize, usize, Vec<Item>)>,
}

impl NewSpellings {
    pub(crate) fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// Adds a game to the recent spelling that suits its items best, or to a new one if none is close. Gives the number
    /// of that spelling.
    pub(crate) fn add(&mut self, game: usize, items: Vec<Item>) -> u8 {
        let latest = self.spellings.iter().enumerate().rev().take(COMPARED);
        let nearest = latest.map(|(number, votes)| (votes.misses(&items), number)).min();
        let is_near = |&(misses, _): &(usize, usize)| {
            let mut own = Votes::new();
            misses <= 4 || self.spellings.len() == MOST_SPELLINGS || {
                own.add(&items);
                misses <= 4 + items.len() / 16 + own.misses(&items)
            }
        };
        let number = nearest.filter(is_near).map_or(self.spellings.len(), |(_, number)| number);
        self.spellings.extend((number == self.spellings.len()).then(Votes::new));
        self.spellings[number].add(&items);
        self.games.push((game, number, items));
        number as u8
    }

    /// The stream of the spellings, and each game's exceptions.
    pub(crate) fn finish(self, games: usize, effort: Effort) -> (Vec<u8>, ByGame<[u32; 2]>) {
        let mut by_number = vec![&[][..]; self.patterns.numbers.len() + 1];
        self.patterns.numbers.iter().for_each(|(pattern, &number)| by_number[number as usize] = pattern);
        // Only the patterns that are used are stored, so they get new numbers.
        let mut used = NewPatterns::default();
        let mut text = Vec::new();
        let mut renumbered = |number: u32| {
            let pattern = by_number[number as usize];
            let count = used.numbers.len();
            let number = used.number(pattern);
            text.extend([0].iter().chain(pattern).filter(|_| used.numbers.len() > count));
            number
        };
        let winners = self.spellings.iter().flat_map(|votes| &votes.0);
        let mut numbers: Vec<u32> = winners.map(|&(pattern, _)| renumbered(pattern)).collect();

        let mut exceptions = ByGame::default();
        let mut spelled = self.games.iter().peekable();
        for game in 0..games {
            exceptions.begin_game();
            let Some((_, spelling, items)) = spelled.next_if(|(own, ..)| *own == game) else { continue };
            for (item, &(key, pattern)) in (0..).zip(items) {
                if self.spellings[*spelling].0[usize::from(key)].0 != pattern {
                    exceptions.items.push([item, renumbered(pattern)]);
                }
            }
        }
        let mut encoder = Encoder::default();
        encoder.code(0, self.spellings.len() as u64);
        code_numbers(&mut encoder, &mut numbers);
        (wire::join(&[strings::pack(&text, effort), encoder.finish()]), exceptions)
    }
}
