//! Decodes all that stands between the moves of a block's games: a template after each move, with its numbers and
//! strings.

use super::numbers;
use super::phrases::Phrases;
use crate::bytes::text_output::Out;
use crate::bytes::wire;
use crate::codec::columnar::entropy::series::{Coder, Decoder};
use crate::codec::columnar::entropy::strings;
use crate::codec::columnar::fault::{Decoded, MALFORMED, OrFault, Stream, TOO_LARGE};
use crate::codec::columnar::templates::field::Kind;
use crate::codec::columnar::templates::template::{Part, Templates};

/// The most series of numbers in a block, and also the most series of phrases.
pub(crate) const MOST_SERIES: usize = 48;

/// Consecutive places whose suffixes have the same template. A game has a place before its first move, and one after
/// each move.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    /// Twice the template's number, plus 1 if a move of Black's after it has its number.
    pub(crate) id: u32,
    pub(crate) length: u32,
}

/// Codes the runs that cover a game's `places`. A decoder appends them to `runs`, and an encoder reads them from
/// `runs[first..]`.
#[inline]
pub(crate) fn code_runs<C: Coder>(coder: &mut C, runs: &mut Vec<Run>, first: usize, places: u32) {
    const TELLING_IDS: u32 = 23;
    let mut left = places;
    let mut context = 0;
    let mut index = first;
    while left > 0 {
        let given = runs.get(index).copied().filter(|_| !C::DECODES).unwrap_or(Run { id: 0, length: 1 });
        let id = coder.code(2 * context, given.id.into()) as u32;
        context = 1 + id.min(TELLING_IDS) as usize;
        // An odd symbol gives the run's length, and an even one the places left after it. The smaller of the two is
        // used.
        let symbol = coder
            .code(2 * context + 1, (2 * given.length - 1).min(2 * (left - given.length)).into())
            .min(u32::MAX.into()) as u32;
        let length = if symbol % 2 == 1 { symbol / 2 + 1 } else { left.saturating_sub(symbol / 2) }.clamp(1, left);
        runs.extend(C::DECODES.then_some(Run { id, length }));
        left -= length;
        index += 1;
    }
}

/// A list of items for each game, all in one array. `starts` has the index of each game's first item.
#[derive(Default)]
pub(crate) struct ByGame<T> {
    pub(crate) items: Vec<T>,
    pub(crate) starts: Vec<u32>,
}

impl<T> ByGame<T> {
    #[inline(always)]
    pub(crate) fn of(&self, game: usize) -> &[T] {
        let start = |game: usize| self.starts.get(game).map_or(self.items.len(), |&start| start as usize);
        &self.items[start(game)..start(game + 1)]
    }

    pub(crate) fn begin_game(&mut self) {
        self.starts.push(self.items.len() as u32);
    }
}

#[derive(Default)]
pub(crate) struct Comments {
    pub(crate) templates: Templates,
    pub(crate) runs: ByGame<Run>,
    series: Vec<ByGame<i64>>,
    strings: ByGame<std::ops::Range<u32>>,
    text: Vec<u8>,
}

impl Comments {
    /// Decodes the six streams of the comments: the templates, the runs, the strings' lengths, their text, the numbers
    /// and the phrases.
    pub(crate) fn decode(streams: &[&[u8]], plies: &[u32], text_bytes: usize) -> Decoded<Self> {
        let &[templates, runs, lengths, text, series, phrases] =
            streams.first_chunk().or_fault(Stream::Data, MALFORMED)?;
        let mut comments = Self::default();
        comments.decode_templates(templates, text_bytes).or_fault(Stream::Templates, MALFORMED)?;
        let series = wire::split(series, MOST_SERIES).or_fault(Stream::Numbers, MALFORMED)?;
        let counts = comments.decode_runs(runs, plies, series.len(), text_bytes)?;
        comments.text = strings::unpack(text, text_bytes).or_fault(Stream::Strings, MALFORMED)?;
        comments.decode_strings(lengths, phrases, text_bytes)?;
        for (bytes, counts) in series.into_iter().zip(counts) {
            let starts = counts.iter().scan(0, |end, count| Some(std::mem::replace(end, *end + count))).collect();
            let items = numbers::decode(bytes, &counts, |place| Some(&comments.series.get(place)?.items));
            comments.series.push(ByGame { items: items.or_fault(Stream::Numbers, MALFORMED)?, starts });
        }
        Ok(comments)
    }

