//! A ranking from start to end: features, splits, fits, measures, files.

mod comparison;
mod enrichment;
mod features;
mod fitting;
mod folder;
mod manifest;
mod measures;
mod plan;
mod verdict;

use std::collections::BTreeSet;
use std::sync::Mutex;

use oncoprop_inputs::Study;
use oncoprop_plugin::{Error, Result};
use oncoprop_proto::event::Kind;
use oncoprop_proto::{Candidate, RankOptions, Summary};
use oncoprop_protocol::Split;

use crate::evidence::Evidence;
use crate::inputs::{Uploads, describe_inputs};
use crate::job::{Job, lock};
use crate::methods::{Method, Shelf};
use crate::recipe::Recipe;
use fitting::{Fitted, Learner};
use verdict::Verdicts;

/// How many new candidates the summary lists.
const CANDIDATES: usize = 15;

/// Everything that the measures and the files are made from.
struct Run<'a> {
    recipe: &'a Recipe,
    study: &'a Study,
    evidence: &'a Evidence,
    known: &'a [bool],
    splits: &'a [Split],
    fitted: &'a [Fitted<'a>],
    verdicts: &'a Verdicts,
}

pub fn run(job: &Job, options: RankOptions, uploads: Uploads) -> Result<()> {
    // What can be wrong with the recipe comes out before any work is done.
    let RankOptions { recipe, classifiers, embedding, seed, read } = options;
    let recipe = Recipe::read(recipe, "mopro")?.with(&classifiers, embedding.unwrap_or_default())?;
    let imported: BTreeSet<String> = uploads.methods().map(String::from).collect();
    let methods = Method::resolve(&recipe.extractor, &imported, &job.registry)?;
    let mut learners = Learner::all(&recipe, &job.registry)?;

    let (study, imports) = job.stage("reading", 0, |_| uploads.read(read.clone()))?;
    if study.labels.is_none() && study.folds.as_ref().is_none_or(|folds| folds.labels.is_none()) {
        return Err(Error::bad_input("ranking learns from known driver genes; give a list of them with --labels"));
    }
    let (mut shelf, study) = (Shelf::new(&study, imports), Mutex::new(study));
    job.with_host(&study, |host| {
        let mut features = features::gather(job, host, &recipe, &methods, &mut shelf, &study, seed)?;
        describe_inputs(&lock(&study)).iter().for_each(|line| job.note(line));
        let (known, plan) = plan::make(&recipe, &lock(&study), &features.evidence, seed)?;
        plan.notes.iter().for_each(|note| job.note(note));
        features.add_label_aware(job, host, &plan.splits)?;

        let evidence = &features.evidence;
        learners.extend(Learner::baselines(&recipe, evidence, &job.registry)?);
        let fitted = fitting::fit_all(job, host, &recipe, &learners, &features, &plan.splits)?;
        let verdicts = Verdicts::new(&recipe, evidence, &plan.splits, &fitted);
        let study = &lock(&study);
        let run = Run {
            recipe: &recipe,
            study,
            evidence,
            known: &known,
            splits: &plan.splits,
            fitted: &fitted,
            verdicts: &verdicts,
        };

        let metrics = measures::all(&run);
        job.stage("writing", 0, |_| folder::send(job, &run, &metrics, &features.outputs))?;
        job.send_file("manifest.json", manifest::write(job, &run, &methods, shelf.imports(), read, seed)?)?;

        let consensus = &verdicts.consensus;
        let candidates =
            (1..).zip(consensus.order()).filter(|&(_, row)| !known[row]).take(CANDIDATES).map(|(rank, row)| {
                Candidate {
                    gene: evidence.genes[row].clone(),
                    rank,
                    score: consensus.scores[row],
                    called: consensus.calls[row],
                }
            });
        job.send(Kind::Summary(Summary {
            genes: known.len() as u64,
            positives: known.iter().filter(|&&known| known).count() as u64,
            splits: plan.splits.last().map_or(0, |split| split.round as u64 + 1),
            metrics,
            candidates: candidates.collect(),
        }))
    })
}
