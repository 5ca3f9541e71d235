use std::path::{Path, PathBuf};

use oncoprop_base::{Error, Result};
use oncoprop_bridge::Script;
use oncoprop_conformance::{Outcome, checks};
use oncoprop_host::Session;
use oncoprop_plugin::{Description, Kind};
use oncoprop_proto::ListPluginsRequest;
use oncoprop_proto::status::{is_busy, retry};
use serde_json::json;

use crate::backend::Backend;
use crate::client::Client;
use crate::console::{print, print_table, say};
use crate::libraries;
use crate::transport::from_status;

#[derive(clap::Subcommand)]
pub enum Args {
    /// List the plugins, or describe one in full
    List { name: Option<String> },
    /// Run the conformance suite on a script, or on every plugin in a shared library
    Check {
        #[arg(value_name = "FILE")]
        library: PathBuf,
    },
    /// Write a plugin to start from: a small Rust crate, or one Python file
    New {
        name: String,
        /// Write NAME.py, and not a crate
        #[arg(long)]
        python: bool,
        /// Write an extractor of evidence, and not a classifier
        #[arg(long)]
        extractor: bool,
    },
    /// Load a library, only to see whether a process survives that
    #[command(hide = true)]
    Try { library: PathBuf },
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    match args {
        Args::List { name } => list(name, backend).await,
        Args::Check { library } => check(&library, backend),
        Args::New { name, python, extractor } => {
            let kind = if extractor { Kind::Extractor } else { Kind::Classifier };
            if python { new_script(&name, kind) } else { new_crate(&name, kind) }
        }
        Args::Try { library } => libraries::trial(&library),
    }
}

fn check(library: &Path, backend: &Backend) -> Result<()> {
    let (mut registry, _) = libraries::registry(backend)?;
    let loaded = if Script::is_one(library) {
        registry.load_script(library, &backend.scripts.options()).map(|handle| vec![handle])
    } else {
        let loaded = libraries::try_apart(library).and_then(|()| registry.load_library(library));
        loaded.map_err(|error| error.within(library.display()))
    };
    let handles = loaded.map_err(Error::bad_input)?;
    // What a plugin says of the suite's odd inputs is expected.
    let session = Session { warn: &|_| (), ..Session::new(&registry) };
    let mut failures = 0;
    for handle in &handles {
        print(&handle.description().name);
        for check in checks(handle) {
            // The name goes first, so that it is the last thing on the screen if the plugin crashes.
            print(&format!("  {}", check.name()));
            match check.run(handle, &session.host()) {
                Outcome::Passed => {}
                Outcome::Skipped(reason) => print(&format!("    skipped: {reason}")),
                Outcome::Failed(reason) => {
                    print(&format!("    FAILED: {reason}"));
                    failures += 1;
                }
            }
        }
    }
    if failures > 0 {
        return Err(Error::failed(format!("{failures} of the checks failed")));
    }
    print("All checks passed.");
    Ok(())
}

fn must_be_free(path: &str) -> Result<()> {
    if Path::new(path).symlink_metadata().is_ok() {
        return Err(Error::bad_input(format!("{path} exists already; choose another name or folder")));
    }
    Ok(())
}

fn new_script(name: &str, kind: Kind) -> Result<()> {
    let (text, file) = (oncoprop_scaffold::script(name, kind).map_err(Error::bad_input)?, format!("{name}.py"));
    must_be_free(&file)?;
    std::fs::write(&file, text).map_err(|error| Error::failed(format!("{file}: {error}")))?;
    print(&format!(
        "Wrote {file}. Edit it, and try it with `oncoprop plugins check {file}`.\nUse it with `oncoprop {}`.",
        oncoprop_scaffold::usage(name, kind, ".")
    ));
    Ok(())
}

fn new_crate(name: &str, kind: Kind) -> Result<()> {
    let files = oncoprop_scaffold::files(name, kind).map_err(Error::bad_input)?;
    must_be_free(name)?;
    oncoprop_tables::write_files(name.as_ref(), &files).map_err(|error| Error::failed(format!("{name}: {error}")))?;
    print(&format!(
        "Wrote the crate {name}. Edit {name}/src/lib.rs; {name}/README.md says how to build, check and use it."
    ));
    Ok(())
}

async fn list(name: Option<String>, backend: &Backend) -> Result<()> {
    let mut api = Client::connect(backend).await?.api;
    let listed = retry(is_busy, async || api.list_plugins(ListPluginsRequest {}).await).await.map_err(from_status)?;
    listed.get_ref().problems.iter().for_each(|problem| say(&format!("warning: {problem}")));
    let mut rows = Vec::new();
    for plugin in listed.into_inner().plugins {
        let description: Description = serde_json::from_str(&plugin.description).map_err(Error::failed)?;
        if name.as_ref() == Some(&plugin.name) {
            describe(&description);
            return Ok(());
        }
        let kind = match description.kind {
            Kind::Classifier => "classifier",
            Kind::Extractor if description.imports.is_some() => "importer",
            Kind::Extractor => "extractor",
        };
        let origin = if plugin.library.is_empty() { "built in".into() } else { plugin.library };
        rows.push(vec![plugin.name, kind.into(), description.version, origin, description.summary]);
    }
    if let Some(name) = name {
        return Err(Error::bad_input(format!("there is no plugin `{name}`; see `oncoprop plugins list`")));
    }
    rows.sort_by(|a, b| a[1].cmp(&b[1]));
    rows.insert(0, ["name", "kind", "version", "from", "summary"].map(String::from).into());
    print_table(&rows);
    Ok(())
}

fn describe(plugin: &Description) {
    print(format!("{} {}: {}\n{}", plugin.name, plugin.version, plugin.summary, plugin.citation).trim_end());
    let section = |title: &str, rows: Vec<Vec<String>>| {
        if !rows.is_empty() {
            print(&format!("\n{title}:"));
            print_table(&rows);
        }
    };
    let optional = |required: bool| if required { "" } else { " (optional)" };
    section(
        "Inputs",
        plugin.inputs.iter().map(|it| vec![format!("{}{}", it.name, optional(it.required)), it.help.clone()]).collect(),
    );
    section("Side tables", plugin.outputs.iter().map(|it| vec![it.name.clone(), it.help.clone()]).collect());
    let parameters = plugin
        .parameters
        .iter()
        .map(|it| vec![it.name.clone(), format!("{} ({}; default {})", it.help, it.range, it.default)]);
    section("Parameters", parameters.collect());
    section("Default grid", plugin.grid.iter().map(|grid| vec![json!(grid).to_string()]).collect());
}
