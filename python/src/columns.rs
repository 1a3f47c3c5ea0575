//! A column as what NumPy makes an array of.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int32Type, Int64Type, TimestampSecondType, UInt8Type, UInt64Type};
use plypack::arrow_schema::{DataType, Field};
use plypack::python::Cell;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyByteArray};

/// Its name, NumPy's name for its type, its bytes or a list of objects, and for integers that may be null a mask.
pub type Column<'py> = (String, &'static str, Bound<'py, PyAny>, Option<Bound<'py, PyByteArray>>);

fn object<'py>(py: Python<'py>, cell: Cell) -> PyResult<Bound<'py, PyAny>> {
    match cell {
        Cell::Null | Cell::Date(_) | Cell::Moment(_) => py.None().into_bound_py_any(py),
        Cell::Flag(flag) => flag.into_bound_py_any(py),
        Cell::Integer(number) => number.into_bound_py_any(py),
        Cell::Unsigned(number) => number.into_bound_py_any(py),
        Cell::Float(seconds) => seconds.into_bound_py_any(py),
        Cell::Text(text) => text.into_bound_py_any(py),
        Cell::List(items) => items.map(|item| object(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py),
        Cell::Map(names, values) => {
            let pairs = names.zip(values).map(|(name, value)| Ok((object(py, name)?, object(py, value)?)));
            Ok(pairs.collect::<PyResult<Vec<_>>>()?.into_py_dict(py)?.into_any())
        }
    }
}

pub fn column<'py>(py: Python<'py>, field: &Field, values: &dyn Array) -> PyResult<Column<'py>> {
    let bytes = |bytes: &[u8]| PyByteArray::new(py, bytes).into_any();
    let rows = 0..values.len();
    let (kind, data) = match values.data_type() {
        DataType::UInt8 => ("uint8", bytes(values.as_primitive::<UInt8Type>().values())),
        DataType::Int32 => ("int32", bytes(values.as_primitive::<Int32Type>().values().inner())),
        DataType::Int64 => ("int64", bytes(values.as_primitive::<Int64Type>().values().inner())),
        DataType::UInt64 => ("uint64", bytes(values.as_primitive::<UInt64Type>().values().inner())),
        DataType::FixedSizeList(item, _) if *item.data_type() == DataType::UInt64 => {
            ("(64,)uint64", bytes(values.as_fixed_size_list().values().as_primitive::<UInt64Type>().values().inner()))
        }
        DataType::Timestamp(..) => {
            let seconds = values
                .as_primitive::<TimestampSecondType>()
                .iter()
                .map(|seconds| seconds.unwrap_or(i64::MIN).to_ne_bytes());
            ("datetime64[s]", bytes(seconds.collect::<Vec<_>>().as_flattened()))
        }
        &DataType::FixedSizeList(_, size) => {
            let kind = if size == 64 { "(64,)uint8" } else { "(448,)uint8" };
            (kind, bytes(values.as_fixed_size_list().values().as_primitive::<UInt8Type>().values()))
        }
        DataType::Boolean => ("bool", bytes(&values.as_boolean().values().iter().map(u8::from).collect::<Vec<_>>())),
        DataType::Float64 => {
            let numbers =
                values.as_primitive::<Float64Type>().iter().map(|seconds| seconds.unwrap_or(f64::NAN).to_ne_bytes());
            ("float64", bytes(numbers.collect::<Vec<_>>().as_flattened()))
        }
        DataType::Date32 => {
            // The least number is NumPy's NaT.
            let days =
                values.as_primitive::<Date32Type>().iter().map(|days| days.map_or(i64::MIN, i64::from).to_ne_bytes());
            ("datetime64[D]", bytes(days.collect::<Vec<_>>().as_flattened()))
        }
        _ => (
            "object",
            rows.clone()
                .map(|row| object(py, Cell::at(values, row)))
                .collect::<PyResult<Vec<_>>>()?
                .into_bound_py_any(py)?,
        ),
    };
    let mask = (field.is_nullable() && field.data_type().is_integer())
        .then(|| PyByteArray::new(py, &rows.map(|row| values.is_null(row).into()).collect::<Vec<u8>>()));
    Ok((field.name().clone(), kind, data, mask))
}
