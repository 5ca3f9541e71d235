//! Reads a study's files side by side, each by its role, with genes still as written.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::choice::Choice;
use crate::genes::Hgnc;
use crate::ledger::Ledger;
use crate::table::Opening;
use crate::{
    Build, Check, Error, Folds, Options, Result, Role, Source, Table, features, folds, frame, gene_sets, label_details,
    limits, lists, maf, network, panels, reference, samples, scores,
};

/// What a reader keeps beside its ledger.
pub(crate) enum Parsed {
    Network(network::File),
    Columns(Vec<frame::Column>),
    List(Vec<label_details::Detail>),
    Folds(Folds),
    Mutations(maf::Maf),
    Samples((Vec<oncoprop_checks::Listed>, crate::values::Header)),
    Panel(panels::Members),
    GeneSets(gene_sets::Members),
    Symbols(Hgnc),
    Reference(reference::Reference),
}

impl Parsed {
    pub fn mutations(&self) -> Option<&maf::Maf> {
        if let Self::Mutations(maf) = self { Some(maf) } else { None }
    }
}

pub(crate) struct Files {
    /// In the order of the roles, and within a role as given, except that scores, features and labels go by name.
    pub files: Vec<(Ledger, Parsed)>,
    /// The build of the mutations, if there are any.
    pub build: Option<Build>,
    pub notes: Vec<String>,
}

pub(crate) fn parse(mut inputs: Vec<(Role, Source)>, options: &Options) -> Result<Files> {
    let references = inputs.extract_if(.., |(role, _)| *role == Role::Reference);
    let references: Vec<Source> = references.map(|(_, source)| source).collect();
    if options.no_symbols {
        inputs.retain(|(role, _)| *role != Role::Symbols);
    } else if inputs.iter().all(|(role, _)| *role != Role::Symbols) {
        let hgnc = references.iter().find(|source| reference::is_symbols(Role::Reference, source));
        inputs.extend(hgnc.map(|source| (Role::Symbols, source.clone())));
    }
    // Columns are joined in this order, which must not be the user's. The first network is the main one.
    let is_sorted = |role| matches!(role, Role::Scores | Role::Features | Role::Labels | Role::LaterLabels);
    inputs.sort_by_cached_key(|(role, source)| (*role, is_sorted(*role).then(|| source.name().to_owned())));
    for role in [Role::Folds, Role::Symbols] {
        if let Some((_, second)) = inputs.iter().filter(|(other, _)| *other == role).nth(1) {
            return Err(Error::new(
                second.name(),
                format!("--{role} takes one file, and this is a second"),
                "Give only one",
            ));
        }
    }

    let readers = Readers::new(&inputs, options)?;
    let mut files = in_parallel(&inputs, |&role, source| readers.read(role, source))?;
    readers.check()?;

    let mafs: Vec<_> = files.iter().filter_map(|(ledger, parsed)| Some((ledger, parsed.mutations()?))).collect();
    let mut notes = Vec::new();
    let build = (!mafs.is_empty()).then(|| maf::agree_on_build(&mafs, options.build, &mut notes)).transpose()?;
    // Only now is it known which build's tables are needed.
    let needed = reference::choose(&references, build, options, &mut notes)?;
    files.extend(in_parallel(&needed, |layout, source| {
        let read = |table, ledger: &mut Ledger| reference::read(layout, table, ledger).map(Parsed::Reference);
        accounted(Role::Reference, source, Table::open(source)?, read)
    })?);
    Ok(Files { files, build, notes })
}

/// Starts with the largest files, so that the threads end together. Results are in the order given, and of several
/// errors the first is returned, whichever thread met it.
fn in_parallel<T: Sync, U: Send>(
    files: &[(T, Source)],
    read: impl Fn(&T, &Source) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let mut queue: Vec<_> = files.iter().enumerate().collect();
    queue.sort_by_cached_key(|(_, (_, source))| Reverse(source.size().unwrap_or(0)));
    let mut results: Vec<_> =
        queue.into_iter().par_bridge().map(|(place, (kind, source))| (place, read(kind, source))).collect();
    results.sort_unstable_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}

fn accounted(
    role: Role,
    source: &Source,
    table: Table,
    read: impl FnOnce(Table, &mut Ledger) -> Result<Parsed>,
) -> Result<(Ledger, Parsed)> {
    let mut ledger = Ledger::open(role, source, &table)?;
    let parsed = read(table, &mut ledger)?;
    if let Parsed::Mutations(maf) = &parsed {
        ledger.chromosomes = maf.chromosomes();
    }
    ledger.close()?;
    ledger.digest = source.digest()?;
    Ok((ledger, parsed))
}

struct Readers<'a> {
    options: &'a Options,
    gene_column: Choice<'a>,
    score_columns: Choice<'a>,
    network_columns: Choice<'a>,
    label_column: Choice<'a>,
    mutations: maf::Shared,
    mutation_files: usize,
    has_spare_thread: bool,
}

