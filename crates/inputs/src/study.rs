//! All of a run's inputs, with their genes resolved and their rows accounted for.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_array::RecordBatch;
use rayon::prelude::*;

use crate::account::Accounts;
use crate::genes::{Hgnc, Identity, Symbols};
use crate::groups::{Groups, Tables};
use crate::ledger::Ledger;
use crate::parse::{Parsed, parse};
use crate::{
    Build, Check, Finding, Folds, Options, Result, Role, Source, cohort, folds, frame, gene_sets, label_details, lists,
    maf, network, reference, source,
};

/// The inputs as tables. A gene has one spelling in all of them, so they join on exact strings.
#[derive(Debug, Default)]
pub struct Study {
    /// `gene_a`, `gene_b` and `weight`, which is finite and above 0. Each pair comes once. The first is the main network.
    pub networks: Vec<RecordBatch>,
    /// A short name for each of `networks`.
    pub network_names: Vec<String>,
    pub functional_network: Option<RecordBatch>,
    /// `gene`, then a nullable Float64 for each score. See [`is_p_value`](crate::is_p_value).
    pub scores: Option<RecordBatch>,
    /// As `scores`.
    pub features: Option<RecordBatch>,
    pub labels: Option<Vec<String>>,
    /// What the files of `labels` say of their genes, with a row for each of theirs that passed the filters: `gene`,
    /// then the nullable `cohort`, `cancer_type` and `role` (`oncogene`, `suppressor` or `both`). None for plain lists.
    pub label_details: Option<RecordBatch>,
    /// A short name and the genes of each file.
    pub later_labels: Vec<(String, Vec<String>)>,
    pub genes: Option<Vec<String>>,
    pub negatives: Option<Vec<String>>,
    pub not_negative: Option<Vec<String>>,
    pub folds: Option<Folds>,
    /// `set` and `gene`.
    pub gene_sets: Option<RecordBatch>,
    /// One row for each mutation of a patient. See the [crate's documentation](crate#mutations).
    pub mutations: Option<RecordBatch>,
    /// What could name one of their patients.
    pub identifiers: maf::Identifiers,
    /// `patient`, `samples`, `cohort`, `panel`, `mutations` and `set_aside`, for each patient of `mutations` and each
    /// who has none there.
    pub patients: Option<RecordBatch>,
    /// `panel` and `gene`. None if every gene was sequenced in every patient.
    pub panels: Option<RecordBatch>,
    /// With `--by`. The three tables above then have all the groups together, and `patients` has their `group`s.
    pub groups: Option<Groups>,
    /// `sample` and `detail`, if the mutations and the tables of samples do not agree on some samples.
    pub unmatched: Option<RecordBatch>,
    /// The genome build of `mutations`.
    pub build: Option<Build>,
    /// The reference tables in [`Options::references`], and the standard ones if there are mutations.
    pub reference: BTreeMap<String, RecordBatch>,
    /// The file of each of `reference`.
    pub reference_files: BTreeMap<String, String>,
    /// The protein-coding genes of the HGNC table.
    pub protein_coding: Option<Vec<String>>,

    /// What was looked for in the inputs, what was found, and what was done about it.
    pub checks: Vec<Finding>,
    /// Whether the genes are not human, and the user's reference describes them.
    pub is_other_species: bool,

    too_small: Option<crate::Error>,
    pub(crate) identity: Identity,
    /// From [`Options::human_symbols`].
    pub(crate) human: Option<Arc<Hgnc>>,
    /// For each gene, whether a table of symbols or the reference has it.
    pub(crate) real_genes: Vec<bool>,
    pub(crate) skipped_checks: Vec<Check>,
    pub(crate) ledgers: Vec<Ledger>,
    /// Whatever changes `identity` or `ledgers` must reset this.
    pub(crate) accounts: Accounts,
    /// Notes that are about no one input.
    pub(crate) general_notes: Vec<String>,
}

