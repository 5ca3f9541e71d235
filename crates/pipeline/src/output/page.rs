//! Hands a finished run to the report, and writes the page and the tables that `explain` reads.

use oncoprop_plugin::table::{self, of_flags, of_numbers, of_texts};
use oncoprop_plugin::{FEATURES, RecordBatch, Result, json};
use oncoprop_report::folder::{Folder, GLOSSARY, REASONS, VERDICT};
use oncoprop_report::{Qq, Report, of_lists};
use oncoprop_tables::column::{Kind, Origin};
use rayon::prelude::*;

use super::votes::Votes;
use super::{Finished, coverage, manifest, paragraph};
use crate::evidence::Column;
use crate::explanation::{self, Reasons};
use crate::{Learned, Method, Runner};

/// The page has room for this many methods' values and QQ plots. `methods.tsv` and `explain` have them all.
const MOST_METHODS: usize = 48;
const PATHWAYS: usize = 15;

impl Finished<'_> {
    pub(super) fn put_page(
        &self,
        runner: &Runner,
        folder: &mut Folder,
        ranking: &RecordBatch,
        methods: &RecordBatch,
    ) -> Result<()> {
        let Self { plan, learned: run, evaluation, verdict, reasons, .. } = self;
        let (recipe, study) = (&plan.recipe, &self.inputs.study);
        let changes = reasons.changes.iter().map(|changes| of_numbers(run.order().iter().map(|&row| changes[row])));
        let changes = reasons.kinds.iter().map(|kind| kind.name.as_str()).zip(changes);
        let changes = table::new([("gene", ranking.column(0).clone())].into_iter().chain(changes))?;
        let (glossary, votes) = (glossary(run, &plan.methods, reasons)?, Votes::of(run)?);

        let shown: Vec<usize> = (0..methods.num_columns()).take(2 + MOST_METHODS).collect();
        let classifiers: Vec<_> = run.fitted.iter().map(|model| model.learner.plugin.description()).collect();
        let subject =
            |kind: &explanation::Kind| (kind.summary.clone(), kind.subject(run, &plan.methods, self.extracted));
        let tests = self.support.iter().flat_map(|support| &support.tests);
        let coverage = self.cohort.map(|cohort| coverage(study, cohort)).transpose()?;
        let report = Report::of(&oncoprop_report::Run {
            study,
            cohort: self.cohort,
            patients: coverage.map(|own| own.patients),
            read_options: &self.request.read_options,
            graph: run.graph.as_ref(),
            ranking,
            methods: &methods.project(&shown)?,
            reasons: &changes,
            subjects: reasons.kinds.iter().map(subject).collect(),
            tests: tests.filter_map(|step| self.extracted.of_step(step)?.find(FEATURES)).collect(),
            glossary: &glossary,
            votes: &votes.table,
            enrichment: evaluation.pathways.as_ref().map(|all| all.slice(0, all.num_rows().min(PATHWAYS))).as_ref(),
            set_aside: self.extracted.set_aside(),
            top: recipe.top,
            command: plan.command(runner, &self.request.command, &classifiers),
            command_by_folder: plan.command(runner, &self.request.command_by_folder, &classifiers),
            prose: json!({
                "version": env!("CARGO_PKG_VERSION"),
                "recipe": { "name": recipe.name, "short": recipe.name.rsplit('/').next(), "summary": recipe.summary },
                "seed": plan.seed,
                "genes": run.known.len(),
                "positives": run.positives(),
                "splits": run.rounds(),
                "top": recipe.top,
                "verdict": verdict,
                "notes": manifest::notes(runner, study),
                "methods": paragraph::facts(self),
            }),
            charts: json!({ "accuracy": evaluation.accuracy, "qq": qq(run), "split_scores": votes.featured }),
        })?;
        folder.put_table(REASONS, &changes)?;
        folder.put_table(VERDICT, &verdict.table()?)?;
        folder.put_table(GLOSSARY, &glossary)?;
        folder.put_report(report)
    }
}

/// What each column of `reasons.parquet` and `methods.tsv` is.
fn glossary(run: &Learned, methods: &[Method], reasons: &Reasons) -> Result<RecordBatch> {
    let columns = &run.evidence.columns;
    let kinds =
        reasons.kinds.iter().map(|kind| ("reasons", &*kind.name, kind.summary.clone(), false, kind.columns.clone()));
    let baselines = run.verdicts.baselines.iter().map(|baseline| {
        let column = &columns[baseline.column];
        let summary = explanation::summary(&column.origin, methods);
        ("methods", &*column.name, summary, column.kind == Kind::PValue, vec![baseline.column])
    });
    let rows: Vec<_> = kinds.chain(baselines).collect();
    table::new([
        ("table", of_texts(rows.iter().map(|row| row.0))),
        ("name", of_texts(rows.iter().map(|row| row.1))),
        ("summary", of_texts(rows.iter().map(|row| &row.2))),
        ("is_p_value", of_flags(rows.iter().map(|row| row.3))),
        ("features", of_lists(rows.iter().map(|row| row.4.iter().map(|&i| &columns[i].name)))),
    ])
}

fn qq(run: &Learned) -> Vec<Qq> {
    let columns = &run.evidence.columns;
    // A mean over splits is no P-value, and nor is a digest such as the smallest of several.
    let is_test = |column: &&Column| {
        let is_own = matches!(column.origin, Origin::Scores | Origin::Features);
        let is_whole = is_own || columns.iter().filter(|other| other.origin == column.origin).count() == 1;
        column.kind == Kind::PValue && column.by_split.is_none() && !column.is_empty() && is_whole
    };
    let tests: Vec<_> = columns.iter().filter(is_test).take(MOST_METHODS).collect();
    tests.par_iter().filter_map(|column| Qq::of(&column.name, column.trusted(), &run.known)).collect()
}
