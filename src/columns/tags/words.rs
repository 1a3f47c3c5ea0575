//! The values that a column has had, and the ways to name one of them again.

use rustc_hash::FxHashMap;

use super::known::Recall;
use super::row::Value;
use super::vocabulary::Vocabulary;
use crate::entropy::mix;
use crate::game::Span;

/// A value that was last used longer ago than this many others is spelt anew.
const FARTHEST: usize = 1 << 14;

pub(super) struct Words {
    recall: Recall,
    column: u64,
    vocabulary: fn() -> &'static Vocabulary,
    values: Vec<Value>,
    /// Lists of places in `values`, by key. A recent list has its latest last.
    lists: FxHashMap<u64, Vec<u32>>,
    /// For the encoder: by key and hash, a value's place in its list, or if that moves in `values`.
    places: Option<FxHashMap<u64, u32>>,
}

impl Words {
    pub(super) fn new(recall: Recall, column: u64, vocabulary: fn() -> &'static Vocabulary, encodes: bool) -> Self {
        Self {
            recall,
            column,
            vocabulary,
            values: Vec::new(),
            lists: FxHashMap::default(),
            places: encodes.then(FxHashMap::default),
        }
    }

    /// Makes sure that a key's list exists, starting with what the vocabulary has for it.
    #[inline]
    pub(super) fn open(&mut self, key: u64, store: &mut Vec<u8>) {
        if !self.lists.contains_key(&key) {
            self.lists.insert(key, Vec::new());
            if self.recall != Recall::Recent {
                for word in (self.vocabulary)().list(self.column, key) {
                    self.add(key, Value::new(Span::push(store, word), store));
                }
            }
        }
    }

    pub(super) fn add(&mut self, key: u64, value: Value) {
        let Some(list) = self.lists.get_mut(&key) else { return };
        if let Some(places) = &mut self.places {
            places.insert(
                mix(key, value.hash),
                if self.recall == Recall::Recent { self.values.len() } else { list.len() } as u32,
            );
        }
        list.push(self.values.len() as u32);
        self.values.push(value);
    }

    /// The number that names `text`, whose hash is `hash`.
    #[inline]
    pub(super) fn find(&self, key: u64, text: &[u8], hash: u64, store: &[u8]) -> Option<u64> {
        let (list, mut place) = (self.lists.get(&key)?, *self.places.as_ref()?.get(&mix(key, hash))?);
        if self.recall == Recall::Recent {
            place = list.iter().rev().take(FARTHEST).position(|&word| word == place)? as u32;
        }
        self.peek(key, place.into()).filter(|value| value.span.of(store) == text).map(|_| place.into())
    }

    #[inline]
    pub(super) fn peek(&self, key: u64, number: u64) -> Option<Value> {
        let (list, number) = (self.lists.get(&key)?, usize::try_from(number).ok()?);
        let place =
            if self.recall == Recall::Recent { list.len().checked_sub(1)?.checked_sub(number)? } else { number };
        Some(self.values[*list.get(place)? as usize])
    }

    /// The value that `number` names, which becomes the most recent.
    #[inline]
    pub(super) fn take(&mut self, key: u64, number: u64) -> Option<Value> {
        let value = self.peek(key, number)?;
        if self.recall == Recall::Recent {
            let list = self.lists.get_mut(&key).filter(|_| number < FARTHEST as u64)?;
            let word = list.remove(list.len() - 1 - number as usize);
            list.push(word);
        }
        Some(value)
    }
}
