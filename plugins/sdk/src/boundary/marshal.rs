//! Turns tables, settings, bytes and errors into their C forms and back.

use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::{Array, RecordBatch, RecordBatchOptions, StructArray};
use arrow_schema::{DataType, Field, Schema};

use super::abi;
use crate::{Error, Result, Settings};

/// Turns a panic into an error.
pub fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::failed(format!("panicked: {}", message.unwrap_or("no message"))))
    })
}

/// The callee's side of a status: runs `work` and reports its error to the sink.
///
/// # Safety
/// `error` is a live sink.
pub unsafe fn answer(error: abi::Sink, work: impl FnOnce() -> Result<()>) -> abi::Status {
    let Err(problem) = catching(work) else { return abi::OK };
    // SAFETY: the caller vouches for the sink.
    unsafe { error.put(problem.to_string().as_bytes()) };
    match problem {
        Error::BadInput(_) => abi::BAD_INPUT,
        Error::NotApplicable(_) => abi::NOT_APPLICABLE,
        Error::Failed(_) => abi::FAILED,
        Error::Cancelled => abi::CANCELLED,
    }
}

/// The caller's side of a status: lends `work` a sink for the message.
pub fn ask(work: impl FnOnce(abi::Sink) -> abi::Status) -> Result<()> {
    let mut message = Vec::new();
    match work(abi::Sink::to(&mut message)) {
        abi::OK => Ok(()),
        abi::CANCELLED => Err(Error::Cancelled),
        abi::BAD_INPUT => Err(Error::bad_input(String::from_utf8_lossy(&message))),
        abi::NOT_APPLICABLE => Err(Error::not_applicable(String::from_utf8_lossy(&message))),
        status if message.is_empty() => Err(Error::failed(format!("failed with status {status}"))),
        _ => Err(Error::failed(String::from_utf8_lossy(&message))),
    }
}

/// As `slice::from_raw_parts`, but C may pass NULL for nothing.
///
/// # Safety
/// Unless `count` is 0, `items` points to that many values, which outlive `'a`.
pub unsafe fn slice<'a, T>(items: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller vouches for the values.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(items, count) } }
}

/// # Safety
/// `text` is NUL-terminated.
pub unsafe fn string(text: *const c_char) -> String {
    // SAFETY: the caller vouches for the terminator.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

impl abi::Sink {
    /// A sink that is live for as long as `bytes` stays in place.
    pub(super) fn to(bytes: &mut Vec<u8>) -> Self {
        Self::to_at_most::<{ usize::MAX }>(bytes)
    }

    /// As `to`, but drops whatever comes after the first `LIMIT` bytes.
    pub(super) fn to_at_most<const LIMIT: usize>(bytes: &mut Vec<u8>) -> Self {
        unsafe extern "C" fn write<const LIMIT: usize>(context: *mut c_void, bytes: *const u8, length: usize) {
            // SAFETY: the context is the vector given below, and the header has the writer vouch for the bytes.
            let (kept, bytes) = unsafe { (&mut *context.cast::<Vec<u8>>(), slice(bytes, length)) };
            kept.extend_from_slice(&bytes[..length.min(LIMIT.saturating_sub(kept.len()))]);
        }
        Self { context: std::ptr::from_mut(bytes).cast(), write: write::<LIMIT> }
    }

    /// # Safety
    /// The sink is live.
    pub(super) unsafe fn put(self, bytes: &[u8]) {
        // SAFETY: the caller vouches for the sink.
        unsafe { (self.write)(self.context, bytes.as_ptr(), bytes.len()) }
    }
}

impl abi::Table {
    pub(super) fn empty() -> Self {
        Self { schema: FFI_ArrowSchema::empty(), array: FFI_ArrowArray::empty() }
    }

    pub(super) fn export(name: &str, batch: RecordBatch) -> Result<Self> {
        let array = StructArray::from(batch);
        let schema = FFI_ArrowSchema::try_from(Field::new(name, array.data_type().clone(), false))?;
        Ok(Self { schema, array: FFI_ArrowArray::new(&array.into_data()) })
    }

    /// Moves a table out of `table`, and validates it since Arrow's import does not.
    ///
    /// # Safety
    /// `table` points to a table that is empty or follows the Arrow C Data Interface.
    pub(super) unsafe fn import(table: *mut Self) -> Result<(String, RecordBatch)> {
        // SAFETY: the caller vouches for the pointer; leaving an empty table behind is Arrow's move.
        let Self { schema, array } = unsafe { table.replace(Self::empty()) };
        if array.is_released() {
            return Err(Error::failed("no table was given"));
        }
        catching(|| {
            // SAFETY: the caller vouches for the buffers, and their content is validated before it is read.
            let data = unsafe { from_ffi(array, &schema) }?;
            data.validate_full()?;
            if !matches!(data.data_type(), DataType::Struct(_)) {
                return Err(Error::failed(format!("a table must be a struct array, not {}", data.data_type())));
            }
            let options = RecordBatchOptions::new().with_row_count(Some(data.len()));
            let (fields, columns, _) = StructArray::from(data).into_parts();
            let batch = RecordBatch::try_new_with_options(Schema::new(fields).into(), columns, &options)?;
            Ok((schema.name().unwrap_or_default().into(), batch))
        })
    }
}

/// Owns the strings that an [`abi::Settings`] points to.
pub struct OwnedSettings {
    _texts: Vec<[CString; 2]>,
    items: Vec<abi::Setting>,
}

impl OwnedSettings {
    pub fn new(settings: &Settings) -> Self {
        let texts: Vec<_> =
            settings.0.iter().map(|(name, value)| [c_string(name), c_string(&value.to_string())]).collect();
        let items = texts.iter().zip(settings.0.values()).map(|([name, json], value)| abi::Setting {
            name: name.as_ptr(),
            json: json.as_ptr(),
            number: value.as_f64().or(value.as_bool().map(f64::from)).unwrap_or(f64::NAN),
        });
        Self { items: items.collect(), _texts: texts }
    }

    pub fn raw(&self) -> abi::Settings {
        abi::Settings { items: self.items.as_ptr(), count: self.items.len() }
    }
}

impl abi::Settings {
    /// # Safety
    /// The items and their strings are live.
    pub(super) unsafe fn read(self) -> Result<Settings> {
        let read = |item: &abi::Setting| {
            // SAFETY: the caller vouches for the strings.
            let (name, json) = unsafe { (string(item.name), string(item.json)) };
            Ok((name, serde_json::from_str(&json).map_err(Error::failed)?))
        };
        // SAFETY: the caller vouches for the items.
        unsafe { slice(self.items, self.count) }.iter().map(read).collect::<Result<_>>().map(Settings)
    }
}
