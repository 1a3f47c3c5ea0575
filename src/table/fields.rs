//! The columns that a table may have: their names and types, and how much of a game each takes.

use std::str::FromStr;
use std::sync::Arc;

use arrow_schema::{DataType, Field as ArrowField};

use crate::game::Depth;
use crate::values::{Column, TIME_TAGS};
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Field {
    Column(Column),
    /// A tag as it is written.
    Tag(String),
    Tags,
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
    CentipawnsBefore,
    MateBefore,
}

const LISTS: [(&str, Field); 6] = [
    ("moves", Field::List(PlyField::Move)),
    ("san", Field::List(PlyField::San)),
    ("clocks", Field::List(PlyField::Clock)),
    ("centipawns", Field::List(PlyField::Centipawns)),
    ("mates", Field::List(PlyField::Mate)),
    ("tags", Field::Tags),
];

const OF_PLIES: [(&str, PlyField); 16] = [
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
    ("centipawns_before", PlyField::CentipawnsBefore),
    ("mate_before", PlyField::MateBefore),
];

/// The columns of a table for which none are named.
pub(super) fn usual(per: Per) -> Vec<(String, Field)> {
    let of_game = Column::ALL.iter().map(|(name, _)| *name).take_while(|&name| name != "start_fen").chain(["moves"]);
    let of_ply =
        ["game", "ply", "fen", "move", "san", "clock", "centipawns", "mate", "centipawns_before", "mate_before"];
    let names: Vec<_> = if per == Per::Game { of_game.collect() } else { of_ply.to_vec() };
    names.into_iter().filter_map(|name| Some((name.to_owned(), Field::named(name, per).ok()?))).collect()
}

impl Field {
    pub(super) fn named(name: &str, per: Per) -> Result<Self> {
        let list = LISTS.into_iter().find(|(known, _)| *known == name).map(|(_, field)| field);
        let of_game = Column::named(name).map(Self::Column).or(list);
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
            Self::Column(Column::Game) => DataType::UInt64,
            Self::Column(Column::Date) => DataType::Date32,
            Self::Column(Column::Rating(_) | Column::Plies) => DataType::Int32,
            Self::Column(Column::TimeBase | Column::TimeIncrement) => DataType::Float64,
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
            Self::Column(Column::Game | Column::Plies)
                | Self::Ply(PlyField::Number | PlyField::Board | PlyField::Turn | PlyField::Castling)
        );
        ArrowField::new(name, data_type, !is_always_known)
    }

    pub(super) fn depth(&self) -> Depth {
        match self {
            Self::Column(column) => column.depth(),
            Self::Ply(field) | Self::List(field) if field.is_reading() => Depth::Remarks,
            Self::Ply(PlyField::Number | PlyField::Turn) => Depth::Shapes,
            Self::Ply(_) | Self::List(_) => Depth::Mainline,
            Self::Tag(_) | Self::Tags => Depth::Tags,
        }
    }

    /// About what it takes for a game of so many plies, besides text of the game's own.
    pub(super) fn bytes_for(&self, plies: usize) -> usize {
        match self {
            Self::Ply(PlyField::Fen | PlyField::Board) => 64 * plies,
            Self::Ply(_) | Self::List(_) => 8 * plies,
            _ => 8,
        }
    }

    pub(super) fn uses_moves(&self) -> bool {
        matches!(self, Self::Ply(_) | Self::List(_)) || matches!(self, Self::Column(column) if column.uses_moves())
    }

    /// The tags that it is read from. `None` for all.
    pub(super) fn tags(&self) -> Option<Vec<&str>> {
        Some(match self {
            Self::Tags => return None,
            Self::Column(column) => column.tags().to_vec(),
            Self::Tag(name) => vec![name],
            // `ScaleFactor` tells an engine match, whose bare scores are evaluations.
            Self::Ply(field) | Self::List(field) if field.is_reading() => {
                [TIME_TAGS, &["ScaleFactor", "Result"]].concat()
            }
            _ => Vec::new(),
        })
    }
}

impl PlyField {
    fn is_reading(self) -> bool {
        matches!(
            self,
            Self::Clock | Self::Spent | Self::Centipawns | Self::Mate | Self::CentipawnsBefore | Self::MateBefore
        )
    }

    fn data_type(self) -> DataType {
        match self {
            Self::Number | Self::Centipawns | Self::Mate | Self::CentipawnsBefore | Self::MateBefore => DataType::Int32,
            Self::Move | Self::San | Self::Fen => DataType::Utf8,
            Self::FromSquare | Self::ToSquare | Self::Castling | Self::EnPassant => DataType::UInt8,
            Self::Board => DataType::new_fixed_size_list(DataType::UInt8, 64, true),
            Self::Turn => DataType::Boolean,
            Self::Clock | Self::Spent => DataType::Float64,
        }
    }
}

/// What a row of a table is. It parses from `game` or `ply`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Per {
    /// A game.
    #[default]
    Game,
    /// A move of a mainline, with the position before it.
    Ply,
}

impl FromStr for Per {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "game" => Ok(Self::Game),
            "ply" => Ok(Self::Ply),
            _ => Err(Error::Invalid("a row is a game or a ply".to_owned())),
        }
    }
}
