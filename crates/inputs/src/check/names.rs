//! Whether the names in the inputs are those of genes.

use std::slice;

use super::{or_skip, subject};
use crate::error::{counted, listed};
use crate::genes::{Basis, is_band, is_identifier};
use crate::ledger::{Ledger, NONE};
use crate::number::is_digits;
use crate::{Check, Options, Result, Role, Study};

/// Fewer names than this may all be slips of the pen, which the notes list.
const FEWEST_NAMES: usize = 10;

/// Things that tables are often about in place of genes: how to tell one, what they are, and what to give instead.
type Kind = (fn(&str) -> bool, &'static str, &'static str);
const KINDS: [Kind; 4] = [
    (is_band, "chromosome bands (cytobands)", "Give a table by gene, such as GISTIC's all_thresholded.by_genes.txt"),
    (is_place, "places in the genome", "Give a table with the gene of each place"),
    (is_probe, "probes of an array", "Sum the probes up by gene first"),
    (is_sample, "samples", "Turn the table round, so that it has a row for each gene"),
];

/// Such as `chr1:4751-4753`, `chr7_5524` or `rs1042522`.
fn is_place(name: &str) -> bool {
    let (chromosome, rest) = name.split_once([':', '_']).unwrap_or_default();
    let is_chromosome = chromosome.starts_with("chr") || (chromosome.len() <= 2 && name.contains(':'));
    (is_chromosome && rest.starts_with(|c: char| c.is_ascii_digit()))
        || name.strip_prefix("rs").is_some_and(|number| number.len() > 2 && is_digits(number))
}

fn is_probe(name: &str) -> bool {
    name.ends_with("_at")
        || name.starts_with("ILMN_")
        || name.strip_prefix("cg").is_some_and(|number| number.len() == 8 && is_digits(number))
}

fn is_sample(name: &str) -> bool {
    ["TCGA-", "TCGA.", "ACH-0"].iter().any(|start| name.starts_with(start))
}

/// The genes of one file, or of all the MAFs together.
struct Group<'a> {
    first: &'a Ledger,
    /// In order, and each once.
    genes: Vec<u32>,
}

impl<'a> Group<'a> {
    fn of(ledgers: &[&'a Ledger], genes: usize) -> Self {
        let mut is_in = vec![false; genes];
        let all = ledgers.iter().flat_map(|ledger| &ledger.meanings).filter(|meaning| meaning.gene != NONE);
        all.for_each(|meaning| is_in[meaning.gene as usize] = true);
        Self { first: ledgers[0], genes: (0..genes as u32).filter(|&gene| is_in[gene as usize]).collect() }
    }

    fn count(&self, test: impl Fn(u32) -> bool) -> usize {
        self.genes.iter().filter(|&&gene| test(gene)).count()
    }

    /// Whether a tenth of the smaller group is in the larger one.
    fn meets(&self, other: &Self) -> bool {
        10 * self.count(|gene| other.genes.binary_search(&gene).is_ok()) >= self.genes.len().min(other.genes.len())
    }
}

impl Study {
    /// Mends and judges the names, once each has been resolved and before any table is built.
    pub(crate) fn check_names(&mut self, mut ledgers: Vec<&mut Ledger>, options: &Options) -> Result<()> {
        let is_made = self.makes(Check::Names);
        if is_made && !options.no_symbols && !self.is_other_species {
            self.settle_by_chromosome(&mut ledgers);
            self.join_second_proteins(&mut ledgers);
        }
        ledgers.iter().for_each(|ledger| self.mark_real(ledger));
        if !is_made {
            return Ok(());
        }
        let given: Vec<&Ledger> = ledgers.iter().map(|it| &**it).filter(|it| it.role != Role::Reference).collect();
        let groups = given.chunk_by(|a, b| a.role == Role::Mutations && b.role == Role::Mutations);
        let groups = groups.map(|own| Group::of(own, self.identity.len())).filter(|own| !own.genes.is_empty());
        let groups: Vec<Group> = groups.collect();
        groups.iter().try_for_each(|group| self.refuse_other_things(group))?;
        if self.human.is_some() {
            groups.iter().try_for_each(|group| self.refuse_strangers(group, &groups))?;
            self.tell_shares(&groups);
        }
        ledgers.into_iter().for_each(|ledger| self.leave_out_bands(ledger));
        Ok(())
    }

    /// As [`Self::check_names`], for a table that joins the study later.
    pub(crate) fn check_imported_names(&mut self, ledger: &mut Ledger) -> Result<()> {
        self.mark_real(ledger);
        if self.skips(Check::Names) {
            return Ok(());
        }
        self.check_imported_species(ledger)?;
        let own = Group::of(slice::from_ref(&&*ledger), self.identity.len());
        self.refuse_other_things(&own)?;
        let given = self.ledgers.iter().filter(|it| !matches!(it.role, Role::Reference | Role::GeneSets));
        let given: Vec<&Ledger> = given.filter(|it| it.role != ledger.role && !it.meanings.is_empty()).collect();
        if self.human.is_some() && !given.is_empty() {
            self.refuse_strangers(&own, &[Group::of(&given, self.identity.len())])?;
        }
        self.leave_out_bands(ledger);
        Ok(())
    }

