//! Where results go. An earlier result is replaced; an input, or anything else of the user's, never is.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use oncoprop_base::{Error, Result};
use oncoprop_report::folder::MANIFEST;
use oncoprop_report::{Contents, checksum};
use oncoprop_tables::{Format, Place};

use crate::client::{Files, inside};
use crate::console::say;

const WORK: &str = ".oncoprop-work";

/// The folder that a command writes into.
pub struct Destination {
    folder: PathBuf,
    place: Place,
    inputs: Vec<PathBuf>,
}

impl Destination {
    /// Fails now, not after the work, if the folder cannot be written.
    fn new<'a>(folder: &Path, set: &Path, inputs: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let place = Place::new(folder, set).and_then(|place| place.check_writable().map(|()| place));
        let place = place.map_err(|error| {
            Error::bad_input(format!("cannot write into {}: {}. Choose another --out.", folder.display(), error.kind()))
        })?;
        Ok(Self {
            folder: folder.into(),
            place,
            inputs: inputs.into_iter().filter_map(|name| Path::new(name).canonicalize().ok()).collect(),
        })
    }

    fn is_input(&self, name: &Path) -> bool {
        self.folder.join(name).canonicalize().is_ok_and(|path| self.inputs.contains(&path))
    }

    fn spare_inputs(&self, name: &Path) -> Result<()> {
        if self.is_input(name) {
            return Err(Error::bad_input(format!(
                "{} is an input and would be overwritten. Choose another --out.",
                self.folder.join(name).display()
            )));
        }
        Ok(())
    }

    /// The files take the place of the `earlier` ones, all at once.
    fn write(&self, files: &[(PathBuf, Vec<u8>)], mut earlier: Vec<PathBuf>) -> Result<()> {
        files.iter().try_for_each(|(name, _)| self.spare_inputs(name))?;
        earlier.retain(|own| !self.is_input(own) && files.iter().all(|(name, _)| name != own));
        self.place
            .write(files, &earlier)
            .map_err(|error| Error::failed(format!("cannot write into {}: {error}", self.folder.display())))
    }
}

/// `--out FILE`, with any further results as `STEM.NAME.ENDING` beside it.
pub struct PlainFile {
    destination: Destination,
    name: PathBuf,
}

impl PlainFile {
    pub fn new<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let Some(name) = path.file_name().filter(|_| !path.is_dir()) else {
            return Err(Error::bad_input(format!("--out {} must be a file, not a folder", path.display())));
        };
        let destination = Destination::new(path.parent().unwrap_or(path), name.as_ref(), inputs)?;
        destination.spare_inputs(name.as_ref())?;
        Ok(Self { destination, name: name.into() })
    }

    /// The first file is the main one. The user named only that, so a hidden file records which of those beside it are
    /// this program's to replace.
    pub fn write(&self, files: Files) -> Result<()> {
        let (folder, record) = (&self.destination.folder, self.record());
        let mut earlier = self.earlier_sides(&record);
        let (mut named, mut sums) = (Vec::new(), BTreeMap::new());
        for (index, (own, bytes)) in files.into_iter().enumerate() {
            let name = if index == 0 { self.name.clone() } else { self.side(&own) };
            if index > 0 {
                let path = folder.join(&name);
                self.destination.spare_inputs(&name)?;
                if path.exists() && !earlier.contains(&name) && !std::fs::read(&path).is_ok_and(|old| old == bytes) {
                    return Err(Error::bad_input(format!(
                        "{} would be overwritten, and is not as an earlier command wrote it. Move it, or choose \
                         another --out.",
                        path.display()
                    )));
                }
                sums.insert(own, checksum(&bytes));
            }
            named.push((name, bytes));
        }
        let shown: Vec<PathBuf> = named.iter().map(|(name, _)| folder.join(name)).collect();
        if !sums.is_empty() {
            named.push((record.clone(), serde_json::to_vec_pretty(&sums).map_err(Error::failed)?));
        }
        earlier.push(record);
        self.destination.write(&named, earlier)?;
        shown.iter().for_each(|path| say(&format!("Wrote {}", path.display())));
        Ok(())
    }

    /// It has the checksum of each further result, by the name that the run gave it.
    fn record(&self) -> PathBuf {
        OsString::from_iter([".".as_ref(), self.name.as_os_str(), ".oncoprop".as_ref()]).into()
    }

    fn side(&self, result: &Path) -> PathBuf {
        self.name.with_extension(result.file_name().unwrap_or_default())
    }

    /// The files beside this one that are still as an earlier command wrote them.
    fn earlier_sides(&self, record: &Path) -> Vec<PathBuf> {
        let read = |name: &Path| std::fs::read(self.destination.folder.join(name)).ok();
        let sums: BTreeMap<PathBuf, String> =
            read(record).and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let sides = sums.into_iter().map(|(result, sum)| (self.side(&result), sum));
        sides
            .filter(|(name, sum)| read(name).is_some_and(|bytes| checksum(&bytes) == *sum))
            .map(|side| side.0)
            .collect()
    }
}

