//! Codes the values of one tag, or of one pair such as `WhiteTitle` and `BlackTitle`.

use super::dictionary::Dictionary;
use super::guesses::{GUESSES, Guesser, Guesses};
use super::known::{Key, Known, Recall, Spec, Spelling};
use super::numerals::Numerals;
use super::ratings::{self, Ratings};
use super::values::{TagValues, Value};
use super::{back_references, letters};
use crate::codec::adaptive::columns::Priors;
use crate::codec::adaptive::columns::budget::Budget;
use crate::codec::adaptive::columns::selector::{DICTIONARY, IS_NUMBER, MOVE_TO_FRONT, SOURCE};
use crate::codec::adaptive::entropy::{Coder, ContextModel, hash_bytes, magnitude, mix};
use crate::game::Span;

// Where a value comes from. Sources 0 to 2 are the guesses: by each key, and the last value.
const RECALLED: u32 = 3;
const NEW: u32 = 4;
const ABSENT: u32 = 5;

/// The most contexts that a column keeps counters for.
const SLOTS: usize = 1 << 15;

pub(super) struct Column<C> {
    pub(super) model: ContextModel<C>,
    /// In the players' column: the model that spells new names. `None` in a decoder that does not need the names.
    pub(super) names: Option<ContextModel<C>>,
    spec: Spec,
    guesser: Guesser,
    /// The latest sources, three bits each, and for ratings whether they were numbers.
    history: u64,
    numbers: u64,
    last_recalled: u64,
    last_spelt: u64,
    dictionary: Dictionary,
    numerals: Numerals,
    short: Vec<u8>,
    spelt: Vec<u8>,
}

impl<C: Coder> Column<C> {
    pub(super) fn new(coder: C, name: &[u8], spec: Spec, priors: Priors) -> Self {
        let column = hash_bytes(name);
        Self {
            model: ContextModel::new(coder, priors.predictor, priors.counts, column, SLOTS),
            names: None,
            spec,
            guesser: Guesser::default(),
            history: 0,
            numbers: 0,
            last_recalled: 0,
            last_spelt: 0,
            dictionary: Dictionary::new(spec.recall, column, priors.vocabulary, !C::DECODES),
            numerals: Numerals::default(),
            short: Vec::new(),
            spelt: Vec::new(),
        }
    }

    /// Codes one game's value, or that it has none, and enters it in the game's tag values.
    #[inline]
    pub(super) fn code(
        &mut self,
        tag_values: &mut TagValues,
        ratings: &mut Ratings,
        side: usize,
        given: Option<&[u8]>,
        budget: &mut Budget,
    ) -> Option<Value> {
        let rating = if matches!(self.spec.spelling, Spelling::Rating | Spelling::RatingChange) {
            self.code_rating(tag_values, ratings, side, given)?
        } else {
            None
        };
        let mut unescaped = None;
        let value = match rating {
            Some(value) => value,
            None if self.spec.refers_to.is_empty() => self.code_text(tag_values, side, given, budget)?,
            None => {
                let mut short = std::mem::take(&mut self.short);
                given.inspect(|text| back_references::abbreviate(text, self.spec.refers_to, tag_values, &mut short));
                let mut value = self.code_text(tag_values, side, given.and(Some(&short)), budget)?;
                if self.spec.known == Some(Known::Termination) {
                    tag_values.short_termination = value.hash;
                    tag_values.finish = crate::codec::adaptive::moves::Finish::of(value.span.of(&tag_values.store));
                }
                if C::DECODES
                    && tag_values.may_escape_line_feeds
                    && back_references::has_escaped_line_feed(value.span.of(&tag_values.store))
                {
                    tag_values.met_escaped_line_feed = true;
                    let full = || {
                        back_references::expand_unescaped(
                            value.span.of(&tag_values.store),
                            self.spec.refers_to,
                            tag_values,
                        )
                    };
                    unescaped = tag_values.escaped_line_feeds.then(full);
                }
                if back_references::expand(
                    value.span.of(&tag_values.store),
                    self.spec.refers_to,
                    tag_values,
                    &mut short,
                ) {
                    value = Value::new(Span::push(&mut tag_values.store, &short), &tag_values.store);
                }
                self.short = short;
                value
            }
        };
        budget.spend(value.span.len())?;
        if let Some(known) = self.spec.known {
            tag_values.values[known as usize + side] = value;
        }
        // `tag_values` keeps the reading with back-references, which is the one that the encoder went on with.
        match unescaped {
            Some(text) => budget
                .spend(text.len())
                .map(|()| Value::new(Span::push(&mut tag_values.store, &text), &tag_values.store)),
            None => Some(value),
        }
    }

    /// Codes whether a rating or a rating change is a plain number, and if so the number. `Some(None)` says that it is
    /// not, and must be coded as text.
    fn code_rating(
        &mut self,
        tag_values: &mut TagValues,
        ratings: &mut Ratings,
        side: usize,
        given: Option<&[u8]>,
    ) -> Option<Option<Value>> {
        let signed = self.spec.spelling == Spelling::RatingChange;
        let number = given.and_then(|text| ratings::parse(text, signed));
        let had_none = self.guesser.knows(tag_values.values[side].hash);
        let state = mix(mix(side as u64, had_none.into()), self.numbers & 1);
        let contexts = [mix(state, tag_values.dialect << 1 | u64::from(tag_values.sources[side] == NEW as u8))];
        let is_number = self.model.flag(IS_NUMBER, contexts, number.is_some());
        self.numbers = self.numbers << 1 | u64::from(is_number);
        if !is_number {
            return Some(None);
        }
        let number = if signed {
            ratings.code_change(&mut self.model, tag_values, side, number.unwrap_or(0))?
        } else {
            *tag_values.ratings.get_mut(side)? =
                Some(ratings.code_rating(&mut self.model, tag_values, side, number.unwrap_or(0))?);
            tag_values.ratings[side]?
        };
        let start = tag_values.store.len();
        ratings::write(number, signed, &mut tag_values.store);
        Some(Some(Value { span: Span::since(start, &tag_values.store), hash: 1 }))
    }

