//! Each task of the API as a call of the pipeline.

use oncoprop_base::{Error, Result, Tables};
use oncoprop_data::Needs;
use oncoprop_pipeline::saved::Models;
use oncoprop_pipeline::{AtlasBuild, Extraction, LoadedAtlas, Plan, Ranked, Runner, embedding};
use oncoprop_plugin::Settings;
use oncoprop_proto::run_spec::Task;
use oncoprop_proto::{
    ApplyTask, Candidate, CheckTask, EmbedTask, ExtractTask, Finding, MODEL_ROLE, Metric, RankTask, RunSpec, Summary,
};
use oncoprop_report::{Folder, describe_inputs};
use serde_json::Value;

use super::inputs::{Read, given};
use super::{Worker, recipes, request};

#[derive(Default)]
pub struct Results {
    pub folder: Folder,
    pub summary: Option<Summary>,
}

impl Results {
    /// In a task's `format`, which may be left empty.
    fn of_tables(tables: Tables, format: &str) -> Result<Self> {
        let (mut folder, ending) = (Folder::default(), if format.is_empty() { "parquet" } else { format });
        tables.0.iter().try_for_each(|(name, table)| folder.put_table(&format!("{name}.{ending}"), table))?;
        Ok(Self { folder, summary: None })
    }
}

impl Worker {
    pub(super) fn compute(&self, runner: &Runner, spec: &RunSpec) -> Result<Results> {
        match &spec.task {
            Some(Task::Rank(task)) => self.rank(runner, task, spec),
            Some(Task::Extract(task)) => self.extract(runner, task, spec),
            Some(Task::Apply(task)) => self.apply(runner, task, spec),
            Some(Task::Embed(task)) => self.embed(runner, task, spec),
            Some(Task::Check(task)) => self.check(runner, task, spec),
            Some(Task::BuildAtlas(_)) => self.build_atlas(runner, spec),
            None => Err(Error::bad_input("the run has no task")),
        }
    }

    fn rank(&self, runner: &Runner, task: &RankTask, spec: &RunSpec) -> Result<Results> {
        let plan = Plan::new(recipes::of_rank(task, spec)?, &self.registry, &given(spec), spec.seed)?;
        let needs = Needs {
            tables: plan.wants.clone(),
            references: plan.references.clone(),
            fewest_labels: oncoprop_protocol::FEWEST_POSITIVES,
        };
        let atlas = plan.uses_atlas().then(|| self.atlas(spec)).transpose()?;
        let Read { mut inputs, taken, .. } = self.read_with(runner, spec, Some(needs), atlas.as_ref())?;
        if task.no_atlas {
            inputs.atlas = inputs.atlas.map(LoadedAtlas::bare);
        }
        let request = request::of(spec, task, &plan.recipe.name, &taken)?;
        Ok(match plan.rank_shard(runner, inputs, &request, self.shard)? {
            Some(Ranked { folder, summary: own }) => Results { folder, summary: Some(summary(own)) },
            None => Results::default(),
        })
    }

    fn extract(&self, runner: &Runner, task: &ExtractTask, spec: &RunSpec) -> Result<Results> {
        let value = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
        let settings = Settings(task.settings.iter().map(|(name, text)| (name.clone(), value(text))).collect());
        let extraction =
            Extraction::new(recipes::of_extract(task)?, &task.method, settings, &self.registry, &given(spec))?;
        let needs =
            Needs { tables: extraction.wants.clone(), references: extraction.references.clone(), ..Needs::default() };
        let atlas = extraction.uses_atlas().then(|| self.atlas(spec)).transpose()?;
        let inputs = self.read_with(runner, spec, Some(needs), atlas.as_ref())?.inputs;
        Results::of_tables(extraction.run(runner, inputs, spec.seed)?, &task.format)
    }

    fn apply(&self, runner: &Runner, task: &ApplyTask, spec: &RunSpec) -> Result<Results> {
        let files = spec.inputs.iter().filter(|file| file.role == MODEL_ROLE).map(|file| self.source(file));
        let mut files = files.collect::<Result<Vec<_>>>()?;
        if !task.run_id.is_empty() {
            files.extend(self.models_of(&task.run_id)?);
        }
        let (models, given) = (Models::open(runner, &files)?, given(spec));
        let table = Models::may_be_table(&given).then(|| self.read(runner, spec, None)).transpose()?;
        let scores = match table.map(|read| models.score_table(runner, &read.inputs.study)).transpose()?.flatten() {
            Some(scores) => scores,
            None => {
                let application = models.application(runner, &given)?;
                application.score(runner, self.read_for(runner, spec, &application)?)?
            }
        };
        Results::of_tables(Tables::default().with("scores", scores), &task.format)
    }

    /// With the symbols that a `drivers` run has.
    fn check(&self, runner: &Runner, task: &CheckTask, spec: &RunSpec) -> Result<Results> {
        let study = self.read_with(runner, spec, Some(Needs::default()), Some(&self.atlas(spec)?))?.inputs.study;
        let summary = summary(oncoprop_pipeline::Summary { checks: study.findings(), ..Default::default() });
        Ok(Results {
            summary: Some(summary),
            ..Results::of_tables(oncoprop_pipeline::check(runner, &study)?, &task.format)?
        })
    }

    fn build_atlas(&self, runner: &Runner, spec: &RunSpec) -> Result<Results> {
        let (build, mut folder) = (AtlasBuild::new(&given(spec))?, Folder::default());
        let needs = Needs { tables: build.wants.clone(), ..Needs::default() };
        let study = self.read(runner, spec, Some(needs))?.inputs.study;
        folder.put("atlas.bin", build.run(runner, &study, spec.seed)?)?;
        Ok(Results { folder, summary: None })
    }

    fn embed(&self, runner: &Runner, task: &EmbedTask, spec: &RunSpec) -> Result<Results> {
        let needs = Needs { tables: embedding::wants(), ..Needs::default() };
        let mut study = self.read(runner, spec, Some(needs))?.inputs.study;
        let options =
            task.options.unwrap_or_default().resolve().map_err(|status| Error::bad_input(status.message()))?;
        let [network, scores] = embedding::tables_of(&study)?;
        let features = runner.stage("embedding", 0, |_| runner.embedder.embed(network, scores, options))?;
        embedding::account(&mut study, &features)?;
        describe_inputs(&study).iter().for_each(|line| runner.note(line));
        Results::of_tables(
            Tables::default().with("features", features).with("excluded", study.excluded()),
            &task.format,
        )
    }
}

fn summary(own: oncoprop_pipeline::Summary) -> Summary {
    let metric = |oncoprop_pipeline::Metric { model, metric, mean, sd }| Metric { model, metric, mean, sd };
    let candidate = |oncoprop_pipeline::Candidate { gene, rank, score, called }| Candidate {
        gene,
        rank: rank as u64,
        score,
        called,
    };
    let finding = |oncoprop_inputs::Finding { check, status, detail }| Finding {
        check: check.name().into(),
        status: status.name().into(),
        detail,
    };
    Summary {
        checks: own.checks.into_iter().map(finding).collect(),
        genes: own.genes as u64,
        positives: own.positives as u64,
        splits: own.splits as u64,
        metrics: own.metrics.into_iter().map(metric).collect(),
        candidates: own.candidates.into_iter().map(candidate).collect(),
        supported: own.supported.into_iter().map(candidate).collect(),
        unsupported: own.unsupported.into_iter().map(candidate).collect(),
        verdict: own.verdict.map(oncoprop_explain::verdict_message),
        drivers: own.drivers.map(|(run, genes)| oncoprop_explain::drivers_message(run, genes)),
    }
}
