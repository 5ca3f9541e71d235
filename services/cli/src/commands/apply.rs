use std::path::{Path, PathBuf};

use oncoprop_base::{Error, Result};
use oncoprop_inputs::Source;
use oncoprop_proto::run_spec::Task;
use oncoprop_proto::{ApplyTask, MODEL_ROLE, RunSpec};
use oncoprop_report::folder::{BUNDLE, DRIVERS, LABEL_AWARE, MANIFEST, MODEL_INPUTS, MODELS};
use oncoprop_tables::Format;

use crate::backend::Backend;
use crate::client::Client;
use crate::input_flags::{InputFlags, input_file};
use crate::output::TableFile;
use crate::own_runs;

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder or, with --server, a run's id
    #[arg(value_name = "DIR|ID")]
    run: String,
    /// The scores: .parquet, .arrow, .tsv or .csv
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Load a Python plugin's models although you did not compute this run. They can run any code, with your rights
    #[arg(long)]
    trust_models: bool,

    #[command(flatten)]
    inputs: InputFlags,
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    if args.trust_models && backend.server.is_some() {
        return Err(Error::bad_input(
            "a server loads only the models of its own runs, so leave out --trust-models or --server",
        ));
    }
    let mut backend = backend.clone();
    let mut files = args.inputs.open(&backend.data, &[])?;
    if files.is_empty() {
        return Err(Error::bad_input("give what the models are to score: --maf, --scores, --features or --network"));
    }
    let is_id = backend.server.is_some() && !Path::new(&args.run).exists();
    if !is_id {
        let (models, manifest) = models(args.run.as_ref())?;
        // Read once, so that the worker gets the very manifest that is trusted.
        let bytes = manifest.bytes().map_err(Error::bad_input)?;
        backend.scripts.trusts_given_models = args.trust_models || own_runs::has(&bytes);
        let sources = models.into_iter().chain([Source::from_bytes(manifest.name(), bytes)]);
        files.extend(sources.map(|source| input_file(MODEL_ROLE, "", source)));
    }
    let out = TableFile::new(&args.out, files.iter().map(|(file, _)| &*file.name))?;
    let spec = RunSpec {
        task: Some(Task::Apply(ApplyTask {
            run_id: if is_id { args.run } else { String::new() },
            format: out.ending(),
        })),
        read: Some(args.inputs.options()),
        ..Default::default()
    };
    out.write(Client::run(&backend, spec, files).await?.1)
}

/// The folder's models and manifest. The worker checks the ones against the other.
fn models(run: &Path) -> Result<(Vec<Source>, Source)> {
    let listed = [MODELS, MODEL_INPUTS].into_iter().flat_map(|folder| run.join(folder).read_dir());
    let listed = listed.flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<PathBuf> = listed.filter(|path| Format::of(path) == Some(Format::Parquet)).collect();
    paths.sort();
    paths.extend([LABEL_AWARE, BUNDLE].map(|name| run.join(name)));
    paths.retain(|path| path.is_file());
    if run.join(DRIVERS).exists() && paths.is_empty() {
        return Err(Error::bad_input(format!(
            "{} is a `drivers` run, which tests one cohort and has no model to apply. For another cohort, run \
             `oncoprop rank --maf FILE`; for models, rank with --recipe stack.",
            run.display()
        )));
    }
    if !run.join(MANIFEST).is_file() {
        return Err(Error::bad_input(format!(
            "{} is not a run's folder: it has no {MANIFEST}. Name the --out of `oncoprop rank`.",
            run.display()
        )));
    }
    let open = |path: PathBuf| Source::open(path).map_err(Error::bad_input);
    Ok((paths.into_iter().map(open).collect::<Result<_>>()?, open(run.join(MANIFEST))?))
}
