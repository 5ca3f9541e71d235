use std::path::PathBuf;

use oncoprop_base::{Error, Result};
use oncoprop_data::{Needs, Supply};
use oncoprop_pipeline::embedding;
use oncoprop_proto::status::{is_busy, retry};
use oncoprop_report::describe_inputs;
use oncoprop_tables::column::p_values;

use crate::args::EmbedFlags;
use crate::backend::Backend;
use crate::console::say;
use crate::input_flags::NetworkFlags;
use crate::output::TableFile;
use crate::transport::from_status;

#[derive(clap::Args)]
pub struct Args {
    /// The feature table: .parquet, .arrow, .tsv or .csv
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write the input rows that were left out, and why, beside the table
    #[arg(long)]
    excluded: bool,
    #[command(flatten)]
    inputs: NetworkFlags,
    #[command(flatten)]
    embedding: EmbedFlags,
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    let sources = args.inputs.open()?;
    let out = TableFile::new(&args.out, sources.iter().map(|(_, source)| source.name()))?;
    let (cache, options) = (backend.data.for_runs(), args.inputs.options().resolve().map_err(from_status)?);
    let needs = Needs { tables: embedding::wants(), ..Needs::default() };
    let (mut study, supply) = Supply::read(cache.as_ref(), &needs, sources, options)?;
    supply.notes().for_each(|note| say(&note));
    let link = backend.embedding().await?;
    let tables = embedding::tables_of(&study)?;
    let p_values = p_values(tables[1].schema_ref());
    let call = retry(is_busy, async || link.embed(None, args.embedding.options(), tables, &p_values).await);
    let features = call.await.map_err(from_status)?;

    let (lines, encoded) = rayon::join(
        || embedding::account(&mut study, &features).map(|()| describe_inputs(&study)),
        || out.format.encode(&features),
    );
    lines?.iter().for_each(|line| say(line));
    let mut files = vec![(PathBuf::new(), encoded.map_err(Error::failed)?)];
    if args.excluded {
        files.push((
            format!("excluded.{}", out.ending()).into(),
            out.format.encode(&study.excluded()).map_err(Error::failed)?,
        ));
    }
    say(&format!("Embedded {} genes with {} features", features.num_rows(), features.num_columns() - 1));
    out.write(files)
}
