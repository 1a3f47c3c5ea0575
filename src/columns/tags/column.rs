//! Codes the values of one tag, or of one pair such as `WhiteTitle` and `BlackTitle`.

use super::guesses::{GUESSES, Guesser, Guesses};
use super::known::{Key, Known, Recall, Spec, Spelling};
use super::numerals::Numerals;
use super::ratings::{self, Ratings};
use super::row::{Row, Value};
use super::words::Words;
use super::{letters, mentions};
use crate::columns::Priors;
use crate::columns::budget::Budget;
use crate::columns::purpose::{IS_NUMBER, RECENT_WORD, SOURCE, WORD};
use crate::entropy::{Channel, Coder, hash_bytes, magnitude, mix};
use crate::game::Span;

// Where a value comes from. Sources 0 to 2 are the guesses: by each key, and the last value.
const RECALLED: u32 = 3;
const NEW: u32 = 4;
const ABSENT: u32 = 5;

/// The most contexts that a column keeps counters for.
const GROUPS: usize = 1 << 15;

pub(super) struct Column<C> {
    pub(super) channel: Channel<C>,
    /// In the players' column: the spelling of new names, unless a decoder can do without.
    pub(super) names: Option<Channel<C>>,
    spec: Spec,
    guesser: Guesser,
    /// The latest sources, three bits each, and for ratings whether they were numbers.
    history: u64,
    numbers: u64,
    last_recalled: u64,
    last_spelt: u64,
    words: Words,
    numerals: Numerals,
    short: Vec<u8>,
    spelt: Vec<u8>,
}

impl<C: Coder> Column<C> {
    pub(super) fn new(coder: C, name: &[u8], spec: Spec, priors: Priors) -> Self {
        let column = hash_bytes(name);
        Self {
            channel: Channel::new(coder, priors.counts, column, GROUPS),
            names: None,
            spec,
            guesser: Guesser::default(),
            history: 0,
            numbers: 0,
            last_recalled: 0,
            last_spelt: 0,
            words: Words::new(spec.recall, column, priors.vocabulary, !C::DECODES),
            numerals: Numerals::default(),
            short: Vec::new(),
            spelt: Vec::new(),
        }
    }

    /// Codes one game's value, or that it has none, and enters it in the row.
    #[inline]
    pub(super) fn code(
        &mut self,
        row: &mut Row,
        ratings: &mut Ratings,
        side: usize,
        given: Option<&[u8]>,
        budget: &mut Budget,
    ) -> Option<Value> {
        let rating = if matches!(self.spec.spelling, Spelling::Rating | Spelling::RatingChange) {
            self.code_rating(row, ratings, side, given)?
        } else {
            None
        };
        let mut unescaped = None;
        let value = match rating {
            Some(value) => value,
            None if self.spec.mentions.is_empty() => self.code_text(row, side, given, budget)?,
            None => {
                let mut short = std::mem::take(&mut self.short);
                given.inspect(|text| mentions::abbreviate(text, self.spec.mentions, row, &mut short));
                let mut value = self.code_text(row, side, given.and(Some(&short)), budget)?;
                if C::DECODES && mentions::has_escaped_line_feed(value.span.of(&row.store)) {
                    row.met_escaped_line_feed = true;
                    let full = || mentions::expand_unescaped(value.span.of(&row.store), self.spec.mentions, row);
                    unescaped = row.escaped_line_feeds.then(full);
                }
                if mentions::expand(value.span.of(&row.store), self.spec.mentions, row, &mut short) {
                    value = Value::new(Span::push(&mut row.store, &short), &row.store);
                }
                self.short = short;
                value
            }
        };
        budget.spend(value.span.len())?;
        if let Some(known) = self.spec.known {
            row.values[known as usize + side] = value;
        }
        // The row keeps the other reading, which is the one that the encoder went on with.
        match unescaped {
            Some(text) => budget.spend(text.len()).map(|()| Value::new(Span::push(&mut row.store, &text), &row.store)),
            None => Some(value),
        }
    }

    /// The inner `None` is for a value that is not a plain number.
    fn code_rating(
        &mut self,
        row: &mut Row,
        ratings: &mut Ratings,
        side: usize,
        given: Option<&[u8]>,
    ) -> Option<Option<Value>> {
        let signed = self.spec.spelling == Spelling::RatingChange;
        let number = given.and_then(|text| ratings::parse(text, signed));
        let had_none = self.guesser.knows(row.values[side].hash);
        let state = mix(mix(side as u64, had_none.into()), self.numbers & 1);
        let contexts = [mix(state, row.dialect << 1 | u64::from(row.sources[side] == NEW as u8))];
        let is_number = self.channel.flag(IS_NUMBER, contexts, number.is_some());
        self.numbers = self.numbers << 1 | u64::from(is_number);
        if !is_number {
            return Some(None);
        }
        let number = if signed {
            ratings.code_change(&mut self.channel, row, side, number.unwrap_or(0))?
        } else {
            *row.ratings.get_mut(side)? =
                Some(ratings.code_rating(&mut self.channel, row, side, number.unwrap_or(0))?);
            row.ratings[side]?
        };
        let start = row.store.len();
        ratings::write(number, signed, &mut row.store);
        Some(Some(Value { span: Span::since(start, &row.store), hash: 1 }))
    }

