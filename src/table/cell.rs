//! One value of an Arrow record batch, for code that writes it as text or converts it to an object of another language.

use std::ops::Range;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int32Type, Int64Type, TimestampSecondType, UInt8Type, UInt64Type};
use arrow_schema::DataType;

/// This is public only for the Python package, and may change with any release.
#[allow(missing_docs)]
pub enum Cell<'a> {
    Null,
    Flag(bool),
    Integer(i64),
    Unsigned(u64),
    Float(f64),
    Text(&'a str),
    Date(chrono::NaiveDate),
    /// In UTC.
    Moment(chrono::NaiveDateTime),
    List(Cells<'a>),
    /// Names and values.
    Map(Cells<'a>, Cells<'a>),
}

pub struct Cells<'a>(&'a dyn Array, Range<usize>);

impl<'a> Iterator for Cells<'a> {
    type Item = Cell<'a>;

    fn next(&mut self) -> Option<Cell<'a>> {
        self.1.next().map(|row| Cell::at(self.0, row))
    }
}

impl<'a> Cell<'a> {
    /// The value at `row` of `column`, which must be a column of a [`Table`](crate::Table).
    pub fn at(column: &'a dyn Array, row: usize) -> Self {
        let span = |offsets: &[i32]| offsets[row] as usize..offsets[row + 1] as usize;
        match column.data_type() {
            _ if column.is_null(row) => Self::Null,
            DataType::Boolean => Self::Flag(column.as_boolean().value(row)),
            DataType::UInt8 => Self::Integer(column.as_primitive::<UInt8Type>().value(row).into()),
            DataType::Int32 => Self::Integer(column.as_primitive::<Int32Type>().value(row).into()),
            DataType::Int64 => Self::Integer(column.as_primitive::<Int64Type>().value(row)),
            DataType::UInt64 => Self::Unsigned(column.as_primitive::<UInt64Type>().value(row)),
            DataType::Timestamp(..) => {
                column.as_primitive::<TimestampSecondType>().value_as_datetime(row).map_or(Self::Null, Self::Moment)
            }
            DataType::Float64 => Self::Float(column.as_primitive::<Float64Type>().value(row)),
            DataType::Date32 => column.as_primitive::<Date32Type>().value_as_date(row).map_or(Self::Null, Self::Date),
            DataType::Utf8 => Self::Text(column.as_string::<i32>().value(row)),
            DataType::List(_) => {
                Self::List(Cells(column.as_list::<i32>().values(), span(column.as_list::<i32>().offsets())))
            }
            &DataType::FixedSizeList(_, size) => {
                Self::List(Cells(column.as_fixed_size_list().values(), row * size as usize..(row + 1) * size as usize))
            }
            DataType::Map(..) => {
                let map = column.as_map();
                Self::Map(Cells(map.keys(), span(map.offsets())), Cells(map.values(), span(map.offsets())))
            }
            _ => Self::Null,
        }
    }
}
