//! Whether saved models are all there, as they were written, and before the plugins that wrote them.

use std::path::{Path, PathBuf};

use oncoprop_host::Registry;
use oncoprop_inputs::{Source, Study};
use oncoprop_plugin::{Description, Error, RecordBatch, Result, table};
use oncoprop_report::Contents;
use oncoprop_report::folder::{MANIFEST, is_model};

use crate::Runner;

/// Whether the file has this name in its run's folder. A client may be on another system.
pub fn is_named(file: &Source, name: &str) -> bool {
    let path = file.name().replace('\\', "/");
    path.strip_suffix(name).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}

pub fn not_whole(problem: Error) -> Error {
    Error::bad_input(format!("the run cannot be applied: {problem}. Restore the run's folder, or rank again."))
}

/// The models among the files. If there is a manifest, they are exactly those that it lists.
pub fn models<'a>(runner: &Runner, files: &'a [Source]) -> Result<(Vec<&'a Source>, Option<Manifest>)> {
    let (manifests, mut models): (Vec<_>, Vec<_>) = files.iter().partition(|file| is_named(file, MANIFEST));
    let Some(manifest) = manifests.first() else { return Ok((models, None)) };
    let contents = Contents::of(&manifest.bytes().map_err(Error::bad_input)?).map_err(not_whole)?;
    let listed: Vec<&String> = contents.files.iter().filter(|name| is_model(name)).collect();
    for name in &listed {
        // Several files may pass for one name, and none may go unchecked.
        let found = Vec::from_iter(models.iter().filter(|file| is_named(file, name)));
        if found.is_empty() {
            contents.check(name, None).map_err(not_whole)?;
        }
        for file in found {
            contents.check(name, Some(&file.digest().map_err(Error::bad_input)?)).map_err(not_whole)?;
        }
    }
    for other in models.extract_if(.., |file| !listed.iter().any(|name| is_named(file, name))) {
        runner.note(&format!("{} is not from this run, and is left out.", other.name()));
    }
    let folder = Path::new(manifest.name()).parent().filter(|folder| !folder.as_os_str().is_empty());
    Ok((models, Some(Manifest { folder: folder.map(PathBuf::from), contents })))
}

pub struct Manifest {
    /// None if it is named without its folder.
    folder: Option<PathBuf>,
    contents: Contents,
}

impl Manifest {
    /// The table to score may be the run's own.
    pub fn check_own_tables(&self, study: &Study) -> Result<()> {
        for input in study.reports() {
            if let Some(name) = self.folder.as_ref().and_then(|folder| Path::new(&input.name).strip_prefix(folder).ok())
            {
                self.contents.check(&name.to_string_lossy(), Some(input.digest.as_str())).map_err(not_whole)?;
            }
        }
        Ok(())
    }
}

/// A caller of the API may send no manifest, so each model says how many there are.
pub fn has_all_voters(model: &RecordBatch, given: usize) -> Result<()> {
    let voters = table::column::<arrow_array::Int64Array>(model, "voters").ok();
    match voters.and_then(|voters| voters.values().first()) {
        Some(&voters) if voters != given as i64 => {
            Err(not_whole(Error::bad_input(format!("it has {voters} models, and {given} came"))))
        }
        _ => Ok(()),
    }
}

/// Another version of a plugin may read a model's bytes otherwise. That holds too for the classifiers that a committee
/// names in its settings, whose versions only the manifest has.
pub fn versions(registry: &Registry, model: &RecordBatch, manifest: Option<&Manifest>) -> Result<()> {
    let texts = |name| table::texts(model, name).map_err(|error| error.within("not a saved model"));
    let own = texts("plugin")?.iter().flatten().zip(texts("version")?.iter().flatten());
    let words = texts("settings")?.iter().flatten().flat_map(|settings| settings.split('"'));
    let members = words.filter(|word| registry.classifier(word).is_ok());
    for (plugin, then) in own.chain(members.filter_map(|name| Some((name, manifest?.contents.version_of(name)?)))) {
        has_version(registry.classifier(plugin)?.description(), then)?;
    }
    Ok(())
}

pub fn has_version(Description { name, version: now, .. }: &Description, then: &str) -> Result<()> {
    if now != then {
        return Err(Error::bad_input(format!(
            "it was saved with version {then} of the plugin {name}, and this is version {now}. Load that version with \
             --plugin-dir, or rank again."
        )));
    }
    Ok(())
}
