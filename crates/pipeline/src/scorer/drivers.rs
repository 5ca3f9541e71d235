//! The scorer that multiplies a prior, which never sees the cohort, by a test of that cohort.

mod atlas;
mod prior;
mod table;
mod test;

use arrow_select::filter::filter_record_batch;
use oncoprop_atlas::Belief;
use oncoprop_inputs::Role;
use oncoprop_plugin::{Error, RecordBatch, Result, json};
use oncoprop_recipe::{Drivers, Recipe};
use oncoprop_report::drivers::{self as report, Gene, Page, Rule};
use oncoprop_report::folder::{DRIVERS, PAGE, SUMMARY};
use oncoprop_report::{Folder, Request, describe_inputs};
use oncoprop_selection::calls::{Calls, Evidence, LEAST_FACTOR, LEAST_SCORE};
use oncoprop_selection::least_frequency;

use crate::output::{coverage, manifest};
use crate::rank::CANDIDATES;
use crate::{Candidate, Given, Inputs, Plan, Ranked, Runner, Summary};
pub use atlas::{AtlasBuild, LoadedAtlas};
use test::Tested;

/// How many of the called genes the summary lists.
const LISTED: usize = 1000;

/// Refuses whatever would have no effect, since the user expects it to have one.
pub fn check(recipe: &Recipe, given: &Given) -> Result<()> {
    const USED: [Role; 8] = [
        Role::Mutations,
        Role::Samples,
        Role::Panel,
        Role::Scores,
        Role::Labels,
        Role::Network,
        Role::Reference,
        Role::Symbols,
    ];
    let has = |role| given.roles.contains(&role);
    let unused = given.flags_besides(&USED);
    if !unused.is_empty() {
        Err(recipe.refuse(&unused))
    } else if !has(Role::Mutations) && !has(Role::Scores) {
        Err(Error::bad_input(
            "there is no cohort to find drivers in; give its mutations with --maf, or its P-values with --scores",
        ))
    } else if given.has_tier && !has(Role::Labels) {
        Err(recipe.refuse("--tier without --labels"))
    } else if !given.tumour_types.is_empty() && has(Role::Mutations) && !has(Role::Labels) {
        Err(recipe.refuse("--tumour-type without --labels"))
    } else {
        Ok(())
    }
}