    fn code_text(&mut self, row: &mut Row, side: usize, given: Option<&[u8]>, budget: &mut Budget) -> Option<Value> {
        let spec = &self.spec;
        let guesses = self.guesser.guess(spec, row, side);
        let (is_player, recalls) = (spec.keys[0] == Key::Opponent, spec.recall != Recall::Never);
        self.words.open(if spec.recall == Recall::ListedByKey { guesses.keys[0] } else { 0 }, &mut row.store);
        let (source, number) = if C::DECODES { (ABSENT, 0) } else { self.source_of(given, &guesses, &row.store) };

        let key_source = Row::resolve(spec.keys[0], side).map_or(0, |known| u64::from(row.sources[known as usize]));
        let situation = (guesses.agreement << 8 | key_source) << 1 | side as u64;
        // Whether an opening has a variation depends on the opening, not on the last games.
        let habit = if spec.recall == Recall::ListedByKey && spec.keys[1] != Key::None {
            guesses.keys[1]
        } else {
            self.history & 0o77
        };
        let context = mix(situation << 8 | row.dialect, habit);
        let offered = guesses.distinct | u16::from(recalls) << RECALLED | 1 << NEW | 1 << ABSENT;
        let source = self.channel.pick(SOURCE, [context], offered, source);
        self.history = self.history << 3 | u64::from(source);

        let mut detail = source as u8;
        let value = match source {
            ABSENT => Value::default(),
            RECALLED => {
                let number = self.code_recalled(row, side, guesses.keys, &guesses.values, number);
                detail += if is_player && number < 4 { 4 } else { 0 };
                self.words.take(number)?
            }
            NEW => self.code_new(row, &guesses.values, given.unwrap_or_default(), budget)?,
            _ => guesses.values[source as usize]?,
        };
        if let Some(known) = self.spec.known {
            row.sources[known as usize + side] = detail;
        }
        self.guesser.learn(&self.spec, row, side, &guesses, value);
        Some(value)
    }

    /// The cheapest source of a value, and if it is recalled its number.
    #[inline]
    fn source_of(&self, given: Option<&[u8]>, guesses: &Guesses, store: &[u8]) -> (u32, u64) {
        let is_right = |index: usize| {
            guesses.distinct >> index & 1 == 1 && guesses.values[index].is_some_and(|guess| guess.text(store) == given)
        };
        match ((0..GUESSES).find(|&index| is_right(index)), given) {
            (Some(index), _) => (index as u32, 0),
            (None, None) => (ABSENT, 0),
            (None, Some(text)) => self.words.find(text, store).map_or((NEW, 0), |number| (RECALLED, number)),
        }
    }

    fn code_recalled(
        &mut self,
        row: &Row,
        side: usize,
        keys: [u64; 2],
        guesses: &[Option<Value>; GUESSES],
        number: u64,
    ) -> u64 {
        if self.spec.recall == Recall::Recent {
            let number = self.channel.number(RECENT_WORD, [mix(side as u64, self.last_recalled)], number, 1);
            self.last_recalled = magnitude(number);
            return number;
        }
        if self.spec.known == Some(Known::Result) {
            let lead = row.ratings[0]
                .zip(row.ratings[1])
                .map_or(i64::MAX, |(white, black)| (white - black).div_euclid(40).clamp(-12, 12));
            return self.channel.number(WORD, [mix(lead as u64, row.dialect)], number, 16);
        }
        let hash = |index: usize| guesses[index].map_or(0, |guess| guess.hash);
        let contexts = match self.spec.keys {
            _ if !self.spec.guesses => [keys[0], mix(keys[0], row.dialect), mix(keys[0], keys[1])],
            [_, Key::Tag(Known::TimeControl)] => [row.dialect, keys[1], mix(row.speed().into(), hash(1))],
            _ => [row.dialect, hash(0), hash(2)],
        };
        self.channel.number(WORD, contexts, number, 16)
    }

    fn code_new(
        &mut self,
        row: &mut Row,
        guesses: &[Option<Value>; GUESSES],
        given: &[u8],
        budget: &mut Budget,
    ) -> Option<Value> {
        self.spelt.clear();
        match self.spec.spelling {
            Spelling::Name => {
                self.names
                    .as_mut()
                    .map_or(Some(()), |names| letters::code(names, given, &[], &mut self.spelt, budget))?;
            }
            Spelling::Letters => {
                let like = self.words.peek(0).filter(|_| self.spec.recall == Recall::ListedByKey).or(guesses[2]);
                letters::code(
                    &mut self.channel,
                    given,
                    like.unwrap_or_default().span.of(&row.store),
                    &mut self.spelt,
                    budget,
                )?;
            }
            spelling => {
                let like = match spelling {
                    Spelling::Near(known) => row.text(known),
                    _ => guesses[0]
                        .filter(|guess| guess.hash != self.last_spelt && guess.span.len() < 256)
                        .and_then(|guess| guess.text(&row.store)),
                };
                self.numerals.code(
                    &mut self.channel,
                    spelling,
                    given,
                    like.filter(|like| like.len() < 256),
                    &mut self.spelt,
                    budget,
                )?;
            }
        }
        let mut value = Value::new(Span::push(&mut row.store, &self.spelt), &row.store);
        if self.spec.spelling == Spelling::Name {
            // A player is known by a serial number, so that ratings decode without the names.
            value.hash = self.last_spelt + 2;
        }
        self.last_spelt = value.hash;
        self.words.add(value, &row.store);
        Some(value)
    }
}
