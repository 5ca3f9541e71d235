use std::path::PathBuf;

use oncoprop_base::Result;
use oncoprop_proto::run_spec::Task;
use oncoprop_proto::{CheckTask, ReadOptions, RunSpec};

use crate::backend::Backend;
use crate::client::Client;
use crate::console::print_wrapped;
use crate::input_flags::InputFlags;
use crate::output::TableFile;

#[derive(clap::Args)]
pub struct Args {
    /// Write the findings too: .tsv, .csv, .parquet or .arrow. The patients and the cleaned mutations go beside it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Check each group on its own, as `rank --by` does
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    #[command(flatten)]
    inputs: InputFlags,
}

pub async fn run(Args { out, by, inputs }: Args, backend: &Backend) -> Result<()> {
    let files = inputs.open(&backend.data, &[])?;
    let out = out.map(|out| TableFile::new(&out, files.iter().map(|(file, _)| &*file.name))).transpose()?;
    let task = Task::Check(CheckTask { format: out.as_ref().map_or("arrow".into(), TableFile::ending) });
    let spec = RunSpec { task: Some(task), read: Some(ReadOptions { by, ..inputs.options() }), ..RunSpec::default() };
    let (run, results) = Client::run(backend, spec, files).await?;
    let checks = run.summary.unwrap_or_default().checks;
    let topics: Vec<String> = checks.iter().map(|it| format!("{:12}  {}", it.check, it.status)).collect();
    print_wrapped(topics.iter().zip(&checks).map(|(topic, it)| (topic.as_str(), it.detail.as_str())));
    out.map_or(Ok(()), |out| out.write(results))
}
