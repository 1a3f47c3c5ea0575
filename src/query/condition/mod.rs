//! A test of one tag or column, such as `WhiteElo>=2500`.

mod among;
mod mirror;
mod plies;

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::Comparison;
use super::experience::Experience;
use super::operand::{Operand, Unreadable};
use crate::duplicates::Name;
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::game::{Depth, Game, unescape};
use crate::parallel::locked;
use crate::values::{Column, PlyColumn, Row, TIME_TAGS, Value, as_typed, is_unknown};
use crate::warning::{Warning, WarningKind};

pub(super) const CUT_SHORT: &str = "some of its moves could not be read";

/// A test of a tag, or of a column of `docs/tables.md`. It parses from `NAME=VALUE`, or the same with `!=`, `<`, `<=`,
/// `>`, `>=`, `~` (contains) or `!~`. Letter case does not matter in values, and for `~` neither do accents. Numbers,
/// ratings, dates, time controls and results compare as such. `Player` stands for `White` or `Black`.
///
/// ```
/// use plypack::{Comparison, Condition, Game};
///
/// let game = Game::from_pgn(b"[TimeControl \"600+5\"]\n\n1. e4 1/2")?;
/// assert!(Condition::new("TimeControl", Comparison::AtLeast, 300).holds(&game));
/// assert!("time_increment=5".parse::<Condition>()?.holds(&game));
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone)]
pub struct Condition {
    name: String,
    subject: Subject,
    comparison: Comparison,
    given: String,
    /// The given value as [`fold`] normalises it for comparing. A search for a player may have a second spelling, with
    /// the surname first.
    folded: Vec<String>,
    /// In a search for a player, the name that other spellings must fit.
    player: Option<Name>,
    /// The given value, parsed. The error says why the test can never match.
    operand: Result<Operand, &'static str>,
    /// Whether it tests the game's mirror image, as within `either(…)`.
    is_mirrored: bool,
    encoding: Encoding,
    experience: Arc<Experience>,
}

/// What is tested.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    /// Any tag of the test's name.
    Tag,
    Player,
    /// `Date`, or `UTCDate` if that is more complete. Unlike in a table, the date may be known only in part.
    Date,
    /// The game's time control, in a test with `<`, `<=`, `>` or `>=`.
    TimeControl,
    Column(Column),
    /// A column of a ply, which only a `PlyFilter` can test.
    Ply(PlyColumn),
}

fn fold(text: &str, comparison: Comparison) -> String {
    match text.is_ascii() {
        _ if comparison.searches() => as_typed(text),
        true => text.to_ascii_lowercase(),
        false => text.to_lowercase().nfc().collect(),
    }
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && !text.contains(|letter: char| letter.is_whitespace() || "()!<>=~'\"".contains(letter))
}

/// Whether a test looks like several, which take a [`Filter`](crate::Filter).
fn joins_tests(name: &str, value: &str) -> bool {
    let starts_test = |rest: &str| {
        let rest = rest.trim_start_matches([' ', '(']);
        let after = rest
            .strip_prefix("not ")
            .unwrap_or(rest)
            .trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        after.len() < rest.len() && Comparison::parse(after.trim_start()).is_some()
            || ["has(", "moves(", "position(", "material(", "pattern(", "any(", "either("]
                .iter()
                .any(|test| rest.starts_with(test))
    };
    [" and ", " or ", "&&", "||", " & ", " | "].iter().any(|joint| value.split(joint).skip(1).any(starts_test))
        || name.contains('(')
        || name.starts_with("not ")
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (name, rest) = text.split_at(text.find(['!', '<', '>', '=', '~'])?);
            let (comparison, value) = Comparison::parse(rest)?;
            let name = name.trim();
            let value = value.trim();
            let malformed =
                name.is_empty() || value.starts_with(['<', '>', '=', '~']) || comparison.orders() && value.is_empty();
            (!malformed).then(|| Self::new(name, comparison, value))
        };
        let form = "a test is a tag, one of = != < <= > >= ~ !~ and a value, like 'WhiteElo>=2500' or 'Player~carlsen'";
        let presence = text.trim().strip_prefix("has(").and_then(|rest| rest.strip_suffix(')')).map(str::trim);
        if let Some(name) = presence.filter(|name| is_name(name)) {
            return Ok(Self::new(name, Comparison::Equal, "0").for_any_value());
        }
        let condition = parse().ok_or_else(|| Error::Invalid(form.to_owned()))?;
        if joins_tests(&condition.name.to_lowercase(), &condition.given.to_lowercase()) {
            let advice = "this looks like several tests; to join tests, or for any(…) and the like, use --filter 'WhiteElo>=2500 and BlackElo>=2500'";
            return Err(Error::Invalid(advice.to_owned()));
        }
        condition.checked()
    }
}

