//! Builds the Arrow tables that a study hands out.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::{Field, Schema};
use oncoprop_base::Kind;

use crate::{Error, Result, limits};

/// Whether a column holds raw P-values.
pub fn is_p_value(field: &Field) -> bool {
    Kind::of(field) == Kind::PValue
}

/// A nullable column of numbers, marked if they are P-values.
pub fn number_field(name: &str, is_p_value: bool) -> Field {
    if is_p_value { Kind::PValue } else { Kind::Score }.field(name)
}

/// NaN becomes null.
pub(crate) fn numbers(values: Vec<f64>) -> ArrayRef {
    let valid = NullBuffer::new(BooleanBuffer::collect_bool(values.len(), |row| !values[row].is_nan()));
    Arc::new(Float64Array::new(values.into(), Some(valid).filter(|valid| valid.null_count() > 0)))
}

/// A column of text in which the empty string is null.
pub(crate) struct Texts {
    bytes: Vec<u8>,
    offsets: Vec<i32>,
}

impl Texts {
    pub fn with_capacity(rows: usize) -> Self {
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        Self { bytes: Vec::new(), offsets }
    }

    #[inline]
    pub fn push(&mut self, text: impl AsRef<[u8]>) {
        // Past what Arrow can address nothing is added, and `finish` refuses the column.
        if self.bytes.len() <= i32::MAX as usize {
            self.bytes.extend_from_slice(text.as_ref());
        }
        self.offsets.push(self.bytes.len() as i32);
    }

    pub fn finish(self, file: &str) -> Result<ArrayRef> {
        check_length(file, self.bytes.len())?;
        let offsets = self.offsets;
        let (starts, ends) = (&offsets[..offsets.len() - 1], &offsets[1..]);
        let has_null = starts.iter().zip(ends).fold(false, |has_null, (start, end)| has_null | (start == end));
        let valid = has_null.then(|| BooleanBuffer::collect_bool(ends.len(), |row| starts[row] < ends[row]).into());
        let array = StringArray::try_new(OffsetBuffer::new(offsets.into()), self.bytes.into(), valid);
        Ok(Arc::new(array.map_err(|error| Error::damaged(file, error))?))
    }
}

fn check_length(file: &str, bytes: usize) -> Result<()> {
    if bytes > i32::MAX as usize { Err(limits::too_large(file, 2 << 30, "the text of one column")) } else { Ok(()) }
}

pub(crate) fn texts<T: AsRef<[u8]>>(file: &str, values: impl Iterator<Item = T>) -> Result<ArrayRef> {
    let mut column = Texts::with_capacity(values.size_hint().1.unwrap_or(0));
    values.for_each(|value| column.push(value));
    column.finish(file)
}

/// A column that is never null.
pub(crate) fn required(name: &str, array: ArrayRef) -> (Field, ArrayRef) {
    (Field::new(name, array.data_type().clone(), false), array)
}

pub(crate) fn nullable(name: &str, array: ArrayRef) -> (Field, ArrayRef) {
    (Field::new(name, array.data_type().clone(), true), array)
}

pub(crate) fn batch(columns: impl IntoIterator<Item = (Field, ArrayRef)>) -> RecordBatch {
    let (fields, arrays): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    RecordBatch::try_new(Arc::new(Schema::new(fields)), arrays).expect("columns are built to the same length")
}
