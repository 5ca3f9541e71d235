use std::path::PathBuf;

use oncoprop_base::Result;
use oncoprop_proto::run_spec::Task;
use oncoprop_proto::{ExtractTask, RunSpec};

use crate::args::recipe;
use crate::backend::Backend;

use crate::client::Client;
use crate::input_flags::InputFlags;
use crate::output::TableFile;

#[derive(clap::Args)]
pub struct Args {
    /// The method; see `oncoprop plugins list`
    method: String,
    /// The gene table: .parquet, .arrow, .tsv or .csv. Side tables, such as modules, go beside it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A parameter; see `oncoprop plugins list METHOD`
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    set: Vec<(String, String)>,
    /// The recipe that gives the method's settings and the other methods that it needs [default: ensemble]
    #[arg(long, value_name = "NAME|FILE")]
    recipe: Option<String>,
    /// The same seed and inputs give the same result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    inputs: InputFlags,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write NAME=VALUE")
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    let files = args.inputs.open(&backend.data, &[])?;
    let out = TableFile::new(&args.out, files.iter().map(|(file, _)| &*file.name))?;
    let task = Task::Extract(ExtractTask {
        method: args.method.to_lowercase(),
        settings: args.set.into_iter().collect(),
        recipe: args.recipe.as_deref().map(recipe).transpose()?,
        format: out.ending(),
    });
    let spec = RunSpec { task: Some(task), inputs: Vec::new(), read: Some(args.inputs.options()), seed: args.seed };
    out.write(Client::run(backend, spec, files).await?.1)
}
