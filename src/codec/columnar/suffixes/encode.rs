//! Takes apart what follows each move, into a template and its values.

use rustc_hash::FxHashMap;

use super::decode::{ByGame, MOST_SERIES, Run, code_runs};
use super::numbers;
use super::phrases::NewPhrases;
use crate::bytes::wire;
use crate::codec::columnar::entropy::series::{Coder, Encoder};
use crate::codec::columnar::entropy::strings;
use crate::codec::columnar::templates::discover::Draft;
use crate::codec::columnar::templates::field::{Field, Kind};
use crate::codec::columnar::templates::template::{Templates, Value};
use crate::pgn::quick::suffix::{self, Piece};

/// How many of the latest templates are tried before a new one is worked out.
const RECENT: usize = 10;
/// A comment of more bytes than this is stored as prose, without a search for numbers.
const LONGEST_FIGURES: usize = 4096;

/// The most bytes of words outside comments that a template takes in. A few are signs such as `+-`. More are text that
/// will not come again, so the rest of the suffix becomes a string.
const MOST_WORD_BYTES: usize = 12;

#[derive(Default)]
pub(crate) struct NewComments {
    templates: Templates,
    /// The templates as they are stored, each with a zero byte after it.
    template_text: Vec<u8>,
    known: FxHashMap<Vec<u8>, u32>,
    /// The numbers of the templates to try on the next suffix, the last used first.
    recent: Vec<u32>,
    /// Each series with its label.
    series: Vec<(u64, ByGame<i64>)>,
    phrases: Vec<(u64, NewPhrases)>,
    games: usize,
    runs: Vec<Run>,
    coded_runs: Encoder,
    lengths: Encoder,
    text: Vec<u8>,
}

/// Guesses whether a program wrote a comment, so that others like it will come and it is worth a template.
fn is_figures(comment: &[u8]) -> bool {
    let words = comment
        .split(|&byte| byte == b' ')
        .filter(|word| word.len() > 1 && word.iter().all(u8::is_ascii_alphabetic))
        .count();
    let has_figures =
        comment.windows(2).any(|pair| pair == b"[%" || b"=/:".contains(&pair[0]) && b"0123456789+-".contains(&pair[1]));
    comment.len() <= 8 || comment.len() <= LONGEST_FIGURES && has_figures && words <= 5 || comment.starts_with(b"{book")
}

/// The index of the series with this label. A new label gets a new series, or shares series 0 once there are
/// `MOST_SERIES`.
fn series_of<T: Default>(all: &mut Vec<(u64, T)>, label: u64) -> u8 {
    let known = all.iter().position(|series| series.0 == label);
    known.or_else(|| (all.len() < MOST_SERIES).then(|| (all.len(), all.push((label, T::default()))).0)).unwrap_or(0)
        as u8
}

impl NewComments {
    fn number(&mut self, template: &[u8]) -> Option<u32> {
        if let Some(&known) = self.known.get(template) {
            return Some(known);
        }
        self.template_text.extend(template.iter().chain(&[0]));
        self.templates.push(template).inspect(|&number| _ = self.known.insert(template.to_vec(), number))
    }

