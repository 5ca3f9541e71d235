//! Finds the plugins. A shared library is first tried in a process of its own, where it cannot harm this one.

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use oncoprop_base::{Error, Result};
use oncoprop_bridge::Script;
use oncoprop_host::Registry;
use rustix::process::{Signal, getpid, kill_process};

use crate::backend::Backend;

/// Where a release package keeps its plugins, beside `bin`.
const PACKAGED: &str = "lib/oncoprop/plugins";
/// How long a library may take to load, and to list and describe its plugins.
const PATIENCE: Duration = Duration::from_secs(10);
/// The exit status of a trial that came through. A library that calls `exit` itself would likely give 0 or 1.
const SURVIVED: i32 = 97;

/// The built-in plugins and those in the plugin folders, and why any file was left out.
pub fn registry(backend: &Backend) -> Result<(Registry, Vec<String>)> {
    let mut registry = Registry::linked(&[
        oncoprop_classifiers::PLUGINS,
        oncoprop_smartcore::PLUGINS,
        oncoprop_gene_extractors::PLUGINS,
        oncoprop_network_extractors::PLUGINS,
        oncoprop_importers::PLUGINS,
    ])?;
    let mut problems = Vec::new();
    for folder in &folders(backend) {
        problems.extend(registry.load_folder(folder, try_apart)?);
        problems.extend(registry.find_scripts(folder, &backend.scripts.options())?);
    }
    Ok((registry, problems))
}

/// Whether a run that is computed here could use a script.
pub fn has_scripts(backend: &Backend) -> bool {
    let mut files = folders(backend).into_iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    backend.server.is_none() && files.any(|file| Script::is_one(&file.path()))
}

fn folders(backend: &Backend) -> Vec<PathBuf> {
    let program = std::env::current_exe().and_then(std::fs::canonicalize).ok();
    let packaged = program.and_then(|program| Some(program.parent()?.parent()?.join(PACKAGED)));
    packaged.into_iter().filter(|folder| folder.is_dir()).chain(backend.plugin_dir.iter().cloned()).collect()
}

/// Fails if loading the library would end or stall a process. Its other faults show when it is really loaded.
pub fn try_apart(library: &Path) -> Result<()> {
    let trial = || {
        let mut child = Command::new(std::env::current_exe()?);
        child.args(["plugins", "try", "--"]).arg(library);
        child.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()
    };
    match trial().map_err(|error| Error::failed(format!("it could not be tried: {error}")))? {
        exit if exit.code() == Some(SURVIVED) => Ok(()),
        exit if exit.signal() == Some(Signal::KILL.as_raw()) => Err(Error::failed(format!(
            "it did not load and describe its plugins within {} seconds",
            PATIENCE.as_secs()
        ))),
        exit => Err(Error::failed(format!("it crashed as it was loaded ({exit})"))),
    }
}

/// The other process's side of [`try_apart`]. It keeps its own time, so that it ends even if its parent is killed.
pub fn trial(library: &Path) -> ! {
    // A stuck initialiser holds the dynamic loader's lock, which both starting a thread and `exit` need. So this
    // thread keeps the time, and ends the process with a signal.
    std::thread::scope(|scope| {
        scope.spawn(|| {
            _ = Registry::default().load_library(library);
            std::process::exit(SURVIVED)
        });
        std::thread::sleep(PATIENCE);
        _ = kill_process(getpid(), Signal::KILL);
        std::process::abort()
    })
}
