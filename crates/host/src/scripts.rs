//! Plugins that are scripts. Each is started when it is first asked for, so one that is slow or broken costs only the
//! runs that use it.

use std::sync::OnceLock;

use oncoprop_bridge::Script;
use oncoprop_plugin::Result;

use crate::Entry;

pub struct Waiting {
    pub script: Script,
    started: OnceLock<Result<Entry>>,
}

impl Waiting {
    pub fn new(script: Script) -> Self {
        Self { script, started: OnceLock::new() }
    }

    /// Only the first call runs the script. Its error is kept too.
    pub fn start(&self) -> Result<&Entry> {
        let start = || {
            let (handle, fingerprint) = self.script.start()?;
            Ok(Entry { handle, library: Some(self.script.path().into()), fingerprint: Some(fingerprint) })
        };
        self.started.get_or_init(start).as_ref().map_err(Clone::clone)
    }

    pub fn started(&self) -> Option<&Entry> {
        self.started.get()?.as_ref().ok()
    }
}
