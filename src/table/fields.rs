//! The columns that a table may have: their names and types, and how much of a game must be decoded for each.

use std::str::FromStr;
use std::sync::Arc;

use arrow_schema::{DataType, Field as ArrowField, TimeUnit};

use crate::error::{Error, Result};
use crate::game::Depth;
use crate::values::{Column, PlyColumn, PlyKind};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TableColumn {
    Column(Column),
    /// A tag as it is written.
    Tag(String),
    Tags,
    /// A value for each ply, in a table with a row for each ply.
    Ply(PlyColumn),
    /// The values of all plies of a game as one list, in a table with a row for each game.
    List(PlyColumn),
}

const LISTS: [(&str, TableColumn); 6] = [
    ("moves", TableColumn::List(PlyColumn::Move)),
    ("san", TableColumn::List(PlyColumn::San)),
    ("clocks", TableColumn::List(PlyColumn::Clock)),
    ("centipawns", TableColumn::List(PlyColumn::Centipawns)),
    ("mates", TableColumn::List(PlyColumn::Mate)),
    ("tags", TableColumn::Tags),
];

/// The columns of a table for which none are named.
pub(super) fn usual(per: Per) -> Vec<(String, TableColumn)> {
    let of_game = Column::ALL.iter().map(|(name, _)| *name).take_while(|&name| name != "start_fen").chain(["moves"]);
    let of_ply =
        ["game", "ply", "fen", "move", "san", "clock", "centipawns", "mate", "centipawns_before", "mate_before"];
    let names: Vec<_> = if per == Per::Game { of_game.collect() } else { of_ply.to_vec() };
    names.into_iter().filter_map(|name| Some((name.to_owned(), TableColumn::named(name, per).ok()?))).collect()
}

impl TableColumn {
    pub(super) fn named(name: &str, per: Per) -> Result<Self> {
        let list = LISTS.into_iter().find(|(known, _)| *known == name).map(|(_, field)| field);
        let of_game = Column::named(name).map(Self::Column).or(list);
        let of_ply = PlyColumn::named(name).map(Self::Ply);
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
        let own_type = match self {
            Self::Column(Column::Game) => DataType::UInt64,
            Self::Column(Column::Date) => DataType::Date32,
            Self::Column(Column::Rating(_) | Column::RatingChange(_) | Column::Plies | Column::Year) => DataType::Int32,
            Self::Column(Column::Moment) => DataType::Timestamp(TimeUnit::Second, Some("UTC".into())),
            Self::Column(Column::HasClocks | Column::HasEvaluations) => DataType::Boolean,
            Self::Column(Column::TimeBase | Column::TimeIncrement) => DataType::Float64,
            Self::Ply(column) => data_type(*column),
            Self::List(column) => DataType::new_list(data_type(*column), true),
            Self::Tags => {
                let pair = [("key", false), ("value", true)]
                    .map(|(name, nullable)| ArrowField::new(name, DataType::Utf8, nullable));
                DataType::Map(Arc::new(ArrowField::new_struct("entries", pair.to_vec(), false)), false)
            }
            _ => DataType::Utf8,
        };
        let is_always_known =
            matches!(self, Self::Column(Column::Game | Column::Plies | Column::HasClocks | Column::HasEvaluations))
                || matches!(self, Self::Ply(column) if column.is_always_known());
        ArrowField::new(name, own_type, !is_always_known)
    }

    pub(super) fn depth(&self) -> Depth {
        match self {
            Self::Column(column) => column.depth(),
            Self::Ply(column) | Self::List(column) => column.depth(),
            Self::Tag(_) | Self::Tags => Depth::Tags,
        }
    }

    /// Roughly how many bytes this column takes for a game of `plies` plies, not counting text that is copied from the
    /// game.
    pub(super) fn bytes_for(&self, plies: usize) -> usize {
        match self {
            Self::Ply(PlyColumn::Legal | PlyColumn::History) => 512 * plies,
            Self::Ply(PlyColumn::Fen | PlyColumn::FenAfter | PlyColumn::Board) => 64 * plies,
            Self::Ply(_) | Self::List(_) => 8 * plies,
            _ => 8,
        }
    }

    pub(super) fn uses_moves(&self) -> bool {
        matches!(self, Self::Ply(_) | Self::List(_)) || matches!(self, Self::Column(column) if column.uses_moves())
    }

    /// The tags that this column is computed from. `None` if it needs all of them.
    pub(super) fn tags(&self) -> Option<Vec<&str>> {
        Some(match self {
            Self::Tags => return None,
            Self::Column(column) => column.tags().to_vec(),
            Self::Tag(name) => vec![name],
            Self::Ply(column) | Self::List(column) => column.tags(),
        })
    }
}

fn data_type(column: PlyColumn) -> DataType {
    match column.kind() {
        PlyKind::Flag => DataType::Boolean,
        PlyKind::Byte => DataType::UInt8,
        PlyKind::Integer => DataType::Int32,
        PlyKind::Seconds => DataType::Float64,
        PlyKind::Key => DataType::UInt64,
        PlyKind::Text => DataType::Utf8,
        PlyKind::Bytes => DataType::new_list(DataType::UInt8, true),
        PlyKind::Boards(boards) => DataType::new_fixed_size_list(DataType::UInt8, 64 * boards as i32, true),
        PlyKind::Targets => DataType::new_fixed_size_list(DataType::UInt64, 64, true),
    }
}

impl Per {
    /// The names of all columns of such a row. For a ply, its own come first.
    pub fn columns(self) -> Vec<&'static str> {
        let of_ply = PlyColumn::ALL.iter().map(|(name, _)| *name).filter(|_| self == Self::Ply);
        let of_game = Column::ALL.iter().map(|(name, _)| *name).chain(LISTS.iter().map(|(name, _)| *name));
        of_ply
            .chain(
                of_game.filter(|name| {
                    TableColumn::named(name, self).is_ok_and(|field| !matches!(field, TableColumn::Ply(_)))
                }),
            )
            .collect()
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
