//! The plugin's side: C functions that call the safe traits.
//!
//! Every function here trusts its caller to follow the header, and lets no panic out.

use std::ffi::c_void;
use std::sync::Arc;

use arrow_array::{Float64Array, UInt8Array, UInt32Array};

use super::marshal::{answer, catching, slice};
use super::{Host, abi};
use crate::{Classifier, Error, Extractor, Labels, Matrix, Prepare, Result, Tables, Training, table};

/// A classifier or an extractor, ready for [`export!`](crate::export!) or for linking into the host.
#[derive(Clone, Copy)]
pub struct Plugin(pub(super) abi::Plugin);

impl Plugin {
    pub const fn classifier<C: Classifier>() -> Self {
        Self(abi::Plugin {
            describe: Some(describe_classifier::<C>),
            prepare: Some(prepare::<C>),
            release_prepared: Some(release::<Rows<C::Features>>),
            fit: Some(fit::<C>),
            search: Some(search::<C>),
            predict: Some(predict::<C>),
            save: Some(save::<C>),
            load: Some(load::<C>),
            release_model: Some(release::<C>),
            ..abi::Plugin::EMPTY
        })
    }

    pub const fn extractor<E: Extractor>() -> Self {
        Self(abi::Plugin {
            describe: Some(describe_extractor::<E>),
            open: Some(open::<E>),
            extract: Some(extract::<E>),
            release_extractor: Some(release::<E>),
            ..abi::Plugin::EMPTY
        })
    }
}

/// Defines a shared library's entry point from one or more `&[Plugin]`.
#[macro_export]
macro_rules! export {
    ($($plugins:expr),+ $(,)?) => {
        /// # Safety
        /// `out` is as `oncoprop_plugin.h` describes.
        #[allow(unsafe_code, reason = "a C entry point")]
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn oncoprop_plugin_entry(
            version: u32,
            index: u32,
            out: *mut $crate::boundary::abi::Plugin,
        ) -> $crate::boundary::abi::Status {
            let plugins: &[&[$crate::Plugin]] = &[$($plugins),+];
            // SAFETY: the host vouches for `out`.
            unsafe { $crate::boundary::enter(plugins, version, index, out) }
        }
    };
}

/// The body of the entry point.
///
/// # Safety
/// `out` points to a writable table of `(*out).size` bytes.
pub unsafe fn enter(plugins: &[&[Plugin]], version: u32, index: u32, out: *mut abi::Plugin) -> abi::Status {
    if version != abi::VERSION {
        return abi::WRONG_VERSION;
    }
    let Some(plugin) = plugins.iter().copied().flatten().nth(index as usize) else { return abi::NOT_FOUND };
    // SAFETY: the caller vouches for `out`.
    unsafe { plugin.0.copy_to(out) };
    abi::OK
}

/// Prepared features with their row count, so that training rows can be checked for every classifier at once.
struct Rows<F> {
    features: F,
    count: usize,
}

unsafe fn serve(call: *const abi::Call, work: impl FnOnce(&Host) -> Result<()>) -> abi::Status {
    // SAFETY: the call and its host outlive this function, and `Host` is a transparent wrapper.
    unsafe { answer((*call).error, || work(&*(*call).host.cast::<Host>())) }
}

unsafe fn give<T>(value: T, out: *mut *mut c_void) -> Result<()> {
    // SAFETY: `out` is writable. The box comes back to `release::<T>`.
    unsafe { out.write(Box::into_raw(Box::new(value)).cast()) };
    Ok(())
}

unsafe extern "C" fn release<T>(handle: *mut c_void) {
    // SAFETY: the handle came from `give::<T>` and is released once.
    let value = unsafe { Box::from_raw(handle.cast::<T>()) };
    // A panic in a destructor has nobody to be reported to.
    let _ = catching(move || {
        drop(value);
        Ok(())
    });
}

unsafe fn matrix(features: *mut abi::Table) -> Result<Matrix> {
    // SAFETY: the caller passes an Arrow table.
    Matrix::from_table(&unsafe { abi::Table::import(features) }?.1)
}

unsafe fn training(rows: *mut abi::Table, count: usize, seed: u64) -> Result<Training> {
    // SAFETY: the caller passes an Arrow table.
    let (_, batch) = unsafe { abi::Table::import(rows) }?;
    let rows = table::column::<UInt32Array>(&batch, "row")?.values().to_vec();
    let labels = table::column::<UInt8Array>(&batch, "label")?.values().iter().map(|&label| label != 0).collect();
    if rows.is_empty() || rows.iter().any(|&row| row as usize >= count) {
        return Err(Error::failed("the training rows are empty or outside the features"));
    }
    Ok(Training { rows, labels, seed })
}

fn scores<N: AsRef<str>>(columns: impl IntoIterator<Item = (N, Vec<f64>)>) -> Result<abi::Table> {
    let columns = columns.into_iter().map(|(name, values)| (name, Arc::new(Float64Array::from(values)) as _));
    abi::Table::export("", table::new(columns)?)
}

unsafe fn describe(description: fn() -> crate::Description, out: abi::Sink) -> abi::Status {
    // SAFETY: the sink outlives the call.
    unsafe {
        answer(out, || {
            out.put(&serde_json::to_vec(&description()).map_err(Error::failed)?);
            Ok(())
        })
    }
}

