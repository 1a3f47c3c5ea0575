//! Fills the columns of a few games.

use std::cell::{Cell, OnceCell};
use std::iter::repeat_n;

use arrow_array::builder::{ArrayBuilder, ListBuilder, MapBuilder, PrimitiveBuilder, StringBuilder, make_builder};
use arrow_array::types::{Date32Type, Float64Type, Int32Type, UInt64Type};
use arrow_array::{ArrowPrimitiveType, RecordBatch};
use shakmaty::EnPassantMode;
use shakmaty::fen::Fen;

use super::fields::{Field, PlyField};
use super::plies::{self, seconds};
use super::{Per, Table};
use crate::{Error, Found, GameNumber, Reading, Result};

/// Arrow counts a column's text in 31 bits. Only a game's text that is repeated for each of very many plies gets near that.
const MOST_TEXT_BYTES: usize = 1 << 30;

#[derive(Default)]
pub(super) struct Rows {
    columns: Vec<Box<dyn ArrayBuilder>>,
    text_bytes: usize,
    /// The first game that does not fit a table, and the first with text in another encoding.
    too_large: Option<GameNumber>,
    pub(super) misfit: Option<GameNumber>,
}

/// One game, and what several columns share of it.
pub(super) struct Row<'a> {
    pub(super) found: &'a Found,
    readings: OnceCell<Vec<Reading<'a>>>,
}

impl<'a> Row<'a> {
    pub(super) fn readings(&self) -> &[Reading<'a>] {
        self.readings.get_or_init(|| self.found.game.readings())
    }
}

pub(super) fn as_builder<B: ArrayBuilder>(column: &mut dyn ArrayBuilder) -> Option<&mut B> {
    column.as_any_mut().downcast_mut()
}

pub(super) fn put<T: ArrowPrimitiveType>(
    column: &mut dyn ArrayBuilder,
    values: impl Iterator<Item = Option<T::Native>>,
) -> Option<()> {
    as_builder::<PrimitiveBuilder<T>>(column).map(|column| column.extend(values))
}

impl Rows {
    pub(super) fn add(&mut self, table: &Table, found: &Found) {
        if self.columns.is_empty() {
            let rows = crate::columns::PAGE_GAMES * if table.per == Per::Ply { 80 } else { 1 };
            self.columns = table.schema.fields().iter().map(|field| make_builder(field.data_type(), rows)).collect();
        }
        let row = Row { found, readings: OnceCell::new() };
        if self.too_large.is_none()
            && (0..table.fields.len()).try_for_each(|column| self.fill(table, column, &row)).is_none()
        {
            self.too_large = Some(found.number);
        }
    }

    fn fill(&mut self, table: &Table, place: usize, row: &Row) -> Option<()> {
        let (game, column, misfit) = (&row.found.game, self.columns[place].as_mut(), Cell::new(false));
        let rows = if table.per == Per::Ply { game.plies.len() } else { 1 };
        let mut spend = |bytes: usize| {
            self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(rows));
            (self.text_bytes <= MOST_TEXT_BYTES).then_some(())
        };
        let mut put_text = |column: &mut dyn ArrayBuilder, bytes: Option<&[u8]>| {
            let (text, column) =
                (bytes.map(|bytes| table.encoding.decode(bytes)), as_builder::<StringBuilder>(column)?);
            misfit.set(text.as_ref().is_some_and(|(_, misfit)| *misfit));
            spend(text.as_ref().map_or(0, |(text, _)| text.len()))
                .map(|()| column.extend(repeat_n(text.as_ref().map(|(text, _)| text), rows)))
        };
        let fen =
            |ply| game.position(ply).map(|position| Fen::from_position(&position, EnPassantMode::Legal).to_string());
        match &table.fields[place] {
            Field::Game => put::<UInt64Type>(column, repeat_n(Some(row.found.number.get()), rows)),
            Field::Known(name) => put_text(
                column,
                game.tag(name).as_deref().filter(|value| !value.trim_ascii().iter().all(|&byte| byte == b'?')),
            ),
            Field::Tag(name) => put_text(column, game.tag(name).as_deref()),
            Field::Date => {
                let whole = game.date().and_then(|date| {
                    chrono::NaiveDate::from_ymd_opt(date.year.into(), date.month?.into(), date.day?.into())
                });
                put::<Date32Type>(column, repeat_n(whole.map(Date32Type::from_naive_date), rows))
            }
            Field::Result => put_text(column, Some(game.result().as_bytes())),
            Field::Rating(color) => put::<Int32Type>(column, repeat_n(game.rating(*color).map(u32::cast_signed), rows)),
            Field::Plies => put::<Int32Type>(column, repeat_n(Some(game.plies.len() as i32), rows)),
            Field::TimeBase => {
                put::<Float64Type>(column, repeat_n(game.time_control().map(|control| seconds(control.base)), rows))
            }
            Field::TimeIncrement => put::<Float64Type>(
                column,
                repeat_n(game.time_control().map(|control| seconds(control.increment)), rows),
            ),
            Field::StartFen => put_text(column, fen(0).as_deref().map(str::as_bytes)),
            Field::FinalFen => put_text(column, fen(game.plies.len()).as_deref().map(str::as_bytes)),
            Field::Pgn => put_text(column, row.found.text.as_deref()),
            Field::Problem => {
                let problem = game.problem().map(|problem| problem.to_string());
                as_builder::<StringBuilder>(column).map(|column| column.extend(repeat_n(problem.as_ref(), rows)))
            }
            Field::Tags => {
                let (tags, any_misfit) = game.decoded_tags(table.encoding);
                misfit.set(any_misfit);
                spend(tags.iter().map(|(name, value)| 1 + name.len() + value.len()).sum())?;
                let map = as_builder::<MapBuilder<Box<dyn ArrayBuilder>, Box<dyn ArrayBuilder>>>(column)?;
                (0..rows).try_for_each(|_| {
                    as_builder::<StringBuilder>(map.keys().as_mut())?.extend(tags.iter().map(|(name, _)| Some(name)));
                    as_builder::<StringBuilder>(map.values().as_mut())?
                        .extend(tags.iter().map(|(_, value)| Some(value)));
                    map.append(true).ok()
                })
            }
            Field::Ply(field) => plies::fill(*field, row, column),
            Field::List(field) => {
                let has_any = match field {
                    PlyField::Clock => row.readings().iter().any(|reading| reading.clock.is_some()),
                    PlyField::Centipawns | PlyField::Mate => {
                        row.readings().iter().any(|reading| reading.evaluation_text.is_some())
                    }
                    _ => true,
                };
                let list = as_builder::<ListBuilder<Box<dyn ArrayBuilder>>>(column)?;
                if has_any {
                    plies::fill(*field, row, list.values().as_mut())?;
                }
                list.append(has_any);
                Some(())
            }
        }?;
        self.misfit = self.misfit.or(misfit.get().then_some(row.found.number));
        Some(())
    }

    pub(super) fn finish(mut self, table: &Table) -> Result<RecordBatch> {
        if let Some(game) = self.too_large {
            return Err(Error::Refused(format!(
                "the rows of game {game} exceed the limit of 1 GiB of text; ask for its long fields per game"
            )));
        }
        RecordBatch::try_new(table.schema(), self.columns.iter_mut().map(|column| column.finish()).collect())
            .map_err(super::fault)
    }
}
