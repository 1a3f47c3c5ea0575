//! A test of one tag, such as `WhiteElo>=2500`.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex};

use unicode_normalization::UnicodeNormalization;

use super::operand::{Operand, Unreadable};
use crate::archive::WarningKind;
use crate::columns::{Depth, FINAL_POSITION_TAG};
use crate::game::{Game, unescape};
use crate::parallel::locked;
use crate::values::is_unknown;
use crate::{Encoding, Error, Result, Warning};

/// How a [`Condition`] compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparison {
    /// `=`
    Equal,
    /// `!=`, which holds wherever `=` does not, so also without the tag.
    Unequal,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
    /// `~`
    Contains,
    /// `!~`, which holds wherever `~` does not.
    Lacks,
}

/// Longer signs before their beginnings.
pub(super) const SIGNS: [(&str, Comparison); 9] = {
    use Comparison::*;
    [
        ("!=", Unequal),
        ("!~", Lacks),
        ("<=", AtMost),
        (">=", AtLeast),
        ("=", Equal),
        ("==", Equal),
        ("<", Less),
        (">", Greater),
        ("~", Contains),
    ]
};

impl Comparison {
    /// The one that `text` starts with, and what follows it.
    pub(super) fn parse(text: &str) -> Option<(Self, &str)> {
        SIGNS
            .iter()
            .filter_map(|&(sign, comparison)| Some((comparison, text.strip_prefix(sign)?)))
            .min_by_key(|(_, rest)| rest.len())
    }

    pub(super) fn orders(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }

    fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
            _ => ordering.is_eq(),
        }
    }
}

/// A test of a tag. It parses from `TAG=VALUE`, or the same with `!=`, `<`, `<=`, `>`, `>=`, `~`
/// (contains) or `!~`. Letter case and the composing of accents do not matter. Numbers, ratings,
/// dates, time controls and results compare as such. `Player` stands for `White` or `Black`.
///
/// ```
/// use plypack::{Comparison, Condition, Game};
///
/// let game = Game::from_pgn(b"[TimeControl \"600+5\"]\n\n1. e4 1/2")?;
/// assert!(Condition::new("TimeControl", Comparison::AtLeast, 300).holds(&game));
/// assert!("Result=1/2-1/2".parse::<Condition>()?.holds(&game));
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone)]
pub struct Condition {
    tag: String,
    comparison: Comparison,
    /// As it was given, and as [`fold`] makes it.
    given: String,
    value: String,
    pub(super) operand: Operand,
    encoding: Encoding,
    misreadings: Arc<Mutex<Misreadings>>,
}

/// How many values there were of each kind, and the first of them in the alphabet, whatever the threads.
#[derive(Default)]
struct Misreadings {
    unreadable: (u64, Option<String>),
    other_encoding: (u64, Option<String>),
}

fn tally((count, example): &mut (u64, Option<String>), value: &str) {
    const LONGEST_EXAMPLE: usize = 60;
    *count += 1;
    *example = example.take().into_iter().chain([value.chars().take(LONGEST_EXAMPLE).collect()]).min();
}

fn fold(text: &str) -> String {
    text.to_lowercase().nfc().collect()
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (tag, rest) = text.split_at(text.find(['!', '<', '>', '=', '~'])?);
            let (comparison, value) = Comparison::parse(rest)?;
            let (tag, value) = (tag.trim(), value.trim());
            let malformed =
                tag.is_empty() || value.starts_with(['<', '>', '=', '~']) || comparison.orders() && value.is_empty();
            (!malformed).then(|| Self::new(tag, comparison, value))
        };
        parse().ok_or_else(|| {
            Error::Invalid(
                "a test is a tag, one of = != < <= > >= ~ !~ and a value, like 'WhiteElo>=2500' or 'Player~carlsen'"
                    .to_owned(),
            )
        })
    }
}

impl Condition {
    /// A test against a number, a text, a [`Date`](crate::Date) or a [`GameResult`](crate::GameResult).
    pub fn new(tag: impl Into<String>, comparison: Comparison, value: impl fmt::Display) -> Self {
        let (tag, given) = (tag.into(), value.to_string());
        let (operand, encoding) = (Operand::new(&tag, comparison, &given), Encoding::default());
        Self { tag, comparison, value: fold(&given), given, operand, encoding, misreadings: Arc::default() }
    }

    /// Sets the encoding of the tags' bytes. The default is UTF-8.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// A copy whose misreadings are not counted, for games that it has met already.
    pub(super) fn silenced(&self) -> Self {
        Self { misreadings: Arc::default(), ..self.clone() }
    }

