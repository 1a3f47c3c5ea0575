//! A test of one tag, such as `WhiteElo>=2500`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::bytes::digits;
use crate::game::{Game, unescape};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Equal,
    Unequal,
    Contains,
    /// Holds for this ordering, and with `true` for equality too.
    Order(Ordering, bool),
}

const OPERATORS: [(&str, Operator); 8] = [
    ("!=", Operator::Unequal),
    ("<=", Operator::Order(Ordering::Less, true)),
    (">=", Operator::Order(Ordering::Greater, true)),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    ("<", Operator::Order(Ordering::Less, false)),
    (">", Operator::Order(Ordering::Greater, false)),
    ("~", Operator::Contains),
];

/// A test of a tag. It parses from `TAG=VALUE`, or the same with `!=`, `<`, `<=`, `>`, `>=` or `~`
/// (contains). Letter case does not matter, numbers and dates compare as such, and `Player` stands
/// for `White` or `Black`.
#[derive(Clone, Debug)]
pub struct Condition {
    tag: String,
    operator: Operator,
    /// In small letters.
    value: String,
    number: Option<f64>,
    date: Option<Date>,
    decode: Decode,
}

type DecodeFn = dyn Fn(&[u8]) -> String + Send + Sync;

#[derive(Clone)]
struct Decode(Arc<DecodeFn>);

impl fmt::Debug for Decode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Decode")
    }
}

/// Year, month and day, each `None` if it is unknown or left out.
type Date = [Option<i64>; 3];

fn number(text: &[u8]) -> Option<f64> {
    if let Some((whole, _)) = digits::read(text).filter(|&(_, length)| length == text.len()) {
        return Some(whole as f64);
    }
    str::from_utf8(text)
        .ok()
        .filter(|text| text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte)))?
        .parse()
        .ok()
}

fn date(text: &[u8]) -> Option<Date> {
    let (mut date, mut parts) = ([None; 3], text.split(|byte| b".-/".contains(byte)));
    for (index, (slot, part)) in date.iter_mut().zip(parts.by_ref()).enumerate() {
        *slot = digits::read(part).filter(|&(_, length)| length == part.len()).map(|(value, _)| value);
        let fits = if index == 0 { part.len() == 4 } else { part.len() <= 2 };
        (fits && (slot.is_some() || part.iter().all(|&byte| byte == b'?'))).then_some(())?;
    }
    parts.next().is_none().then_some(date)
}

/// Compares as far as `wanted` goes. `None` if that takes a part of `found` that is unknown.
fn compare_dates(found: Date, wanted: Date) -> Option<Ordering> {
    let mut parts = found.into_iter().zip(wanted).map_while(|(found, wanted)| Some((found, wanted?)));
    parts
        .find(|&(found, wanted)| found != Some(wanted))
        .map_or(Some(Ordering::Equal), |(found, wanted)| Some(found?.cmp(&wanted)))
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (tag, rest) = text.split_at(text.find(['!', '<', '>', '=', '~'])?);
            let (value, operator) =
                OPERATORS.iter().find_map(|&(sign, operator)| Some((rest.strip_prefix(sign)?.trim(), operator)))?;
            let (tag, value) = (tag.trim().to_owned(), value.to_lowercase());
            let orders = matches!(operator, Operator::Order(..));
            let malformed = tag.is_empty() || value.starts_with(['<', '>', '=', '~']) || orders && value.is_empty();
            let is_date = tag.to_lowercase().ends_with("date") || value.matches(['.', '-']).count() == 2;
            let date = date(value.as_bytes()).filter(|date| is_date && date[0].is_some());
            let decode = Decode(Arc::new(|bytes| String::from_utf8_lossy(bytes).into_owned()));
            (!malformed).then(|| Self { tag, operator, number: number(value.as_bytes()), date, value, decode })
        };
        parse().ok_or_else(|| {
            Error::Invalid(
                "a test is a tag, one of = != < <= > >= ~ and a value, like 'WhiteElo>=2500' or 'Player~carlsen'"
                    .to_owned(),
            )
        })
    }
}

impl Condition {
    /// Sets how a tag's bytes become the text that is compared. The default reads them as UTF-8.
    #[must_use]
    pub fn decoding(self, decode: impl Fn(&[u8]) -> String + Send + Sync + 'static) -> Self {
        Self { decode: Decode(Arc::new(decode)), ..self }
    }

    /// The tag that it tests, as it was typed.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// Whether it looks at the tag called `name`.
    pub(super) fn concerns(&self, name: &[u8]) -> bool {
        let is = |tag: &str| name.eq_ignore_ascii_case(tag.as_bytes());
        is(&self.tag) || self.tag.eq_ignore_ascii_case("player") && (is("White") || is("Black"))
    }

    /// Whether it holds for a game. `!=` holds wherever `=` does not, so also without the tag.
    pub fn holds(&self, game: &Game) -> bool {
        let mut values =
            game.tags.iter().filter(|tag| self.concerns(game.text(tag.name))).map(|tag| unescape(game.text(tag.value)));
        values.any(|value| self.fits(value.trim_ascii())) != (self.operator == Operator::Unequal)
    }

    fn fits(&self, value: &[u8]) -> bool {
        let lowered = || self.decode.0(value).to_lowercase();
        let ordering = || match (self.date, self.number) {
            (Some(wanted), _) => compare_dates(date(value)?, wanted),
            // Round 3.10 comes after round 3.9.
            (_, Some(_)) if self.tag.eq_ignore_ascii_case("round") => {
                compare_dates(round(value)?, round(self.value.as_bytes())?)
            }
            (_, Some(wanted)) => number(value)?.partial_cmp(&wanted),
            _ => Some(lowered().cmp(&self.value)),
        };
        match self.operator {
            Operator::Contains => lowered().contains(&self.value),
            Operator::Equal | Operator::Unequal => {
                ordering() == Some(Ordering::Equal) || value.eq_ignore_ascii_case(self.value.as_bytes())
            }
            Operator::Order(..) if matches!(value, b"" | b"-" | [b'?', ..]) => false,
            Operator::Order(order, or_equal) => {
                ordering().is_some_and(|found| found == order || or_equal && found.is_eq())
            }
        }
    }
}

fn round(text: &[u8]) -> Option<Date> {
    let mut parts = text.split(|&byte| byte == b'.').map(|part| digits::read(part).map(|(value, _)| value));
    Some([Some(parts.next()??), parts.next().flatten(), parts.next().flatten()])
}
