//! The Bayes factor that a gene is under selection in this cohort: the test of the `drivers` recipe.

use std::collections::BTreeMap;
use std::sync::Arc;

use oncoprop_genome::{Cohort, Effect, references};
use oncoprop_plugin::arrow_array::{ArrayRef, Int64Array, StringArray};
use oncoprop_plugin::columns::Input;
use oncoprop_plugin::table::{self, of_counts, of_flags, of_numbers, of_texts};
use oncoprop_plugin::{Description, Error, FEATURES, FeatureKind, Host, RecordBatch, Result, Settings, Tables};
use oncoprop_selection::calls::{Calls, Evidence};
use oncoprop_selection::{Elsewhere, Finding, Gene, Protein, Tested, Threads, background, table as atlas};

use crate::method::{Method, describe};
use crate::{mutations, proteins};

pub struct Selection;

pub struct HostThreads<'a>(pub &'a Host<'a>);

impl Threads for HostThreads<'_> {
    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
        self.0.parallel_map(count, |index| Ok(work(index)))
    }
}

impl Method for Selection {
    fn describe() -> Description {
        let summary = "The Bayes factor that a gene drives this cohort, against passengers and artefacts";
        mutations::describe_coverage(describe("selection", summary))
            .optional_input(atlas::NAME, "Each gene's protein, and its rates and hotspots in other cohorts")
            .optional_input("proteins", "Protein sequences, which add to the atlas's or replace them")
            .optional_input(background::NAME, "The sum of the groups' own backgrounds, when a run has --by")
            .reference(references::proteins())
            .number("fdr", 0.1, 0.0, 1.0, "Genes are called at this false discovery rate, with the same prior for all")
            .feature("log_bayes_factor", FeatureKind::Score)
            .output("power", "The evidence for a typical gene that drives in so many patients")
            .output(background::NAME, "The mutations of each kind that a gene would have as a passenger")
    }

    fn run(inputs: &Tables, settings: &Settings, _: u64, host: &Host) -> Result<Tables> {
        let cohort = mutations::read(inputs)?;
        let tested = oncoprop_selection::test_against(
            &cohort,
            &mutations::coverage(inputs, &cohort)?,
            genes(inputs)?,
            inputs.find(background::NAME).map(background::read).transpose()?.as_ref(),
            &HostThreads(host),
        )?;
        warn_of_untested(&cohort, &tested, host);
        if tested.is_crowded {
            host.warn("the groups together are too large to test as one, so a gene is judged only within each");
        }
        let power = table::new([
            ("patients", of_counts(tested.power.iter().map(|point| point.patients))),
            ("log_bayes_factor", of_numbers(tested.power.iter().map(|point| point.log_factor))),
        ])?;
        let features = features(&tested.genes, settings.number("fdr")?)?;
        let expected = background::write(tested.genes.iter().map(|gene| (gene.gene, gene.background)))?;
        Ok(Tables::default().with(FEATURES, features).with("power", power).with(background::NAME, expected))
    }
}

fn genes(inputs: &Tables) -> Result<Vec<Gene<'_>>> {
    let given = inputs.find(atlas::NAME).map(atlas::read).transpose()?.unwrap_or_default();
    let mut genes: BTreeMap<&str, Gene> = given.into_iter().map(|gene| (gene.name, gene)).collect();
    for (name, given) in proteins::read(Input::find(inputs, "proteins"))? {
        let Some(protein) = Protein::of(given.sequence) else { continue };
        let new = Gene { name, protein, place: None, elsewhere: Elsewhere::default() };
        genes.entry(name).or_insert(new).protein.composition = protein.composition;
    }
    if genes.is_empty() {
        return Err(Error::not_applicable("it needs the genes' sequences; give proteins.tsv with --reference"));
    }
    Ok(genes.into_values().collect())
}

fn warn_of_untested(cohort: &Cohort, tested: &Tested, host: &Host) {
    let is_tested = |gene: &str| tested.genes.binary_search_by_key(&gene, |finding| finding.gene).is_ok();
    let is_common = |own| oncoprop_selection::altered_patients(own) >= (cohort.patients.len() / 20).max(5);
    let missed: Vec<&str> =
        cohort.by_gene().filter(|&(gene, own)| !is_tested(gene) && is_common(own)).map(|it| it.0).collect();
    if !missed.is_empty() {
        host.warn(&format!("often mutated, but not tested for want of a protein sequence: {}", missed.join(", ")));
    }
}

fn features(genes: &[Finding], fdr: f64) -> Result<RecordBatch> {
    let frequency = |gene: &Finding| gene.patients as f64 / gene.sequenced as f64;
    let (logs, frequencies): (Vec<f64>, Vec<f64>) = genes.iter().map(|gene| (gene.log_factor, frequency(gene))).unzip();
    let calls = Calls::without_prior(Evidence { log_factors: &logs, frequencies: &frequencies }, fdr);
    let rows = || calls.order.iter().map(|&row| &genes[row]);
    let numbers = |value: &dyn Fn(&Finding) -> f64| of_numbers(rows().map(value));
    let hotspots = || rows().map(|gene| gene.hotspot.as_ref());
    let columns: [(&str, ArrayRef); 13] = [
        ("gene", of_texts(rows().map(|gene| gene.gene))),
        ("log_bayes_factor", numbers(&|gene| gene.log_factor)),
        ("q", of_numbers(calls.order.iter().map(|&row| calls.q[row]))),
        ("called", of_flags(calls.order.iter().map(|&row| calls.called[row]))),
        ("patients", of_counts(rows().map(|gene| gene.patients))),
        ("frequency", numbers(&frequency)),
        ("sequenced", of_counts(rows().map(|gene| gene.sequenced))),
        ("role", Arc::new(rows().map(|gene| gene.role.map(|role| role.name())).collect::<StringArray>())),
        ("hotspot", Arc::new(hotspots().map(|it| it.map(|it| &it.name)).collect::<StringArray>())),
        ("hotspot_patients", Arc::new(hotspots().map(|it| it.map(|it| it.patients as i64)).collect::<Int64Array>())),
        ("excess", numbers(&|gene| gene.excess.ratio)),
        ("excess_low", numbers(&|gene| gene.excess.low)),
        ("excess_high", numbers(&|gene| gene.excess.high)),
    ];
    let mut classes = Effect::CLASSES;
    classes.sort();
    let by_effect = classes.into_iter().flat_map(|effect| {
        let observed = of_counts(rows().map(|gene| gene.observed[effect.class()] as usize));
        let expected = numbers(&|gene| gene.expected[effect.class()]);
        [(format!("observed_{}", effect.name()), observed), (format!("expected_{}", effect.name()), expected)]
    });
    table::new(columns.into_iter().map(|(name, column)| (name.to_owned(), column)).chain(by_effect))
}
