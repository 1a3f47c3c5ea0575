//! Three guesses at a tag's value: the value that last went with each of its two keys, and the column's last value. A
//! key is another tag that predicts this one.

use rustc_hash::FxHashMap;

use super::known::{Key, Known, Spec};
use super::values::{TagValues, Value};
use crate::codec::adaptive::entropy::mix;

pub(super) const GUESSES: usize = 3;

#[derive(Default)]
pub(super) struct Guesses {
    /// The hashes of the keys' values, or 0.
    pub(super) keys: [u64; 2],
    pub(super) values: [Option<Value>; GUESSES],
    /// A bit for each guess that no earlier one equals.
    pub(super) distinct: u16,
    /// Which guesses there are, which agree, and which are that the tag is absent.
    pub(super) agreement: u64,
    /// Where in the guesser's `followers` each key's value is kept.
    places: [Option<usize>; 2],
}

#[derive(Default)]
pub(super) struct Guesser {
    places: FxHashMap<u64, u32>,
    followers: Vec<Option<Value>>,
    last: [Value; 2],
}

impl Guesser {
    #[inline]
    fn place(&mut self, key: u64) -> usize {
        *self.places.entry(key).or_insert_with(|| {
            self.followers.push(None);
            self.followers.len() as u32 - 1
        }) as usize
    }

    #[inline]
    pub(super) fn guess(&mut self, spec: &Spec, tag_values: &TagValues, side: usize) -> Guesses {
        let mut guesses = Guesses::default();
        for (index, key) in spec.keys.into_iter().enumerate() {
            let hash = TagValues::resolve(key, side).map_or(0, |known| tag_values.hash(known));
            guesses.keys[index] = hash;
            if hash != 0 && spec.guesses {
                // A player's last time control counts whichever side it was played with.
                let place = self.place(mix(u64::from(index == 1 && key != Key::Tag(Known::Black)), hash));
                guesses.places[index] = Some(place);
                guesses.values[index] = self.followers[place];
            }
        }
        if spec.guesses && spec.keys[0] != Key::Opponent {
            guesses.values[2] = Some(self.last[side]);
        }
        // Worked out without branches, since whether guesses agree is hard to predict.
        let there = guesses.values.map(|guess| guess.is_some());
        let [first, second, third] = guesses.values.map(|guess| guess.map_or(1, |guess| guess.hash));
        let same = [there[0] & (first == second), there[0] & (first == third), there[1] & (second == third)];
        guesses.distinct =
            u16::from(there[0]) | u16::from(there[1] & !same[0]) << 1 | u16::from(there[2] & !same[1] & !same[2]) << 2;
        let facts = [there, same, [first == 0, second == 0, third == 0]];
        guesses.agreement = facts.as_flattened().iter().fold(0, |bits, &fact| bits << 1 | u64::from(fact));
        guesses
    }

    #[inline]
    pub(super) fn learn(&mut self, spec: &Spec, tag_values: &TagValues, side: usize, guesses: &Guesses, value: Value) {
        self.last[side] = value;
        guesses.places.into_iter().flatten().for_each(|place| self.followers[place] = Some(value));
        if spec.keys[0] == Key::Opponent && side == 1 {
            let place = self.place(mix(0, value.hash));
            self.followers[place] = Some(tag_values.values[Known::White as usize]);
        }
    }

    /// Whether this column has already met a game whose first key had the hash `key`.
    #[inline]
    pub(super) fn knows(&self, key: u64) -> bool {
        !self.places.is_empty() && self.places.contains_key(&mix(0, key))
    }
}
