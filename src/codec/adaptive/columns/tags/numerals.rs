//! Spells a value as a template and numbers: dates, times, rounds, links and IDs.

use rustc_hash::FxHashMap;

use super::known::Spelling;
use super::letters;
use crate::codec::adaptive::columns::budget::Budget;
use crate::codec::adaptive::columns::field::{ID_LENGTH, Kind, SpeltNumber, id_places};
use crate::codec::adaptive::columns::selector::{FORM, SAME_TEMPLATE, TAG_FIELD, TEMPLATE};
use crate::codec::adaptive::columns::template::{self, Split};
use crate::codec::adaptive::entropy::{Coder, ContextModel, Counter, hash_bytes, magnitude, mix};

/// The numbers after this many in a value stay in its template.
const MOST_FIELDS: usize = 8;
/// How many bits of a number are predicted, when it is a difference and when it stands alone.
const NEAR_DEPTH: u32 = 3;
const UNRELATED_DEPTH: u32 = 8;

fn split(text: &[u8], spelling: Spelling, into: &mut Split) {
    let has_ids = spelling == Spelling::Id
        || text.starts_with(b"\n")
        || text.len() > 20 && memchr::memmem::find(text, b"lichess.org/").is_some();
    let mut found = 0;
    let find = |at: usize| {
        let read = |kind: Kind| Some(kind).zip(kind.read(&text[at..]));
        let field = if found == MOST_FIELDS {
            None
        } else if spelling == Spelling::Fen {
            read(Kind::BackRank).filter(|_| at == 0)
        } else if has_ids {
            let whole = (at == 0 || text[at - 1] == b'/') && matches!(text.get(at + ID_LENGTH), None | Some(b'/'));
            if whole { read(Kind::Id) } else { None }
        } else if text[at].is_ascii_digit() && (at == 0 || !text[at - 1].is_ascii_digit()) {
            read(Kind::Date).or_else(|| read(Kind::Time)).or_else(|| read(Kind::Whole))
        } else {
            None
        };
        found += usize::from(field.is_some());
        field
    };
    into.set(text, |byte| byte.is_ascii_alphanumeric(), find);
}

/// A template, with the numbers that it last had and the sizes of their last steps.
struct Seen {
    split: Split,
    hash: u64,
    steps: [u16; MOST_FIELDS],
}

#[derive(Default)]
pub(super) struct Numerals {
    seen: Vec<Seen>,
    places: FxHashMap<u64, usize>,
    last: usize,
    given: Split,
    like: Split,
    same_form: Counter,
    small_id: [Counter; 2],
    last_id_small: bool,
}

