//! `oncoprop_plugin.h` in Rust. The header documents every member.

use std::ffi::{c_char, c_void};

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema};

pub const VERSION: u32 = 1;
pub const ENTRY_SYMBOL: &str = "oncoprop_plugin_entry";

pub type Status = i32;
pub const OK: Status = 0;
pub const FAILED: Status = 1;
pub const BAD_INPUT: Status = 2;
pub const CANCELLED: Status = 3;
pub const NOT_FOUND: Status = 4;
pub const WRONG_VERSION: Status = 5;
pub const NOT_APPLICABLE: Status = 6;

pub const LOG_WARNING: i32 = 0;
pub const LOG_DEBUG: i32 = 1;

pub type Entry = unsafe extern "C" fn(u32, u32, *mut Plugin) -> Status;
pub type Task = unsafe extern "C" fn(*mut c_void, usize);
pub type Release = unsafe extern "C" fn(*mut c_void);

#[repr(C)]
pub struct Table {
    pub schema: FFI_ArrowSchema,
    pub array: FFI_ArrowArray,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Sink {
    pub context: *mut c_void,
    pub write: unsafe extern "C" fn(*mut c_void, *const u8, usize),
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct TableSink {
    pub context: *mut c_void,
    pub add: unsafe extern "C" fn(*mut c_void, *mut Table),
}

#[repr(C)]
pub struct Setting {
    pub name: *const c_char,
    pub json: *const c_char,
    pub number: f64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Settings {
    pub items: *const Setting,
    pub count: usize,
}

#[repr(C)]
pub struct Host {
    pub size: usize,
    pub context: *mut c_void,
    pub log: unsafe extern "C" fn(*mut c_void, i32, *const c_char),
    pub cancelled: unsafe extern "C" fn(*mut c_void) -> i32,
    pub parallel_for: unsafe extern "C" fn(*mut c_void, usize, Task, *mut c_void),
    pub find_classifier: unsafe extern "C" fn(*mut c_void, *const c_char, *mut Plugin) -> Status,
    pub resolve_genes: unsafe extern "C" fn(*mut c_void, *mut Table, *mut Table, Sink) -> Status,
}

#[repr(C)]
pub struct Call {
    pub host: *const Host,
    pub error: Sink,
}

pub type Describe = unsafe extern "C" fn(Sink) -> Status;
pub type Prepare = unsafe extern "C" fn(*const Call, *mut Table, *mut *mut c_void) -> Status;
pub type Fit = unsafe extern "C" fn(*const Call, *const c_void, *mut Table, Settings, u64, *mut *mut c_void) -> Status;
pub type Search = unsafe extern "C" fn(
    *const Call,
    *const c_void,
    *mut Table,
    *const Settings,
    usize,
    u64,
    *mut Table,
    *mut Table,
) -> Status;
pub type Predict = unsafe extern "C" fn(*const Call, *const c_void, *mut Table, *mut Table) -> Status;
pub type Save = unsafe extern "C" fn(*const Call, *const c_void, Sink) -> Status;
pub type Load = unsafe extern "C" fn(*const Call, *const u8, usize, *mut *mut c_void) -> Status;
pub type Open = unsafe extern "C" fn(*const Call, *mut Table, usize, Settings, *mut *mut c_void) -> Status;
pub type Extract = unsafe extern "C" fn(*const Call, *const c_void, *mut Table, u64, TableSink) -> Status;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Plugin {
    pub size: usize,
    pub describe: Option<Describe>,
    pub prepare: Option<Prepare>,
    pub release_prepared: Option<Release>,
    pub fit: Option<Fit>,
    pub search: Option<Search>,
    pub predict: Option<Predict>,
    pub save: Option<Save>,
    pub load: Option<Load>,
    pub release_model: Option<Release>,
    pub open: Option<Open>,
    pub extract: Option<Extract>,
    pub release_extractor: Option<Release>,
}

impl Plugin {
    pub const EMPTY: Self = Self {
        size: size_of::<Self>(),
        describe: None,
        prepare: None,
        release_prepared: None,
        fit: None,
        search: None,
        predict: None,
        save: None,
        load: None,
        release_model: None,
        open: None,
        extract: None,
        release_extractor: None,
    };

    /// Copies the members that both sides know into `out`.
    ///
    /// # Safety
    /// `out` points to a writable table of `(*out).size` bytes.
    pub(super) unsafe fn copy_to(&self, out: *mut Self) {
        // SAFETY: every version of the table starts with `size`, and the copy stays within both tables.
        unsafe {
            let members = (*out).size.min(self.size).saturating_sub(size_of::<usize>());
            let from = std::ptr::from_ref(self).cast::<usize>().add(1);
            std::ptr::copy_nonoverlapping(from.cast::<u8>(), out.cast::<usize>().add(1).cast(), members);
        }
    }
}
