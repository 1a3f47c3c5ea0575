//! The columns that have a value for each game: its tags, and five that say how it is built. Each is decoded when it is
//! first asked for, with just the others that predict it.

use super::predict::{Base, IdRule, Key, NumberRule};
use super::words;
use crate::bytes::wire;
use crate::codec::columnar::entropy::series::{Coder, Decoder};
use crate::codec::columnar::entropy::strings;
use crate::codec::columnar::templates::template::Templates;

// The indices of the five columns that are not tags, and of the first tag's column.
pub(crate) const ORDERS: usize = 0;
pub(crate) const STYLES: usize = 1;
pub(crate) const ENDINGS: usize = 2;
pub(crate) const PLIES: usize = 3;
pub(crate) const BITS: usize = 4;
pub(crate) const FIRST_TAG: usize = 5;
pub(crate) const MOST_COLUMNS: usize = 100;
/// The most numbers, and the most fields of any kind, in a template.
pub(crate) const MOST_NUMBERS: usize = 3;
const MOST_FIELDS: usize = 4;

/// The predicted length of a game's moves, at 4.5 bits per ply. The column `BITS` holds the difference from it.
pub(crate) fn usual_bits(plies: i64) -> i64 {
    plies * 9 / 2
}

#[derive(Default)]
pub(crate) struct Column<'a> {
    /// For a pair of tags, what follows `White` and `Black` in their names.
    pub(crate) name: &'a [u8],
    pub(crate) is_paired: bool,
    pub(crate) size: usize,
    /// The numbers that say how it is coded, and then its streams.
    head: Vec<usize>,
    streams: Vec<&'a [u8]>,
    pub(crate) templates: Templates,
    pub(crate) ids: Vec<u32>,
    /// The values of the templates' first, second and third numeric field, each with an entry for every slot.
    pub(crate) numbers: Vec<Vec<i64>>,
    /// Whether decoding has begun: of the IDs, and of the templates and numbers.
    begun: [bool; 2],
}

impl<'a> Column<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let streams = wire::split(bytes, 5 + MOST_NUMBERS).filter(|streams| streams.len() >= 5)?;
        let mut numbers = streams[1];
        let head: Vec<usize> =
            std::iter::from_fn(|| wire::take(&mut numbers)?.try_into().ok()).take(4 + 4 * MOST_NUMBERS).collect();
        (head.len() == 4 * (streams.len() - 4) && streams[0].len() <= 255).then_some(())?;
        Some(Self { name: streams[0], is_paired: head[0] == 1, size: bytes.len(), head, streams, ..Self::default() })
    }

    pub(crate) fn tag_names(&self) -> Vec<Vec<u8>> {
        let sides: &[&[u8]] = if self.is_paired { &[b"White", b"Black"] } else { &[b""] };
        sides.iter().map(|side| [side, self.name].concat()).collect()
    }

    #[inline(always)]
    pub(crate) fn slot(&self, game: usize, side: usize) -> usize {
        if self.is_paired { 2 * game + side } else { game }
    }

    /// The number of a slot's template, or `u32::MAX` if the slot is empty.
    #[inline(always)]
    pub(crate) fn template(&self, slot: usize) -> u32 {
        self.ids.get(slot).copied().unwrap_or(0).wrapping_sub(1)
    }

    #[inline(always)]
    pub(crate) fn number(&self, field: usize, slot: usize) -> i64 {
        self.numbers.get(field).and_then(|numbers| numbers.get(slot)).copied().unwrap_or(0)
    }

    fn key(&self) -> Key<'_> {
        Key { ids: &self.ids, is_paired: self.is_paired, bound: self.head[1] + 1 }
    }
}

pub(crate) struct Columns<'a> {
    pub(crate) all: Vec<Column<'a>>,
    games: usize,
    /// How many more bytes their templates may take.
    budget: usize,
}

impl<'a> Columns<'a> {
    pub(crate) fn parse(bytes: &'a [u8], games: usize, text_bytes: usize) -> Option<Self> {
        let all: Vec<Column> =
            wire::split(bytes, MOST_COLUMNS)?.into_iter().map(Column::parse).collect::<Option<_>>()?;
        let is_sane = all.len() >= FIRST_TAG && all.iter().all(|column| column.head[1] <= 2 * games);
        is_sane.then_some(Self { all, games, budget: 8 * text_bytes + 4096 })
    }

