//! The columns of the stats, and their values for each group.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_array::builder::make_builder;
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::keys::{self, By};
use super::tally::{Group, Groups};
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::files::Database;
use crate::table::{Per, Table, append};
use crate::values::Value;
use crate::warning::{Warning, WarningKind};

/// How a column's value follows from what is counted for a group.
#[derive(Clone, Copy)]
enum Figure {
    Count(fn(&Group) -> u64),
    Number(fn(&Group) -> Option<f64>),
    /// The first date for 0, and the last for 1.
    Date(usize),
}

const OF_GAMES: &[(&str, Figure)] = &[
    ("games", Figure::Count(|group| group.games)),
    ("white_wins", Figure::Count(|group| group.results.0[2])),
    ("draws", Figure::Count(|group| group.results.0[1] - group.odd_results[1])),
    ("black_wins", Figure::Count(|group| group.results.0[0] - group.odd_results[0])),
    ("white_score", Figure::Number(|group| group.results.score())),
    ("average_elo", Figure::Number(Group::mean_rating)),
    ("first_date", Figure::Date(0)),
    ("last_date", Figure::Date(1)),
];

const OF_PLAYERS: &[(&str, Figure)] = &[
    ("games", Figure::Count(|group| group.games)),
    ("wins", Figure::Count(|group| group.results.0[2])),
    ("draws", Figure::Count(|group| group.results.0[1])),
    ("losses", Figure::Count(|group| group.results.0[0])),
    ("points", Figure::Number(|group| Some(group.results.points()))),
    ("score", Figure::Number(|group| group.results.score())),
    ("opponent_elo", Figure::Number(Group::mean_rating)),
    ("performance", Figure::Number(|group| Some(group.mean_rating()? + group.rated_results.elo_difference()?))),
    ("elo_diff", Figure::Number(|group| group.results.elo_difference())),
    ("elo_error", Figure::Number(|group| group.results.elo_error(group.pairs))),
    ("first_date", Figure::Date(0)),
    ("last_date", Figure::Date(1)),
];

/// The columns of some stats: those that the games are grouped by, and then the figures.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) by: Vec<By>,
    is_of_players: bool,
    schema: SchemaRef,
}

fn figures(is_of_players: bool) -> &'static [(&'static str, Figure)] {
    if is_of_players { OF_PLAYERS } else { OF_GAMES }
}

impl Layout {
    pub(super) fn new(by: Vec<By>) -> Result<Self> {
        let is_of_players = by.iter().any(|by| matches!(by, By::Player));
        let of_group = |by: &By| match by {
            By::Field(field) => Ok(Table::with_fields(Per::Game, [&field.name])?.schema().field(0).clone()),
            _ if is_of_players => Ok(Field::new(by.name(), DataType::Utf8, true)),
            _ => Err(Error::Invalid(format!("{0} goes with player, as in player,{0}", by.name()))),
        };
        let of_figure = |&(name, figure): &(&str, Figure)| match figure {
            Figure::Count(_) => Ok(Field::new(name, DataType::Int64, false)),
            Figure::Number(_) => Ok(Field::new(name, DataType::Float64, true)),
            Figure::Date(_) => Ok(Field::new(name, DataType::Date32, true)),
        };
        let fields: Vec<Field> =
            by.iter().map(of_group).chain(figures(is_of_players).iter().map(of_figure)).collect::<Result<_>>()?;
        if let Some(twice) = by.iter().find(|by| fields.iter().filter(|field| field.name() == by.name()).count() > 1) {
            return Err(Error::Invalid(format!("the stats would have two columns called {}", twice.name())));
        }
        Ok(Self { by, is_of_players, schema: Arc::new(Schema::new(fields)) })
    }

    pub(super) fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }

    pub(super) fn usual_order(&self) -> &'static str {
        if self.is_of_players { "-points" } else { "-games" }
    }

    /// A row for each group, in the order of their first games. Warnings go to `database`.
    pub(super) fn rows(&self, groups: Groups, encoding: Encoding, database: &Database) -> Result<RecordBatch> {
        let fault = || Error::Refused("the stats could not be made, which is a fault in plypack".to_owned());
        let mut keys: Vec<&[u8]> = vec![&[]; groups.all.len()];
        groups.places.iter().for_each(|(key, &place)| keys[place] = key);
        let mut warnings = Vec::new();
        let mut columns = Vec::new();
        for (place, field) in self.schema.fields().iter().enumerate() {
            let mut column = make_builder(field.data_type(), groups.all.len());
            let figure = place.checked_sub(self.by.len()).map(|place| figures(self.is_of_players)[place].1);
            let mut misfit = None;
            for (key, group) in keys.iter_mut().zip(&groups.all) {
                let value = match figure {
                    None => keys::read(key),
                    Some(Figure::Count(count)) => Some(Value::Integer(count(group) as i64)),
                    Some(Figure::Number(number)) => number(group).map(Value::Float),
                    Some(Figure::Date(end)) => group.dates.map(|dates| Value::Date(dates[end])),
                };
                let decoded = match &value {
                    Some(Value::Bytes(bytes)) => {
                        let (text, is_misfit) = encoding.decode(bytes);
                        misfit = misfit.or(is_misfit.then_some(group.first_game));
                        Some(Value::Text(text))
                    }
                    _ => None,
                };
                append(column.as_mut(), field.data_type(), decoded.as_ref().or(value.as_ref())).ok_or_else(fault)?;
            }
            let column = columns.push_mut(column.finish());
            let is_tag = self.by.get(place).and_then(By::field).is_some_and(|field| field.column.is_none());
            let is_unmet = is_tag && !column.is_empty() && column.null_count() == column.len();
            warnings.extend(is_unmet.then(|| WarningKind::NoSuchField(field.name().clone())));
            warnings.extend(misfit.flatten().map(|game| WarningKind::Misfit(game, encoding)));
        }
        database.keep(
            RecordBatch::try_new(self.schema(), columns).map_err(|_| fault()),
            warnings.into_iter().map(Warning::new),
        )
    }
}
