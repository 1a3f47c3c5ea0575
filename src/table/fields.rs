//! The columns that a table may have: their names and types, and how much of a game each takes.

use std::sync::Arc;

use arrow_schema::{DataType, Field as ArrowField};
use shakmaty::Color;

use super::Per;
use crate::columns::{Depth, FINAL_POSITION_TAG};
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Field {
    Game,
    /// A tag that is null where it says that it is unknown.
    Known(&'static str),
    /// A tag as it is written.
    Tag(String),
    Tags,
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
    /// A row for each ply, or a list of them.
    Ply(PlyField),
    List(PlyField),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PlyField {
    Number,
    Move,
    San,
    FromSquare,
    ToSquare,
    Fen,
    Board,
    Turn,
    Castling,
    EnPassant,
    Clock,
    Spent,
    Centipawns,
    Mate,
}

const OF_GAMES: [(&str, Field); 27] = [
    ("game", Field::Game),
    ("event", Field::Known("Event")),
    ("site", Field::Known("Site")),
    ("round", Field::Known("Round")),
    ("white", Field::Known("White")),
    ("black", Field::Known("Black")),
    ("eco", Field::Known("ECO")),
    ("opening", Field::Known("Opening")),
    ("termination", Field::Known("Termination")),
    ("variant", Field::Known("Variant")),
    ("date", Field::Date),
    ("result", Field::Result),
    ("white_elo", Field::Rating(Color::White)),
    ("black_elo", Field::Rating(Color::Black)),
    ("plies", Field::Plies),
    ("time_base", Field::TimeBase),
    ("time_increment", Field::TimeIncrement),
    ("moves", Field::List(PlyField::Move)),
    ("san", Field::List(PlyField::San)),
    ("clocks", Field::List(PlyField::Clock)),
    ("centipawns", Field::List(PlyField::Centipawns)),
    ("mates", Field::List(PlyField::Mate)),
    ("start_fen", Field::StartFen),
    ("fen", Field::FinalFen),
    ("problem", Field::Problem),
    ("pgn", Field::Pgn),
    ("tags", Field::Tags),
];

const OF_PLIES: [(&str, PlyField); 14] = [
    ("ply", PlyField::Number),
    ("move", PlyField::Move),
    ("san", PlyField::San),
    ("from_square", PlyField::FromSquare),
    ("to_square", PlyField::ToSquare),
    ("fen", PlyField::Fen),
    ("board", PlyField::Board),
    ("turn", PlyField::Turn),
    ("castling", PlyField::Castling),
    ("en_passant", PlyField::EnPassant),
    ("clock", PlyField::Clock),
    ("spent", PlyField::Spent),
    ("centipawns", PlyField::Centipawns),
    ("mate", PlyField::Mate),
];

/// The columns of a table for which none are named.
pub(super) fn usual(per: Per) -> Vec<(String, Field)> {
    let of_game = OF_GAMES.into_iter().map(|(name, field)| (name.to_owned(), field));
    let of_ply = |name: &str| Some((name.to_owned(), Field::named(name, per).ok()?));
    match per {
        Per::Game => of_game.take_while(|(name, _)| name != "san").collect(),
        Per::Ply => ["game", "ply", "fen", "move", "san", "clock", "centipawns", "mate"]
            .into_iter()
            .filter_map(of_ply)
            .collect(),
    }
}

impl Field {
    pub(super) fn named(name: &str, per: Per) -> Result<Self> {
        let of_game = OF_GAMES.into_iter().find(|(known, _)| *known == name).map(|(_, field)| field);
        let of_ply = OF_PLIES.into_iter().find(|(known, _)| *known == name).map(|(_, field)| Self::Ply(field));
        match (per, of_game, of_ply) {
            (Per::Ply, _, Some(field)) => Ok(field),
            (Per::Ply, Some(Self::List(_)), _) => {
                Err(Error::Invalid(format!("{name} is a list, and a column only of a table of games")))
            }
            (_, Some(field), _) => Ok(field),
            (_, None, Some(_)) => Err(Error::Invalid(format!("{name} is a column only of a table with a row per ply"))),
            _ if name.is_empty() => Err(Error::Invalid("a field's name is empty".to_owned())),
            _ => Ok(Self::Tag(name.to_owned())),
        }
    }

    pub(super) fn in_arrow(&self, name: &str) -> ArrowField {
        let data_type = match self {
            Self::Game => DataType::UInt64,
            Self::Date => DataType::Date32,
            Self::Rating(_) | Self::Plies => DataType::Int32,
            Self::TimeBase | Self::TimeIncrement => DataType::Float64,
            Self::Ply(field) => field.data_type(),
            Self::List(field) => DataType::new_list(field.data_type(), true),
            Self::Tags => {
                let pair = [("key", false), ("value", true)]
                    .map(|(name, nullable)| ArrowField::new(name, DataType::Utf8, nullable));
                DataType::Map(Arc::new(ArrowField::new_struct("entries", pair.to_vec(), false)), false)
            }
            _ => DataType::Utf8,
        };
        let is_always_known = matches!(
            self,
            Self::Game
                | Self::Plies
                | Self::Ply(PlyField::Number | PlyField::Board | PlyField::Turn | PlyField::Castling)
        );
        ArrowField::new(name, data_type, !is_always_known)
    }

    pub(super) fn depth(&self) -> Depth {
        match self {
            Self::Pgn => Depth::Text,
            Self::Problem => Depth::Annotations,
            Self::Ply(field) | Self::List(field) if field.is_reading() => Depth::Annotations,
            Self::Result | Self::Plies | Self::StartFen | Self::Ply(PlyField::Number | PlyField::Turn) => Depth::Shapes,
            Self::Tag(name) if name.eq_ignore_ascii_case(FINAL_POSITION_TAG) => Depth::Mainline,
            Self::FinalFen | Self::Tags | Self::Ply(_) | Self::List(_) => Depth::Mainline,
            _ => Depth::Tags,
        }
    }

    pub(super) fn uses_moves(&self) -> bool {
        matches!(self, Self::Plies | Self::FinalFen | Self::Ply(_) | Self::List(_))
    }

    /// The tags that it is read from. `None` for all.
    pub(super) fn tags(&self) -> Option<Vec<&str>> {
        Some(match self {
            Self::Tags => return None,
            Self::Known(name) => vec![name],
            Self::Tag(name) => vec![name],
            Self::Date => vec!["Date", "UTCDate"],
            Self::Result => vec!["Result"],
            Self::Rating(color) => vec![color.fold_wb("WhiteElo", "BlackElo")],
            Self::TimeBase | Self::TimeIncrement | Self::Ply(PlyField::Spent) => vec!["TimeControl"],
            // It tells an engine match, whose bare scores are evaluations.
            Self::Ply(field) | Self::List(field) if field.is_reading() => vec!["ScaleFactor"],
            _ => Vec::new(),
        })
    }
}

impl PlyField {
    fn is_reading(self) -> bool {
        matches!(self, Self::Clock | Self::Spent | Self::Centipawns | Self::Mate)
    }

    fn data_type(self) -> DataType {
        match self {
            Self::Number | Self::Centipawns | Self::Mate => DataType::Int32,
            Self::Move | Self::San | Self::Fen => DataType::Utf8,
            Self::FromSquare | Self::ToSquare | Self::Castling | Self::EnPassant => DataType::UInt8,
            Self::Board => DataType::new_fixed_size_list(DataType::UInt8, 64, true),
            Self::Turn => DataType::Boolean,
            Self::Clock | Self::Spent => DataType::Float64,
        }
    }
}
