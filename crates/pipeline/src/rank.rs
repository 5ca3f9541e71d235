//! A ranking from start to end: evidence, scores, measures, reasons, files.

use std::collections::BTreeSet;

use oncoprop_genome::Cohort;
use oncoprop_host::Registry;
use oncoprop_inputs::Finding;
use oncoprop_plugin::{Error, RecordBatch, Result};
use oncoprop_recipe::Recipe;
use oncoprop_report::{Folder, Request, describe_inputs, drivers};

use crate::evaluation::{Evaluation, Support, Verdict};
use crate::evidence::features::Features;
use crate::explanation::Reasons;
use crate::output::Finished;
use crate::scorer::Scorer;
use crate::scorer::learned::{self, Learner, Training};
use crate::shard::Share;
use crate::{Extracted, Given, Inputs, Method, Metric, Runner, Shard, embedding};

/// How many new candidates the summary lists.
pub(crate) const CANDIDATES: usize = 15;

/// A recipe with its plugins. What can be wrong with a recipe comes out here, before any file is read.
pub struct Plan {
    pub recipe: Recipe,
    pub methods: Vec<Method>,
    scorer: Scorer,
    pub seed: u64,
    /// `labels` and the tables that the run can use, if the user has not given them.
    pub wants: BTreeSet<String>,
    /// How to read those of them that are reference tables.
    pub references: Vec<oncoprop_plugin::Reference>,
    pub(crate) tumour_types: Vec<String>,
}

pub struct Ranked {
    pub folder: Folder,
    pub summary: Summary,
}

/// The headlines of a ranking.
#[derive(Debug, Default)]
pub struct Summary {
    pub genes: usize,
    /// The known drivers among them.
    pub positives: usize,
    /// The hold-out sets that the metrics are averaged over.
    pub splits: usize,
    pub metrics: Vec<Metric>,
    /// The best genes that are not known drivers.
    pub candidates: Vec<Candidate>,
    /// With a cohort: the best of such genes that its mutations support, and the best of the others.
    pub supported: Vec<Candidate>,
    pub unsupported: Vec<Candidate>,
    /// Of a learned ranking: the one row of `verdict.parquet`.
    pub verdict: Option<RecordBatch>,
    pub checks: Vec<Finding>,
    /// Of a prior times a test: what holds for the run, and the best of the called genes.
    pub drivers: Option<(drivers::Summary, Vec<drivers::Gene>)>,
}

#[derive(Debug)]
pub struct Candidate {
    pub gene: String,
    pub rank: usize,
    pub score: f64,
    pub called: bool,
}

impl Plan {
    pub fn new(recipe: Recipe, registry: &Registry, given: &Given, seed: u64) -> Result<Self> {
        let scorer = Scorer::of(&recipe, registry, given)?;
        let mut methods = Method::resolve(&recipe.steps(given.networks())?, &given.imported, registry)?;
        let mut wants = BTreeSet::from(["labels", "gene_sets"].map(String::from));
        // A forgotten --maf must be an error, and not a ranking of the pulled networks alone.
        if given.has_evidence() {
            wants.extend(given.wanted_by(&methods));
            wants.extend(recipe.embedding.iter().flat_map(|_| embedding::wants()));
        }
        let references = crate::references::asked_by(&methods, &wants)?;
        if let Scorer::PriorTimesTest(settings) = &scorer {
            // The atlas has all that it needs, and pulled data must not quietly take its place.
            wants.clear();
            // If the test cannot run, its reason is the run's error and needs no note as well.
            let test = settings.test_among(methods.iter().map(|method| &method.step))?;
            methods[test].step.optional = true;
        }
        Ok(Self { recipe, methods, scorer, seed, wants, references, tumour_types: given.tumour_types.clone() })
    }

    /// Whether it takes [`Inputs::atlas`]. The study is then best read with that atlas's symbols.
    pub fn uses_atlas(&self) -> bool {
        matches!(self.scorer, Scorer::PriorTimesTest(_))
    }

    pub fn rank(&self, runner: &Runner, inputs: Inputs, request: &Request) -> Result<Ranked> {
        self.rank_shard(runner, inputs, request, None)?.ok_or_else(|| Error::failed("the ranking ended early"))
    }

    /// As [`Self::rank`]. A shard only leaves its units in the cache, and gives nothing.
    pub fn rank_shard(
        &self,
        runner: &Runner,
        inputs: Inputs,
        request: &Request,
        shard: Option<Shard>,
    ) -> Result<Option<Ranked>> {
        inputs.study.require_patients().map_err(Error::bad_input)?;
        match &self.scorer {
            Scorer::Learned(learners) => self.learn(runner, learners, inputs, request, &Share::new(shard)),
            Scorer::PriorTimesTest(settings) => {
                self.find_drivers(runner, settings, inputs, request, &Share::new(shard))
            }
        }
    }

    fn learn(
        &self,
        runner: &Runner,
        learners: &[Learner],
        mut inputs: Inputs,
        request: &Request,
        share: &Share,
    ) -> Result<Option<Ranked>> {
        let Self { recipe, methods, seed, .. } = self;
        learned::check_labels(&inputs.study)?;
        let mut extracted = Extracted::of(runner, methods, &mut inputs, *seed)?;
        let features = Features::of(runner, recipe, &inputs.study, &mut extracted)?;
        features.account(recipe, &mut inputs.study);
        let study = &inputs.study;
        describe_inputs(study).iter().for_each(|line| runner.note(line));

        let training =
            Training::new(runner, recipe, learners.to_vec(), study, features, *seed)?.compared_without_data()?;
        runner.progress.planned(&training.stages(&extracted));
        let Some(learned) = &training.fit(runner, &extracted, share)? else { return Ok(None) };
        let evaluation = runner.stage("measuring", 0, |_| Evaluation::of(learned, study, *seed))?;
        let cohort = study.mutations.as_ref().map(Cohort::shared).transpose()?;
        let cohort = cohort.as_deref();
        let support = cohort.map(|cohort| Support::of(&learned.evidence, cohort));
        let (inputs, extracted, evaluation, support) = (&inputs, &extracted, &evaluation, support.as_ref());
        let verdict = &Verdict::of(learned, study, evaluation, support);
        let reasons = &Reasons::of(runner, learned, methods, support)?;

        let finished =
            Finished { plan: self, inputs, cohort, request, extracted, learned, evaluation, verdict, support, reasons };
        Ok(Some(Ranked { folder: finished.write(runner)?, summary: summary(&finished)? }))
    }
}

fn summary(Finished { inputs, learned, evaluation, verdict, support, .. }: &Finished) -> Result<Summary> {
    let best = |is_wanted: &dyn Fn(usize) -> bool| {
        let new = (1..).zip(learned.order()).filter(|&(_, &row)| !learned.known[row] && is_wanted(row));
        let candidates = new.take(CANDIDATES).map(|(rank, &row)| Candidate {
            gene: learned.genes()[row].clone(),
            rank,
            score: learned.scores()[row],
            called: learned.verdicts.consensus.calls[row],
        });
        candidates.collect()
    };
    Ok(Summary {
        genes: learned.known.len(),
        positives: learned.positives(),
        splits: learned.rounds(),
        metrics: evaluation.metrics.clone(),
        candidates: best(&|_| true),
        supported: best(&|row| support.is_some_and(|own| own.supported[row])),
        unsupported: best(&|row| support.is_some_and(|own| !own.supported[row])),
        verdict: Some(verdict.table()?),
        checks: inputs.study.findings(),
        drivers: None,
    })
}
