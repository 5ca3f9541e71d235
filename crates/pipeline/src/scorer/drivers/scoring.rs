//! One cohort from its mutations to its calls. A group goes the same way as a cohort that stands alone.

use oncoprop_atlas::{Belief, View};
use oncoprop_contrasts::{Pair, Tumours, pairs};
use oncoprop_genome::coverage::{PANELS, PATIENTS};
use oncoprop_genome::{Cohort, Coverage};
use oncoprop_inputs::Study;
use oncoprop_inputs::groups::Tables;
use oncoprop_plugin::{RecordBatch, Result, Shared};
use oncoprop_recipe::Drivers;
use oncoprop_report::drivers::{self as report, Rule};
use oncoprop_selection::calls::{Calls, Evidence, LEAST_FACTOR, LEAST_SCORE};
use oncoprop_selection::{background, least_frequency};

use super::prior::{self, Likeness};
use super::test::Tested;
use super::{LoadedAtlas, table};
use crate::{Inputs, Plan, Runner};

/// How many of the called pairs the summary keeps.
const PAIRS: usize = 20;

/// What all the cohorts of a run are scored with.
pub struct Scoring<'a> {
    pub plan: &'a Plan,
    pub settings: &'a Drivers,
    pub inputs: &'a Inputs,
    pub atlas: &'a LoadedAtlas,
}

/// The study's cohort, or a group's.
pub struct Subject {
    mutations: RecordBatch,
    pub patients: Option<RecordBatch>,
    panels: Option<RecordBatch>,
    pub cohort: Shared<Cohort>,
    pub coverage: Coverage,
}

/// What is costly, and needs no prior.
pub struct Examined<'a> {
    /// None if P-values are weighed in place of mutations.
    subject: Option<Subject>,
    left_out: Vec<String>,
    view: View<'a>,
    pub tested: Tested,
}

pub struct Called {
    pub subject: Option<Subject>,
    pub tested: Tested,
    pub ranking: RecordBatch,
    pub summary: report::Summary,
    /// The called genes, best first.
    pub drivers: Vec<String>,
    pub pairs: Option<Vec<Pair>>,
    /// The known drivers among the tested genes.
    pub positives: usize,
    /// What the prior rests on, in words.
    pub grounds: Vec<String>,
}

impl Subject {
    fn new(mutations: &RecordBatch, patients: Option<&RecordBatch>, panels: Option<&RecordBatch>) -> Result<Self> {
        let cohort = Cohort::shared(mutations)?;
        let coverage = Coverage::read(&cohort, patients, panels)?;
        Ok(Self {
            mutations: mutations.clone(),
            patients: patients.cloned(),
            panels: panels.cloned(),
            cohort,
            coverage,
        })
    }

    pub fn of_study(Study { mutations, patients, panels, .. }: &Study) -> Result<Option<Self>> {
        mutations.as_ref().map(|mutations| Self::new(mutations, patients.as_ref(), panels.as_ref())).transpose()
    }

    pub fn of_group(Tables { mutations, patients, panels, .. }: &Tables) -> Result<Self> {
        Self::new(mutations, Some(patients), panels.as_ref())
    }

    /// They take the place of the study's. A group of exomes has none of the other groups' panels.
    fn tables(&self, study: &Study) -> impl Iterator<Item = (String, RecordBatch)> {
        let panels = self.panels.clone().or_else(|| Some(study.panels.as_ref()?.slice(0, 0)));
        let tables = [("mutations", Some(self.mutations.clone())), (PATIENTS, self.patients.clone()), (PANELS, panels)];
        tables.into_iter().filter_map(|(name, table)| Some((name.into(), table?)))
    }
}

impl<'a> Scoring<'a> {
    pub fn likeness(&self, runner: &Runner) -> Result<Likeness> {
        prior::likeness(runner, self.settings, self.atlas, &self.inputs.study, self.plan.seed)
    }