impl Numerals {
    /// Codes `given`, or decodes a text onto `out`. Its numbers may be near those of `like`, or
    /// without that near those of the last value.
    pub(super) fn code<C: Coder>(
        &mut self,
        model: &mut ContextModel<C>,
        spelling: Spelling,
        given: &[u8],
        like: Option<&[u8]>,
        out: &mut Vec<u8>,
        budget: &mut Budget,
    ) -> Option<()> {
        if !C::DECODES {
            split(given, spelling, &mut self.given);
        }
        self.code_template(model, budget)?;
        let seen = &mut self.seen[self.last];
        if let Some(like) = like {
            split(like, spelling, &mut self.like);
            if self.like.template == seen.split.template {
                seen.split.fields.clone_from(&self.like.fields);
            }
        }
        let mut index = 0;
        let mut moved = 0;
        for (literal, kind) in template::parts(&seen.split.template) {
            out.extend_from_slice(literal);
            let Some(kind) = kind else { continue };
            let given = self.given.fields.get(index).copied().unwrap_or_default();
            let last = seen.split.fields.get_mut(index)?;
            let subject = mix(seen.hash, index as u64);
            let steps = seen.steps.get_mut(index)?;
            let same_form = self.same_form.code(&mut model.coder, given.form == last.form);
            let form = if same_form { last.form } else { model.byte(FORM, [kind as u64, subject], given.form) };
            // A time without decimals is counted in seconds.
            let unit = if kind == Kind::Time && form / 4 % 4 == 0 { 1000 } else { 1 };
            let contexts = [
                mix(kind as u64, moved),
                mix(mix(subject, moved), u64::from(*steps & 0xff)),
                mix(subject, u64::from(*steps >> 1 & 0x7f7f)),
            ];
            let value = match kind {
                Kind::Id
                    if model.flag(
                        SAME_TEMPLATE,
                        [subject, mix(subject, (*steps).into())],
                        given.value == last.value,
                    ) =>
                {
                    last.value
                }
                Kind::Id => {
                    let places = id_places(given.value);
                    let small = self.small_id[usize::from(self.last_id_small)]
                        .code(&mut model.coder, places.iter().all(|&place| place < 36));
                    self.last_id_small = small;
                    let base = if small { 36 } else { 62 };
                    // One call of `choose` has room for four characters: 62^4 is below 2^24.
                    places.as_chunks::<4>().0.iter().fold(0, |id, four| {
                        let number =
                            model.coder.choose(four.iter().fold(0, |number, place| number * base + place), base.pow(4));
                        let place = |power: u32| {
                            if small { number / 36u32.pow(power) % 36 } else { number / 62u32.pow(power) % 62 }
                        };
                        [3, 2, 1, 0].into_iter().fold(id, |id, power| id * 62 + i64::from(place(power)))
                    })
                }
                Kind::BackRank => model.coder.choose(given.value as u32, 960).into(),
                _ if spelling == Spelling::Unrelated => (model.number(
                    TAG_FIELD,
                    [subject, 0, mix(subject, magnitude(last.value as u64))],
                    (given.value / unit) as u64,
                    UNRELATED_DEPTH,
                ) as i64)
                    .wrapping_mul(unit),
                // After round 7.12 comes 8.1: a count starts again when the one before it moves.
                Kind::Whole if moved != 0 => model.number(TAG_FIELD, contexts, given.value as u64, NEAR_DEPTH) as i64,
                _ => {
                    let step = model.signed(
                        TAG_FIELD,
                        contexts,
                        (given.value / unit).wrapping_sub(last.value / unit),
                        NEAR_DEPTH,
                    );
                    (last.value / unit).wrapping_add(step).wrapping_mul(unit)
                }
            };
            let step = magnitude(value.abs_diff(last.value) / unit as u64);
            *steps = *steps << 8 | if kind == Kind::Id { step.min(1) } else { step } as u16;
            moved = moved.max(step.min(1));
            *last = SpeltNumber { value, form };
            kind.write(*last, out);
            index += 1;
        }
        budget.spend(out.len())
    }

    fn code_template<C: Coder>(&mut self, model: &mut ContextModel<C>, budget: &mut Budget) -> Option<()> {
        let last_hash = self.seen.get(self.last).map(|seen| seen.hash);
        if let Some(hash) = last_hash
            && model.flag(SAME_TEMPLATE, [0, hash], self.seen[self.last].split.template == self.given.template)
        {
            return Some(());
        }
        let known = self
            .places
            .get(&hash_bytes(&self.given.template))
            .filter(|&&place| self.seen[place].split.template == self.given.template);
        let number = model.number(TEMPLATE, [0, last_hash.unwrap_or(0)], known.map_or(0, |&place| place as u64 + 1), 8);
        if let Some(place) = number.checked_sub(1) {
            self.last = usize::try_from(place).ok().filter(|&place| place < self.seen.len())?;
            return Some(());
        }
        let mut template = Vec::new();
        letters::code(
            model,
            &self.given.template,
            self.seen.get(self.last).map_or(&[], |seen| &seen.split.template),
            &mut template,
            budget,
        )?;
        let hash = hash_bytes(&template);
        let fields = vec![SpeltNumber::default(); template::kinds(&template).count().min(MOST_FIELDS)];
        self.last = self.seen.len();
        self.places.insert(hash, self.last);
        self.seen.push(Seen { split: Split { template, fields }, hash, steps: [0; MOST_FIELDS] });
        Some(())
    }
}
