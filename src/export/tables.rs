//! A table as CSV, JSON Lines, EPD or Parquet.

use std::io::{self, Write};
use std::sync::Arc;

use super::Format;
use crate::error::{Error, Result};

use crate::json;
use crate::table::Cell;
use arrow_array::cast::AsArray;
use arrow_array::types::{TimestampMillisecondType, TimestampSecondType};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{FieldRef, SchemaRef};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use serde_json::Value;

/// A Parquet row group is held in memory until it is written, which happens once it takes more than this.
const ROW_GROUP_BYTES: usize = 32 << 20;

pub(super) type Take<'a> = &'a mut dyn FnMut(RecordBatch) -> Result<()>;

/// Hands the batches of a table to its argument, in order.
type Batches<'a> = &'a dyn Fn(Take) -> Result<()>;

/// As `write`, for a table that need not be of plies, and so is no EPD.
///
/// # Errors
/// [`Error::Invalid`] for a format that is no table's, and any of `batches` or of `out`.
pub fn write_table(schema: SchemaRef, batches: Batches, format: Format, out: &mut dyn Write) -> Result<()> {
    if !matches!(format, Format::Csv | Format::Parquet | Format::Jsonl) {
        return Err(Error::Invalid("this is a table, which is written as csv, parquet or jsonl".to_owned()));
    }
    write(schema, batches, format, out)
}

pub(super) fn write(schema: SchemaRef, batches: Batches, format: Format, out: &mut dyn Write) -> Result<()> {
    let mut print = |text: Vec<u8>| Ok(out.write_all(&text)?);
    match format {
        Format::Parquet => parquet(schema, batches, out)?,
        Format::Jsonl => batches(&mut |batch| print(jsonl(&batch)))?,
        Format::Epd => batches(&mut |batch| print(epd(&batch)))?,
        _ => {
            let mut heading = csv::Writer::from_writer(Vec::new());
            heading
                .write_record(schema.fields().iter().map(|field| guard(field.name()).to_owned() + field.name()))
                .map_err(io::Error::from)?;
            let mut text = heading.into_inner().map_err(csv::IntoInnerError::into_error)?;
            // The heading is held back until the first rows, so that nothing is printed if the input cannot be read.
            batches(&mut |batch| {
                csv(&batch, &mut text).map_err(Error::Io).and_then(|()| print(std::mem::take(&mut text)))
            })?;
            print(text)?;
        }
    }
    Ok(out.flush()?)
}

/// The prefix that keeps a spreadsheet from running `text` as a formula (CSV injection): an apostrophe, or nothing if
/// `text` is safe. A signed number is safe.
fn guard(text: &str) -> &'static str {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) && crate::values::decimal(text.as_bytes()).is_none() {
        "'"
    } else {
        ""
    }
}

fn write_cell(cell: Cell, out: &mut Vec<u8>) {
    match cell {
        Cell::Null => {}
        Cell::Integer(number) => out.extend(itoa::Buffer::new().format(number).bytes()),
        Cell::Moment(moment) => out.extend(format!("{moment:?}Z").bytes()),
        Cell::Text(text) => out.extend(if out.is_empty() { guard(text) } else { "" }.bytes().chain(text.bytes())),
        Cell::Date(date) => out.extend(date.to_string().bytes()),
        Cell::List(items) => {
            for (index, item) in items.enumerate() {
                out.extend((index > 0).then_some(b' '));
                write_cell(item, out);
            }
        }
        other => drop(serde_json::to_writer(out, &value(other))),
    }
}