unsafe extern "C" fn describe_classifier<C: Classifier>(out: abi::Sink) -> abi::Status {
    // SAFETY: the sink outlives the call.
    unsafe { describe(C::describe, out) }
}

unsafe extern "C" fn describe_extractor<E: Extractor>(out: abi::Sink) -> abi::Status {
    // SAFETY: the sink outlives the call.
    unsafe { describe(E::describe, out) }
}

unsafe extern "C" fn prepare<C: Classifier>(
    call: *const abi::Call,
    features: *mut abi::Table,
    out: *mut *mut c_void,
) -> abi::Status {
    // SAFETY: the arguments are as the header says.
    unsafe {
        serve(call, |host| {
            let features = matrix(features)?;
            give(Rows { count: features.rows(), features: C::Features::prepare(features, host)? }, out)
        })
    }
}

unsafe extern "C" fn fit<C: Classifier>(
    call: *const abi::Call,
    prepared: *const c_void,
    rows: *mut abi::Table,
    settings: abi::Settings,
    seed: u64,
    out: *mut *mut c_void,
) -> abi::Status {
    // SAFETY: the arguments are as the header says, so `prepared` came from `prepare::<C>`.
    unsafe {
        serve(call, |host| {
            let prepared = &*prepared.cast::<Rows<C::Features>>();
            let settings = C::describe().complete(&settings.read()?)?;
            give(C::fit(&prepared.features, &training(rows, prepared.count, seed)?, &settings, host)?, out)
        })
    }
}

unsafe extern "C" fn search<C: Classifier>(
    call: *const abi::Call,
    prepared: *const c_void,
    rows: *mut abi::Table,
    grid: *const abi::Settings,
    count: usize,
    seed: u64,
    validation: *mut abi::Table,
    out: *mut abi::Table,
) -> abi::Status {
    // SAFETY: the arguments are as the header says, so `prepared` came from `prepare::<C>`.
    unsafe {
        serve(call, |host| {
            let (prepared, description) = (&*prepared.cast::<Rows<C::Features>>(), C::describe());
            let grid = slice(grid, count).iter().map(|settings| description.complete(&settings.read()?));
            let (grid, training) = (grid.collect::<Result<Vec<_>>>()?, training(rows, prepared.count, seed)?);
            let columns = C::search(&prepared.features, &training, &grid, &matrix(validation)?, host)?;
            out.write(scores(columns.into_iter().enumerate().map(|(point, column)| (point.to_string(), column)))?);
            Ok(())
        })
    }
}

unsafe extern "C" fn predict<C: Classifier>(
    call: *const abi::Call,
    model: *const c_void,
    features: *mut abi::Table,
    out: *mut abi::Table,
) -> abi::Status {
    // SAFETY: the arguments are as the header says, so `model` came from `fit::<C>` or `load::<C>`.
    unsafe {
        serve(call, |host| {
            let predictions = (*model.cast::<C>()).predict(&matrix(features)?, host)?;
            out.write(scores([("score", predictions.scores), ("probability", predictions.probabilities)])?);
            Ok(())
        })
    }
}

unsafe extern "C" fn save<C: Classifier>(call: *const abi::Call, model: *const c_void, out: abi::Sink) -> abi::Status {
    // SAFETY: the arguments are as the header says, so `model` came from `fit::<C>` or `load::<C>`.
    unsafe { serve(call, |host| (*model.cast::<C>()).save(host).map(|bytes| out.put(&bytes))) }
}

unsafe extern "C" fn load<C: Classifier>(
    call: *const abi::Call,
    bytes: *const u8,
    length: usize,
    out: *mut *mut c_void,
) -> abi::Status {
    // SAFETY: the arguments are as the header says.
    unsafe { serve(call, |host| give(C::load(slice(bytes, length), host)?, out)) }
}

unsafe extern "C" fn open<E: Extractor>(
    call: *const abi::Call,
    inputs: *mut abi::Table,
    count: usize,
    settings: abi::Settings,
    out: *mut *mut c_void,
) -> abi::Status {
    // SAFETY: the arguments are as the header says, so `inputs` holds `count` tables.
    unsafe {
        serve(call, |host| {
            let inputs = (0..count).map(|index| abi::Table::import(inputs.add(index))).collect::<Result<_>>()?;
            give(E::open(Tables(inputs), &E::describe().complete(&settings.read()?)?, host)?, out)
        })
    }
}

unsafe extern "C" fn extract<E: Extractor>(
    call: *const abi::Call,
    extractor: *const c_void,
    labels: *mut abi::Table,
    seed: u64,
    out: abi::TableSink,
) -> abi::Status {
    // SAFETY: the arguments are as the header says, so `extractor` came from `open::<E>`.
    unsafe {
        serve(call, |host| {
            let labels = (!labels.is_null()).then(|| Labels::from_table(&abi::Table::import(labels)?.1)).transpose()?;
            for (name, table) in (*extractor.cast::<E>()).extract(labels.as_ref(), seed, host)?.0 {
                (out.add)(out.context, &mut abi::Table::export(&name, table)?);
            }
            Ok(())
        })
    }
}
