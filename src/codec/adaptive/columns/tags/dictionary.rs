//! The values that a column has had so far, so that a repeated value is coded as a number: its place in a list, or its
//! move-to-front rank.

use rustc_hash::FxHashMap;

use super::known::Recall;
use super::values::Value;
use super::vocabulary::Vocabulary;
use crate::codec::adaptive::entropy::{hash_bytes, mix};
use crate::game::Span;

/// A value that was last used longer ago than this many others is spelt anew.
const FARTHEST: usize = 1 << 14;

pub(super) struct Dictionary {
    recall: Recall,
    column: u64,
    vocabulary: fn() -> &'static Vocabulary,
    values: Vec<Value>,
    /// For each key, a list of indices into `values`. A move-to-front list has its latest value last.
    lists: Vec<Vec<u32>>,
    keys: FxHashMap<u64, usize>,
    /// The key of the list in use, and that list's index in `lists`.
    open: (u64, usize),
    /// For the encoder: maps a key and a value's hash to the value's index in its list, or with move-to-front to its
    /// index in `values`.
    places: Option<FxHashMap<u64, u32>>,
}

impl Dictionary {
    pub(super) fn new(recall: Recall, column: u64, vocabulary: fn() -> &'static Vocabulary, encodes: bool) -> Self {
        let (values, lists, keys) = Default::default();
        Self { recall, column, vocabulary, values, lists, keys, open: (0, 0), places: encodes.then(FxHashMap::default) }
    }

    /// Selects the list for `key`. A new list starts with what the vocabulary has for the key. Call this before the
    /// other methods.
    #[inline]
    pub(super) fn open(&mut self, key: u64, store: &mut Vec<u8>) {
        if self.lists.is_empty() || key != self.open.0 {
            self.open = (key, *self.keys.entry(key).or_insert(self.lists.len()));
        }
        if self.open.1 == self.lists.len() {
            self.lists.push(Vec::new());
            if matches!(self.recall, Recall::Listed | Recall::ListedByKey) {
                for word in (self.vocabulary)().list(self.column, key) {
                    self.add(Value::new(Span::push(store, word), store), store);
                }
            }
        }
    }

    pub(super) fn add(&mut self, value: Value, store: &[u8]) {
        if self.recall == Recall::Never {
            return;
        }
        let list = &mut self.lists[self.open.1];
        if let Some(places) = &mut self.places {
            places.insert(
                mix(self.open.0, hash_bytes(value.span.of(store))),
                if self.recall == Recall::MoveToFront { self.values.len() } else { list.len() } as u32,
            );
        }
        list.push(self.values.len() as u32);
        self.values.push(value);
    }

    /// For the encoder: the number that codes `text`, if the selected list has it.
    #[inline]
    pub(super) fn find(&self, text: &[u8], store: &[u8]) -> Option<u64> {
        let mut place = *self.places.as_ref()?.get(&mix(self.open.0, hash_bytes(text)))?;
        if self.recall == Recall::MoveToFront {
            place = self.lists[self.open.1].iter().rev().take(FARTHEST).position(|&word| word == place)? as u32;
        }
        self.peek(place.into()).filter(|value| value.span.of(store) == text).map(|_| place.into())
    }

    #[inline]
    pub(super) fn peek(&self, number: u64) -> Option<Value> {
        let list = &self.lists[self.open.1];
        let number = usize::try_from(number).ok()?;
        let place =
            if self.recall == Recall::MoveToFront { list.len().checked_sub(1)?.checked_sub(number)? } else { number };
        Some(self.values[*list.get(place)? as usize])
    }

    /// The value that `number` names, which becomes the most recent.
    #[inline]
    pub(super) fn take(&mut self, number: u64) -> Option<Value> {
        let value = self.peek(number)?;
        if self.recall == Recall::MoveToFront {
            let list = Some(&mut self.lists[self.open.1]).filter(|_| number < FARTHEST as u64)?;
            let word = list.remove(list.len() - 1 - number as usize);
            list.push(word);
        }
        Some(value)
    }
}