impl Study {
    /// Reads every input. Neither their order nor that of their rows matters, except among networks.
    pub fn read(inputs: Vec<(Role, Source)>, options: &Options) -> Result<Self> {
        let has_symbols = inputs.iter().any(|(role, source)| reference::is_symbols(*role, source));
        let fallback = options.fallback_symbols.clone().filter(|_| !has_symbols && !options.no_symbols);
        let index = || {
            let human = options.human_symbols.clone().map(|table| Arc::new(Hgnc::new(table)));
            let shared = |table| human.clone().filter(|human| Arc::ptr_eq(&human.table, &table)).ok_or(table);
            (fallback.map(|table| shared(table).unwrap_or_else(|own| Arc::new(Hgnc::new(own)))), human)
        };
        let (parsed, (fallback, human)) = rayon::join(|| parse(inputs, options), index);
        let parsed = parsed?;
        let (mut ledgers, mut contents): (Vec<Ledger>, Vec<Parsed>) = parsed.files.into_iter().unzip();
        let mut study = Self { build: parsed.build, general_notes: parsed.notes, ..Self::default() };
        (study.human, study.skipped_checks) = (human, options.skipped_checks.clone());

        let given = contents.iter_mut().find_map(|content| match content {
            Parsed::Symbols(hgnc) => Some(Arc::new(std::mem::take(hgnc))),
            _ => None,
        });
        study.identity.hgnc = given.or(fallback);
        study.check_species(&ledgers, options)?;
        study.protein_coding = study.identity.hgnc.as_deref().and_then(Hgnc::protein_coding);

        // A gene's spelling is known only once every file's names have been seen.
        let (mut networks, mut others) = (Vec::new(), Vec::new());
        for (ledger, content) in ledgers.iter_mut().zip(contents) {
            match content {
                Parsed::Network(file) => networks.push((ledger, file)),
                content => others.push((ledger, content)),
            }
        }
        let mut networks = network::resolve(networks, &mut study.identity)?;
        others.iter_mut().for_each(|(ledger, _)| ledger.resolve(&mut study.identity));
        if study.build.is_some() {
            let mafs = others.iter().filter_map(|(ledger, content)| content.mutations().map(|maf| (&**ledger, maf)));
            study.checks.push(maf::check_rows(mafs, &options.skipped_checks)?);
        }
        let named = networks.iter_mut().map(|file| &mut *file.0).chain(others.iter_mut().map(|file| &mut *file.0));
        study.check_names(named.collect(), options)?;
        study.identity.settle();

        // The tables need the genes and not each other, so they are built side by side.
        let identity = std::mem::take(&mut study.identity);
        let (networks, others) = rayon::join(
            || finish_each(networks, |edges, ledger| edges.finish(ledger, &identity)),
            || study.add_others(others, &identity, options),
        );
        study.add_networks(networks)?;
        let columns = others?;
        study.identity = identity;
        study.ledgers = ledgers;
        study.collect_findings();
        study.check_leaks(columns)?;
        Ok(study)
    }

