//! The values of a column of plies as an Arrow array, without a copy.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, FixedSizeListArray, Float64Array, Int32Array, ListArray, StringArray, UInt8Array,
    UInt64Array,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, Field};

use crate::values::{PlyColumn, PlyKind, PlyValues};

fn offsets(ends: Vec<i32>) -> OffsetBuffer<i32> {
    OffsetBuffer::from_lengths([0].iter().chain(&ends).zip(&ends).map(|(start, end)| (end - start) as usize))
}

fn nulls(known: &[bool]) -> Option<NullBuffer> {
    known.contains(&false).then(|| known.into())
}

/// An Arrow list array over `items`. Each list ends at its offset in `ends`, and is null where `known` is false.
pub(super) fn lists(items: ArrayRef, ends: Vec<i32>, known: &[bool]) -> Result<ArrayRef, ArrowError> {
    let field = Arc::new(Field::new_list_field(items.data_type().clone(), true));
    Ok(Arc::new(ListArray::try_new(field, offsets(ends), items, nulls(known))?))
}

pub(super) fn array(column: PlyColumn, values: PlyValues) -> Result<ArrayRef, ArrowError> {
    let nulls = nulls(&values.known);
    let PlyValues { bytes, integers, seconds, words, ends, .. } = values;
    let by_square = |items: ArrayRef, boards: usize| {
        FixedSizeListArray::try_new(
            Arc::new(Field::new_list_field(items.data_type().clone(), true)),
            64 * boards as i32,
            items,
            None,
        )
    };
    Ok(match column.kind() {
        PlyKind::Flag => Arc::new(BooleanArray::new(bytes.iter().map(|&flag| flag == 1).collect(), nulls)),
        PlyKind::Byte => Arc::new(UInt8Array::try_new(bytes.into(), nulls)?),
        PlyKind::Integer => Arc::new(Int32Array::try_new(integers.into(), nulls)?),
        PlyKind::Seconds => Arc::new(Float64Array::try_new(seconds.into(), nulls)?),
        PlyKind::Key => Arc::new(UInt64Array::from(words)),
        PlyKind::Text => Arc::new(StringArray::try_new(offsets(ends), bytes.into(), nulls)?),
        PlyKind::Bytes => lists(Arc::new(UInt8Array::from(bytes)), ends, &[])?,
        PlyKind::Boards(boards) => Arc::new(by_square(Arc::new(UInt8Array::from(bytes)), boards)?),
        PlyKind::Targets => Arc::new(by_square(Arc::new(UInt64Array::from(words)), 1)?),
    })
}
