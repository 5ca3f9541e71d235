//! The caller's side: safe handles over a plugin's function table, which check all that comes back.
//!
//! The host uses them, and so does a plugin that calls another.

use std::collections::HashSet;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;

use arrow_array::{Array, Float64Array, RecordBatch, UInt8Array, UInt32Array};

use super::marshal::{OwnedSettings, ask};
use super::{Host, Plugin, abi};
use crate::{
    Description, Error, FEATURES, Kind, Labels, Matrix, Predictions, Result, Settings, Tables, Training, table,
};

/// Keeps a `describe` that writes without end from filling the memory.
const DESCRIPTION_BYTES: usize = 1 << 20;

/// A plugin of either kind.
#[derive(Clone)]
pub enum Handle {
    Classifier(ClassifierHandle),
    Extractor(ExtractorHandle),
}

#[derive(Clone)]
pub struct ClassifierHandle(Arc<Functions>);

#[derive(Clone)]
pub struct ExtractorHandle(Arc<Functions>);

/// Features that one classifier has prepared.
pub struct Prepared {
    object: Object,
    rows: usize,
}

/// A fitted model.
pub struct Model(Object);

/// An extractor that has taken its inputs.
pub struct Opened(Object);

struct Functions {
    table: abi::Plugin,
    description: Description,
}

/// Something that a plugin allocated.
struct Object {
    plugin: Arc<Functions>,
    pointer: *mut c_void,
    release: abi::Release,
}

// SAFETY: the header makes a plugin's handles read-only and usable from any thread.
unsafe impl Send for Object {}
// SAFETY: as above.
unsafe impl Sync for Object {}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: the plugin made the pointer for this release function, and libraries are never unloaded.
        unsafe { (self.release)(self.pointer) }
    }
}

fn required<F>(function: Option<F>) -> Result<F> {
    function.ok_or_else(|| Error::failed("its table lacks a function that its kind needs"))
}

impl Functions {
    /// Runs `work` with a call structure, and puts the plugin's name on any error.
    fn call(&self, host: &Host, work: impl FnOnce(*const abi::Call) -> abi::Status) -> Result<()> {
        ask(|error| work(&abi::Call { host: &host.0, error })).map_err(|error| self.blame(error))
    }

    /// As `call`, for a function that returns an object.
    fn make(
        self: &Arc<Self>,
        host: &Host,
        release: Option<abi::Release>,
        work: impl FnOnce(*const abi::Call, *mut *mut c_void) -> abi::Status,
    ) -> Result<Object> {
        let (release, mut pointer) = (required(release)?, null_mut());
        self.call(host, |call| work(call, &mut pointer))?;
        Ok(Object { plugin: self.clone(), pointer, release })
    }

    /// As `call`, for a function that returns columns of `rows` finite numbers.
    fn scores(
        &self,
        host: &Host,
        rows: usize,
        work: impl FnOnce(*const abi::Call, *mut abi::Table) -> abi::Status,
    ) -> Result<RecordBatch> {
        let mut out = abi::Table::empty();
        self.call(host, |call| work(call, &mut out))?;
        // SAFETY: `out` is empty or was filled by the plugin.
        let (_, batch) = unsafe { abi::Table::import(&mut out) }.map_err(|error| self.blame(error))?;
        if batch.num_rows() != rows {
            return Err(self.fault(format!("gave {} scores for {rows} rows", batch.num_rows())));
        }
        let finite = |column: &Float64Array| column.null_count() == 0 && column.values().iter().all(|x| x.is_finite());
        if !batch.columns().iter().all(|column| table::downcast(column).is_ok_and(finite)) {
            return Err(self.fault("gave a score that is not a finite float64"));
        }
        Ok(batch)
    }

    fn blame(&self, error: Error) -> Error {
        error.within(&self.description.name)
    }

    fn fault(&self, message: impl std::fmt::Display) -> Error {
        self.blame(Error::failed(message))
    }
}

impl Handle {
    /// A plugin that is linked into this program. It is called through the same table as a loaded one.
    pub fn linked(plugin: &Plugin) -> Result<Self> {
        // SAFETY: this SDK made the table.
        unsafe { Self::new(&plugin.0) }
    }

