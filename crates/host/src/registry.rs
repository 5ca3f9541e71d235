//! The plugins that a process knows, by name.

use std::collections::BTreeMap;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oncoprop_bridge::{Options, Script};
use oncoprop_plugin::{ClassifierHandle, Error, ExtractorHandle, Handle, Plugin, Result};

use crate::loader;
use crate::scripts::Waiting;

#[derive(Clone)]
pub struct Entry {
    pub handle: Handle,
    /// The shared library or the script that it came from, unless it is linked in.
    pub library: Option<PathBuf>,
    /// For a script: a hash of the text that runs, and of its helpers, its interpreter and the installed packages.
    pub fingerprint: Option<[u8; 32]>,
}

impl Entry {
    /// The library's file name, which unlike its path may be shown to clients.
    pub fn library_name(&self) -> Option<String> {
        Some(self.library.as_ref()?.file_name()?.to_string_lossy().into_owned())
    }
}

#[derive(Clone)]
enum Known {
    Native(Entry),
    Script(Arc<Waiting>),
}

impl Known {
    fn native(handle: Handle, library: Option<&Path>) -> (String, Self) {
        let name = handle.description().name.clone();
        (name, Self::Native(Entry { handle, library: library.map(Into::into), fingerprint: None }))
    }

    fn script(path: &Path, options: &Options) -> Result<(String, Self)> {
        let script = Script::at(path, options)?;
        Ok((script.name().into(), Self::Script(Arc::new(Waiting::new(script)))))
    }

    fn file(&self) -> Option<&Path> {
        match self {
            Self::Native(entry) => entry.library.as_deref(),
            Self::Script(waiting) => Some(waiting.script.path()),
        }
    }

    fn start(&self) -> Result<&Entry> {
        match self {
            Self::Native(entry) => Ok(entry),
            Self::Script(waiting) => waiting.start(),
        }
    }

