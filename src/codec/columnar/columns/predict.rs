//! What predicts the values of a column. A column has a slot for each game, or for White's and Black's tag one each.
//! An ID is 0 for an empty slot, and otherwise a template's number plus 1.

use crate::codec::columnar::entropy::series::Coder;

/// Another column whose IDs serve as keys: a slot is predicted from the last slot that had the same key.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub(crate) ids: &'a [u32],
    pub(crate) is_paired: bool,
    /// Every ID in `ids` is less than this.
    pub(crate) bound: usize,
}

impl Key<'_> {
    /// The index of a slot's entry in the table of last values by key. `is_paired` describes the predicted column. If
    /// both columns are paired, the sides share entries, so that a player's title is found with either colour.
    #[inline(always)]
    fn place(self, slot: usize, is_paired: bool) -> usize {
        let id = |slot: usize| self.ids.get(slot).map_or(0, |&id| id as usize);
        match (is_paired, self.is_paired) {
            (true, false) => 2 * id(slot / 2) + slot % 2,
            (false, true) => 2 * id(2 * slot),
            _ => 2 * id(slot),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct IdRule<'a> {
    /// With a key, a slot is first guessed to have the ID of the last slot with the same key.
    pub(crate) key: Option<Key<'a>>,
    /// Whether a value is named by how far back it stood last. The IDs are then in the order of their first use.
    pub(crate) by_distance: bool,
}

impl IdRule<'_> {
    /// Encodes or decodes the IDs of all slots. Every ID is less than `bound`, even one decoded from damaged bytes.
    #[inline]
    pub(crate) fn code<C: Coder>(self, coder: &mut C, ids: &mut [u32], is_paired: bool, bound: usize) {
        const UNKNOWN: u32 = u32::MAX;
        let mut guesses = vec![UNKNOWN; self.key.map_or(0, |key| 2 * key.bound)];
        let mut last_slots = vec![usize::MAX; if C::DECODES { 0 } else { bound }];
        let mut newest = 0;
        let mut hits = 0;
        for slot in 0..ids.len() {
            let place = self.key.map_or(usize::MAX, |key| key.place(slot, is_paired));
            let given = ids[slot];
            let guess = guesses.get(place).copied().unwrap_or(UNKNOWN);
            let context = 2 * if guess == UNKNOWN { 0 } else { 1 + hits % 4 } + slot % 2 * usize::from(is_paired);
            let symbol = match last_slots.get_mut(given as usize).map(|last| std::mem::replace(last, slot)) {
                Some(last) if given != guess && self.by_distance && given > 0 => 2 + slot.saturating_sub(last) as u64,
                Some(_) if given != guess => 1 + u64::from(given),
                _ => 0,
            };
            let symbol = coder.code(context, symbol).min(u32::MAX.into()) as u32;
            let mut id = symbol.wrapping_sub(1);
            if self.by_distance {
                newest += u32::from(symbol == 2);
                let earlier = ids[slot.saturating_sub(symbol.saturating_sub(2) as usize)];
                id = std::hint::select_unpredictable(symbol > 2, earlier, newest * u32::from(symbol == 2));
            }
            ids[slot] = std::hint::select_unpredictable(symbol == 0, guess, id).min(bound as u32 - 1);
            hits = if guess == UNKNOWN { hits } else { 2 * (hits % 2) + usize::from(symbol == 0) };
            if let Some(guess) = guesses.get_mut(place) {
                *guess = ids[slot];
            }
        }
    }
}

/// The prediction of a number. Only the difference from it is coded.
#[derive(Clone, Copy, Default)]
pub(crate) enum Base<'a> {
    #[default]
    Zero,
    /// The last number of the column.
    Last,
    /// 0 for White, and the negative of the last number for Black.
    Opposite,
    /// The number of another column in the same slot.
    Beside(&'a [i64]),
    /// Predicts the value last seen for this key plus its change, which another column holds, such as a player's last
    /// rating plus that game's rating difference. For a new key, predicts the column's last number.
    Remembered(Key<'a>, &'a [i64]),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct NumberRule<'a> {
    pub(crate) base: Base<'a>,
    /// The IDs of an unpaired column, such as `Result`, which select the context of each game's numbers. May be empty.
    pub(crate) categories: &'a [u32],
}

impl NumberRule<'_> {
    /// Codes the numbers of the slots for which `has_one` holds. The usual rules of game lengths, rating differences
    /// and ratings are matched as constants, so that each decodes in a specialised loop.
    #[inline]
    pub(crate) fn code<C: Coder>(
        self,
        coder: &mut C,
        numbers: &mut [i64],
        is_paired: bool,
        has_one: impl Fn(usize) -> bool,
    ) {
        match (self.base, is_paired) {
            (Base::Zero, false) if C::DECODES => {
                Self { base: Base::Zero, ..self }.code_each(coder, numbers, false, has_one)
            }
            (Base::Opposite, true) if C::DECODES => {
                Self { base: Base::Opposite, ..self }.code_each(coder, numbers, true, has_one)
            }
            (Base::Remembered(key @ Key { is_paired: true, .. }, changes), true) if C::DECODES => {
                Self { base: Base::Remembered(Key { is_paired: true, ..key }, changes), ..self }
                    .code_each(coder, numbers, true, has_one)
            }
            _ => self.code_each(coder, numbers, is_paired, has_one),
        }
    }

    #[inline(always)]
    fn code_each(self, coder: &mut impl Coder, numbers: &mut [i64], is_paired: bool, has_one: impl Fn(usize) -> bool) {
        let mut memory = vec![None; if let Base::Remembered(key, _) = self.base { 2 * key.bound } else { 0 }];
        let mut last: i64 = 0;
        for (slot, number) in numbers.iter_mut().enumerate().filter(|&(slot, _)| has_one(slot)) {
            let side = slot % 2 * usize::from(is_paired);
            let place = if let Base::Remembered(key, _) = self.base { key.place(slot, is_paired) } else { 0 };
            let known = memory.get(place).copied().flatten();
            let base = match self.base {
                Base::Zero => 0,
                Base::Opposite => last.wrapping_neg() * side as i64,
                Base::Beside(others) => others.get(slot).copied().unwrap_or(0),
                Base::Last | Base::Remembered(..) => known.unwrap_or(last),
            };
            let category = self.categories.get(slot >> usize::from(is_paired)).map_or(0, |&id| id.min(7) as usize);
            last = base.wrapping_add(
                coder.signed(4 * category + 2 * usize::from(known.is_some()) + side, number.wrapping_sub(base)).0,
            );
            *number = last;
            if let (Base::Remembered(_, changes), Some(known)) = (self.base, memory.get_mut(place)) {
                *known = Some(last.wrapping_add(changes.get(slot).copied().unwrap_or(0)));
            }
        }
    }
}
