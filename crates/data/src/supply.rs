//! Fills the gaps in a run's inputs from the cache. What the user gave is never replaced or added to.

use std::collections::BTreeSet;

use oncoprop_base::{Error, Reference, Result};
use oncoprop_genome::references;
use oncoprop_inputs::{Folds, Options, Role, Source, Study, Table, gives_table};
use serde::Serialize;

use crate::cache::dataset_of;
use crate::{Cache, Dataset, Record, Stored, TumourTypes};

/// With fewer known drivers than this, a ranking's metrics are mostly noise.
const FEW_LABELS: usize = 30;

/// What a run can make use of, besides the symbol table, which any can.
#[derive(Default)]
pub struct Needs {
    /// `labels`, and tables by the names that extractors know: `network`, `site_counts` and so on.
    pub tables: BTreeSet<String>,
    /// How to read the reference tables among them. A standard one need not be here.
    pub references: Vec<Reference>,
    pub fewest_labels: usize,
}

/// A data set that a run took from, as its manifest records it.
#[derive(Debug, Clone, Serialize)]
pub struct Taken {
    pub name: String,
    pub version: String,
    pub pulled: String,
    pub licence: String,
    pub citation: String,
    /// Under the names that they have among the run's inputs.
    pub files: Vec<Stored>,
}

/// What a run was given from the cache.
#[derive(Default)]
pub struct Supply {
    pub taken: Vec<Taken>,
    /// Which labels, in words.
    labels: Option<String>,
}

impl Supply {
    /// Reads the user's `inputs` and whatever else the run `needs` from the `cache`.
    pub fn read(
        cache: Option<&Cache>,
        needs: &Needs,
        mut inputs: Vec<(Role, Source)>,
        mut options: Options,
    ) -> Result<(Study, Self)> {
        let standard = references::standard().into_iter().filter(|table| needs.tables.contains(&table.name));
        options.references.extend(needs.references.iter().cloned().chain(standard));
        let mut supply = cache.map_or(Ok(Self::default()), |cache| cache.supply(needs, &mut inputs, &mut options))?;
        let study = Study::read(inputs, &options).map_err(Error::bad_input)?;
        // The site counts of the other build were not read.
        let read = if supply.taken.is_empty() { Vec::new() } else { study.reports() };
        supply.taken.retain_mut(|taken| {
            taken.files.retain(|file| read.iter().any(|report| report.name == file.name));
            !taken.files.is_empty()
        });
        Ok((study, supply))
    }

    /// What to tell the user.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.taken.iter().map(Taken::describe).chain(self.labels.clone())
    }
}

fn role_of(table: &str) -> Role {
    match table {
        "symbols" => Role::Symbols,
        "network" => Role::Network,
        "functional_network" => Role::FunctionalNetwork,
        "labels" => Role::Labels,
        "gene_sets" => Role::GeneSets,
        "mutations" => Role::Mutations,
        _ => Role::Reference,
    }
}

/// Whether the inputs have nothing in the place of `table`, and could use it. `stem` is its name in a reference.
fn lacks(inputs: &[(Role, Source)], options: &Options, table: &str, stem: &str) -> bool {
    let given = |role| inputs.iter().filter(move |(own, _)| *own == role).map(|(_, source)| source);
    let has = |role| given(role).next().is_some();
    let is_in_reference = given(Role::Reference).any(|source| gives_table(source.name(), stem));
    // A fault in the folds is left for their reader to report.
    let has_labels =
        |folds| Table::open_sheet(folds, options.sheet.as_deref()).map_or(true, |table| Folds::has_labels(&table));
    match role_of(table) {
        Role::Symbols => {
            !options.no_symbols && options.fallback_symbols.is_none() && !has(Role::Symbols) && !is_in_reference
        }
        Role::Reference => !is_in_reference,
        Role::Labels => !has(Role::Labels) && !given(Role::Folds).any(has_labels),
        role => !has(role),
    }
}

impl Cache {
    /// Adds to `inputs` whatever else the run `needs`, and tells `options` of it.
    fn supply(&self, needs: &Needs, inputs: &mut Vec<(Role, Source)>, options: &mut Options) -> Result<Supply> {
        let mut supply = Supply::default();
        let mafs = inputs.iter().filter(|(role, _)| *role == Role::Mutations);
        supply.taken.extend(mafs.filter_map(|(_, source)| self.named_study(source)));
        for dataset in Dataset::STARTER.iter().filter(|_| self.exists()) {
            let is_wanted = |&&(table, stem): &&(&str, &str)| {
                (table == "symbols" || needs.tables.contains(table)) && lacks(inputs, options, table, stem)
            };
            let wanted: Vec<_> = dataset.tables().iter().filter(is_wanted).collect();
            // A data set that is not wanted cannot even fail the run.
            let Some(pulled) = (if wanted.is_empty() { None } else { self.open(dataset)? }) else { continue };
            let mut files = Vec::new();
            for &(table, _) in wanted {
                let (file, source) = pulled.table(table)?;
                if table == "labels" {
                    let count = TumourTypes::read(&source)?.drivers(&options.tumour_types, needs.fewest_labels)?;
                    supply.labels = Some(describe_labels(count, &options.tumour_types));
                }
                files.push(Stored { name: source.name().into(), ..file.clone() });
                options.standard.push(source.name().into());
                inputs.push((role_of(table), source));
            }
            supply.taken.push(Taken::new(pulled.record, files));
        }
        Ok(supply)
    }

    /// The record of a pulled study that the user named, if it is this cache's.
    fn named_study(&self, source: &Source) -> Option<Taken> {
        let record = self.open(&dataset_of(source)?).ok()??.record;
        let digest = source.digest().ok()?;
        let file = record.files.iter().find(|file| file.table == "mutations" && file.blake3 == digest)?.clone();
        Some(Taken::new(record, vec![Stored { name: source.name().into(), ..file }]))
    }
}

fn describe_labels(count: usize, types: &[String]) -> String {
    let chosen = types.join(" and ");
    match count {
        _ if types.is_empty() => {
            format!("The labels are IntOGen's {count} drivers of any cancer; --tumour-type narrows them.")
        }
        ..FEW_LABELS => format!(
            "warning: the labels are IntOGen's {count} drivers of {chosen}, which are few to learn from; name related \
             types too, or drop --tumour-type."
        ),
        _ => format!("The labels are IntOGen's {count} drivers of {chosen}."),
    }
}

impl Taken {
    fn new(Record { name, version, pulled, licence, citation, .. }: Record, files: Vec<Stored>) -> Self {
        Self { name, version, pulled, licence, citation, files }
    }

    fn describe(&self) -> String {
        let what = self.files.iter().map(|file| match role_of(&file.table) {
            Role::Reference => file.table.clone(),
            role => format!("--{role}"),
        });
        let Self { name, version, licence, .. } = self;
        // The other data sets are all open.
        let terms = if Dataset::study(name).is_some() { format!(". Licence: {licence}") } else { String::new() };
        format!("Took {} from the pulled data: {name} ({version}){terms}", what.collect::<Vec<_>>().join(", "))
    }
}