impl<'a> Readers<'a> {
    fn new(inputs: &[(Role, Source)], options: &'a Options) -> Result<Self> {
        use Role::*;
        let choice = |flag, names, roles: &[Role]| {
            let given = inputs.iter().filter(|(_, source)| !options.standard.iter().any(|name| name == source.name()));
            Choice::new(flag, names, given.filter(|(role, _)| roles.contains(role)).count())
        };
        if ![0, 2, 3].contains(&options.network_columns.len()) {
            return Err(Error::new("--network-columns", "it takes two or three columns", "Write A,B or A,B,WEIGHT"));
        }
        let threads = rayon::current_num_threads();
        let mutation_files = inputs.iter().filter(|(role, _)| *role == Mutations).count();
        Ok(Self {
            options,
            gene_column: choice("--gene-column", options.gene_column.as_slice(), &[Scores, Features]),
            score_columns: choice("--score-column", &options.score_columns, &[Scores]),
            network_columns: choice("--network-columns", &options.network_columns, &[Network, FunctionalNetwork]),
            label_column: choice(
                "--label-column",
                options.label_column.as_slice(),
                &[Labels, LaterLabels, Genes, Negatives, NotNegative],
            ),
            mutations: maf::Shared {
                named: maf::Named::new(&options.maf_columns, mutation_files)?,
                build: options.build,
                division: options.division.clone(),
                total: AtomicUsize::new(0),
            },
            mutation_files,
            // A handful of files differ in size, and the largest is soon read alone.
            has_spare_thread: threads > 1 && inputs.len() <= 4 * threads,
        })
    }

    /// One of several files of mutations that cannot be read stops the run, unless the user has turned that off.
    fn read(&self, role: Role, source: &Source) -> Result<(Ledger, Parsed)> {
        let is_one_of_several = role == Role::Mutations && self.mutation_files > 1;
        match self.read_file(role, source) {
            Err(error) if is_one_of_several && self.mutations.total.load(Ordering::Relaxed) <= limits::MUTATIONS => {
                if !self.options.skipped_checks.contains(&Check::Rows) {
                    return Err(error.or("To go on without this file, leave it out or pass --skip-check rows"));
                }
                let mut ledger = Ledger::new(source.name(), role, "not read");
                ledger.notes.push(format!("Passed over a file that cannot be read: {error}"));
                ledger.digest = source.digest()?;
                Ok((ledger, Parsed::Mutations(maf::Maf::empty())))
            }
            outcome => outcome,
        }
    }

    fn read_file(&self, role: Role, source: &Source) -> Result<(Ledger, Parsed)> {
        let options = self.options;
        let unnamed = Choice::new("", &[], 0);
        let is_standard = options.standard.iter().any(|name| name == source.name());
        let [network_columns, label_column] =
            [&self.network_columns, &self.label_column].map(|choice| if is_standard { &unnamed } else { choice });
        let named = match role {
            Role::Mutations => self.mutations.named.names(),
            Role::Samples => options.division.columns().map(|(_, name)| name).collect(),
            _ => Vec::new(),
        };
        let is_of_properties = role == Role::Panel && panels::is_of_properties(source, options.sheet.as_deref())?;
        let opening = Opening {
            sheet: options.sheet.as_deref(),
            is_all_data: role == Role::GeneSets || is_of_properties,
            takes_vcf: role == Role::Mutations,
            is_glance: false,
            named: &named,
            has_spare_thread: self.has_spare_thread,
        };
        accounted(role, source, Table::new(source, opening)?, |table, ledger| {
            if matches!(role, Role::Network | Role::Scores) && table.column(&["Variant_Classification"]).is_some() {
                return Err(table.error(format!("this is a MAF, which --{role} does not take"), "Give it with --maf"));
            }
            match role {
                Role::Network | Role::FunctionalNetwork => {
                    network::read(table, ledger, network_columns).map(Parsed::Network)
                }
                Role::Scores => {
                    scores::read(table, ledger, &self.gene_column, &self.score_columns, options).map(Parsed::Columns)
                }
                Role::Features => features::read(table, ledger, &self.gene_column).map(Parsed::Columns),
                Role::Labels | Role::LaterLabels | Role::Genes | Role::Negatives | Role::NotNegative => {
                    lists::read(table, ledger, label_column, options).map(Parsed::List)
                }
                Role::Folds => folds::read(table, ledger).map(Parsed::Folds),
                Role::Mutations => {
                    maf::read(table, &|| Table::new(source, opening), ledger, &self.mutations).map(Parsed::Mutations)
                }
                Role::Panel if !samples::has_header(&table) => {
                    panels::read(table, ledger, is_of_properties).map(Parsed::Panel)
                }
                Role::Samples | Role::Panel => samples::read(table, ledger, &options.division).map(Parsed::Samples),
                Role::GeneSets => gene_sets::read(table, ledger).map(Parsed::GeneSets),
                Role::Symbols | Role::Reference => Hgnc::read(table, ledger).map(Parsed::Symbols),
            }
        })
    }

    fn check(&self) -> Result<()> {
        [&self.gene_column, &self.score_columns, &self.network_columns, &self.label_column]
            .into_iter()
            .try_for_each(Choice::check)?;
        self.mutations.named.check()
    }
}