    /// [`Self::checks`] in the order of `checks.tsv`.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = self.checks.clone();
        findings.sort_by_key(|finding| finding.check);
        findings
    }

    /// Refuses a cohort that is too small to find drivers in.
    pub fn require_patients(&self) -> Result<()> {
        self.too_small.clone().map_or(Ok(()), Err)
    }

    /// The table that the genes were resolved with: the user's, or else [`Options::fallback_symbols`].
    pub fn symbols(&self) -> Option<&Arc<Symbols>> {
        self.identity.hgnc.as_ref().map(|hgnc| &hgnc.table)
    }

    /// How a gene's name from elsewhere is spelled in this study's tables, or would be if they had the gene.
    pub fn spelling<'a>(&'a self, name: &'a str) -> &'a str {
        self.identity.spelling(name)
    }

    fn add_networks(&mut self, networks: Vec<(&Ledger, Result<RecordBatch>)>) -> Result<()> {
        let mut names = Vec::new();
        for (ledger, table) in networks {
            let table = table?;
            if ledger.role == Role::Network {
                names.push(source::stem(&ledger.name).to_owned());
                self.networks.push(table);
            } else if self.functional_network.replace(table).is_some() {
                return Err(
                    ledger.error("--functional-network takes one network, and this is a second", "Give only one")
                );
            }
        }
        self.network_names = frame::unique(names.into_iter());
        Ok(())
    }

    /// Gives back the columns of each file of scores, and then of each file of features.
    fn add_others(
        &mut self,
        files: Vec<(&mut Ledger, Parsed)>,
        identity: &Identity,
        options: &Options,
    ) -> Result<Vec<Vec<frame::Column>>> {
        let mut cohort = cohort::Parts::default();
        let (mut references, mut details) = (Vec::new(), label_details::Details::default());
        let (mut scores, mut features, mut sets) = (Vec::new(), Vec::new(), Vec::new());
        let mut listed: BTreeMap<Role, Vec<&mut Ledger>> = BTreeMap::new();
        for (ledger, content) in files {
            cohort.has_labels |= matches!(ledger.role, Role::Labels | Role::Folds);
            match content {
                Parsed::Columns(columns) if ledger.role == Role::Scores => scores.push((ledger, columns)),
                Parsed::Columns(columns) => features.push((ledger, columns)),
                Parsed::List(rows) => {
                    details.add(rows, ledger, identity);
                    listed.entry(ledger.role).or_default().push(ledger);
                }
                Parsed::Folds(read) => self.folds = Some(folds::finish(read, ledger, identity)?),
                Parsed::Mutations(maf) => cohort.mafs.push((ledger, maf)),
                Parsed::Samples((rows, header)) => {
                    cohort.listed.extend(rows);
                    cohort.headers.push(header);
                }
                Parsed::Panel(members) => cohort.panels.push((ledger, members)),
                Parsed::GeneSets(members) => sets.push((ledger, members)),
                Parsed::Reference(table) => {
                    self.reference_files.insert(table.layout.name.clone(), ledger.name.clone());
                    if ["proteins", "site_counts"].contains(&table.layout.name.as_str()) {
                        cohort.genomes.push(ledger.meanings.iter().map(|meaning| meaning.gene).collect());
                    }
                    references.push((ledger, table));
                }
                Parsed::Network(_) | Parsed::Symbols(_) => {}
            }
        }
        self.identifiers = cohort.identifiers();
        let with_key = |table: reference::Reference, ledger: &mut _| {
            Ok((table.layout.name.clone(), reference::finish(table, ledger, identity)?))
        };
        let (cohort, (references, joined)) = rayon::join(
            || cohort.check(identity, options, &mut self.general_notes),
            || rayon::join(|| finish_each(references, with_key), || frame::join(&mut scores, identity)),
        );
        self.reference = references.into_iter().map(|(_, table)| table).collect::<Result<_>>()?;
        self.scores = joined?;
        for (ledger, columns) in &scores {
            columns.iter().try_for_each(|column| self.check_scores(ledger, column))?;
        }
        self.features = frame::join(&mut features, identity)?;
        self.gene_sets = gene_sets::join(sets, identity)?;
        if let Some(maf::Merged { whole, groups, unmatched, too_small }) = cohort? {
            let Tables { mutations, patients, panels, findings } = whole;
            (self.mutations, self.patients, self.panels) = (Some(mutations), Some(patients), panels);
            (self.groups, self.unmatched, self.too_small) = (groups, unmatched, too_small);
            self.checks.extend(findings);
        }

        let later = listed.remove(&Role::LaterLabels).unwrap_or_default();
        let names = frame::unique(later.iter().map(|ledger| source::stem(&ledger.name).to_owned()));
        for (name, ledger) in names.into_iter().zip(later) {
            self.later_labels.push((name, lists::union([ledger], identity)?));
        }
        let mut union = |role: Role| listed.remove(&role).map(|ledgers| lists::union(ledgers, identity)).transpose();
        self.labels = union(Role::Labels)?;
        self.label_details = details.finish()?;
        self.genes = union(Role::Genes)?;
        self.negatives = union(Role::Negatives)?;
        self.not_negative = union(Role::NotNegative)?;
        Ok(scores.into_iter().chain(features).map(|(_, columns)| columns).collect())
    }
}

/// Keeps every outcome in order, so that which error is told does not depend on the threads.
fn finish_each<T: Send, U: Send>(
    files: Vec<(&mut Ledger, T)>,
    finish: impl Fn(T, &mut Ledger) -> Result<U> + Sync,
) -> Vec<(&Ledger, Result<U>)> {
    let finished = files.into_par_iter().with_max_len(1).map(|(ledger, content)| {
        let outcome = finish(content, ledger);
        (&*ledger, outcome)
    });
    finished.collect()
}
