//! How plugins that are scripts are run.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use clap::Args;
use oncoprop_bridge::Options;

#[derive(Args, Clone)]
pub struct ScriptFlags {
    /// The Python that runs plugins
    #[arg(long, global = true, value_name = "PROGRAM", env = "ONCOPROP_PYTHON", default_value = "python3")]
    plugin_python: PathBuf,
    /// The Rscript that runs plugins
    #[arg(long, global = true, value_name = "PROGRAM", env = "ONCOPROP_RSCRIPT", default_value = "Rscript")]
    plugin_rscript: PathBuf,
    /// How long a script may take over one fit, prediction or extraction, such as 90s or 2h
    #[arg(long, global = true, value_name = "TIME", default_value = "30m", value_parser = humantime::parse_duration)]
    plugin_timeout: Duration,
    /// Whether what scripts print is dropped. A server's log must not get it, since it may quote patients' data.
    #[arg(skip)]
    pub is_silent: bool,
    /// Whether scripts may load the models that come as a run's inputs.
    #[arg(skip)]
    pub trusts_given_models: bool,
}

impl ScriptFlags {
    pub fn options(&self) -> Options {
        Options {
            python: self.plugin_python.clone(),
            rscript: self.plugin_rscript.clone(),
            patience: self.plugin_timeout,
            echo: !self.is_silent,
        }
    }

    pub fn pass_to(&self, child: &mut Command) {
        child.arg("--plugin-python").arg(&self.plugin_python).arg("--plugin-rscript").arg(&self.plugin_rscript);
        child.arg(format!("--plugin-timeout={}", humantime::format_duration(self.plugin_timeout)));
    }
}