    fn decode_templates(&mut self, bytes: &[u8], text_bytes: usize) -> Option<()> {
        let templates = strings::unpack(bytes, 8 * text_bytes + 64)?;
        let mut templates = templates.split_inclusive(|&byte| byte == 0).take(text_bytes + 2);
        templates.try_for_each(|template| self.templates.push(template.strip_suffix(&[0])?).map(drop))
    }

    /// Decodes the runs of all games. Gives, for each of the `series` of numbers, how many of its numbers each game
    /// has.
    fn decode_runs(&mut self, bytes: &[u8], plies: &[u32], series: usize, text_bytes: usize) -> Decoded<Vec<Vec<u32>>> {
        let mut decoder = Decoder::new(bytes).or_fault(Stream::Runs, MALFORMED)?;
        let mut counts = vec![vec![0u32; plies.len()]; series];
        // No field is less than a byte of text, but for an empty string, which has a byte after it.
        let mut fields_left = text_bytes;
        for (game, &plies) in plies.iter().enumerate() {
            self.runs.begin_game();
            code_runs(&mut decoder, &mut self.runs.items, 0, plies + 1);
            for run in self.runs.of(game) {
                for field in self.templates.fields(run.id / 2) {
                    fields_left = fields_left.checked_sub(run.length as usize).or_fault(Stream::Runs, TOO_LARGE)?;
                    if field.is_number() {
                        let counts = counts.get_mut(usize::from(field.series));
                        counts.or_fault(Stream::Templates, "a field names a series that is not there")?[game] +=
                            run.length;
                    }
                }
            }
        }
        Ok(counts)
    }

    /// Finds the range in `self.text` of every string and phrase. The phrases are decoded and appended to that text.
    fn decode_strings(&mut self, lengths: &[u8], phrases: &[u8], text_bytes: usize) -> Decoded<()> {
        let mut lengths = Decoder::new(lengths).or_fault(Stream::Strings, MALFORMED)?;
        let mut room = 2 * text_bytes;
        let open = |all: Vec<&[u8]>| all.into_iter().map(|bytes| Phrases::new(bytes, &mut room)).collect();
        let mut phrases: Vec<Phrases> =
            wire::split(phrases, MOST_SERIES).and_then(open).or_fault(Stream::Phrases, MALFORMED)?;
        let stored_bytes = self.text.len();
        let mut end = 0u32;
        for game in 0..self.runs.starts.len() {
            self.strings.begin_game();
            for run in self.runs.of(game) {
                let strings = || self.templates.fields(run.id / 2).filter(|field| !field.is_number());
                let has_strings = strings().next().is_some();
                for field in (0..run.length).take_while(|_| has_strings).flat_map(|_| strings()) {
                    self.strings.items.push(if field.kind == Kind::Phrase {
                        let start = self.text.len() as u32;
                        let phrases = phrases.get_mut(usize::from(field.series));
                        phrases
                            .and_then(|own| own.next(&mut self.text, text_bytes))
                            .or_fault(Stream::Phrases, MALFORMED)?;
                        start..start.max(self.text.len().saturating_sub(1) as u32)
                    } else {
                        let start = end;
                        let next = u32::try_from(lengths.code(0, 0)).ok().and_then(|length| end.checked_add(length));
                        let next = next.filter(|&end| end as usize <= stored_bytes);
                        end = next.or_fault(Stream::Strings, "their lengths add up to more than their text")?;
                        start..end
                    });
                }
            }
        }
        Ok(())
    }

    /// Points `values` at the numbers and strings of a game.
    #[inline]
    pub(crate) fn values<'a>(&'a self, game: usize, values: &mut Values<'a>) {
        values.numbers.iter_mut().zip(&self.series).for_each(|(numbers, series)| *numbers = series.of(game));
        values.strings = self.strings.of(game);
        values.text = &self.text;
    }
}

/// The values of a game that are still to come.
#[derive(Clone)]
pub(crate) struct Values<'a> {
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
    pub(crate) fn numbers(&mut self, series: u8, count: u32) -> &'a [i64] {
        self.numbers
            .get_mut(usize::from(series))
            .and_then(|numbers| numbers.split_off(..count as usize))
            .unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, series: u8) -> i64 {
        self.numbers.get_mut(usize::from(series)).and_then(|numbers| numbers.split_off_first()).copied().unwrap_or(0)
    }

    /// Writes the next suffix, which has these parts.
    #[inline(always)]
    pub(crate) fn write(&mut self, templates: &Templates, parts: &[Part], out: &mut Out) {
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
