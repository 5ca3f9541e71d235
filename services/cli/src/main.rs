//! The `oncoprop` command.

mod args;
mod backend;
mod client;
mod commands;
mod console;
mod data_flags;
mod help;
mod input_flags;
mod libraries;
mod output;
mod own_runs;
mod script_flags;
mod state;
mod summary;
mod transport;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use oncoprop_base::{Error, Result};
use tracing::Level;

use args::{Cli, Command, LogFormat};

fn main() -> ExitCode {
    let words = help::command().try_get_matches_from(args::gathered(std::env::args_os()));
    let outcome = match words.and_then(|words| Cli::from_arg_matches(&words)) {
        Ok(cli) => {
            start_logs(&cli);
            run(cli)
        }
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        // The help or the version, whose loss clap itself would pass over.
        Err(text) => {
            console::note_printed(text.print());
            Ok(())
        }
    };
    let Err(error) = outcome.and(console::finish()) else { return ExitCode::SUCCESS };
    console::say(&format!("error: {error}"));
    ExitCode::from(if error.is_users() { 2 } else { 1 })
}

fn start_logs(cli: &Cli) {
    // Never finer than this, since the libraries' debug logs hold headers and bodies.
    let level = if matches!(cli.command, Command::Serve(_) | Command::Worker(_)) { Level::INFO } else { Level::WARN };
    let logs = tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(level).with_target(false);
    match cli.backend.log_format {
        LogFormat::Text => logs.init(),
        LogFormat::Json => logs.json().init(),
    }
}

fn run(Cli { command, mut backend }: Cli) -> Result<()> {
    backend.scripts.is_silent = matches!(command, Command::Worker(_));
    let threads = backend.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global().map_err(Error::failed)?;
    // These threads only move bytes; the work is done on rayon's.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().map_err(Error::failed)?;
    let result = runtime.block_on(async {
        match command {
            Command::Demo(args) => commands::demo::run(args, &backend).await,
            Command::Embed(args) => commands::embed::run(args, &backend).await,
            Command::Extract(args) => commands::extract::run(args, &backend).await,
            Command::Rank(args) => commands::rank::run(args, &backend).await,
            Command::Check(args) => commands::check::run(args, &backend).await,
            Command::Explain(args) => commands::explain::run(args, &backend).await,
            Command::Apply(args) => commands::apply::run(args, &backend).await,
            Command::Atlas(args) => commands::atlas::run(args, &backend).await,
            Command::Data(args) => commands::data::run(args, &backend).await,
            Command::Runs(args) => commands::runs::run(args, &backend).await,
            Command::Plugins(args) => commands::plugins::run(args, &backend).await,
            Command::Recipes(args) => commands::recipes::run(args, &backend).await,
            Command::Serve(args) => commands::serve::run(args, &backend).await,
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "oncoprop", &mut script);
                console::print_verbatim(&script);
                Ok(())
            }
            Command::Worker(args) => commands::worker::run(args, &backend).await,
        }
    });
    // Work that is still running has nobody left to report to.
    runtime.shutdown_background();
    oncoprop_bridge::stop_idle();
    result
}