impl Plan {
    pub(crate) fn find_drivers(
        &self,
        runner: &Runner,
        settings: &Drivers,
        mut inputs: Inputs,
        request: &Request,
    ) -> Result<Ranked> {
        let (atlas, cohort) = LoadedAtlas::of_run(runner, &mut inputs)?;
        let cohort = cohort.as_deref();
        let left_out = atlas.left_out(cohort, &self.tumour_types, inputs.study.labels.is_some())?;
        let view = atlas.view(&left_out);
        atlas.shelve(&view, &mut inputs)?;
        let tested = match cohort {
            Some(_) => Tested::of_mutations(runner, self, settings, &mut inputs)?,
            None => Tested::of_p_values(&inputs.study, &atlas)?,
        };
        let prior = prior::of(runner, settings, &atlas, &view, &inputs.study, self.seed)?;
        let genes = tested.genes()?;
        let is_accounted = |role| matches!(role, Role::Mutations | Role::Scores | Role::Labels);
        inputs.study.restrict(&genes, |role, _| is_accounted(role).then_some(tested.why_not));
        let study = &inputs.study;

        let beliefs: Vec<Belief> = genes.iter().map(|gene| prior.of(gene)).collect();
        let odds: Vec<f64> = beliefs.iter().map(|belief| if prior.is_flat() { 0.0 } else { belief.odds }).collect();
        let evidence = Evidence { log_factors: &tested.log_factors, frequencies: &tested.frequencies() };
        let (flat, calls) = rayon::join(
            || Calls::without_prior(evidence, settings.fdr),
            || (!prior.is_flat()).then(|| Calls::with_prior(&odds, evidence, settings.fdr)),
        );
        let calls = calls.unwrap_or_else(|| flat.clone());
        let priors: Vec<f64> = odds.iter().map(|&odds| calls.prior(odds)).collect();
        let coverage = cohort.map(|cohort| coverage(study, cohort)).transpose()?;
        let sequenced = cohort.zip(coverage.as_ref());
        let scored = table::Scored {
            cohort: sequenced,
            tested: &tested,
            beliefs: &beliefs,
            priors: &priors,
            calls: &calls,
            flat: &flat,
        };
        let (ranking, given) =
            scored.ranking(study.scores.as_ref().filter(|_| cohort.is_some()), atlas.about().is_some())?;

        let called = || (0..genes.len()).filter(|&row| calls.called[row]);
        let positives = beliefs.iter().filter(|belief| belief.is_known).count();
        let detectable = |odds, patients| least_frequency(&tested.power, calls.least_log_factor(odds), patients);
        let run = report::Summary {
            genes: genes.len(),
            called: called().count(),
            known: (positives > 0).then(|| called().filter(|&row| beliefs[row].is_known).count()),
            expected_false: calls.expected_false,
            rule: Rule { fdr: settings.fdr, least_score: LEAST_SCORE, least_bayes_factor: LEAST_FACTOR },
            typical_prior: median(priors),
            prior_scales: calls.scales,
            cohort: sequenced.map(|(cohort, coverage)| report::Cohort {
                patients: coverage.patients,
                mutations: cohort.all().count(),
                is_power_known: !tested.power.is_empty(),
                detectable_known: detectable(prior.typical_known(), coverage.patients).filter(|_| positives > 0),
                detectable_new: detectable(0.0, coverage.patients),
            }),
            atlas: atlas.about().cloned(),
            left_out,
            given,
        };

        let mut folder = runner.stage("reporting", 0, |_| {
            describe_inputs(study).iter().for_each(|line| runner.note(line));
            let page = Page {
                study,
                ranking: &ranking,
                summary: &run,
                cohort,
                residues: &|gene| atlas.residues(gene),
                recipe: &self.recipe.name,
                prior: prior::grounds(&beliefs, study),
                citation: &tested.citation,
                data: &request.data,
                read_options: &request.read_options,
                notes: manifest::notes(runner, study),
                command: self.command(runner, &request.command, &[]),
                command_by_folder: self.command(runner, &request.command_by_folder, &[]),
            };
            let (folder, html) = rayon::join(|| tables(&ranking, &run, &inputs), || page.html());
            let mut folder = folder?;
            folder.put(PAGE, html?.into_bytes()).map(|()| folder)
        })?;
        let own =
            json!({ "genes": run.genes, "positives": positives, "atlas": run.atlas, "atlas_left_out": run.left_out });
        self.put_manifest(runner, &mut folder, &inputs, request, own)?;

        let new = (1..).zip(&calls.order).filter(|&(_, &row)| !beliefs[row].is_known).take(CANDIDATES);
        let candidate = |(rank, &row): (usize, &usize)| Candidate {
            gene: genes[row].into(),
            rank,
            score: calls.score[row],
            called: calls.called[row],
        };
        let listed = (0..run.genes).filter(|&place| calls.called[calls.order[place]]).take(LISTED);
        let listed = listed.map(|place| Gene::at(&ranking, place, &run)).collect();
        let (genes, candidates) = (run.genes, new.map(candidate).collect());
        let summary = Summary {
            genes,
            positives,
            candidates,
            checks: study.findings(),
            drivers: Some((run, listed)),
            ..Summary::default()
        };
        Ok(Ranked { folder, summary })
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    oncoprop_stats::quantile(&values, 0.5)
}

fn tables(ranking: &RecordBatch, run: &report::Summary, inputs: &Inputs) -> Result<Folder> {
    let mut folder = Folder::default();
    folder.put_table(DRIVERS, &filter_record_batch(ranking, oncoprop_plugin::table::column(ranking, "called")?)?)?;
    folder.put_ranking(ranking)?;
    folder.put(SUMMARY, serde_json::to_vec_pretty(run).map_err(Error::failed)?)?;
    folder.put_accounts(&inputs.study).map(|()| folder)
}
