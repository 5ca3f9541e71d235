//! Which file of the reference is which table.

use std::cmp::Reverse;

use oncoprop_base::Reference;
use oncoprop_genome::coverage::{PANELS, PATIENTS};
use oncoprop_genome::references::standard;

use crate::error::listed;
use crate::{Build, Error, Options, Result, Role, Source, USER_TABLES, source};

const HGNC: &str = "hgnc_complete_set";

/// A file's table, and the genome build that it holds for, if only one.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct File {
    table: String,
    build: Option<Build>,
}

impl File {
    pub fn is_standard(&self) -> bool {
        self.table == HGNC || standard().iter().any(|table| table.name == self.table)
    }
}

/// Whether a reference table can have this name. The others mean what the user gives by another flag.
pub fn is_reference_name(name: &str) -> bool {
    let is_numbered_network = name.strip_prefix("network_").is_some_and(crate::number::is_digits);
    name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        && !is_numbered_network
        && !["labels", "files", PATIENTS, PANELS].contains(&name)
        && USER_TABLES.iter().all(|(table, _)| *table != name)
}

/// None unless the name is that of a table.
pub(crate) fn file_of(name: &str) -> Option<File> {
    let stem = source::stem(name).to_lowercase();
    // HGNC's archive puts the date after the name.
    if stem.starts_with(HGNC) {
        return Some(File { table: HGNC.into(), build: None });
    }
    let (table, build) = match stem.rsplit_once('_') {
        Some((table, "hg19")) => (table, Some(Build::Grch37)),
        Some((table, "hg38")) => (table, Some(Build::Grch38)),
        _ => (stem.as_str(), None),
    };
    is_reference_name(table).then(|| File { table: table.into(), build })
}

/// Whether the reference file `name` takes the place of the file `other`: it is the same table, for that build or any.
pub fn gives_table(name: &str, other: &str) -> bool {
    let files = file_of(name).zip(file_of(other));
    files.is_some_and(|(own, other)| own.table == other.table && own.build.is_none_or(|_| own.build == other.build))
}

/// Whether a run whose methods ask for `tables` may read the reference file of this name.
pub fn is_asked_for(name: &str, tables: &[Reference]) -> bool {
    let is_in = |file: &File| tables.iter().any(|table| file.table.eq_ignore_ascii_case(&table.name));
    file_of(name).is_some_and(|file| file.is_standard() || is_in(&file))
}

pub(crate) fn is_symbols(role: Role, source: &Source) -> bool {
    role == Role::Symbols || (role == Role::Reference && gives_table(source.name(), HGNC))
}

pub(crate) fn unknown(name: &str, cause: &str) -> Error {
    let advice = format!(
        "Reference tables are named {HGNC}, site_counts_hg19, site_counts_hg38, gene_covariates, proteins, \
         phosphosites, kinase_domains or as a plugin's input, with an ending such as .tsv.gz"
    );
    Error::new(name, cause, advice)
}

/// The files to read for mutations on `build`, in the order given. Notes name those that nothing asks for.
pub(crate) fn choose(
    sources: &[Source],
    build: Option<Build>,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Vec<(Reference, Source)>> {
    let files: Vec<Option<File>> = sources.iter().map(|source| file_of(source.name())).collect();
    let is_in = |file: &File, table: &Reference| file.table.eq_ignore_ascii_case(&table.name);
    let known: Vec<Reference> = options.references.iter().cloned().chain(standard()).collect();

    let is_standard = |source: &Source| options.standard.iter().any(|it| it == source.name());
    let own = sources.iter().zip(&files).filter(|(source, _)| !is_standard(source));
    let (asked, unasked): (Vec<_>, Vec<_>) =
        own.partition(|(source, _)| is_asked_for(source.name(), &options.references));
    if let Some((first, _)) = unasked.first() {
        if asked.is_empty() {
            return Err(unknown(first.name(), "this is no reference table that a method of this run asks for"));
        }
        let names = listed(unasked.iter().map(|(source, _)| source.name()), 20);
        notes.push(format!(
            "No method of this run asks for these files of the reference, so they are not used: {names}."
        ));
    }

    let mut chosen: Vec<(usize, &Reference)> = Vec::new();
    let wanted = if build.is_some() { &known } else { &options.references };
    for (_, table) in
        wanted.iter().enumerate().filter(|(at, it)| wanted[..*at].iter().all(|other| other.name != it.name))
    {
        let versions =
            || (0..).zip(&files).filter_map(|(at, file)| Some((at, file.as_ref().filter(|it| is_in(it, table))?)));
        let fitting: &[Option<Build>] = match build {
            Some(Build::Grch38) => &[Some(Build::Grch38), None],
            Some(Build::Grch37 | Build::Ncbi36) => &[Some(Build::Grch37), None],
            None => &[None, Some(Build::Grch38), Some(Build::Grch37)],
        };
        // Any of the user's own that fits goes before a pulled one.
        let rank = |(at, file): (usize, &File)| {
            Some((is_standard(&sources[at]), fitting.iter().position(|&build| build == file.build)?, Reverse(at)))
        };
        let found = versions().filter_map(rank).min().map(|(.., Reverse(at))| at);
        chosen.extend(found.map(|at| (at, table)));
        if let Some(build) = build.filter(|_| found.is_none() && versions().next().is_some()) {
            let table = table.name.replace('_', " ");
            notes.push(format!("The reference has no {table} for {build}, which the mutations are on."));
        }
    }
    chosen.sort_by_key(|&(at, _)| at);
    Ok(chosen.into_iter().map(|(at, table)| (table.clone(), sources[at].clone())).collect())
}
