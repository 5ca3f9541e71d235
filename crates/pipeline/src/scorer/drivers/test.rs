//! The evidence in this cohort: a Bayes factor for each gene, from its mutations or from another tool's P-value.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::f64::consts::LN_2;

use arrow_array::Int64Array;
use oncoprop_inputs::{Check, Study, are_miscalibrated, lists_only_significant};
use oncoprop_plugin::table::{self, of_numbers, of_texts};
use oncoprop_plugin::{Error, FEATURES, RecordBatch, Result};
use oncoprop_recipe::Drivers;
use oncoprop_selection::calls::log_factor_of_p;
use oncoprop_selection::{Power, background, log_sum};
use oncoprop_tables::column::Kind;

use super::LoadedAtlas;
use crate::{Extracted, Plan, Runner};

pub const LOG_FACTOR: &str = "log_bayes_factor";
/// That of a gene of which it is only known that it was not significant.
const TYPICAL_P: f64 = 0.5;

pub struct Tested {
    /// `gene`, and whatever else the test says of each.
    pub table: RecordBatch,
    pub log_factors: Vec<f64>,
    /// Empty if the test does not tell.
    pub power: Vec<Power>,
    /// Each gene's passenger mutations, if the test tells.
    pub background: Option<RecordBatch>,
    pub citation: String,
    /// Why any other gene is not tested.
    pub why_not: &'static str,
}

impl Tested {
    /// `further` tables take the place of the study's.
    pub fn of_mutations(
        runner: &Runner,
        plan: &Plan,
        settings: &Drivers,
        study: &Study,
        further: BTreeMap<String, RecordBatch>,
    ) -> Result<Self> {
        let method = &plan.methods[settings.test_among(plan.methods.iter().map(|method| &method.step))?];
        let extracted = Extracted::of_study(runner, &plan.methods, study, further, plan.seed)?;
        let Some(tables) = extracted.of_step(&method.step.name) else {
            let skipped = extracted.skipped.iter().find(|(own, _)| own.step.name == method.step.name);
            let uses_labels = format!("{} uses known drivers, which a cohort's test must not", method.name());
            return Err(Error::BadInput(skipped.map_or(uses_labels, |(_, reason)| reason.clone())));
        };
        let read = || {
            let features = tables.get(FEATURES)?;
            let has_factor =
                table::numbers(features, LOG_FACTOR)?.iter().map(|log| Some(log.is_some_and(f64::is_finite)));
            let table = arrow_select::filter::filter_record_batch(features, &has_factor.collect())?;
            Ok::<_, Error>(Self {
                log_factors: table::numbers(&table, LOG_FACTOR)?.values().to_vec(),
                table,
                power: tables.find("power").map(power).transpose()?.unwrap_or_default(),
                background: tables.find(background::NAME).cloned(),
                citation: method.description().citation.clone(),
                why_not: "the gene is not tested, for want of a protein sequence or of any sign that it was sequenced",
            })
        };
        read().map_err(|error| error.within(format!("the output of {}, the recipe's test", method.name())))
    }

    pub fn of_p_values(study: &Study, atlas: &LoadedAtlas) -> Result<Self> {
        let scores = study.scores.as_ref().ok_or_else(|| Error::bad_input("give --maf or --scores"))?;
        let [_, column] = &scores.schema_ref().fields()[..] else {
            return Err(Error::bad_input(format!(
                "drivers are called from one column of P-values, and --scores has {}. Give one cohort's table, and \
                 one --score-column",
                scores.num_columns() - 1
            )));
        };
        if Kind::of(column) != Kind::PValue {
            return Err(Error::bad_input(format!(
                "drivers are called from P-values, and `{}` is not named as one. Choose another with --score-column, \
                 or pass --score-kind p-value if it is one",
                column.name()
            )));
        }
        let rows = table::texts(scores, "gene")?.iter().zip(table::numbers(scores, column.name())?);
        let (genes, p): (Vec<&str>, Vec<f64>) = rows.filter_map(|(gene, p)| gene.zip(p)).unzip();
        if !study.skips(Check::Scores) && are_miscalibrated(&p) {
            return Err(Error::bad_input(
                "the P-values are inflated: over twice as many are below 0.1 as chance gives, so no error rate can be \
                 stated. Give the mutations with --maf, or rank the genes with --recipe stack. To go on all the same, \
                 pass --skip-check scores",
            ));
        }
        let others = unlisted(study, &genes, &p, atlas);
        let p: Vec<Option<f64>> = p.into_iter().map(Some).chain(others.iter().map(|_| None)).collect();
        Ok(Self {
            log_factors: p.iter().map(|p| log_factor_of_p(p.unwrap_or(TYPICAL_P))).collect(),
            table: table::new([("gene", of_texts(genes.into_iter().chain(others))), ("p", of_numbers(p))])?,
            power: Vec::new(),
            background: None,
            citation: String::new(),
            why_not: "the gene has no P-value",
        })
    }

