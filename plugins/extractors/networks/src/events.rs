//! Which patients have a protein-altering mutation in which genes.

use oncoprop_genome::coverage::{PANELS, PATIENTS};
use oncoprop_genome::{Cohort, Coverage};
use oncoprop_network::gene_order;
use oncoprop_plugin::{Description, Error, Result, Settings, Tables};

/// A set of patients, one bit each.
#[derive(Clone)]
pub struct Patients(Vec<u64>);

impl Patients {
    /// The empty set, with room for this many.
    pub fn none(patients: usize) -> Self {
        Self(vec![0; patients.div_ceil(64)])
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    pub fn insert(&mut self, patient: usize) {
        self.0[patient / 64] |= 1 << (patient % 64);
    }

    pub fn contains(&self, patient: usize) -> bool {
        self.0[patient / 64] >> (patient % 64) & 1 == 1
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many of these are not in `other`.
    pub fn count_outside(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(own, other)| (own & !other).count_ones() as usize).sum()
    }
}

/// Genes by patients. Both are numbered by name, so results do not depend on the order of a file's rows.
pub struct Events {
    pub genes: Vec<String>,
    pub rows: Vec<Patients>,
    /// Those with only silent mutations are counted too.
    pub patients: usize,
}

impl Events {
    pub fn describe(description: Description) -> Description {
        description
            .input("mutations", "Somatic mutations; all but the silent and non-coding ones count")
            .optional_input(PATIENTS, "Each patient's panel")
            .optional_input(PANELS, "The genes of each panel; only those that every patient has are used")
    }

    /// As [`Self::describe`], with the parameters of [`Self::frequent`].
    pub fn describe_frequent(description: Description) -> Description {
        Self::describe(description)
            .integer("min_patients", 2, 1, 1_000_000, "Use genes that are mutated in at least this many patients")
            .number("min_share", 0.02, 0.0, 1.0, "Use genes that are mutated in at least this share of patients")
    }

    /// The mutated genes that pass `keep`, which gets a gene with its number and its share of patients.
    pub fn read(inputs: &Tables, keep: impl Fn(&str, usize, f64) -> bool) -> Result<Self> {
        let cohort = Cohort::shared(inputs.get("mutations")?)?;
        let patients = cohort.patients.len();
        let (mut by_name, mut numbers) = (Vec::from_iter(0..patients), vec![0; patients]);
        by_name.sort_unstable_by_key(|&patient| &cohort.patients[patient]);
        by_name.into_iter().enumerate().for_each(|(number, patient)| numbers[patient] = number);
        let mut rows = Vec::new();
        // A gene that was not sequenced in some patients would seem to exclude the genes that were.
        let coverage = Coverage::read(&cohort, inputs.find(PATIENTS), inputs.find(PANELS))?;
        let is_in_all = |gene: &str| coverage.of(gene).is_some_and(|reach| reach.patients == coverage.patients);
        for (gene, mutations) in cohort.by_gene().filter(|(gene, _)| is_in_all(gene)) {
            let mut row = Patients::none(patients);
            mutations.iter().filter(|one| one.effect.alters()).for_each(|one| row.insert(numbers[one.patient]));
            rows.extend((row.count() > 0).then_some((gene, row)));
        }
        if rows.is_empty() {
            let place = if coverage.exomes() < coverage.patients { " that every patient's panel has" } else { "" };
            return Err(Error::not_applicable(format!("none of the mutations alters a protein{place}")));
        }
        let kept = |(gene, row): &(&str, Patients)| keep(gene, row.count(), row.count() as f64 / patients as f64);
        let mut rows: Vec<_> = rows.into_iter().filter(kept).collect();
        rows.sort_unstable_by(|a, b| gene_order(a.0, b.0));
        let (genes, rows) = rows.into_iter().map(|(gene, row)| (gene.to_owned(), row)).unzip();
        Ok(Self { genes, rows, patients })
    }

    /// The genes that are mutated often enough. There is at least one.
    pub fn frequent(inputs: &Tables, settings: &Settings) -> Result<Self> {
        let (min_patients, min_share) = (settings.integer("min_patients")?, settings.number("min_share")?);
        let events = Self::read(inputs, |_, patients, share| patients >= min_patients && share >= min_share)?;
        if events.genes.is_empty() {
            return Err(Error::not_applicable(format!(
                "no gene is mutated in {min_patients} or more patients and in a share of {min_share} or more of all \
                 {}; lower `min_patients` or `min_share`",
                events.patients
            )));
        }
        Ok(events)
    }

    /// The patients with a mutation in any of these genes.
    pub fn covered(&self, genes: impl IntoIterator<Item = usize>) -> Patients {
        let mut covered = Patients::none(self.patients);
        genes.into_iter().for_each(|gene| covered.add(&self.rows[gene]));
        covered
    }

    pub fn names(&self, genes: &[usize]) -> Vec<&str> {
        genes.iter().map(|&gene| self.genes[gene].as_str()).collect()
    }
}
