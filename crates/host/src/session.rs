//! The callbacks that plugins get during one job.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use oncoprop_plugin::{ClassifierHandle, Error, Host, Level, RecordBatch, Result, Services};
use rayon::prelude::*;

use crate::Registry;

/// A flag that asks a job to stop. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

type Resolve<'a> = dyn Fn(&str, RecordBatch) -> Result<RecordBatch> + Sync + 'a;

pub struct Session<'a> {
    pub registry: &'a Registry,
    pub cancel: Cancel,
    pub warn: &'a (dyn Fn(&str) + Sync),
    pub resolve_genes: &'a Resolve<'a>,
}

impl<'a> Session<'a> {
    /// A session that logs warnings and leaves gene names as they are.
    pub fn new(registry: &'a Registry) -> Self {
        Self {
            registry,
            cancel: Cancel::default(),
            warn: &|message| tracing::warn!("{message}"),
            resolve_genes: &|_, table| Ok(table),
        }
    }

    pub fn host(&self) -> Host<'_> {
        Host::new(self)
    }
}

impl Services for Session<'_> {
    fn log(&self, level: Level, message: &str) {
        match level {
            Level::Warning => (self.warn)(message),
            Level::Debug => tracing::debug!("{message}"),
        }
    }

    fn cancelled(&self) -> bool {
        self.cancel.is_set()
    }

    fn parallel_for(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().for_each(task);
    }

    fn find_classifier(&self, name: &str) -> Option<&ClassifierHandle> {
        // The ABI can only say that it was not found, which would hide why a script is of no use.
        let explain = |error: &Error| {
            if self.registry.has(name) {
                (self.warn)(&error.to_string());
            }
        };
        self.registry.classifier(name).inspect_err(explain).ok()
    }

    fn resolve_genes(&self, file: &str, table: RecordBatch) -> Result<RecordBatch> {
        (self.resolve_genes)(file, table)
    }
}
