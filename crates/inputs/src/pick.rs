//! Decides which files of a folder are inputs. It opens no path, so that a server can do it for a client.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::table::{Compression, Opening};
use crate::{Error, Result, Role, Source, Table, maf, reference, source};

/// How much of a file [`may_hold_mutations`] needs. A block of bzip2 takes up to 1 MiB.
pub const START_BYTES: usize = 2 << 20;

/// The endings of documents, logs, scripts, indexes and reads.
const NO_TABLES: &str = "pdf html htm md rst doc docx ppt pptx png jpg jpeg gif svg tif tiff log err parcel md5 sha1 \
    sha256 json xml yaml yml toml sh py r ipynb tbi csi idx bai crai fai gzi dict bam cram sam fa fasta fq fastq bw";
/// The endings of files that may hold a table, though it cannot be read from them.
const CLOSED: &str = "tar tgz tbz2 txz 7z rar lz4 lzma z xls xlsb xlsm ods rds rda rdata pkl pickle bcf";

/// What a file's name says about reading it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Yes,
    /// Manifests and clinical tables are told from mutations under other names by [`may_hold_mutations`].
    ByStart,
    No,
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Judges the sorted `files` of a folder by their names.
pub fn pick(role: Role, folder: &Path, files: &[PathBuf]) -> Result<Vec<Pick>> {
    let name = folder.to_string_lossy();
    match role {
        Role::Mutations => {
            let tables = files.iter().filter(|path| is_annovar_table(&file_name(path)));
            let annotated: HashSet<PathBuf> = tables.map(|path| annovar_run(path)).collect();
            let is_by_product =
                |path: &Path| is_annovar_by_product(&file_name(path)) && annotated.contains(&annovar_run(path));
            files.iter().map(|path| if is_by_product(path) { Ok(Pick::No) } else { pick_mutations(path) }).collect()
        }
        Role::Reference => {
            let mut seen = HashSet::new();
            // Of a table and its compressed copy, the plain one sorts first and is taken.
            let mut is_new = |path| reference_file(path).is_some_and(|table| seen.insert(table));
            let picks = files.iter().map(|path| if is_new(path) { Pick::Yes } else { Pick::No }).collect();
            if seen.is_empty() {
                Err(reference::unknown(&name, "the folder holds no reference table"))
            } else {
                Ok(picks)
            }
        }
        _ => Err(Error::new(&name, format!("--{role} takes no folder"), "Name its files")),
    }
}

/// A file that is named like mutations is always taken, so that a damaged one is an error and never a lost sample.
fn pick_mutations(path: &Path) -> Result<Pick> {
    let name = file_name(path);
    match name.rsplit_once('.') {
        Some((whole, "partial" | "part" | "crdownload")) if pick_by_name(whole) != Pick::No => {
            Err(Error::new(&path.to_string_lossy(), "this download is unfinished", "Finish it, or remove the file"))
        }
        _ => Ok(pick_by_name(&name)),
    }
}

fn pick_by_name(name: &str) -> Pick {
    let stem = source::stem(name);
    if ["data_mutations", "data_mutations_extended"].contains(&stem)
        || endings(name).any(|ending| ["maf", "vcf"].contains(&ending))
        || is_annovar_table(name)
    {
        Pick::Yes
    // cBioPortal keeps the read counts of mutations that were not called in a MAF of their own.
    } else if ["data_mutations_uncalled", "readme", "license", "licence"].iter().any(|start| name.starts_with(start))
        || (ends_in(stem, NO_TABLES) && endings(name).all(|ending| source::COMPRESSED.contains(&ending)))
    {
        Pick::No
    } else {
        Pick::ByStart
    }
}

/// Those that tables have.
fn endings(name: &str) -> impl Iterator<Item = &str> {
    name.get(source::stem(name).len()..).unwrap_or("").split('.').skip(1)
}

fn ends_in(name: &str, endings: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| endings.split(' ').any(|ending| ending == own))
}

fn is_annovar_table(name: &str) -> bool {
    endings(name).any(|ending| ending.ends_with("_multianno") || ending == "exonic_variant_function")
        && !is_annovar_by_product(name)
}

/// ANNOVAR leaves its input, and the same mutations in other forms, beside its table.
fn is_annovar_by_product(name: &str) -> bool {
    name.contains("_multianno.vcf") || endings(name).any(|ending| ["avinput", "variant_function"].contains(&ending))
}

/// The name that ANNOVAR was given for its outputs.
fn annovar_run(path: &Path) -> PathBuf {
    path.with_file_name(source::stem(&file_name(path)))
}

/// Whether the file `name`, which begins with the [`START_BYTES`] of `start`, must be read with the mutations. One that
/// cannot be looked into must if it might be a table, so that the run stops and says why.
pub fn may_hold_mutations(name: &str, start: Vec<u8>) -> bool {
    let lower = file_name(Path::new(name));
    let might_be_table = Compression::of(&start).is_some()
        || endings(&lower).next().is_some()
        || ends_in(&lower, CLOSED)
        || [".maf.", ".vcf."].iter().any(|ending| lower.contains(ending));
    let opening = Opening { takes_vcf: true, is_glance: true, ..Opening::default() };
    Table::new(&Source::from_bytes(name, start), opening).map_or(might_be_table, |table| maf::holds_mutations(&table))
}

/// Which tables a run will ask for is not known yet, so every file that is named like a table is one.
pub(crate) fn reference_file(path: &Path) -> Option<reference::File> {
    let name = file_name(path);
    reference::file_of(&name).filter(|file| source::stem(&name) != name || file.is_standard())
}