    /// Whether a gene is in a table of symbols or in the reference. With nothing to tell by, any is.
    pub(crate) fn is_real(&self, gene: u32) -> bool {
        self.human.is_none() || self.real_genes[gene as usize]
    }

    fn mark_real(&mut self, ledger: &Ledger) {
        let human = self.human.as_ref().filter(|_| !self.is_other_species);
        let new = (self.real_genes.len()..self.identity.len()).map(|gene| self.identity.key(gene as u32));
        self.real_genes.extend(new.map(|key| key != "NA" && human.is_some_and(|human| human.find(key).is_ok())));
        for meaning in ledger.meanings.iter().filter(|meaning| meaning.gene != NONE) {
            self.real_genes[meaning.gene as usize] |=
                ledger.role == Role::Reference || !matches!(meaning.basis, Basis::Unknown | Basis::Ambiguous);
        }
    }

    fn examples(&self, group: &Group, test: impl Fn(u32) -> bool) -> String {
        listed(group.genes.iter().filter(|&&gene| test(gene)).take(3).map(|&gene| self.identity.name(gene)), 3)
    }

    fn refuse_other_things(&self, group: &Group) -> Result<()> {
        for (is_one, things, advice) in KINDS {
            let is_one = |gene| is_one(self.identity.name(gene));
            if 2 * group.count(is_one) > group.genes.len() {
                let cause = format!("its rows are about {things}, not genes: {}", self.examples(group, is_one));
                return Err(group.first.error(cause, or_skip(advice, Check::Names)));
            }
        }
        Ok(())
    }

    fn is_strange(&self, group: &Group) -> bool {
        10 * group.count(|gene| self.is_real(gene)) < group.genes.len()
    }

    /// Refuses names that can match nothing. Made-up ones that another kind of input shares are a simulation's.
    fn refuse_strangers(&self, group: &Group, all: &[Group]) -> Result<()> {
        let is_code = |gene| is_identifier(self.identity.name(gene));
        let (cause, advice) = if self.identity.hgnc.is_none() && 2 * group.count(is_code) > group.genes.len() {
            (
                "its genes are identifiers, which the other inputs do not use",
                "Give HGNC's table with --symbols, or run `oncoprop data pull hgnc`",
            )
        } else if self.is_strange(group) {
            (
                "its names are not those of human genes, nor those of the other inputs",
                "Check that this is the right file and column, and give gene symbols or Entrez or Ensembl gene identifiers",
            )
        } else {
            return Ok(());
        };
        let others: Vec<_> =
            all.iter().filter(|it| ![group.first.role, Role::GeneSets].contains(&it.first.role)).collect();
        if group.genes.len() < FEWEST_NAMES || others.is_empty() || others.iter().any(|other| group.meets(other)) {
            return Ok(());
        }
        Err(group.first.error(format!("{cause}: {}", self.examples(group, |_| true)), or_skip(advice, Check::Names)))
    }

    fn tell_shares(&mut self, groups: &[Group]) {
        let strange: Vec<&str> = groups.iter().filter(|it| self.is_strange(it)).map(|it| subject(it.first)).collect();
        let real = |group: &Group| group.count(|gene| self.is_real(gene));
        let share = |group: &Group| 100.0 * real(group) as f64 / group.genes.len() as f64;
        let Some(worst) = groups.iter().min_by(|a, b| share(a).total_cmp(&share(b))) else { return };
        self.found(if strange.is_empty() {
            let (real, all, share, subject) = (real(worst), worst.genes.len(), share(worst), subject(worst.first));
            let lowest = if groups.len() > 1 { " No other input has a lower share." } else { "" };
            Check::Names
                .passed(format!("Of the {all} names in {subject}, {real} ({share:.1} %) are real genes.{lowest}"))
        } else {
            let inputs = listed(strange, 5);
            Check::Names
                .unknown(format!("The names in {inputs} are not those of human genes, and are matched as written."))
        });
    }

    /// Tables of events have bands among their genes.
    fn leave_out_bands(&mut self, ledger: &mut Ledger) {
        let is_one = |gene: u32| gene != NONE && is_band(self.identity.name(gene));
        let bands = ledger.meanings.iter().filter(|meaning| is_one(meaning.gene)).count();
        if bands > 0 {
            let reason = ledger.texts.add("a chromosome band, not a gene");
            let reasons: Vec<u32> =
                ledger.meanings.iter().map(|it| if is_one(it.gene) { reason } else { NONE }).collect();
            ledger.exclude_by_name(&reasons);
            let (subject, bands) = (subject(ledger), counted(bands, "chromosome band"));
            self.found(Check::Names.mended(format!("The rows about {bands} are left out of {subject}.")));
        }
    }
}
