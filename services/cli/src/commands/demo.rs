use std::collections::HashSet;
use std::path::{Path, PathBuf};

use oncoprop_base::{Error, Result};
use oncoprop_simulate::{cohort, study};

use super::rank;
use crate::backend::Backend;
use crate::console::print;
use crate::data_flags::DataFlags;
use crate::input_flags::{InputFlags, NetworkFlags};
use crate::output::RunFolder;

const GENES: usize = 3000;
/// Marks a folder of inputs as the demo's own, and so safe to write again.
const NOTICE: (&str, &str) =
    ("SIMULATED.txt", "These files are simulated by `oncoprop demo`. No gene or tumour in them is real.\n");

const RECIPE: (&str, &str) = (
    "ensemble.toml",
    "# The ensemble with 5 draws of 5 folds instead of 50 of 10, so that the demo is quick.\n\
     extends = \"ensemble\"\n\n[protocol]\nkind = \"balanced\"\ndraws = 5\nfolds = 5\n",
);

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the simulated inputs and their rankings
    #[arg(long, value_name = "DIR", default_value = "demo")]
    out: PathBuf,
    /// Another seed simulates another study
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub async fn run(Args { out, seed }: Args, backend: &Backend) -> Result<()> {
    // Real data says nothing of made-up genes.
    let backend = &Backend { data: DataFlags::OFF, ..backend.clone() };
    let inputs = &out.join("inputs");
    RunFolder::new(&out, [])?;
    if inputs.exists() && !inputs.join(NOTICE.0).exists() {
        return Err(Error::bad_input(format!("{} is not from the demo. Choose another --out.", inputs.display())));
    }
    let study = study(GENES, seed);
    let planted: HashSet<&String> =
        study.genes.iter().zip(&study.drivers).filter(|pair| *pair.1).map(|pair| pair.0).collect();
    let files = study.files.into_iter().chain(cohort::files(&study.genes, &study.drivers, seed));
    let files: Vec<(PathBuf, String)> = files
        .map(|(name, text)| (name.into(), text))
        .chain([NOTICE, RECIPE].map(|(name, text)| (name.into(), text.into())))
        .collect();
    oncoprop_tables::write_files(inputs, &files)
        .map_err(|error| Error::failed(format!("{}: {error}", inputs.display())))?;
    print(&format!(
        "This study is simulated: {GENES} made-up genes, {} of them planted drivers, of which the runs are told only some.",
        planted.len()
    ));

    print("\n== Which genes drive the cohort? (recipe drivers) ==");
    let args = rank::Args { out: Some(out.clone()), seed, inputs: cohort_flags(inputs), ..Default::default() };
    let drivers = rank::rank(args, backend).await?.and_then(|run| run.summary?.drivers).unwrap_or_default();
    let found = drivers.genes.iter().filter(|gene| planted.contains(&gene.gene));
    print(&format!(
        "Of the {} calls, {} are planted drivers, and the run had not been told of {} of those.\n\
         By design, about half of the planted drivers are selected in four patients or fewer.",
        drivers.called,
        found.clone().count(),
        found.filter(|gene| !gene.known).count(),
    ));

    let file = |name| vec![inputs.join(name)];
    for (name, recipe, scores) in [
        ("stack", "stack".into(), file("scores.tsv")),
        ("ensemble", inputs.join(RECIPE.0).display().to_string(), Vec::new()),
    ] {
        print(&format!(
            "\n== Which genes are like the known drivers? (recipe {name}) ==\n\
             The later list is that of the planted drivers, which the run does not learn from."
        ));
        let (functional_network, gene_sets) = (file("functional_network.tsv"), file("pathways.gmt"));
        let mut flags = InputFlags { functional_network, gene_sets, ..cohort_flags(inputs) };
        (flags.network.network, flags.network.scores) = (file("network.tsv"), scores);
        let (out, recipe, later_labels) = (Some(out.join(name)), Some(recipe), file("planted_drivers.txt"));
        rank::run(rank::Args { out, recipe, seed, inputs: flags, later_labels, ..Default::default() }, backend).await?;
    }
    print(&format!(
        "\nThe simulated inputs are in {}. For a cohort of your own, all that you need is its mutations:\n  \
         oncoprop rank --maf cohort.maf --out run\nStart with {} in a browser.",
        inputs.display(),
        out.join("report.html").display(),
    ));
    Ok(())
}

/// The cohort, and what the atlas cannot know of made-up genes.
fn cohort_flags(inputs: &Path) -> InputFlags {
    InputFlags {
        maf: vec![inputs.join("cohort.maf")],
        labels: vec![inputs.join("known_drivers.txt")],
        network: NetworkFlags { reference: Some(inputs.join("reference")), ..Default::default() },
        ..Default::default()
    }
}