impl Condition {
    /// A test against a number, a text, a [`Date`](crate::Date) or a [`GameResult`](crate::GameResult). If its value
    /// can never match, [`Self::warnings`] says so.
    pub fn new(tag: impl Into<String>, comparison: Comparison, value: impl fmt::Display) -> Self {
        let name = tag.into();
        let given = value.to_string();
        let small = name.to_ascii_lowercase();
        // The name of a common tag means the column only in small letters.
        let column = Column::named(&small).filter(|column| {
            let is_common_tag = matches!(
                column,
                Column::Known(_)
                    | Column::FinalFen
                    | Column::Game
                    | Column::Moment
                    | Column::Rules
                    | Column::Source
                    | Column::Token
                    | Column::Year
                    | Column::Month
            );
            *column != Column::Date && (name == small || !is_common_tag)
        });
        let column =
            column.filter(|&column| column != Column::Result || name == small || !is_unknown(given.as_bytes()));
        let subject = match (column, small.as_str()) {
            (Some(column), _) => Subject::Column(column),
            (_, "player") => Subject::Player,
            (_, "date") => Subject::Date,
            (_, "timecontrol") if comparison.orders() => Subject::TimeControl,
            _ => Subject::Tag,
        };
        let seeks_player = comparison.searches() && ["player", "white", "black"].contains(&small.as_str());
        let player = seeks_player.then(|| Name::new(given.as_bytes(), Encoding::default())).flatten();
        let surname_first = given.rsplit_once(' ').filter(|_| seeks_player && !given.contains(','));
        let spellings = [given.clone()].into_iter().chain(surname_first.map(|(first, last)| format!("{last},{first}")));
        let folded = spellings.map(|spelling| fold(&spelling, comparison)).collect();
        let operand = Operand::new(&name, column, comparison, &given);
        Self {
            name,
            subject,
            comparison,
            given,
            folded,
            player,
            operand,
            is_mirrored: false,
            encoding: Encoding::default(),
            experience: Arc::default(),
        }
    }

    /// Makes it the test `has(NAME)`, which holds where the value is there and does not say that it is unknown.
    pub(super) fn for_any_value(self) -> Self {
        Self { operand: Ok(Operand::Known), comparison: Comparison::Equal, ..self }
    }

    /// Fails if its value can never match.
    pub(super) fn checked(self) -> Result<Self> {
        match self.operand {
            Err(why) => Err(Error::Invalid(format!("the test {self} makes no sense: {why}"))),
            Ok(_) => Ok(self),
        }
    }

    /// Sets the encoding of the tags' bytes. The default is UTF-8.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// A copy that adds nothing to this test's warnings, for going over games that the test has seen already.
    pub(crate) fn silenced(&self) -> Self {
        Self { experience: Arc::default(), ..self.clone() }
    }

    /// A copy that collects unreadable and doubtful values apart from this test, so that they add nothing to its
    /// warnings. Whether it has matched is still shared.
    pub(super) fn on_trial(&self) -> Self {
        Self { experience: Arc::new(self.experience.branch()), ..self.clone() }
    }