    /// Marks a part of a column as begun, and gives whether this is the first time. Forged columns that predict each
    /// other in a cycle thus give wrong values, but no endless recursion.
    fn begin(&mut self, place: usize, part: usize) -> Option<bool> {
        Some(!std::mem::replace(&mut self.all.get_mut(place)?.begun[part], true))
    }

    fn decode_ids(&mut self, place: usize) -> Option<()> {
        if !self.begin(place, 0)? {
            return Some(());
        }
        let [_, count, key, by_distance] = *self.all[place].head.first_chunk()?;
        key.checked_sub(2).map_or(Some(()), |key| self.decode_ids(key))?;
        let column = &self.all[place];
        let mut ids = vec![1.min(count as u32); self.games << usize::from(column.is_paired)];
        if !column.streams[4].is_empty() {
            // The key 1 is the same for all games.
            let key = key.checked_sub(2).map(|key| self.all[key].key()).or((key == 1).then_some(Key {
                ids: &[],
                is_paired: false,
                bound: 1,
            }));
            IdRule { key, by_distance: by_distance == 1 }.code(
                &mut Decoder::new(column.streams[4])?,
                &mut ids,
                column.is_paired,
                count + 1,
            );
        }
        self.all[place].ids = ids;
        Some(())
    }

    fn decode_templates(&mut self, place: usize) -> Option<Templates> {
        let column = &self.all[place];
        let mut templates = Templates::default();
        let text = strings::unpack(column.streams[3], self.budget)?;
        let mut numbers = Decoder::new(column.streams[2])?;
        let mut rest = text.as_slice();
        for _ in 0..column.head[1] {
            let template = match numbers.code(0, 0) {
                0 => rest.split_off(..=memchr::memchr(0, rest)?)?.strip_suffix(&[0])?,
                number => words::word(number)?,
            };
            self.budget = self.budget.checked_sub(template.len())?;
            let number = templates.push(template)?;
            (templates.parts(number).len() <= MOST_FIELDS + 1).then_some(())?;
        }
        Some(templates)
    }

    /// Decodes all of a column.
    pub(crate) fn decode(&mut self, place: usize) -> Option<()> {
        self.decode_ids(place)?;
        if !self.begin(place, 1)? {
            return Some(());
        }
        let templates = self.decode_templates(place)?;
        let counts = (0..templates.len() as u32)
            .map(|number| templates.fields(number).filter(|field| field.is_number()).count());
        let counts: Vec<usize> = [0].into_iter().chain(counts).collect();
        self.all[place].templates = templates;
        for field in 0..self.all[place].streams.len() - 5 {
            let [base, key, other, category] = *self.all[place].head[4 + 4 * field..].first_chunk()?;
            [key, category]
                .into_iter()
                .filter_map(|column| column.checked_sub(1))
                .try_for_each(|column| self.decode_ids(column))?;
            let other = other.checked_sub(1).map(|other| (other / MOST_NUMBERS, other % MOST_NUMBERS));
            other.map_or(Some(()), |(other, _)| self.decode(other))?;
            let others =
                other.and_then(|(other, field)| self.all[other].numbers.get(field)).map_or(&[][..], Vec::as_slice);
            let base = match base {
                0 => Base::Zero,
                1 => Base::Last,
                2 => Base::Opposite,
                3 => Base::Beside(others),
                _ => Base::Remembered(self.all.get(key.checked_sub(1)?)?.key(), others),
            };
            let column = &self.all[place];
            let categories = category.checked_sub(1).map_or(&[][..], |category| &self.all[category].ids);
            let mut numbers = vec![0; column.ids.len()];
            let mut decoder = Decoder::new(column.streams[5 + field])?;
            NumberRule { base, categories }
                .code(&mut decoder, &mut numbers, column.is_paired, |slot| counts[column.ids[slot] as usize] > field);
            self.all[place].numbers.push(numbers);
        }
        Some(())
    }
}
