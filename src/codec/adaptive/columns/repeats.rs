//! Detects games that occur twice in a block. If a game has the moves and the numbers of an earlier one, all its
//! numbers cost one flag.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::field::{Kind, SpeltNumber};
use super::selector::FORM;
use crate::codec::adaptive::entropy::{Coder, ContextModel};

// A context ID.
const IS_REPEATED: u64 = 103;

#[derive(Default)]
pub(crate) struct Repeats {
    pub(crate) is_off: bool,
    fields: Vec<(Kind, SpeltNumber)>,
    /// By the hash of a mainline: the fields of the last game that had it.
    games: FxHashMap<u64, Range<usize>>,
    /// If the current game is a repeat, the range in `fields` of its fields that are still to come.
    coming: Range<usize>,
    /// If the current game is not a repeat, its mainline's hash and where its fields start in `fields`.
    new: Option<(u64, usize)>,
}

impl Repeats {
    /// Starts on a game, and codes whether it is a repeat if an earlier game had the same `mainline` hash. `given`
    /// holds its fields when encoding. A game without a hash is neither looked up nor remembered.
    pub(crate) fn next_game<C: Coder>(
        &mut self,
        model: &mut ContextModel<C>,
        mainline: Option<u64>,
        given: &[(Kind, SpeltNumber)],
    ) {
        self.games.extend(self.new.take().map(|(mainline, start)| (mainline, start..self.fields.len())));
        let mainline = mainline.filter(|_| !self.is_off);
        let earlier = mainline.and_then(|mainline| self.games.get(&mainline)).cloned();
        let repeated = earlier.filter(|fields| model.flag(FORM, [IS_REPEATED], self.fields[fields.clone()] == *given));
        self.new = mainline.filter(|_| repeated.is_none()).map(|mainline| (mainline, self.fields.len()));
        self.coming = repeated.unwrap_or_default();
    }

    /// The next field of a repeat, or else the one that `code` gives.
    #[inline(always)]
    pub(crate) fn field(&mut self, kind: Kind, code: impl FnOnce() -> Option<SpeltNumber>) -> Option<SpeltNumber> {
        if let Some((known, field)) = self.coming.next().map(|place| self.fields[place]) {
            return (known == kind).then_some(field);
        }
        let field = code()?;
        if self.new.is_some() {
            self.fields.push((kind, field));
        }
        Some(field)
    }
}