    pub(super) fn has_met_odd_values(&self) -> bool {
        !self.experience.warnings("").is_empty()
    }

    /// Whether games with the same tags have the same answer.
    pub(super) fn reads_only_tags(&self) -> bool {
        self.subject != Subject::Column(Column::Game)
    }

    /// Whether it is a test of `Player` that matches certain players, which means any operator but `!=` and `!~`.
    pub(crate) fn picks_players(&self) -> bool {
        self.subject == Subject::Player && !self.comparison.is_negated()
    }

    /// Whether the value of the game's tag `name` matches the test's value. The negation of `!=` and `!~` is not
    /// applied.
    pub(crate) fn fits_tag(&self, game: &Game, name: &str) -> bool {
        let fits = |operand| game.tag(name).is_some_and(|value| self.fits(operand, value.trim_ascii(), self.encoding));
        self.operand.as_ref().is_ok_and(fits)
    }

    /// The tag or column that it tests, as it was typed.
    pub fn tag(&self) -> &str {
        &self.name
    }

    /// What a user should be told of the values that this test and its clones have met so far.
    pub fn warnings(&self) -> Vec<Warning> {
        let is_pattern = matches!(self.operand, Ok(Operand::Text))
            && self.given.len() > 1
            && (self.given.contains(['*', '%', '|', '^', '$', '\\'])
                || self.given.contains('?') && !is_unknown(self.given.as_bytes()));
        let pattern = "there are no wildcards or regular expressions; ~ finds a part of a text";
        let suspicion = match &self.operand {
            Ok(Operand::Among(_, keys)) if !keys.is_empty() => {
                Some("a list has one whole value a line, and no other column")
            }
            _ => is_pattern.then_some(pattern),
        };
        let hopeless = self.operand.as_ref().err().copied().or(suspicion.filter(|_| self.experience.only_missed()));
        let hopeless = hopeless.map(|why| WarningKind::HopelessTest(self.to_string(), why.to_owned()));
        self.experience.warnings(&self.to_string()).into_iter().chain(hopeless).map(Warning::new).collect()
    }

