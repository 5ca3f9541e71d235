use std::path::PathBuf;

use oncoprop_base::{Error, Result};
use oncoprop_inputs::Source;
use oncoprop_proto::run_spec::Task;
use oncoprop_proto::status::{is_busy, retry};
use oncoprop_proto::{Atlas, BuildAtlasTask, GetAtlasRequest, RunSpec};
use oncoprop_report::prose::{plural, thousands};

use crate::backend::Backend;
use crate::client::Client;
use crate::console::{print, print_wrapped};
use crate::input_flags::InputFlags;
use crate::output::PlainFile;
use crate::transport::from_status;

#[derive(clap::Subcommand)]
pub enum Args {
    /// Give an atlas's version, sources and licences
    Show {
        /// An atlas that `atlas build` wrote [default: the built-in one]
        file: Option<PathBuf>,
    },
    /// Make an atlas from cohorts' mutations, proteins, symbols, networks and known drivers
    Build(Box<Build>),
}

#[derive(clap::Args)]
pub struct Build {
    /// The atlas, for `rank --atlas`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The same seed and inputs give the same atlas
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    inputs: InputFlags,
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    match args {
        Args::Show { file } => describe(file, backend).await.map(|atlas| show(&atlas)),
        Args::Build(args) => build(*args, backend).await,
    }
}

async fn build(Build { out, seed, inputs }: Build, backend: &Backend) -> Result<()> {
    let files = inputs.open(&backend.data, &[])?;
    let out = PlainFile::new(&out, files.iter().map(|(file, _)| &*file.name))?;
    let task = Some(Task::BuildAtlas(BuildAtlasTask {}));
    let spec = RunSpec { task, inputs: Vec::new(), read: Some(inputs.options()), seed };
    out.write(Client::run(backend, spec, files).await?.1)
}

async fn describe(file: Option<PathBuf>, backend: &Backend) -> Result<Atlas> {
    let source = file.map(Source::open).transpose().map_err(Error::bad_input)?;
    let (mut client, mut request) = (Client::connect(backend).await?, GetAtlasRequest::default());
    if let Some(source) = &source {
        request.file_id = source.digest().map_err(Error::bad_input)?;
        client.upload(source, &request.file_id).await?;
    }
    let answer = retry(is_busy, async || client.api.get_atlas(request.clone()).await).await;
    let answer = answer.map_err(|status| match &source {
        Some(source) => from_status(status).within(source.name()),
        None => from_status(status),
    });
    Ok(answer?.into_inner().atlas.unwrap_or_default())
}

fn show(Atlas { version, genes, known, sources, cohorts }: &Atlas) {
    let patients = cohorts.iter().map(|cohort| cohort.patients as usize).sum();
    print(&format!(
        "Atlas {version}: {}, {} of them known drivers, and the mutations of {} in {}.",
        plural(*genes as usize, "gene"),
        thousands(*known as usize),
        plural(patients, "patient"),
        plural(cohorts.len(), "cohort"),
    ));
    for source in sources {
        print(&format!("\n{}", source.name));
        let facts = [("Licence", &source.licence), ("Cite", &source.citation), ("Files", &source.files.join(", "))];
        print_wrapped(
            facts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(topic, text)| (topic, text.as_str())),
        );
    }
    let cohorts: Vec<String> = cohorts.iter().map(|cohort| format!("{} ({})", cohort.name, cohort.patients)).collect();
    print("\nCohorts (patients)");
    print_wrapped([("", &*cohorts.join(", "))]);
}
