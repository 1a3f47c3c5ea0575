//! Builds an Arrow array of single values, one at a time.

use arrow_array::ArrowPrimitiveType;
use arrow_array::builder::{ArrayBuilder, BooleanBuilder, PrimitiveBuilder, StringBuilder};
use arrow_array::types::{Date32Type, Float64Type, Int32Type, Int64Type, TimestampSecondType, UInt64Type};
use arrow_schema::DataType;

use crate::values::{Date, Value};

/// The days since 1970-01-01. `None` if the month or the day is unknown.
fn days(date: Date) -> Option<i32> {
    chrono::NaiveDate::from_ymd_opt(date.year.into(), date.month?.into(), date.day?.into())
        .map(Date32Type::from_naive_date)
}

pub(super) fn as_builder<B: ArrayBuilder>(column: &mut dyn ArrayBuilder) -> Option<&mut B> {
    column.as_any_mut().downcast_mut()
}

fn put<T: ArrowPrimitiveType>(column: &mut dyn ArrayBuilder, value: Option<T::Native>) -> Option<()> {
    as_builder::<PrimitiveBuilder<T>>(column).map(|column| column.append_option(value))
}

/// Appends a value, whose text must be decoded already, or a null. `None` if the column is not of the type `kind`.
pub(crate) fn append(column: &mut dyn ArrayBuilder, kind: &DataType, value: Option<&Value>) -> Option<()> {
    let whole = value.and_then(|value| match *value {
        Value::Integer(number) => Some(number),
        Value::Date(date) => days(date).map(i64::from),
        Value::Moment(date, time) => days(date).map(|days| i64::from(days) * 86_400 + i64::from(time)),
        _ => None,
    });
    match (kind, value) {
        (DataType::Int32, _) => put::<Int32Type>(column, whole.map(|number| number as i32)),
        (DataType::Int64, _) => put::<Int64Type>(column, whole),
        (DataType::UInt64, _) => put::<UInt64Type>(column, whole.map(|number| number as u64)),
        (DataType::Date32, _) => put::<Date32Type>(column, whole.map(|days| days as i32)),
        (DataType::Timestamp(..), _) => put::<TimestampSecondType>(column, whole),
        (DataType::Float64, Some(&Value::Float(number))) => put::<Float64Type>(column, Some(number)),
        (DataType::Float64, _) => put::<Float64Type>(column, None),
        (_, Some(&Value::Flag(flag))) => as_builder::<BooleanBuilder>(column).map(|column| column.append_value(flag)),
        (_, Some(Value::Text(text))) => as_builder::<StringBuilder>(column).map(|column| column.append_value(text)),
        _ => as_builder::<StringBuilder>(column).map(StringBuilder::append_null),
    }
}