    fn started(&self) -> Option<&Entry> {
        match self {
            Self::Native(entry) => Some(entry),
            Self::Script(waiting) => waiting.started(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Registry {
    plugins: BTreeMap<String, Known>,
    /// Why no script may serve as a classifier, if that is so.
    bar: Option<&'static str>,
}

impl Registry {
    pub fn linked(plugins: &[&[Plugin]]) -> Result<Self> {
        let plugins = plugins.iter().copied().flatten().map(|plugin| Ok(Known::native(Handle::linked(plugin)?, None)));
        Ok(Self { plugins: plugins.collect::<Result<_>>()?, bar: None })
    }

    /// Loads every shared library in `folder`. A loaded plugin takes the place of a linked one of the same name.
    /// What could not be loaded is returned in words, and does not stop the rest.
    ///
    /// Loading runs foreign code, which may crash or hang, so only the libraries that pass `trial` are loaded.
    pub fn load_folder(&mut self, folder: &Path, trial: fn(&Path) -> Result<()>) -> Result<Vec<String>> {
        let paths = files(folder, |path| path.extension().is_some_and(|extension| extension == DLL_EXTENSION))?;
        let mut problems = Vec::new();
        for (path, tried) in paths.iter().zip(side_by_side(&paths, |path| trial(path))) {
            let mut report = |problem| problems.push(format!("{}: {problem}", path.display()));
            let add = |handle| self.add(Known::native(handle, Some(path))).err();
            match tried.and_then(|()| loader::load(path)) {
                Ok(handles) => handles.into_iter().filter_map(add).for_each(report),
                Err(problem) => report(problem),
            }
        }
        Ok(problems)
    }

    /// As [`Self::load_folder`], for the scripts in it. None of them is run yet.
    pub fn find_scripts(&mut self, folder: &Path, options: &Options) -> Result<Vec<String>> {
        let problem = |path: PathBuf| {
            let problem = Known::script(&path, options).and_then(|script| self.add(script)).err()?;
            Some(format!("{}: {problem}", path.display()))
        };
        Ok(files(folder, Script::is_one)?.into_iter().filter_map(problem).collect())
    }

    /// Loads one library, whose plugins take the place of any of the same names.
    pub fn load_library(&mut self, path: &Path) -> Result<Vec<Handle>> {
        let path = std::path::absolute(path).map_err(Error::bad_input)?;
        let handles = loader::load(&path)?;
        self.plugins.extend(handles.iter().map(|handle| Known::native(handle.clone(), Some(&path))));
        Ok(handles)
    }

    /// Starts one script, which takes the place of any plugin of the same name. Errors name the file.
    pub fn load_script(&mut self, path: &Path, options: &Options) -> Result<Handle> {
        let (name, script) = Known::script(path, options).map_err(|error| error.within(path.display()))?;
        let handle = script.start()?.handle.clone();
        self.plugins.insert(name, script);
        Ok(handle)
    }

    /// Starts every script, so that [`Self::entries`] has them all, and says why any could not be started.
    pub fn start_scripts(&self) -> Vec<String> {
        let scripts = Vec::from_iter(self.plugins.values().filter(|known| known.started().is_none()));
        side_by_side(&scripts, |known| known.start().err()).into_iter().flatten().map(|it| it.to_string()).collect()
    }

    /// For work on models that are not trusted, since a script runs any code that its model holds. Committees find
    /// their members here too, so no model reaches a script by any way.
    pub fn barring_script_classifiers(&self, reason: &'static str) -> Self {
        Self { bar: Some(reason), ..self.clone() }
    }

    fn add(&mut self, (name, known): (String, Known)) -> Result<()> {
        if let Some(first) = self.plugins.get(&name).and_then(Known::file) {
            return Err(Error::failed(format!("`{name}` is left out, since {} has that name too", first.display())));
        }
        self.plugins.insert(name, known);
        Ok(())
    }

    /// Whether there is a plugin of this name, be it a script that has not been started.
    pub fn has(&self, name: &str) -> bool {
        self.plugins.contains_key(name)
    }

    /// One of [`Self::entries`].
    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.plugins.get(name)?.started()
    }

    /// All but the scripts that nothing has asked for.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.plugins.values().filter_map(Known::started)
    }

    pub fn classifier(&self, name: &str) -> Result<&ClassifierHandle> {
        if let (Some(Known::Script(_)), Some(reason)) = (self.plugins.get(name), self.bar) {
            return Err(Error::bad_input(format!("`{name}` is a script, {reason}")));
        }
        self.find(name, "classifier", |handle| if let Handle::Classifier(it) = handle { Some(it) } else { None })
    }

    pub fn extractor(&self, name: &str) -> Result<&ExtractorHandle> {
        self.find(name, "method", |handle| if let Handle::Extractor(it) = handle { Some(it) } else { None })
    }

    fn find<T>(&self, name: &str, kind: &str, pick: impl Fn(&Handle) -> Option<&T>) -> Result<&T> {
        let entry = self.plugins.get(name).map(Known::start).transpose()?;
        entry.and_then(|entry| pick(&entry.handle)).ok_or_else(|| {
            // A script that has not been started may be of either kind.
            let may_fit = |known: &Known| known.started().is_none_or(|entry| pick(&entry.handle).is_some());
            let known = self.plugins.iter().filter(|(_, known)| may_fit(known)).map(|(name, _)| name.as_str());
            Error::bad_input(format!(
                "there is no {kind} `{name}`; choose from: {}",
                known.collect::<Vec<_>>().join(", ")
            ))
        })
    }
}

/// The absolute paths of the wanted files, sorted.
fn files(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let list = || std::fs::read_dir(folder)?.map(|entry| std::path::absolute(entry?.path())).collect();
    let paths: std::io::Result<Vec<_>> = list();
    let mut paths = paths.map_err(|error| Error::bad_input(format!("plugin folder {}: {error}", folder.display())))?;
    paths.retain(|path| is_wanted(path));
    paths.sort();
    Ok(paths)
}

/// Each on a thread of its own, so that several plugins that hang cost no more time than one.
fn side_by_side<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let work = &work;
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(items.iter().map(|item| scope.spawn(move || work(item))));
        let ends = threads.into_iter().map(|thread| thread.join());
        ends.map(|end| end.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}
