//! The host's callbacks: as plugins call them ([`Host`]) and as a host provides them ([`Services`]).

use std::ffi::{c_char, c_void};
use std::marker::PhantomData;
use std::sync::Mutex;

use arrow_array::RecordBatch;

use super::marshal::{answer, ask, c_string, catching, string};
use super::{ClassifierHandle, abi};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    /// Shown to the user and kept with the run.
    Warning,
    Debug,
}

/// What a host does for plugins.
pub trait Services: Sync {
    fn log(&self, level: Level, message: &str);
    fn cancelled(&self) -> bool;
    fn parallel_for(&self, count: usize, task: &(dyn Fn(usize) + Sync));
    fn find_classifier(&self, name: &str) -> Option<&ClassifierHandle>;
    fn resolve_genes(&self, file: &str, table: RecordBatch) -> Result<RecordBatch>;
}

/// A plugin's way to the host.
#[repr(transparent)]
pub struct Host<'a>(pub(super) abi::Host, PhantomData<&'a ()>);

// SAFETY: the header makes every callback safe to call from any thread.
unsafe impl Sync for Host<'_> {}

/// A pointer that the header allows other threads to use.
struct Shared(*mut c_void);

// SAFETY: `parallel_for` is defined to pass its argument to several threads.
unsafe impl Sync for Shared {}

impl Host<'_> {
    pub fn log(&self, level: Level, message: &str) {
        let level = if level == Level::Warning { abi::LOG_WARNING } else { abi::LOG_DEBUG };
        // SAFETY: the callback gets its own context and a live string.
        unsafe { (self.0.log)(self.0.context, level, c_string(message).as_ptr()) }
    }

    pub fn warn(&self, message: &str) {
        self.log(Level::Warning, message);
    }

    /// Fails once the run is cancelled. Call it several times a second.
    pub fn check_cancelled(&self) -> Result<()> {
        // SAFETY: the callback gets its own context.
        if unsafe { (self.0.cancelled)(self.0.context) } == 0 { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// Runs `work` for each index below `count` on the host's threads, and gives the results in order.
    pub fn parallel_map<T: Send>(&self, count: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
        unsafe extern "C" fn task(argument: *mut c_void, index: usize) {
            // SAFETY: the argument is the reference below, which outlives the call to `parallel_for`.
            unsafe { (*argument.cast::<&(dyn Fn(usize) + Sync)>())(index) }
        }
        let slots: Vec<_> = (0..count).map(|_| Mutex::new(Err(Error::Cancelled))).collect();
        let fill = |index: usize| {
            let result = self.check_cancelled().and_then(|()| catching(|| work(index)));
            if let Some(Ok(mut slot)) = slots.get(index).map(Mutex::lock) {
                *slot = result;
            }
        };
        let mut fill: &(dyn Fn(usize) + Sync) = &fill;
        // SAFETY: the callback gets its own context, and `task` gets the argument that it expects.
        unsafe { (self.0.parallel_for)(self.0.context, count, task, (&raw mut fill).cast()) };
        slots.into_iter().map(|slot| slot.into_inner().map_err(Error::failed)?).collect()
    }

    /// Another classifier, to fit and apply on any rows. The handle and its models may be kept.
    pub fn classifier(&self, name: &str) -> Result<ClassifierHandle> {
        let mut table = abi::Plugin::EMPTY;
        // SAFETY: the callback gets its own context, a live string and a sized table.
        if unsafe { (self.0.find_classifier)(self.0.context, c_string(name).as_ptr(), &mut table) } != abi::OK {
            return Err(Error::bad_input(format!("there is no classifier `{name}`; see `oncoprop plugins list`")));
        }
        // SAFETY: the host fills the table from a plugin that follows the header.
        unsafe { ClassifierHandle::new(&table) }
    }

    /// For importers: `table` with its `gene` column spelled as in the run's other tables, one row for each gene.
    pub fn resolve_genes(&self, file: &str, table: RecordBatch) -> Result<RecordBatch> {
        let (mut table, mut out) = (abi::Table::export(file, table)?, abi::Table::empty());
        // SAFETY: the callback gets its own context, and tables and a sink that outlive the call.
        ask(|error| unsafe { (self.0.resolve_genes)(self.0.context, &mut table, &mut out, error) })?;
        // SAFETY: the host has filled `out` as the header says.
        Ok(unsafe { abi::Table::import(&mut out) }?.1)
    }
}

impl<'a> Host<'a> {
    /// Puts `services` behind the C callbacks.
    pub fn new<S: Services>(services: &'a S) -> Self {
        let table = abi::Host {
            size: size_of::<abi::Host>(),
            context: std::ptr::from_ref(services).cast_mut().cast(),
            log: log::<S>,
            cancelled: cancelled::<S>,
            parallel_for: parallel_for::<S>,
            find_classifier: find_classifier::<S>,
            resolve_genes: resolve_genes::<S>,
        };
        Self(table, PhantomData)
    }
}

unsafe extern "C" fn log<S: Services>(context: *mut c_void, level: i32, message: *const c_char) {
    let level = if level == abi::LOG_WARNING { Level::Warning } else { Level::Debug };
    // SAFETY: the context is the `&S` given to `Host::new`, and the plugin passes a C string.
    unsafe { (*context.cast::<S>()).log(level, &string(message)) }
}

unsafe extern "C" fn cancelled<S: Services>(context: *mut c_void) -> i32 {
    // SAFETY: the context is the `&S` given to `Host::new`.
    unsafe { &*context.cast::<S>() }.cancelled().into()
}

unsafe extern "C" fn parallel_for<S: Services>(
    context: *mut c_void,
    count: usize,
    task: abi::Task,
    argument: *mut c_void,
) {
    let argument = &Shared(argument);
    // SAFETY: the context is the `&S` given to `Host::new`, and the task gets the argument that came with it.
    unsafe { (*context.cast::<S>()).parallel_for(count, &move |index| task(argument.0, index)) }
}

unsafe extern "C" fn find_classifier<S: Services>(
    context: *mut c_void,
    name: *const c_char,
    out: *mut abi::Plugin,
) -> abi::Status {
    // SAFETY: the context is the `&S` given to `Host::new`, and the plugin passes a C string and a sized table.
    unsafe {
        let Some(classifier) = (*context.cast::<S>()).find_classifier(&string(name)) else { return abi::NOT_FOUND };
        classifier.table().copy_to(out);
    }
    abi::OK
}

unsafe extern "C" fn resolve_genes<S: Services>(
    context: *mut c_void,
    table: *mut abi::Table,
    out: *mut abi::Table,
    error: abi::Sink,
) -> abi::Status {
    // SAFETY: the context is the `&S` given to `Host::new`, and the plugin passes live tables and a live sink.
    unsafe {
        answer(error, || {
            let (file, table) = abi::Table::import(table)?;
            out.write(abi::Table::export(&file, (*context.cast::<S>()).resolve_genes(&file, table)?)?);
            Ok(())
        })
    }
}
