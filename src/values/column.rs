//! The columns that have one value for each game. Query conditions and tables both take their values from here.

use std::borrow::Cow;
use std::time::Duration;

use shakmaty::fen::Fen;
use shakmaty::{Color, EnPassantMode};

use super::{Date, Opening, Row};
use crate::game::Depth;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    Game,
    /// The value of this tag, or null if it is empty or only question marks.
    Known(&'static str),
    Date,
    Result,
    Rating(Color),
    Plies,
    TimeBase,
    TimeIncrement,
    StartFen,
    FinalFen,
    Problem,
    Pgn,
    Moment,
    RatingChange(Color),
    HasClocks,
    HasEvaluations,
    Source,
    Token,
    Rules,
    BookEco,
    BookOpening,
    Year,
    Month,
}

pub(crate) enum Value<'a> {
    Flag(bool),
    Integer(i64),
    Float(f64),
    /// A date whose month and day are known.
    Date(Date),
    /// A date and the seconds since its midnight, in UTC.
    Moment(Date, u32),
    /// Text that is not decoded yet, and so is in the encoding of the games.
    Bytes(Cow<'a, [u8]>),
    Text(Cow<'a, str>),
}

/// The tags needed to interpret clocks: those that give the time control, the server, and whether a player went
/// berserk.
pub(crate) const TIME_TAGS: &[&str] = &[
    "TimeControl",
    "WhiteTimeControl",
    "BlackTimeControl",
    "Site",
    "Event",
    "Link",
    "BroadcastURL",
    "BroadcastName",
    "StudyName",
    "ChapterURL",
    "WhiteBerserk",
    "BlackBerserk",
];

pub(crate) fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

impl Column {
    pub(crate) const ALL: [(&str, Self); 33] = [
        ("game", Self::Game),
        ("event", Self::Known("Event")),
        ("site", Self::Known("Site")),
        ("round", Self::Known("Round")),
        ("white", Self::Known("White")),
        ("black", Self::Known("Black")),
        ("eco", Self::Known("ECO")),
        ("opening", Self::Known("Opening")),
        ("termination", Self::Known("Termination")),
        ("variant", Self::Known("Variant")),
        ("date", Self::Date),
        ("result", Self::Result),
        ("white_elo", Self::Rating(Color::White)),
        ("black_elo", Self::Rating(Color::Black)),
        ("plies", Self::Plies),
        ("time_base", Self::TimeBase),
        ("time_increment", Self::TimeIncrement),
        ("start_fen", Self::StartFen),
        ("fen", Self::FinalFen),
        ("problem", Self::Problem),
        ("pgn", Self::Pgn),
        ("datetime", Self::Moment),
        ("white_rating_diff", Self::RatingChange(Color::White)),
        ("black_rating_diff", Self::RatingChange(Color::Black)),
        ("has_clocks", Self::HasClocks),
        ("has_evals", Self::HasEvaluations),
        ("source", Self::Source),
        ("token", Self::Token),
        ("rules", Self::Rules),
        ("book_eco", Self::BookEco),
        ("book_opening", Self::BookOpening),
        ("year", Self::Year),
        ("month", Self::Month),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|(known, _)| *known == name).map(|(_, column)| column)
    }

    /// This column's value for a game, or `None` if it is unknown. `Token` always gives `None` here: it needs a codec,
    /// so `query::value` computes it.
    pub(crate) fn value<'a>(self, row: &Row<'a>) -> Option<Value<'a>> {
        let fen = |ply| {
            Some(Value::Text(Fen::from_position(&row.game.position(ply)?, EnPassantMode::Legal).to_string().into()))
        };
        Some(match self {
            Self::Game => Value::Integer(row.number?.get() as i64),
            Self::Known(name) => {
                Value::Bytes(row.game.tag(name).filter(|value| !value.trim_ascii().iter().all(|&byte| byte == b'?'))?)
            }
            Self::Date => Value::Date(row.date().filter(|date| date.day.is_some())?),
            Self::Result => Value::Text(row.result().name().into()),
            Self::Rating(side) => Value::Integer(row.rating(side)?.into()),
            Self::Plies => Value::Integer(row.game.plies.len() as i64),
            Self::TimeBase => Value::Float(seconds(row.time_control()?.base)),
            Self::TimeIncrement => Value::Float(seconds(row.time_control()?.increment)),
            Self::StartFen => fen(0)?,
            Self::FinalFen => fen(row.game.plies.len())?,
            Self::Problem => Value::Text(row.game.problem()?.to_string().into()),
            Self::Pgn => Value::Bytes(row.text?.into()),
            Self::Moment => row.moment().map(|(date, time)| Value::Moment(date, time))?,
            Self::RatingChange(_) => {
                let change: i32 = str::from_utf8(row.game.value(self.tags()[0])?).ok()?.trim().parse().ok()?;
                Value::Integer(change.into())
            }
            Self::HasClocks => Value::Flag(row.has_clocks()),
            Self::HasEvaluations => Value::Flag(row.has_scores()),
            Self::Rules => Value::Text(row.game.start.rules_name()?.into()),
            Self::Source => Value::Text(row.source?.into()),
            Self::BookEco => Value::Text(Opening::of(row.game)?.eco.into()),
            Self::BookOpening => Value::Text(Opening::of(row.game)?.name.into()),
            Self::Year => Value::Integer(row.date()?.year.into()),
            Self::Month => {
                let date = row.date()?;
                Value::Text(format!("{:04}-{:02}", date.year, date.month?).into())
            }
            Self::Token => return None,
        })
    }

    /// How much of a game may have to be decoded for this column.
    pub(crate) fn depth(self) -> Depth {
        match self {
            Self::Pgn => Depth::Text,
            Self::HasClocks | Self::HasEvaluations | Self::Problem | Self::TimeBase | Self::TimeIncrement => {
                Depth::Remarks
            }
            Self::FinalFen | Self::Token | Self::BookEco | Self::BookOpening => Depth::Mainline,
            Self::Result | Self::Plies | Self::StartFen | Self::Rules => Depth::Shapes,
            Self::Game
            | Self::Known(_)
            | Self::Date
            | Self::Rating(_)
            | Self::Moment
            | Self::RatingChange(_)
            | Self::Year
            | Self::Month
            | Self::Source => Depth::Tags,
        }
    }

    /// The tags that this column is computed from, besides those that set the start position.
    pub(crate) fn tags(&self) -> &[&'static str] {
        match self {
            Self::Known(name) => std::slice::from_ref(name),
            Self::Date | Self::Year | Self::Month => &["Date", "UTCDate"],
            Self::Result => &["Result"],
            Self::Rating(side) => side.fold_wb(&["WhiteElo"], &["BlackElo"]),
            Self::TimeBase | Self::TimeIncrement | Self::HasClocks => TIME_TAGS,
            Self::Moment => &["UTCDate", "UTCTime"],
            Self::RatingChange(side) => side.fold_wb(&["WhiteRatingDiff"], &["BlackRatingDiff"]),
            Self::HasEvaluations => &["ScaleFactor"],
            Self::Token => &["Result", "Variant", "FEN", "SetUp"],
            _ => &[],
        }
    }

    /// Whether this column depends on the whole mainline, and so is wrong for a game whose moves could not all be read.
    pub(crate) fn uses_moves(self) -> bool {
        matches!(self, Self::Plies | Self::FinalFen | Self::Token | Self::BookEco | Self::BookOpening)
    }
}
