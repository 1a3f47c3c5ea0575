//! Parses a filter from its text, by recursive descent.

use std::str::FromStr;

use super::filter::Link;
use super::{Comparison, Condition, Filter, MaterialPattern, MovesPattern, PiecePattern, PositionPattern};
use crate::error::{Error, Result};

const MOST_BYTES: usize = 1 << 16;
const MOST_NESTING: usize = 100;
/// Each `either` doubles the tests within it.
const MOST_EITHERS: usize = 3;
const MISPLACED_LINK: &str = "`then` and `next` stand only in any(…), outside other parentheses";
/// How many characters on either side of a mistake an error message shows.
const SHOWN: usize = 40;

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, |name, comparison, value| Condition::new(name, comparison, value))
    }
}

/// Makes a test of its name, its sign and its value.
type NewCondition = fn(&str, Comparison, &str) -> Condition;

impl Filter {
    pub(super) fn parse(text: &str, condition: NewCondition) -> Result<Self> {
        if text.len() > MOST_BYTES {
            return Err(Error::Invalid(format!("a filter is longer than the limit of {MOST_BYTES} bytes")));
        }
        let mut parser = Parser { text, rest: text.trim_start(), condition, eithers: 0, is_in_sequence: false };
        let filter = parser.any(0)?;
        match parser.rest.chars().next() {
            None => Ok(filter),
            Some(')') => Err(parser.mistake("this parenthesis closes none")),
            _ if parser.is_at_link() => Err(parser.mistake(MISPLACED_LINK)),
            _ => Err(parser.mistake("expected `and` or `or`; a value with blanks stands in quotes")),
        }
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    /// The text that is still to be parsed. It never starts with a blank.
    rest: &'a str,
    condition: NewCondition,
    /// How many `either(` are open, and whether an `any(` is.
    eithers: usize,
    is_in_sequence: bool,
}

impl<'a> Parser<'a> {
    fn mistake(&self, what: impl std::fmt::Display) -> Error {
        let before: Vec<char> = self.text[..self.text.len() - self.rest.len()].chars().collect();
        let shown = &before[before.len().saturating_sub(SHOWN)..];
        let line: String = shown
            .iter()
            .copied()
            .chain(self.rest.chars().take(SHOWN))
            .map(|letter| if letter.is_control() { ' ' } else { letter })
            .collect();
        Error::Invalid(format!(
            "at character {} of the filter: {what}\n  {line}\n  {}^",
            before.len() + 1,
            " ".repeat(shown.len())
        ))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(ends).unwrap_or(self.rest.len()))
    }