    /// Gives half the weight to a gene's driving just one of these groups. Among thousands of other patients, the
    /// hotspot of one small group looks like an artefact.
    pub fn or_in_one(&mut self, groups: &[&Self]) -> Result<()> {
        let mut sums: HashMap<&str, (f64, f64)> = HashMap::new();
        for group in groups {
            for (gene, &log) in group.genes()?.into_iter().zip(&group.log_factors) {
                let (sum, count) = sums.entry(gene).or_insert((f64::NEG_INFINITY, 0.0));
                (*sum, *count) = (log_sum(*sum, log), *count + 1.0);
            }
        }
        let mixed = |(gene, &log): (&str, &f64)| {
            sums.get(gene).map_or(log, |(sum, count)| log_sum(log, sum - count.ln()) - LN_2)
        };
        self.log_factors = self.genes()?.into_iter().zip(&self.log_factors).map(mixed).collect();
        self.power.iter_mut().for_each(|point| point.log_factor -= LN_2);
        Ok(())
    }

    /// Empty if the test does not tell.
    pub fn frequencies(&self) -> Vec<f64> {
        table::numbers(&self.table, "frequency").into_iter().flatten().map(Option::unwrap_or_default).collect()
    }

    pub fn genes(&self) -> Result<Vec<&str>> {
        Ok(table::texts(&self.table, "gene")?.iter().map(Option::unwrap_or_default).collect())
    }
}

/// The genes that a table of only the significant ones has left out. Without them, its genes would seem to be a random
/// sample in which every gene is a driver.
fn unlisted<'a>(study: &Study, listed: &[&str], p: &[f64], atlas: &'a LoadedAtlas) -> Vec<&'a str> {
    let listed: HashSet<&str> = listed.iter().copied().collect();
    let (shared, others): (Vec<_>, Vec<_>) = atlas.genes().partition(|gene| listed.contains(gene));
    let is_cut_off = !study.skips(Check::Scores) && lists_only_significant(p) && 2 * shared.len() > listed.len();
    if is_cut_off { others } else { Vec::new() }
}

fn power(curve: &RecordBatch) -> Result<Vec<Power>> {
    let points = table::column::<Int64Array>(curve, "patients")?.iter().zip(table::numbers(curve, LOG_FACTOR)?);
    Ok(points
        .filter_map(|(patients, log)| Some(Power { patients: patients?.try_into().ok()?, log_factor: log? }))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tested(genes: &[(&str, f64)]) -> Tested {
        Tested {
            table: table::new([("gene", of_texts(genes.iter().map(|it| it.0)))]).unwrap(),
            log_factors: genes.iter().map(|it| it.1.ln()).collect(),
            power: Vec::new(),
            background: None,
            citation: String::new(),
            why_not: "",
        }
    }

    #[test]
    fn half_of_the_whole_factor_is_the_mean_of_the_groups_that_tested_the_gene() {
        let mut whole = tested(&[("A", 2.0), ("B", 10.0), ("C", 7.0)]);
        whole.or_in_one(&[&tested(&[("B", 30.0), ("A", 99.0)]), &tested(&[("A", 1.0)])]).unwrap();
        assert!(whole.log_factors.iter().zip([26.0, 20.0, 7.0]).all(|(log, own)| (log.exp() - own).abs() < 1e-9));
    }
}