    /// # Safety
    /// The table's functions follow `oncoprop_plugin.h` and are never unloaded.
    pub unsafe fn new(table: &abi::Plugin) -> Result<Self> {
        let (describe, mut json) = (required(table.describe)?, Vec::new());
        // SAFETY: the caller vouches for the function, and the sink outlives the call.
        if unsafe { describe(abi::Sink::to_at_most::<DESCRIPTION_BYTES>(&mut json)) } != abi::OK {
            return Err(Error::failed("it could not describe itself"));
        }
        if json.len() == DESCRIPTION_BYTES {
            return Err(Error::failed(format!("its description must be shorter than {DESCRIPTION_BYTES} bytes")));
        }
        let description: Description = serde_json::from_slice(&json)
            .map_err(|error| Error::failed(format!("its description is not valid: {error}")))?;
        description.check()?;
        let functions = Arc::new(Functions { table: *table, description });
        Ok(match functions.description.kind {
            Kind::Classifier => {
                required(table.prepare.and(table.fit).and(table.predict).and(table.save).and(table.load))?;
                required(table.release_prepared.and(table.release_model))?;
                Self::Classifier(ClassifierHandle(functions))
            }
            Kind::Extractor => {
                required(table.open.and(table.extract).and(table.release_extractor))?;
                Self::Extractor(ExtractorHandle(functions))
            }
        })
    }

    pub fn description(&self) -> &Description {
        let (Self::Classifier(ClassifierHandle(functions)) | Self::Extractor(ExtractorHandle(functions))) = self;
        &functions.description
    }
}

impl ClassifierHandle {
    /// # Safety
    /// As [`Handle::new`].
    pub(super) unsafe fn new(table: &abi::Plugin) -> Result<Self> {
        // SAFETY: the caller vouches for the table.
        match unsafe { Handle::new(table) }? {
            Handle::Classifier(classifier) => Ok(classifier),
            Handle::Extractor(extractor) => Err(extractor.0.fault("not a classifier")),
        }
    }

    pub(super) fn table(&self) -> &abi::Plugin {
        &self.0.table
    }

    pub fn description(&self) -> &Description {
        &self.0.description
    }

    pub fn prepare(&self, features: &Matrix, host: &Host) -> Result<Prepared> {
        let (prepare, mut table) = (required(self.0.table.prepare)?, abi::Table::export("", features.to_table()?)?);
        // SAFETY: every argument outlives the call.
        let work = |call, out| unsafe { prepare(call, &mut table, out) };
        Ok(Prepared { object: self.0.make(host, self.0.table.release_prepared, work)?, rows: features.rows() })
    }

    pub fn load(&self, bytes: &[u8], host: &Host) -> Result<Model> {
        let load = required(self.0.table.load)?;
        // SAFETY: every argument outlives the call.
        let work = |call, out| unsafe { load(call, bytes.as_ptr(), bytes.len(), out) };
        self.0.make(host, self.0.table.release_model, work).map(Model)
    }
}

impl Prepared {
    /// Parameters that `settings` leaves out take their defaults.
    pub fn fit(&self, training: &Training, settings: &Settings, host: &Host) -> Result<Model> {
        let Object { plugin, pointer, .. } = &self.object;
        let (fit, mut rows) = (required(plugin.table.fit)?, self.rows(training)?);
        let settings = OwnedSettings::new(&plugin.description.complete(settings)?);
        // SAFETY: the pointer is this plugin's prepared features, and every argument outlives the call.
        let work = |call, out| unsafe { fit(call, *pointer, &mut rows, settings.raw(), training.seed, out) };
        plugin.make(host, plugin.table.release_model, work).map(Model)
    }

    /// The scores of `validation` under each of the settings.
    pub fn search(
        &self,
        training: &Training,
        grid: &[Settings],
        validation: &Matrix,
        host: &Host,
    ) -> Result<Vec<Vec<f64>>> {
        let Object { plugin, pointer, .. } = &self.object;
        let Some(search) = plugin.table.search else {
            let scores = |settings| Ok(self.fit(training, settings, host)?.predict(validation, host)?.scores);
            return grid.iter().map(scores).collect();
        };
        let owned = grid.iter().map(|settings| Ok(OwnedSettings::new(&plugin.description.complete(settings)?)));
        let owned = owned.collect::<Result<Vec<_>>>()?;
        let raw: Vec<_> = owned.iter().map(OwnedSettings::raw).collect();
        let (mut rows, mut features) = (self.rows(training)?, abi::Table::export("", validation.to_table()?)?);
        // SAFETY: the pointer is this plugin's prepared features, and every argument outlives the call.
        let batch = plugin.scores(host, validation.rows(), |call, out| unsafe {
            search(call, *pointer, &mut rows, raw.as_ptr(), raw.len(), training.seed, &mut features, out)
        })?;
        if batch.num_columns() != grid.len() {
            return Err(plugin.fault(format!("gave {} columns for {} settings", batch.num_columns(), grid.len())));
        }
        Ok(Matrix::from_table(&batch)?.columns().map(Vec::from).collect())
    }

    fn rows(&self, training: &Training) -> Result<abi::Table> {
        // A plugin in C would read out of bounds.
        if training.rows.iter().any(|&row| row as usize >= self.rows) {
            return Err(self.object.plugin.fault("was given training rows outside its features"));
        }
        let rows = Arc::new(UInt32Array::from(training.rows.clone()));
        let labels = Arc::new(UInt8Array::from_iter_values(training.labels.iter().map(|&label| label.into())));
        abi::Table::export("", table::new([("row", rows as _), ("label", labels as _)])?)
    }
}