    fn word(&mut self) -> &'a str {
        self.take_until(|letter| letter.is_whitespace() || "()!<>=~'\"".contains(letter))
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.word().eq_ignore_ascii_case(keyword) && Comparison::parse(ahead.rest).is_none();
        *self = if found { ahead } else { *self };
        found
    }

    fn sign(&mut self, sign: char) -> bool {
        self.rest.starts_with(sign) && !self.take(1).is_empty()
    }

    fn link(&mut self) -> Option<Link> {
        self.keyword("then").then_some(Link::Then).or_else(|| self.keyword("next").then_some(Link::Next))
    }

    fn is_at_link(mut self) -> bool {
        self.link().is_some()
    }

    fn close(&mut self) -> Result<()> {
        match self.sign(')') {
            true => Ok(()),
            false if self.is_at_link() => Err(self.mistake(MISPLACED_LINK)),
            false if self.is_in_sequence => {
                Err(self.mistake("expected `and`, `or`, `then`, `next` or a closing parenthesis"))
            }
            false => Err(self.mistake("expected `and`, `or` or a closing parenthesis")),
        }
    }

    /// Parses what follows `any(`. `start` is the parser before that word.
    fn sequence(&mut self, start: Self, depth: usize) -> Result<Filter> {
        if self.is_in_sequence {
            return Err(start.mistake("any(…) cannot stand within another; join their tests with `then`"));
        }
        let mut inner = Self { condition: Condition::of_ply, is_in_sequence: true, ..*self };
        let mut steps = vec![(inner.any(depth + 1)?, Link::Then)];
        while let Some(link) = inner.link() {
            steps.last_mut().into_iter().for_each(|(_, own)| *own = link);
            steps.push((inner.any(depth + 1)?, Link::Then));
        }
        inner.close()?;
        self.rest = inner.rest;
        Ok(Filter::sequence(steps))
    }

    /// Parses what follows `either(`. `start` is the parser before that word.
    fn either(&mut self, start: Self, depth: usize) -> Result<Filter> {
        if self.eithers == MOST_EITHERS {
            return Err(start.mistake(format_args!("either(…) nests deeper than its limit of {MOST_EITHERS}")));
        }
        let mut inner = Self { eithers: self.eithers + 1, ..*self };
        let filter = inner.any(depth + 1)?;
        inner.close()?;
        self.rest = inner.rest;
        let mirrored = filter.mirrored().map_err(|error| start.mistake(error))?;
        Ok(filter.or(mirrored))
    }

    fn any(&mut self, depth: usize) -> Result<Filter> {
        let mut filter = self.all(depth)?;
        while self.keyword("or") {
            filter = filter.or(self.all(depth)?);
        }
        Ok(filter)
    }

    fn all(&mut self, depth: usize) -> Result<Filter> {
        let mut filter = self.one(depth)?;
        while self.keyword("and") {
            filter = filter.and(self.one(depth)?);
        }
        Ok(filter)
    }

    fn one(&mut self, depth: usize) -> Result<Filter> {
        if depth > MOST_NESTING {
            return Err(self.mistake(format_args!("it nests deeper than the limit of {MOST_NESTING}")));
        } else if self.keyword("not") {
            return Ok(!self.one(depth + 1)?);
        } else if self.sign('(') {
            let filter = self.any(depth + 1)?;
            return self.close().map(|()| filter);
        }
        let start = *self;
        let name = self.word();
        if name.is_empty() {
            return Err(self.mistake("expected a test, like WhiteElo>=2500 or moves('1. e4')"));
        } else if name.eq_ignore_ascii_case("any") && self.sign('(') {
            return self.sequence(start, depth);
        } else if name.eq_ignore_ascii_case("either") && self.sign('(') {
            return self.either(start, depth);
        } else if self.sign('(') {
            let at_argument = *self;
            let argument = self.value(|letter| letter == ')')?;
            let test = match name.to_ascii_lowercase().as_str() {
                "moves" => argument.parse().and_then(MovesPattern::into_test),
                "has" if super::condition::is_name(argument.trim()) => {
                    Ok((self.condition)(argument.trim(), Comparison::Equal, "0").for_any_value().into())
                }
                "has" => return Err(at_argument.mistake("expected the name of a tag or a column")),
                "position" => argument.parse::<PositionPattern>().map(Filter::from),
                "material" => argument.parse::<MaterialPattern>().map(Filter::from),
                "pattern" => argument.parse::<PiecePattern>().map(Filter::from),
                _ => {
                    return Err(start.mistake(
                        "the tests with parentheses are moves, position, material, pattern, has, any and either",
                    ));
                }
            };
            let test = test.map_err(|error| at_argument.mistake(error))?;
            return self.close().map(|()| test);
        }
        let (comparison, after) =
            Comparison::parse(self.rest).ok_or_else(|| self.mistake("expected one of = != < <= > >= ~ !~"))?;
        self.take(self.rest.len() - after.len());
        let at_value = *self;
        let condition =
            (self.condition)(name, comparison, self.value(|letter| letter.is_whitespace() || "()".contains(letter))?);
        condition.checked().map(Filter::from).map_err(|error| at_value.mistake(error))
    }

    fn value(&mut self, ends: impl Fn(char) -> bool) -> Result<&'a str> {
        match self.rest.chars().next() {
            Some(quote @ ('\'' | '"')) => {
                let length = self.rest[1..].find(quote).ok_or_else(|| self.mistake("this quote is never closed"))?;
                Ok(&self.take(length + 2)[1..=length])
            }
            Some(first) if !ends(first) && !"<>=~".contains(first) => Ok(self.take_until(ends)),
            _ => Err(self.mistake("expected a value")),
        }
    }
}
