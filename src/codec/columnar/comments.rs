//! All that stands between the moves of a block's games: a template after each move, with its numbers and strings.

use super::field::Kind;
use super::out::Out;
use super::phrases::Phrases;
use super::series::{Coder, Decoder};
use super::template::{Part, Templates};
use super::{numbers, strings};
use crate::bytes::wire;

pub(super) const MOST_SERIES: usize = 48;

/// Some places in a row that have one template. A game has a place before its first move, and one after each.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    /// Twice the template's number, plus 1 if a move of Black's after it has its number.
    pub(super) id: u32,
    pub(super) length: u32,
}

/// Codes the runs of a game with so many places. A decoder adds them to `runs`, and an encoder has them there from `first` on.
#[inline]
pub(super) fn code_runs<C: Coder>(coder: &mut C, runs: &mut Vec<Run>, first: usize, places: u32) {
    const TELLING_IDS: u32 = 23;
    let (mut left, mut context, mut index) = (places, 0, first);
    while left > 0 {
        let given = runs.get(index).copied().filter(|_| !C::DECODES).unwrap_or(Run { id: 0, length: 1 });
        let id = coder.code(2 * context, given.id.into()) as u32;
        context = 1 + id.min(TELLING_IDS) as usize;
        // A length counts from its start or from the game's end, whichever is nearer.
        let symbol = coder
            .code(2 * context + 1, (2 * given.length - 1).min(2 * (left - given.length)).into())
            .min(u32::MAX.into()) as u32;
        let length = if symbol % 2 == 1 { symbol / 2 + 1 } else { left.saturating_sub(symbol / 2) }.clamp(1, left);
        runs.extend(C::DECODES.then_some(Run { id, length }));
        (left, index) = (left - length, index + 1);
    }
}

/// Flat items, and where those of each game start.
#[derive(Default)]
pub(super) struct ByGame<T> {
    pub(super) items: Vec<T>,
    pub(super) starts: Vec<u32>,
}

impl<T> ByGame<T> {
    #[inline(always)]
    pub(super) fn of(&self, game: usize) -> &[T] {
        let start = |game: usize| self.starts.get(game).map_or(self.items.len(), |&start| start as usize);
        &self.items[start(game)..start(game + 1)]
    }

    pub(super) fn begin_game(&mut self) {
        self.starts.push(self.items.len() as u32);
    }
}

#[derive(Default)]
pub(super) struct Comments {
    pub(super) templates: Templates,
    pub(super) runs: ByGame<Run>,
    series: Vec<ByGame<i64>>,
    strings: ByGame<std::ops::Range<u32>>,
    text: Vec<u8>,
}

impl Comments {
    /// From the streams of the templates, the runs, the strings' lengths and text, the numbers and the phrases.
    pub(super) fn decode(streams: &[&[u8]], plies: &[u32], text_bytes: usize) -> Option<Self> {
        let (&[templates, runs, lengths, text, series, phrases], mut comments) =
            (streams.first_chunk()?, Self::default());
        let (series, templates) = (wire::split(series, MOST_SERIES)?, strings::unpack(templates, 8 * text_bytes + 64)?);
        templates
            .split_inclusive(|&byte| byte == 0)
            .take(text_bytes + 2)
            .try_for_each(|template| comments.templates.push(template.strip_suffix(&[0])?).map(drop))?;
        comments.text = strings::unpack(text, text_bytes)?;
        let (mut runs, mut lengths, mut counts) =
            (Decoder::new(runs)?, Decoder::new(lengths)?, vec![vec![0u32; plies.len()]; series.len()]);
        let (stored, mut room) = (comments.text.len(), 2 * text_bytes);
        let mut phrases: Vec<Phrases> = wire::split(phrases, MOST_SERIES)?
            .into_iter()
            .map(|bytes| Phrases::new(bytes, &mut room))
            .collect::<Option<_>>()?;
        // No field is less than a byte of text, but for an empty string, which has a byte after it.
        let (mut budget, mut end) = (text_bytes, 0u32);
        for (game, &plies) in plies.iter().enumerate() {
            comments.runs.begin_game();
            comments.strings.begin_game();
            code_runs(&mut runs, &mut comments.runs.items, 0, plies + 1);
            for run in comments.runs.of(game) {
                let (fields, mut has_strings) = (|| comments.templates.fields(run.id / 2), false);
                for field in fields() {
                    budget = budget.checked_sub(run.length as usize)?;
                    has_strings |= !field.is_number();
                    if field.is_number() {
                        counts.get_mut(usize::from(field.series))?[game] += run.length;
                    }
                }
                for field in (0..run.length)
                    .take_while(|_| has_strings)
                    .flat_map(|_| fields())
                    .filter(|field| !field.is_number())
                {
                    let start = if field.kind == Kind::Phrase { comments.text.len() as u32 } else { end };
                    comments.strings.items.push(if field.kind == Kind::Phrase {
                        phrases.get_mut(usize::from(field.series))?.next(&mut comments.text, text_bytes)?;
                        start..start.max(comments.text.len().saturating_sub(1) as u32)
                    } else {
                        end = end
                            .checked_add(lengths.code(0, 0).try_into().ok()?)
                            .filter(|&end| end as usize <= stored)?;
                        start..end
                    });
                }
            }
        }
        for (bytes, counts) in series.into_iter().zip(counts) {
            let starts = counts.iter().scan(0, |end, count| Some(std::mem::replace(end, *end + count))).collect();
            let items = numbers::decode(bytes, &counts, |place| Some(&comments.series.get(place)?.items))?;
            comments.series.push(ByGame { items, starts });
        }
        Some(comments)
    }

    /// Makes `values` those of a game.
    #[inline]
    pub(super) fn values<'a>(&'a self, game: usize, values: &mut Values<'a>) {
        values.numbers.iter_mut().zip(&self.series).for_each(|(numbers, series)| *numbers = series.of(game));
        (values.strings, values.text) = (self.strings.of(game), &self.text);
    }
}

/// The values of a game that are still to come.
#[derive(Clone)]
pub(super) struct Values<'a> {
    numbers: [&'a [i64]; MOST_SERIES],
    strings: &'a [std::ops::Range<u32>],
    text: &'a [u8],
}

impl Default for Values<'_> {
    fn default() -> Self {
        Self { numbers: [&[]; _], strings: &[], text: &[] }
    }
}

impl<'a> Values<'a> {
    /// The next `count` numbers of a series.
    #[inline(always)]
    pub(super) fn numbers(&mut self, series: u8, count: u32) -> &'a [i64] {
        self.numbers
            .get_mut(usize::from(series))
            .and_then(|numbers| numbers.split_off(..count as usize))
            .unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn number(&mut self, series: u8) -> i64 {
        self.numbers.get_mut(usize::from(series)).and_then(|numbers| numbers.split_off_first()).copied().unwrap_or(0)
    }

    /// Writes the next suffix, which has these parts.
    #[inline(always)]
    pub(super) fn write(&mut self, templates: &Templates, parts: &[Part], out: &mut Out) {
        templates.write(
            parts,
            out,
            #[inline(always)]
            |field, out| {
                if field.is_number() {
                    field.write(self.number(field.series), out);
                } else if let Some(string) = self.strings.split_off_first() {
                    out.text(&self.text[string.start as usize..string.end as usize]);
                }
            },
        );
    }
}