impl Model {
    pub fn description(&self) -> &Description {
        &self.0.plugin.description
    }

    pub fn predict(&self, features: &Matrix, host: &Host) -> Result<Predictions> {
        let Object { plugin, pointer, .. } = &self.0;
        let (predict, mut table) = (required(plugin.table.predict)?, abi::Table::export("", features.to_table()?)?);
        // SAFETY: the pointer is this plugin's model, and every argument outlives the call.
        let batch =
            plugin.scores(host, features.rows(), |call, out| unsafe { predict(call, *pointer, &mut table, out) })?;
        let column =
            |name| table::numbers(&batch, name).map(|column| column.values().to_vec()).map_err(|e| plugin.fault(e));
        let predictions = Predictions { scores: column("score")?, probabilities: column("probability")? };
        if !predictions.probabilities.iter().all(|p| (0.0..=1.0).contains(p)) {
            return Err(plugin.fault("gave a probability outside 0 to 1"));
        }
        Ok(predictions)
    }

    pub fn save(&self, host: &Host) -> Result<Vec<u8>> {
        let Object { plugin, pointer, .. } = &self.0;
        let (save, mut bytes) = (required(plugin.table.save)?, Vec::new());
        // SAFETY: the pointer is this plugin's model, and the sink outlives the call.
        plugin.call(host, |call| unsafe { save(call, *pointer, abi::Sink::to(&mut bytes)) })?;
        Ok(bytes)
    }
}

impl ExtractorHandle {
    pub fn description(&self) -> &Description {
        &self.0.description
    }

    /// Parameters that `settings` leaves out take their defaults.
    pub fn open(&self, inputs: Tables, settings: &Settings, host: &Host) -> Result<Opened> {
        let description = self.description();
        for input in description.inputs.iter().filter(|input| input.required) {
            inputs.get(&input.name).map_err(|error| self.0.blame(error))?;
        }
        let (open, settings) = (required(self.0.table.open)?, OwnedSettings::new(&description.complete(settings)?));
        let tables = inputs.0.into_iter().map(|(name, table)| abi::Table::export(&name, table));
        let mut tables = tables.collect::<Result<Vec<_>>>()?;
        // SAFETY: every argument outlives the call.
        let work = |call, out| unsafe { open(call, tables.as_mut_ptr(), tables.len(), settings.raw(), out) };
        self.0.make(host, self.0.table.release_extractor, work).map(Opened)
    }
}

impl Opened {
    pub fn description(&self) -> &Description {
        &self.0.plugin.description
    }

    pub fn extract(&self, labels: Option<&Labels>, seed: u64, host: &Host) -> Result<Tables> {
        type Received = Vec<Result<(String, RecordBatch)>>;
        unsafe extern "C" fn add(context: *mut c_void, table: *mut abi::Table) {
            // SAFETY: the context is the vector below, and the plugin passes an Arrow table.
            unsafe { (*context.cast::<Received>()).push(abi::Table::import(table)) }
        }
        let Object { plugin, pointer, .. } = &self.0;
        if labels.is_some() != plugin.description.uses_labels {
            return Err(plugin.fault("labels go to an extractor exactly when it says that it uses them"));
        }
        let mut labels = labels.map(|labels| abi::Table::export("", labels.to_table()?)).transpose()?;
        let labels = labels.as_mut().map_or(null_mut(), std::ptr::from_mut);
        let (extract, mut received) = (required(plugin.table.extract)?, Received::new());
        let out = abi::TableSink { context: (&raw mut received).cast(), add };
        // SAFETY: the pointer is this plugin's extractor, and every argument outlives the call.
        plugin.call(host, |call| unsafe { extract(call, *pointer, labels, seed, out) })?;
        let tables = received.into_iter().collect::<Result<_>>().map(Tables);
        tables.and_then(|tables| self.check(tables)).map_err(|error| plugin.fault(error))
    }

    fn check(&self, tables: Tables) -> Result<Tables> {
        let features = tables.get(FEATURES)?;
        let mut seen = HashSet::with_capacity(features.num_rows());
        if !table::texts(features, "gene")?.iter().all(|gene| gene.is_some_and(|gene| seen.insert(gene))) {
            return Err(Error::failed("gave a gene twice, or a row without a gene"));
        }
        for feature in &self.description().features {
            if table::numbers(features, &feature.name)?.iter().flatten().any(f64::is_infinite) {
                return Err(Error::failed(format!("gave an infinite `{}`", feature.name)));
            }
        }
        Ok(tables)
    }
}
