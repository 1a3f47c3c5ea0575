//! A test against a list of values, which takes as long for a game however many they are.

use std::mem::discriminant;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Condition, fold};
use crate::error::Result;
use crate::query::Comparison;
use crate::query::operand::Operand;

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
            match (kind.key(value.as_bytes(), || fold(value, Comparison::Equal)), sets.iter_mut().find(is_alike)) {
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
