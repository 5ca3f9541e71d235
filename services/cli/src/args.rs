//! The command line, and the flags that several commands share.

use std::ffi::OsString;
use std::path::Path;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use oncoprop_base::{Error, Result};
use oncoprop_proto::{EmbedOptions, PathRule, Recipe};

use crate::backend::Backend;
use crate::commands::{
    apply, atlas, check, data, demo, embed, explain, extract, plugins, rank, recipes, runs, serve, worker,
};

/// Finds the genes that drive a cancer cohort.
///
/// Exit status: 0 for success, 2 for bad input or usage, 1 for anything else.
#[derive(Parser)]
#[command(name = "oncoprop", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub backend: Backend,
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate a study with planted drivers, and find them
    Demo(demo::Args),
    /// Find a cohort's driver genes, or rank genes by their likeness to known drivers
    Rank(rank::Args),
    /// Check a cohort, and say what a run would leave out or join
    Check(check::Args),
    /// Say why a gene has its place in a ranking
    Explain(explain::Args),
    /// Write the MoPro feature table of a network and gene scores
    Embed(embed::Args),
    /// Run one method, or import its original program's output
    Extract(extract::Args),
    /// Score a new cohort, or a table of features, with a ranking's saved models
    ///
    /// Networks, reference tables and symbols default to the run's own, and no pulled data is used for them.
    Apply(apply::Args),
    /// Show or build the atlas: what other cohorts and public databases say of each gene
    #[command(subcommand)]
    Atlas(atlas::Args),
    /// Pull open reference data, which runs then use for any input that is not given
    #[command(subcommand)]
    Data(data::Args),
    /// List, follow, fetch, cancel and delete a server's runs
    #[command(subcommand)]
    Runs(runs::Args),
    /// List, check and start classifiers and extractors
    #[command(subcommand)]
    Plugins(plugins::Args),
    /// Show the built-in recipes
    #[command(subcommand)]
    Recipes(recipes::Args),
    /// Serve the gRPC API
    Serve(serve::Args),
    /// Compute one shard of a stored run's stage, as a Kubernetes Job's pod does
    Worker(worker::Args),
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
}

/// The command line, with the flags that came before a subcommand moved behind it.
///
/// clap checks what a flag needs or excludes only among those on the same side, and forgets the earlier of two lists.
pub fn gathered(words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let (root, mut words) = (Cli::command(), words.into_iter().peekable());
    let (mut command, mut names, mut flags) = (&root, Vec::from_iter(words.next()), Vec::new());
    while let Some(word) = words.peek().filter(|_| command.has_subcommands()) {
        let word = word.to_string_lossy().into_owned();
        let long = word.strip_prefix("--").and_then(|flag| flag.split('=').next());
        if let Some(inner) = command.find_subcommand(&word) {
            command = inner;
            names.extend(words.next());
        } else if let Some(flag) = root.get_arguments().find(|flag| long.is_some() && flag.get_long() == long) {
            let has_value = flag.get_action().takes_values() && !word.contains('=');
            flags.extend(words.by_ref().take(1 + usize::from(has_value)));
        } else {
            break;
        }
    }
    names.into_iter().chain(flags).chain(words).collect()
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Embedding")]
pub struct EmbedFlags {
    /// Shells around each gene to take moments of; 0 for propagation only [default: 2]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(..=8))]
    hops: Option<u32>,
    /// Rounds of averaging over neighbours; 0 for moments only [default: 3]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u32).range(..=32))]
    steps: Option<u32>,
    /// How the edge weights on shortest paths combine [default: none]
    #[arg(long, value_name = "RULE", ignore_case = true)]
    path: Option<Rule>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rule {
    None,
    Max,
    Mean,
}

impl EmbedFlags {
    pub fn options(&self) -> EmbedOptions {
        let path = match self.path {
            None => PathRule::Unspecified,
            Some(Rule::None) => PathRule::None,
            Some(Rule::Max) => PathRule::Max,
            Some(Rule::Mean) => PathRule::Mean,
        };
        EmbedOptions { hops: self.hops, steps: self.steps, path: path.into() }
    }
}

/// `--recipe NAME|FILE`.
pub fn recipe(given: &str) -> Result<Recipe> {
    /// Far above any recipe, and it has to fit in one message.
    const MOST_BYTES: u64 = 1 << 20;
    let path = Path::new(given);
    if !path.is_file() && !given.contains(['.', '/']) {
        return Ok(Recipe { name: given.to_lowercase(), ..Recipe::default() });
    }
    let unreadable =
        |error: &dyn std::fmt::Display| Error::bad_input(format!("{given}: cannot be read as a recipe: {error}"));
    if path.metadata().map_err(|error| unreadable(&error))?.len() > MOST_BYTES {
        return Err(unreadable(&"it is larger than 1 MiB"));
    }
    let text = std::fs::read_to_string(path).map_err(|error| unreadable(&error))?;
    if text.is_empty() {
        Err(unreadable(&"it is empty"))
    } else {
        Ok(Recipe { name: given.into(), text, ..Recipe::default() })
    }
}