fn csv(batch: &RecordBatch, out: &mut Vec<u8>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let mut field = Vec::new();
    for row in 0..batch.num_rows() {
        for column in batch.columns() {
            field.clear();
            write_cell(Cell::at(column, row), &mut field);
            writer.write_field(&field)?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.flush()
}

fn value(cell: Cell) -> Value {
    match cell {
        Cell::Null => Value::Null,
        Cell::Flag(flag) => flag.into(),
        Cell::Integer(number) => number.into(),
        Cell::Unsigned(number) => number.into(),
        Cell::Moment(moment) => format!("{moment:?}Z").into(),
        Cell::Float(seconds) => seconds.into(),
        Cell::Text(text) => text.into(),
        Cell::Date(date) => date.to_string().into(),
        Cell::List(items) => items.map(value).collect(),
        Cell::Map(names, values) => names
            .zip(values)
            .map(|(name, text)| (value(name).as_str().unwrap_or_default().to_owned(), value(text)))
            .collect(),
    }
}

fn jsonl(batch: &RecordBatch) -> Vec<u8> {
    let columns = || batch.schema_ref().fields().iter().zip(batch.columns());
    let line = |row| {
        json::line(&columns().map(|(field, column)| (field.name().clone(), value(Cell::at(column, row)))).collect())
    };
    (0..batch.num_rows()).map(line).collect::<String>().into_bytes()
}

/// The columns that [`epd`] takes, in order.
pub(super) const EPD_FIELDS: [&str; 6] = ["fen", "san", "turn", "centipawns_before", "mate_before", "result"];

/// In EPD, a `ce` beyond the first of these is a mate: it is the second, less the plies until then.
const MOST_EPD_SCORE: i64 = 32_000;
const EPD_MATE: i64 = 32_767;

fn epd(batch: &RecordBatch) -> Vec<u8> {
    let mut out = Vec::new();
    for row in 0..batch.num_rows() {
        let [Cell::Text(fen), Cell::Text(san), Cell::Flag(is_white), centipawns, mate, Cell::Text(result)] =
            std::array::from_fn(|column| Cell::at(batch.column(column), row))
        else {
            continue;
        };
        let position = fen.rsplitn(3, ' ').last().unwrap_or(fen);
        let sign = if is_white { 1 } else { -1 };
        out.extend([position, " sm ", san, ";"].into_iter().flat_map(str::bytes));
        match (centipawns, mate) {
            (Cell::Integer(centipawns), _) => {
                out.extend(format!(" ce {};", (sign * centipawns).clamp(-MOST_EPD_SCORE, MOST_EPD_SCORE)).bytes())
            }
            (_, Cell::Integer(moves)) if sign * moves > 0 => out.extend(format!(" dm {};", sign * moves).bytes()),
            (_, Cell::Integer(moves)) => {
                out.extend(format!(" ce {};", (2 * moves.abs() - EPD_MATE).min(-MOST_EPD_SCORE - 1)).bytes())
            }
            _ => {}
        }
        out.extend([" c9 \"", result, "\";\n"].into_iter().flat_map(str::bytes));
    }
    out
}

/// Converts the timestamp columns from seconds to milliseconds. Parquet has no timestamps in seconds, and other readers
/// would take such a column for plain numbers.
fn in_milliseconds(batch: &RecordBatch) -> io::Result<RecordBatch> {
    let column = |(field, column): (&FieldRef, &ArrayRef)| {
        let scaled = column.as_primitive_opt::<TimestampSecondType>().map(|seconds| {
            Arc::new(
                seconds
                    .unary::<_, TimestampMillisecondType>(|seconds| seconds.saturating_mul(1000))
                    .with_timezone("UTC"),
            ) as ArrayRef
        });
        (field.name().clone(), scaled.unwrap_or_else(|| Arc::clone(column)), field.is_nullable())
    };
    RecordBatch::try_from_iter_with_nullable(batch.schema_ref().fields().iter().zip(batch.columns()).map(column))
        .map_err(io::Error::other)
}

fn parquet(schema: SchemaRef, batches: Batches, out: &mut dyn Write) -> Result<()> {
    let properties = WriterProperties::builder().set_compression(Compression::ZSTD(Default::default())).build();
    // The writer wants an output that can go to another thread, so its bytes are passed on from a buffer.
    let mut writer =
        ArrowWriter::try_new(Vec::new(), in_milliseconds(&RecordBatch::new_empty(schema))?.schema(), Some(properties))
            .map_err(io::Error::other)?;
    batches(&mut |batch| {
        writer.write(&in_milliseconds(&batch)?).map_err(io::Error::other)?;
        if writer.memory_size() > ROW_GROUP_BYTES {
            writer.flush().map_err(io::Error::other)?;
        }
        Ok(out.write_all(&std::mem::take(writer.inner_mut()))?)
    })?;
    Ok(out.write_all(&writer.into_inner().map_err(io::Error::other)?)?)
}