    /// Whether the test holds for a game, or else the reason why that is uncertain. An edit changes only games for
    /// which it is certain.
    pub(super) fn holds_surely(&self, row: &Row) -> Result<bool, &'static str> {
        let trial = self.silenced();
        let holds = trial.holds_for(row);
        let is_unread = |column: Column| {
            let says_something = |value: &[u8]| !is_unknown(value) && value.trim_ascii() != b"0";
            matches!(column, Column::Rating(_) | Column::RatingChange(_) | Column::Moment)
                && column.value(row).is_none()
                && column.tags().iter().all(|tag| row.game.value(tag).is_some_and(says_something))
        };
        match self.subject {
            _ if self.uses_moves() && row.game.is_cut_short() => Err(CUT_SHORT),
            _ if holds != self.comparison.is_negated() || matches!(self.operand, Ok(Operand::Known)) => Ok(holds),
            _ if self.name.eq_ignore_ascii_case("Variant") && row.game.value("Variant").is_none() => {
                Err("it has no Variant tag, as is usual for ordinary chess; test the column rules instead")
            }
            Subject::Column(Column::Result) => Ok(holds),
            Subject::Column(column) if is_unread(column) => Err("the tested value could not be read"),
            _ if trial.has_met_odd_values() => Err("the tested value could not be read"),
            _ => Ok(holds),
        }
    }

    /// Whether it looks at the tag called `name`.
    pub(crate) fn concerns(&self, name: &[u8]) -> bool {
        let is = |tag: &&str| name.eq_ignore_ascii_case(tag.as_bytes());
        match &self.subject {
            Subject::Tag => is(&self.name.as_str()),
            Subject::Player => ["White", "Black", "Player"].iter().any(is),
            Subject::Date => Column::Date.tags().iter().any(is),
            Subject::TimeControl => TIME_TAGS.iter().any(is),
            Subject::Column(column) => column.tags().iter().any(is),
            Subject::Ply(column) => column.tags().iter().any(is),
        }
    }

    /// If this tests a column that is read from one tag, a test that names that tag. It serves only for the warning
    /// that no game has the tag.
    pub(super) fn of_its_tag(&self) -> Option<Self> {
        let Subject::Column(column) = self.subject else { return None };
        let is_of_one_tag = matches!(
            column,
            Column::Known(_)
                | Column::Rating(_)
                | Column::RatingChange(_)
                | Column::TimeBase
                | Column::TimeIncrement
                | Column::Moment
        );
        is_of_one_tag.then(|| Self::new(column.tags()[0], Comparison::Contains, "?"))
    }

    /// Whether it is `has(NAME)`.
    pub(crate) fn tests_presence(&self) -> bool {
        matches!(self.operand, Ok(Operand::Known))
    }

    /// Whether it names a tag, and so is probably mistyped if no game has that tag.
    pub(crate) fn names_a_tag(&self) -> bool {
        !matches!(self.subject, Subject::Column(_) | Subject::Ply(_))
    }

    pub(super) fn uses_moves(&self) -> bool {
        matches!(self.subject, Subject::Column(column) if column.uses_moves())
    }

    /// How much of a game may have to be decoded for this test.
    pub(crate) fn depth(&self) -> Depth {
        match self.subject {
            Subject::Column(column) => column.depth(),
            Subject::Ply(column) => column.depth(),
            Subject::TimeControl => Column::TimeBase.depth(),
            _ => Depth::Tags,
        }
    }

    /// Whether it holds for a game. A game by itself lacks the columns `game`, `pgn` and `source`.
    pub fn holds(&self, game: &Game) -> bool {
        self.holds_for(&game.row())
    }

    /// Whether the test holds. `None` if it needs more of the game than `decoded`.
    pub(super) fn decide(&self, row: &Row, decoded: Depth) -> Option<bool> {
        let is_of_time =
            matches!(self.subject, Subject::TimeControl | Subject::Column(Column::TimeBase | Column::TimeIncrement));
        (self.depth() <= decoded || is_of_time && !row.time_control_needs_clocks()).then(|| self.holds_for(row))
    }

    pub(super) fn holds_for(&self, row: &Row) -> bool {
        let fits = self.operand.as_ref().is_ok_and(|operand| self.fits_game(operand, row));
        self.take_doubts(row);
        self.experience.note(fits);
        fits != self.comparison.is_negated()
    }

    /// Keeps the doubts that have come up about a game's values, for this test's warnings.
    fn take_doubts(&self, row: &Row) {
        let doubts = row.doubts.take();
        if !doubts.is_empty() {
            locked(&self.experience.doubts).add(doubts, row.number);
        }
    }

    fn fits_game(&self, operand: &Operand, row: &Row) -> bool {
        let game = row.game;
        let fits = |value: &[u8]| self.fits(operand, value.trim_ascii(), self.encoding);
        let accepts = |ordering: Option<_>| ordering.is_some_and(|ordering| self.comparison.accepts(ordering));
        match self.subject {
            Subject::Tag => game.values(&self.name).any(|value| fits(&unescape(value))),
            Subject::Player => ["White", "Black", "Player"]
                .iter()
                .flat_map(|name| game.values(name))
                .any(|value| fits(&unescape(value))),
            Subject::Date if self.comparison.searches() => {
                let with_hyphens = || row.date().map(|date| date.to_string().replace('.', "-"));
                row.date_tag().is_some_and(fits) || with_hyphens().is_some_and(|date| fits(date.as_bytes()))
            }
            Subject::Date => row.date_tag().is_some_and(fits),
            Subject::TimeControl => accepts(row.time_control().and_then(|control| operand.compare_control(control))),
            Subject::Column(column) => super::value(column, row).is_some_and(|value| self.fits_value(operand, value)),
            Subject::Ply(_) => false,
        }
    }

    fn fits_value(&self, operand: &Operand, value: Value) -> bool {
        let fits = |value: &[u8]| self.fits(operand, value.trim_ascii(), self.encoding);
        let accepts = |ordering: Option<_>| ordering.is_some_and(|ordering| self.comparison.accepts(ordering));
        match (if self.is_mirrored { self.mirrored_value(value) } else { value }, operand) {
            (Value::Flag(_), Operand::Known) => true,
            (Value::Text(found), Operand::Known) => !found.is_empty() && found != "*",
            (Value::Flag(found), _) => matches!(operand, Operand::Flag(wanted) if found == *wanted),
            (Value::Integer(found), Operand::Number(wanted)) => accepts((found as f64).partial_cmp(wanted)),
            (Value::Float(found), Operand::Number(wanted)) => accepts(found.partial_cmp(wanted)),
            (Value::Date(found), Operand::Date(wanted)) => accepts(found.compare(*wanted)),
            (Value::Moment(date, time), Operand::Moment(wanted, wanted_time)) => {
                let by_time = wanted_time.map_or(Ordering::Equal, |(wanted, unit)| (time / unit).cmp(&(wanted / unit)));
                accepts(date.compare(*wanted).map(|by_date| by_date.then(by_time)))
            }
            (Value::Text(found), Operand::Exact | Operand::San(_)) if self.comparison.searches() => {
                found.contains(&self.given)
            }
            (Value::Text(found), Operand::Exact | Operand::San(_)) => accepts(Some((*found).cmp(&self.given))),
            (Value::Integer(found), _) => fits(found.to_string().as_bytes()),
            (Value::Float(found), _) => fits(format!("{found:?}").as_bytes()),
            (Value::Date(found) | Value::Moment(found, _), _) => fits(found.to_string().replace('.', "-").as_bytes()),
            (Value::Bytes(found), _) => fits(&found),
            (Value::Text(found), _) => self.fits(operand, found.as_bytes(), Encoding::default()),
        }
    }

    fn fits(&self, operand: &Operand, value: &[u8], encoding: Encoding) -> bool {
        let folded = || {
            let (text, misfit) = encoding.decode(value);
            if misfit {
                self.experience.other_encoding.add(&text);
            }
            fold(&text, self.comparison)
        };
        let orders = self.comparison.orders();
        let is_text = matches!(operand, Operand::Text);
        let ordering = if matches!(operand, Operand::Known) {
            return !is_unknown(value);
        } else if let Operand::Among(kind, keys) = operand {
            return kind.key(value, folded).is_some_and(|key| keys.contains(&key));
        } else if self.comparison.searches() {
            let found = folded();
            let is_the_player = |player: &Name| player.has_a_word_in(&found) && player.finds(value, encoding);
            return self.folded.iter().any(|wanted| found.contains(wanted))
                || self.player.as_ref().is_some_and(is_the_player);
        } else if orders && (value.iter().all(|&byte| byte == b'-') || is_text && value.starts_with(b"?")) {
            None
        } else if !orders && value.eq_ignore_ascii_case(self.given.as_bytes()) {
            return true;
        } else if is_text {
            (orders || !value.is_ascii() || !self.given.is_ascii()).then(|| folded().cmp(&self.folded[0]))
        } else {
            operand.compare(value).unwrap_or_else(|Unreadable| {
                if !is_unknown(value) && (orders || !matches!(operand, Operand::Decimal(_) | Operand::Round(_))) {
                    self.experience.unreadable.add(&encoding.decode(value).0);
                }
                None
            })
        };
        ordering.is_some_and(|ordering| self.comparison.accepts(ordering))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.operand {
            Ok(Operand::Known) => write!(out, "has({})", self.name),
            Ok(Operand::Among(..)) => write!(out, "{}=(one of a list)", self.name),
            _ => write!(out, "{}{}{}", self.name, self.comparison.sign(), self.given),
        }
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Condition").field(&self.to_string()).finish()
    }
}