    /// The tag that it tests, as it was typed.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// Why it is probably not what its author meant, if it is not: it looks like several tests, which
    /// take a [`Filter`](crate::Filter), or it orders numbers by a word.
    pub fn doubt(&self) -> Option<&'static str> {
        let starts_test = |rest: &str| {
            let rest = rest.trim_start_matches([' ', '(']);
            let after = rest
                .strip_prefix("not ")
                .unwrap_or(rest)
                .trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
            after.len() < rest.len() && Comparison::parse(after.trim_start()).is_some()
                || ["moves(", "position(", "material(", "pattern("].iter().any(|test| rest.starts_with(test))
        };
        let joins = [" and ", " or ", "&&", "||", " & ", " | "]
            .iter()
            .any(|joint| self.value.split(joint).skip(1).any(starts_test));
        let tag = self.tag.to_ascii_lowercase();
        if joins || tag.starts_with('(') || tag.starts_with("not ") {
            Some("looks like several tests")
        } else {
            self.orders_numbers_by_a_word().then_some("orders numbers by a word")
        }
    }

    pub(super) fn orders_numbers_by_a_word(&self) -> bool {
        let tag = self.tag.to_ascii_lowercase();
        let is_numeric = Operand::is_rating(&tag)
            || ["plies", "plycount", "time_base", "time_increment", "timecontrol", "date", "ratingdiff"]
                .iter()
                .any(|ending| tag.ends_with(ending));
        is_numeric && self.comparison.orders() && matches!(self.operand, Operand::Text)
    }

    /// What a user should be told of the values that this test and its clones have met so far.
    pub fn warnings(&self) -> Vec<Warning> {
        let Misreadings { unreadable, other_encoding } = &*locked(&self.misreadings);
        let warning = |kind: fn(String, u64, String) -> WarningKind, (count, example): &(u64, Option<String>)| {
            example.clone().map(|example| Warning::new(kind(self.to_string(), *count, example)))
        };
        [warning(WarningKind::UnreadValues, unreadable), warning(WarningKind::OtherEncoding, other_encoding)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Whether it looks at the tag called `name`.
    pub(crate) fn concerns(&self, name: &[u8]) -> bool {
        let is = |tag: &str| name.eq_ignore_ascii_case(tag.as_bytes());
        is(self.operand.tag().unwrap_or(&self.tag))
            || self.tag.eq_ignore_ascii_case("player") && (is("White") || is("Black"))
    }

    /// How much of a game it takes.
    pub(crate) fn depth(&self) -> Depth {
        match self.operand {
            _ if self.concerns(FINAL_POSITION_TAG.as_bytes()) => Depth::Mainline,
            Operand::Result(_) | Operand::Plies(_) => Depth::Shapes,
            _ => Depth::Tags,
        }
    }

    /// Whether it holds for a game.
    pub fn holds(&self, game: &Game) -> bool {
        let mut values =
            game.tags.iter().filter(|tag| self.concerns(game.text(tag.name))).map(|tag| unescape(game.text(tag.value)));
        let fits = match self.operand {
            Operand::Result(wanted) => game.outcome() == wanted,
            Operand::Plies(wanted) => {
                (game.plies.len() as f64).partial_cmp(&wanted).is_some_and(|ordering| self.comparison.accepts(ordering))
            }
            _ => values.any(|value| self.fits(value.trim_ascii())),
        };
        fits != matches!(self.comparison, Comparison::Unequal | Comparison::Lacks)
    }

    fn folded<'a>(&self, value: &'a [u8]) -> Cow<'a, str> {
        if let Some(text) = str::from_utf8(value).ok().filter(|text| text.is_ascii()) {
            return if value.iter().any(u8::is_ascii_uppercase) {
                text.to_ascii_lowercase().into()
            } else {
                text.into()
            };
        }
        let (text, misfit) = self.encoding.decode(value);
        if misfit {
            tally(&mut locked(&self.misreadings).other_encoding, &text);
        }
        fold(&text).into()
    }

    fn fits(&self, value: &[u8]) -> bool {
        if matches!(self.comparison, Comparison::Contains | Comparison::Lacks) {
            return self.folded(value).contains(&self.value);
        }
        if self.comparison.orders()
            && (value.iter().all(|&byte| byte == b'-')
                || value.starts_with(b"?") && matches!(self.operand, Operand::Text))
        {
            return false;
        }
        let ordering = match self.operand.compare(value) {
            _ if !self.comparison.orders()
                && self.operand.tag().is_none()
                && value.eq_ignore_ascii_case(self.value.as_bytes()) =>
            {
                return true;
            }
            _ if matches!(self.operand, Operand::Text) => Some((*self.folded(value)).cmp(&self.value)),
            Err(Unreadable)
                if !is_unknown(value)
                    && (self.comparison.orders()
                        || !matches!(self.operand, Operand::Number(_) | Operand::Round(_))) =>
            {
                tally(&mut locked(&self.misreadings).unreadable, &self.encoding.decode(value).0);
                None
            }
            ordering => ordering.ok().flatten(),
        };
        ordering.is_some_and(|ordering| self.comparison.accepts(ordering))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = SIGNS.iter().find(|(_, comparison)| *comparison == self.comparison).map_or("", |(sign, _)| sign);
        write!(out, "{}{sign}{}", self.tag, self.given)
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Condition").field(&self.to_string()).finish()
    }
}
