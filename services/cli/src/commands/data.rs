use oncoprop_base::{Error, Result};
use oncoprop_data::{Cache, Client, Dataset, Outcome, Pulled, Record, TumourTypes, Watcher};
use oncoprop_proto::Progress;

use crate::backend::Backend;
use crate::console::{Bar, print, print_table, say};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Download data sets, and derive the tables that runs take from them
    Pull {
        /// `starter` for all that a MAF needs, one data set of `data list`, or a study as cbioportal:ID
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
        /// Download even what is there already
        #[arg(long)]
        update: bool,
        /// Fetch https://HOST/PATH from URL/HOST/PATH instead
        #[arg(long, value_name = "URL", env = "ONCOPROP_DATA_MIRROR", hide_env_values = true)]
        mirror: Option<String>,
        /// Further attempts at each download
        #[arg(long, value_name = "N", default_value_t = 5)]
        retries: u32,
    },
    /// Show what is pulled, with its licence and citation, and verify its checksums
    List {
        /// Show these data sets in full: files, checksums, addresses and IntOGen's tumour types
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
    /// Delete pulled data sets
    Remove {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
    },
}

impl Watcher for Bar {
    fn progress(&self, what: &str, done: u64, total: u64) {
        self.show(Progress { stage: what.into(), done, total });
    }

    fn note(&self, line: &str) {
        self.say(line);
    }
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    if backend.server.is_some() {
        return Err(Error::bad_input("pulled data lies where runs are computed; run this there, without --server"));
    }
    let cache = backend.data.require()?;
    let work = move || match args {
        Args::Pull { names, update, mirror, retries } => {
            pull(&cache, &Dataset::named(&names)?, update, &Client::new(mirror.as_deref(), retries)?)
        }
        Args::List { names } if names.is_empty() => list(&cache),
        Args::List { names } => Dataset::named(&names)?.iter().try_for_each(|dataset| show(&cache, dataset)),
        Args::Remove { names } => Dataset::named(&names)?.iter().try_for_each(|dataset| {
            let was_there = cache.remove(dataset, &Bar::new())?;
            say(&format!("{dataset}: {}", if was_there { "removed" } else { "it was not pulled" }));
            Ok(())
        }),
    };
    tokio::task::spawn_blocking(work).await.map_err(Error::failed)?
}

/// One provider's outage does not hold up the others.
fn pull(cache: &Cache, datasets: &[Dataset], update: bool, client: &Client) -> Result<()> {
    let mut failed = Vec::new();
    for dataset in datasets {
        let outcome = cache.pull(dataset, update, client, &Bar::new());
        match outcome {
            Ok(Outcome::Pulled(Record { version, licence, .. })) => {
                say(&format!("{dataset}: pulled version {version}. Licence: {licence}"));
            }
            Ok(Outcome::AlreadyThere(Record { version, .. })) => {
                say(&format!("{dataset}: version {version} is there already; --update pulls it again"));
            }
            Err(error @ Error::BadInput(_)) => return Err(error.within(dataset.to_string())),
            Err(error) => {
                say(&format!("{dataset}: {error}"));
                failed.push(dataset.to_string());
            }
        }
    }
    if !failed.is_empty() {
        return Err(Error::failed(format!(
            "could not pull {}. What was in the cache is unharmed; the same command tries again.",
            failed.join(", ")
        )));
    }
    let study = datasets.iter().find(|dataset| matches!(dataset, Dataset::Study(_)));
    let maf = study.map_or("FILE".into(), Dataset::to_string);
    print(&format!("The data is in {}. Next: oncoprop rank --maf {maf} --out run", cache.folder().display()));
    Ok(())
}

fn list(cache: &Cache) -> Result<()> {
    let mut rows = vec![["name", "version", "pulled", "gives", "licence"].map(String::from).to_vec()];
    let (mut citations, mut terms, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for dataset in cache.datasets() {
        let (name, about) = (dataset.to_string(), dataset.about());
        let whole = |pulled: Pulled| pulled.verify().map(|()| pulled.record);
        let mut licence = about.licence.to_owned();
        let (version, day, citation) = match cache.open(&dataset).and_then(|pulled| pulled.map(whole).transpose()) {
            Ok(Some(record)) => {
                licence = record.licence;
                (record.version, record.pulled.chars().take(10).collect(), record.citation)
            }
            Ok(None) => (String::new(), "no".into(), about.citation.into()),
            Err(error) => {
                faults.push(error.to_string());
                (String::new(), "damaged".into(), about.citation.into())
            }
        };
        // Whole sentences would stretch the table.
        if licence.len() > about.licence.len() {
            terms.push(vec![name.clone(), std::mem::replace(&mut licence, "Its own; see below".into())]);
        }
        rows.push(vec![name.clone(), version, day, about.gives.into(), licence]);
        citations.push(vec![name, citation]);
    }
    print(&format!("Data in {}:", cache.folder().display()));
    print_table(&rows);
    if !terms.is_empty() {
        print("\nTerms of their own:");
        print_table(&terms);
    }
    print("\nPlease cite:");
    print_table(&citations);
    print("\n`oncoprop data pull starter` pulls all but studies, and `oncoprop data pull cbioportal:ID` a study.");
    if faults.is_empty() { Ok(()) } else { Err(Error::bad_input(faults.join("\n"))) }
}

fn show(cache: &Cache, dataset: &Dataset) -> Result<()> {
    let pulled = cache.require(dataset)?;
    pulled.verify()?;
    let Record { version, pulled: time, licence, citation, downloads, files, .. } = &pulled.record;
    let mut facts = vec![("version", version.clone()), ("pulled", time.clone())];
    facts.extend([("licence", licence.clone()), ("cite", citation.clone())]);
    for file in files {
        let path = pulled.folder.join(&file.name);
        let rows = if file.rows > 0 { format!("{} rows, ", file.rows) } else { String::new() };
        facts.push(("file", format!("{} ({rows}BLAKE3 {})", path.display(), file.blake3)));
    }
    for download in downloads {
        facts.push(("from", format!("{} ({} bytes, BLAKE3 {})", download.address, download.bytes, download.blake3)));
    }
    if *dataset == Dataset::Intogen {
        facts.push(("types", TumourTypes::read(&pulled.table("labels")?.1)?.listed(0)));
    }
    print(&dataset.to_string());
    facts.iter().for_each(|(key, value)| print(&format!("  {key:8} {value}")));
    Ok(())
}