    /// `background` is the sum of the groups' own, for the cohort of them all.
    pub fn examine(
        &self,
        runner: &Runner,
        subject: Option<Subject>,
        background: Option<RecordBatch>,
    ) -> Result<Examined<'a>> {
        let Self { plan, settings, inputs: Inputs { study, tables, .. }, atlas } = *self;
        let cohort = subject.as_ref().map(|own| &*own.cohort);
        let left_out = atlas.left_out(cohort, &plan.tumour_types, study.labels.is_some())?;
        let view = atlas.view(&left_out);
        let tested = match &subject {
            Some(subject) => {
                let mut tables = tables.clone();
                tables.extend(subject.tables(study).chain(atlas.table(&view)?));
                tables.extend(background.map(|table| (background::NAME.into(), table)));
                Tested::of_mutations(runner, plan, settings, study, tables)?
            }
            None => Tested::of_p_values(study, atlas)?,
        };
        Ok(Examined { subject, left_out, view, tested })
    }

    pub fn call(&self, Examined { subject, left_out, view, tested }: Examined, likeness: &Likeness) -> Result<Called> {
        let (study, fdr) = (&self.inputs.study, self.settings.fdr);
        let (prior, genes) = (prior::of(&view, study, likeness)?, tested.genes()?);
        let beliefs: Vec<Belief> = genes.iter().map(|gene| prior.of(gene)).collect();
        let odds: Vec<f64> = beliefs.iter().map(|belief| if prior.is_flat() { 0.0 } else { belief.odds }).collect();
        let evidence = Evidence { log_factors: &tested.log_factors, frequencies: &tested.frequencies() };
        let (flat, calls) = rayon::join(
            || Calls::without_prior(evidence, fdr),
            || (!prior.is_flat()).then(|| Calls::with_prior(&odds, evidence, fdr)),
        );
        let calls = calls.unwrap_or_else(|| flat.clone());
        let priors: Vec<f64> = odds.iter().map(|&odds| calls.prior(odds)).collect();
        let called = || calls.order.iter().copied().filter(|&row| calls.called[row]);
        let drivers = Vec::from_iter(called().map(|row| genes[row]));

        let cohort = subject.as_ref().map(|own| (&*own.cohort, &own.coverage));
        let scored =
            table::Scored { cohort, tested: &tested, beliefs: &beliefs, priors: &priors, calls: &calls, flat: &flat };
        let paired = |Subject { cohort, patients, panels, .. }: &Subject| {
            let tumours = patients.as_ref().map(|patients| Tumours::read(cohort, patients, panels.as_ref()));
            Ok::<_, oncoprop_plugin::Error>(
                tumours.transpose()?.map(|own| pairs::test(&drivers, &own, fdr, self.plan.seed)),
            )
        };
        let (ranking, pairs) = rayon::join(
            || scored.ranking(study.scores.as_ref().filter(|_| cohort.is_some()), self.atlas.about().is_some()),
            || subject.as_ref().map_or(Ok(None), paired),
        );
        let ((ranking, given), pairs) = (ranking?, pairs?);

        let positives = beliefs.iter().filter(|belief| belief.is_known).count();
        let detectable = |odds, patients| least_frequency(&tested.power, calls.least_log_factor(odds), patients);
        let summary = report::Summary {
            genes: genes.len(),
            called: drivers.len(),
            known: (positives > 0).then(|| called().filter(|&row| beliefs[row].is_known).count()),
            expected_false: calls.expected_false,
            rule: Rule { fdr, least_score: LEAST_SCORE, least_bayes_factor: LEAST_FACTOR },
            typical_prior: median(priors),
            prior_scales: calls.scales,
            cohort: cohort.map(|(cohort, coverage)| report::Cohort {
                patients: coverage.patients,
                mutations: cohort.all().count(),
                is_power_known: !tested.power.is_empty(),
                detectable_known: detectable(prior.typical_known(), coverage.patients).filter(|_| positives > 0),
                detectable_new: detectable(0.0, coverage.patients),
            }),
            atlas: self.atlas.about().cloned(),
            left_out,
            given,
            pairs: pairs.iter().flatten().filter(|pair| pair.called).take(PAIRS).cloned().collect(),
            groups: None,
        };
        let (drivers, grounds) = (drivers.into_iter().map(String::from).collect(), prior::grounds(&beliefs, study));
        Ok(Called { subject, tested, ranking, summary, drivers, pairs, positives, grounds })
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    oncoprop_stats::quantile(&values, 0.5)
}
