use std::path::PathBuf;

use oncoprop_base::{Error, Result};
use oncoprop_inputs::{Role, Source};
use oncoprop_proto::run_spec::Task;
use oncoprop_proto::{ATLAS_ROLE, InputFile, RankTask, ReadOptions, Run, RunSpec};
use oncoprop_report::folder::{DIFFERENCES, DRIVERS, PAGE};
use oncoprop_report::prose::listed;

use crate::args::{EmbedFlags, recipe};
use crate::backend::{Backend, open_store};
use crate::client::Client;
use crate::console::print;
use crate::input_flags::{InputFlags, input_file, is_none};
use crate::output::RunFolder;
use crate::{libraries, own_runs, summary};

#[derive(clap::Args, Default)]
pub struct Args {
    /// The folder for the results; an earlier run in it is replaced
    #[arg(long, value_name = "DIR", required_unless_present = "detach")]
    pub out: Option<PathBuf>,
    /// Print the run's id and leave it to the server; see `oncoprop runs`
    #[arg(long, requires = "server", conflicts_with = "out")]
    pub detach: bool,
    /// Find each group's drivers, and what differs: a column of --samples or of the MAF, or `cohort`
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<String>,
    /// A built-in recipe (see `oncoprop recipes list`) or a recipe file [default: drivers with --maf, else stack]
    #[arg(long, value_name = "NAME|FILE")]
    pub recipe: Option<String>,
    /// The false discovery rate at which drivers are called [default: 0.1]
    #[arg(long, value_name = "RATE", allow_negative_numbers = true)]
    pub fdr: Option<f64>,
    /// An atlas that `atlas build` wrote, or none to use the cohort alone [default: the built-in one]
    #[arg(long, value_name = "FILE|none")]
    pub atlas: Option<PathBuf>,
    /// Classifiers to use in place of the recipe's
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    pub classifier: Vec<String>,
    /// The same seed and inputs give the same result
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Train on, measure and rank only these genes; features still come from all
    #[arg(long, value_name = "FILE", help_heading = PROTOCOL)]
    pub genes: Option<PathBuf>,
    /// Known non-drivers, in place of sampled negatives
    #[arg(long, value_name = "FILE", help_heading = PROTOCOL)]
    pub negatives: Option<PathBuf>,
    /// Genes that are never taken as negatives
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = PROTOCOL)]
    pub not_negative: Vec<PathBuf>,
    /// Fixed cross-validation folds, in place of random splits
    #[arg(long, value_name = "FILE", help_heading = PROTOCOL)]
    pub folds: Option<PathBuf>,
    /// Newer or wider lists of drivers, which only judge the finished ranking
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = PROTOCOL)]
    pub later_labels: Vec<PathBuf>,

    #[command(flatten)]
    pub inputs: InputFlags,
    #[command(flatten)]
    pub embedding: EmbedFlags,
}

const PROTOCOL: &str = "Protocol";

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    rank(args, backend).await.map(drop)
}

/// Gives the finished run, unless it was left to the server.
pub async fn rank(args: Args, backend: &Backend) -> Result<Option<Run>> {
    let mut files = args.inputs.open(
        &backend.data,
        &[
            (Role::Genes, args.genes.as_slice()),
            (Role::Negatives, args.negatives.as_slice()),
            (Role::NotNegative, &args.not_negative),
            (Role::Folds, args.folds.as_slice()),
            (Role::LaterLabels, &args.later_labels),
        ],
    )?;
    let no_atlas = args.atlas.as_deref().is_some_and(is_none);
    if let Some(path) = args.atlas.filter(|_| !no_atlas) {
        files.push(input_file(ATLAS_ROLE, "", Source::open(path).map_err(Error::bad_input)?));
    }
    // With nothing to learn, a run takes a second, and keeping its work to resume it would only slow it down.
    let is_of_cohort =
        |file: &InputFile| [Role::Mutations, Role::Samples, Role::Panel].map(Role::name).contains(&&*file.role);
    let is_quick = args.recipe.is_none() && args.by.is_none() && files.iter().all(|(file, _)| is_of_cohort(file));
    let task = Task::Rank(RankTask {
        recipe: args.recipe.as_deref().map(recipe).transpose()?,
        classifiers: args.classifier.iter().map(|name| name.to_lowercase()).collect(),
        embedding: Some(args.embedding.options()),
        fdr: args.fdr,
        no_atlas,
    });
    let read = ReadOptions { by: args.by, ..args.inputs.options() };
    let spec = RunSpec { task: Some(task), inputs: Vec::new(), read: Some(read), seed: args.seed };
    let Some(out) = args.out else {
        print(&Client::submit(backend, spec, files, false).await?.1);
        return Ok(None);
    };

    let folder = RunFolder::new(&out, files.iter().map(|(file, _)| &*file.name))?;
    let work = (backend.server.is_none() && backend.store.is_none() && !is_quick).then(|| folder.work_store());
    let store = work.as_ref().map(|work| work.display().to_string()).or(backend.store.clone());
    // It only saves time, so one that is damaged, or that a kill left half removed, is begun again.
    if let Some(work) = work.as_ref().filter(|work| work.exists())
        && open_store(&work.display().to_string()).await.is_err()
    {
        _ = std::fs::remove_dir_all(work);
    }
    // Only a script's models need to be trusted.
    let has_scripts = libraries::has_scripts(backend);
    if let Some(work) = work.as_ref().filter(|_| has_scripts) {
        own_runs::claim(work)?;
    }
    let ran = Client::run(&Backend { store, ..backend.clone() }, spec, files).await;
    let written = ran.and_then(|(run, files)| folder.write(&files).map(|()| (run, files)));
    // Only a run that was cut short is worth resuming.
    if let (Some(work), Ok(_) | Err(Error::BadInput(_))) = (work, &written) {
        own_runs::release(&work);
        _ = std::fs::remove_dir_all(work);
    }
    let (run, files) = written?;
    if has_scripts {
        own_runs::remember(&files);
    }
    summary::show(&run);
    let path = |name| out.join(name).display().to_string();
    let has = |name: &&str| run.files.iter().any(|own| own == name);
    let found_none = run.summary.iter().flat_map(|summary| &summary.drivers).any(|drivers| drivers.called == 0);
    let genes = if found_none { "ranking.tsv" } else { DRIVERS };
    let tables = Vec::from_iter([genes, DIFFERENCES, "candidates.tsv"].into_iter().filter(has).map(path));
    print(&format!(
        "\nOpen {} in a browser. The genes are in {}, and `oncoprop explain {} GENE` says why.",
        path(PAGE),
        listed(&tables),
        out.display()
    ));
    Ok(Some(run))
}