    fn code_text(
        &mut self,
        tag_values: &mut TagValues,
        side: usize,
        given: Option<&[u8]>,
        budget: &mut Budget,
    ) -> Option<Value> {
        let spec = &self.spec;
        let guesses = self.guesser.guess(spec, tag_values, side);
        let is_player = spec.keys[0] == Key::Opponent;
        let recalls = spec.recall != Recall::Never;
        self.dictionary
            .open(if spec.recall == Recall::ListedByKey { guesses.keys[0] } else { 0 }, &mut tag_values.store);
        let (source, number) =
            if C::DECODES { (ABSENT, 0) } else { self.source_of(given, &guesses, &tag_values.store) };

        let key_source =
            TagValues::resolve(spec.keys[0], side).map_or(0, |known| u64::from(tag_values.sources[known as usize]));
        let situation = (guesses.agreement << 8 | key_source) << 1 | side as u64;
        // Whether an opening has a variation depends on the opening, not on the last games.
        let habit = if spec.recall == Recall::ListedByKey && spec.keys[1] != Key::None {
            guesses.keys[1]
        } else {
            self.history & 0o77
        };
        let context = mix(situation << 8 | tag_values.dialect, habit);
        let offered = guesses.distinct | u16::from(recalls) << RECALLED | 1 << NEW | 1 << ABSENT;
        let source = self.model.pick(SOURCE, [context], offered, source);
        self.history = self.history << 3 | u64::from(source);

        let mut detail = source as u8;
        let value = match source {
            ABSENT => Value::default(),
            RECALLED => {
                let number = self.code_recalled(tag_values, side, guesses.keys, &guesses.values, number);
                detail += if is_player && number < 4 { 4 } else { 0 };
                self.dictionary.take(number)?
            }
            NEW => self.code_new(tag_values, &guesses.values, given.unwrap_or_default(), budget)?,
            _ => guesses.values[source as usize]?,
        };
        if let Some(known) = self.spec.known {
            tag_values.sources[known as usize + side] = detail;
        }
        self.guesser.learn(&self.spec, tag_values, side, &guesses, value);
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
            (None, Some(text)) => self.dictionary.find(text, store).map_or((NEW, 0), |number| (RECALLED, number)),
        }
    }

    fn code_recalled(
        &mut self,
        tag_values: &TagValues,
        side: usize,
        keys: [u64; 2],
        guesses: &[Option<Value>; GUESSES],
        number: u64,
    ) -> u64 {
        if self.spec.recall == Recall::MoveToFront {
            let number = self.model.number(MOVE_TO_FRONT, [mix(side as u64, self.last_recalled)], number, 1);
            self.last_recalled = magnitude(number);
            return number;
        }
        if self.spec.known == Some(Known::Result) {
            let lead = tag_values.ratings[0]
                .zip(tag_values.ratings[1])
                .map_or(i64::MAX, |(white, black)| (white - black).div_euclid(40).clamp(-12, 12));
            return self.model.number(DICTIONARY, [mix(lead as u64, tag_values.dialect)], number, 16);
        }
        let hash = |index: usize| guesses[index].map_or(0, |guess| guess.hash);
        let contexts = match self.spec.keys {
            _ if !self.spec.guesses => [keys[0], mix(keys[0], tag_values.dialect), mix(keys[0], keys[1])],
            [_, Key::Tag(Known::TimeControl)] => [tag_values.dialect, keys[1], mix(tag_values.speed().into(), hash(1))],
            _ => [tag_values.dialect, hash(0), hash(2)],
        };
        self.model.number(DICTIONARY, contexts, number, 16)
    }

    fn code_new(
        &mut self,
        tag_values: &mut TagValues,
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
                let like = self.dictionary.peek(0).filter(|_| self.spec.recall == Recall::ListedByKey).or(guesses[2]);
                letters::code(
                    &mut self.model,
                    given,
                    like.unwrap_or_default().span.of(&tag_values.store),
                    &mut self.spelt,
                    budget,
                )?;
            }
            spelling => {
                let like = match spelling {
                    Spelling::Near(known) => tag_values.text(known),
                    _ => guesses[0]
                        .filter(|guess| guess.hash != self.last_spelt && guess.span.len() < 256)
                        .and_then(|guess| guess.text(&tag_values.store)),
                };
                self.numerals.code(
                    &mut self.model,
                    spelling,
                    given,
                    like.filter(|like| like.len() < 256),
                    &mut self.spelt,
                    budget,
                )?;
            }
        }
        let mut value = Value::new(Span::push(&mut tag_values.store, &self.spelt), &tag_values.store);
        if self.spec.spelling == Spelling::Name {
            // A player is known by a serial number, so that ratings decode without the names.
            value.hash = self.last_spelt + 2;
        }
        self.last_spelt = value.hash;
        self.dictionary.add(value, &tag_values.store);
        Some(value)
    }
}