/// A [`PlainFile`] whose ending gives the format of its tables.
pub struct TableFile {
    file: PlainFile,
    pub format: Format,
}

impl TableFile {
    pub fn new<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let Some(format) = Format::of(path).filter(|_| !path.is_dir()) else {
            return Err(Error::bad_input(format!(
                "--out {} must be a file that ends in .parquet, .arrow, .tsv or .csv",
                path.display()
            )));
        };
        Ok(Self { file: PlainFile::new(path, inputs)?, format })
    }

    pub fn ending(&self) -> String {
        self.file.name.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub fn write(&self, files: Files) -> Result<()> {
        self.file.write(files)
    }
}

/// `--out DIR`.
pub struct RunFolder(Destination);

impl RunFolder {
    pub fn new<'a>(folder: &Path, inputs: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let run = Self(Destination::new(folder, Path::new(""), inputs)?);
        let earlier = run.earlier();
        earlier.iter().try_for_each(|name| run.0.spare_inputs(name))?;
        [MANIFEST, "ranking.tsv"].into_iter().try_for_each(|name| run.spare_others(name.as_ref(), &earlier))?;
        Ok(run)
    }

    /// The files of the run that is there now.
    fn earlier(&self) -> Vec<PathBuf> {
        let contents = std::fs::read(self.0.folder.join(MANIFEST)).ok().and_then(|bytes| Contents::of(&bytes).ok());
        let names = contents.into_iter().flat_map(|contents| contents.files.into_iter().chain([MANIFEST.into()]));
        names.filter_map(|name| inside(&name)).collect()
    }

    /// Where finished work waits until the run is whole, so that the same command can resume. It is not in a new
    /// folder, which must not exist until then. Work that was begun before the folder existed stays where it is.
    pub fn work_store(&self) -> PathBuf {
        let folder = &self.0.folder;
        let parent = folder.ancestors().skip(1).find(|path| path.as_os_str().is_empty() || path.exists());
        let beside =
            parent.zip(folder.file_name()).map(|(parent, name)| parent.join(format!(".{}{WORK}", name.display())));
        beside.filter(|beside| beside.exists() || !folder.exists()).unwrap_or_else(|| folder.join(WORK))
    }

    fn spare_others(&self, name: &Path, earlier: &[PathBuf]) -> Result<()> {
        let path = self.0.folder.join(name);
        if path.exists() && !earlier.iter().any(|own| own == name) {
            let doubt = if name == MANIFEST { ", or is damaged," } else { "" };
            return Err(Error::bad_input(format!(
                "{} is not from a run{doubt} and would be overwritten. Choose another --out.",
                path.display()
            )));
        }
        Ok(())
    }

    pub fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
        let earlier = self.earlier();
        files.iter().try_for_each(|(name, _)| self.spare_others(name, &earlier))?;
        self.0.write(files, earlier)
    }
}