    /// Works out a suffix's template, and leaves its values in `draft`.
    fn discover<'t>(&mut self, text: &'t [u8], draft: &mut Draft<'t>) -> Option<u32> {
        let mut is_prose = false;
        let series = &mut |kind, label| match kind {
            Kind::Phrase => series_of(&mut self.phrases, label),
            _ => series_of(&mut self.series, label),
        };
        draft.clear();
        let mut rest = text;
        let mut word_bytes = 0;
        while let Some((piece, length)) = suffix::first_piece(rest) {
            word_bytes += if piece == Piece::Word { length } else { 0 };
            if word_bytes > MOST_WORD_BYTES {
                break;
            }
            let text = rest.split_off(..length)?;
            match (piece, text) {
                (Piece::Comment, _) if is_figures(text) => draft.add_fields(text, false, 64, series),
                (Piece::Comment | Piece::Variation, &[open, ref inside @ .., close]) => {
                    is_prose = true;
                    draft.template.push(open);
                    draft.add_string(inside);
                    draft.template.push(close);
                }
                _ => draft.template.extend_from_slice(text),
            }
        }
        if !rest.is_empty() {
            is_prose = true;
            draft.add_string(rest);
        }
        let number = self.number(&draft.template)?;
        if !is_prose {
            self.recent.insert(0, number);
            self.recent.truncate(RECENT);
        }
        Some(number)
    }

    #[inline]
    fn add<'t>(&mut self, text: &'t [u8], draft: &mut Draft<'t>) -> Option<u32> {
        let mut fits = |&number: &u32| {
            draft.values.clear();
            self.templates.read(number, text, &mut draft.values).is_some()
        };
        let number = match self.recent.iter().position(&mut fits) {
            Some(0) => self.recent[0],
            Some(place) => (self.recent[..=place].rotate_right(1), self.recent[0]).1,
            None => self.discover(text, draft)?,
        };
        for &value in &draft.values {
            match value {
                Value::Number(series, number) => self.series[usize::from(series)].1.items.push(number),
                Value::Phrase(series, text) => self.phrases[usize::from(series)].1.add(text),
                Value::Text(text) => self.add_string(text),
            }
        }
        Some(number)
    }

    fn add_string(&mut self, text: &[u8]) {
        self.lengths.code(0, text.len() as u64);
        self.text.extend_from_slice(text);
    }

    /// Takes a game's suffixes, each with whether Black's move after it has its number, if such a move follows.
    pub(crate) fn add_game<'t>(
        &mut self,
        suffixes: impl Iterator<Item = (&'t [u8], Option<bool>)>,
        draft: &mut Draft<'t>,
    ) -> Option<()> {
        let empty = self.number(b"")?;
        let mut is_open = false;
        for (text, is_numbered) in suffixes {
            let number = if text.is_empty() { empty } else { self.add(text, draft)? };
            // Where no move of Black's follows, the flag for its move number does not matter. Such a suffix joins the
            // run before it, or starts a run whose flag a later suffix sets.
            match self.runs.last_mut() {
                Some(run)
                    if run.id / 2 == number
                        && (is_open || is_numbered.is_none_or(|flag| run.id % 2 == u32::from(flag))) =>
                {
                    *run = Run { id: run.id | u32::from(is_numbered == Some(true)), length: run.length + 1 };
                    is_open &= is_numbered.is_none();
                }
                _ => {
                    self.runs.push(Run { id: 2 * number + u32::from(is_numbered == Some(true)), length: 1 });
                    is_open = is_numbered.is_none();
                }
            }
        }
        self.end_game();
        Some(())
    }

    /// Takes a game that has nothing between its moves, and no numbers for Black's.
    pub(crate) fn add_bare(&mut self, places: u32) -> Option<()> {
        let id = 2 * self.number(b"")?;
        self.runs.push(Run { id, length: places });
        self.end_game();
        Some(())
    }

    /// Takes a game whose moves are one string.
    pub(crate) fn add_raw(&mut self, text: &[u8]) -> Option<()> {
        let id = 2 * self.number(&Field::new(Kind::Text).to_bytes())?;
        self.add_string(text);
        self.runs.push(Run { id, length: 1 });
        self.end_game();
        Some(())
    }

    fn end_game(&mut self) {
        let places = self.runs.iter().map(|run| run.length).sum();
        code_runs(&mut self.coded_runs, &mut self.runs, 0, places);
        self.runs.clear();
        self.games += 1;
        self.series.iter_mut().for_each(|(_, series)| {
            series.starts.resize(self.games, 0);
            series.begin_game();
        });
    }

    pub(crate) fn finish(self, effort: strings::Effort) -> [Vec<u8>; 6] {
        let counted = |(_, series): (u64, ByGame<i64>)| {
            (series.items, series.starts.windows(2).map(|pair| pair[1] - pair[0]).collect())
        };
        let mut all: Vec<numbers::Series> = self.series.into_iter().map(counted).collect();
        let series = wire::join(&(0..all.len()).map(|place| numbers::encode(&mut all, place)).collect::<Vec<_>>());
        [
            strings::pack(&self.template_text, effort),
            self.coded_runs.finish(),
            self.lengths.finish(),
            strings::pack(&self.text, effort),
            series,
            wire::join(&self.phrases.into_iter().map(|(_, phrases)| phrases.finish(effort)).collect::<Vec<_>>()),
        ]
    }
}
