//! A test against a list of values, which takes as long for a game however many they are.

use std::mem::discriminant;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Condition, fold};
use crate::error::Result;
use crate::query::Comparison;
use crate::query::operand::Operand;
use crate::values::{Decimal, rating};

/// Bytes that two values have in common exactly if a test with an operand of this kind takes them for equal. `folded`
/// gives the value without its letter case. `None` if the value cannot be read, or the kind has no such bytes.
pub(super) fn key(kind: &Operand, value: &[u8], folded: impl FnOnce() -> String) -> Option<Vec<u8>> {
    match kind {
        Operand::Text => Some(folded().into_bytes()),
        Operand::Exact => Some(value.to_vec()),
        Operand::Number(_) | Operand::Decimal(_) => Some(Decimal::parse(value)?.key().to_vec()),
        Operand::Rating(_) => Some(rating(value).filter(|&rating| rating > 0)?.to_be_bytes().to_vec()),
        _ => None,
    }
}

impl Condition {
    /// Tests of which one holds exactly if `NAME=VALUE` does for one of the values. There is at least one.
    pub(in crate::query) fn among(name: &str, values: impl Iterator<Item = impl AsRef<str>>) -> Result<Vec<Self>> {
        let mut single = Vec::new();
        // For each kind of operand, a test of that kind and the keys of all such values.
        let mut sets: Vec<(Self, Operand, FxHashSet<Vec<u8>>)> = Vec::new();
        for value in values {
            let value = value.as_ref().trim();
            let test = Self::new(name, Comparison::Equal, value).checked()?;
            let Ok(kind) = test.operand.clone() else { continue };
            let is_alike = |(first, own, _): &&mut (Self, Operand, _)| {
                first.subject == test.subject && discriminant(own) == discriminant(&kind)
            };
            match (key(&kind, value.as_bytes(), || fold(value, Comparison::Equal)), sets.iter_mut().find(is_alike)) {
                (None, _) => single.push(test),
                (Some(key), Some((.., keys))) => _ = keys.insert(key),
                (Some(key), None) => sets.push((test, kind, FxHashSet::from_iter([key]))),
            }
        }
        if sets.is_empty() && single.is_empty() {
            sets.push((Self::new(name, Comparison::Equal, "0"), Operand::Exact, FxHashSet::default()));
        }
        let joined =
            |(first, kind, keys)| Self { operand: Ok(Operand::Among(Box::new(kind), Arc::new(keys))), ..first };
        Ok(sets.into_iter().map(joined).chain(single).collect())
    }
}
