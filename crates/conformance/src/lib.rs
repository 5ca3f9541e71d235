//! The checks that every plugin should pass, in the manner of scikit-learn's estimator checks.
//!
//! They run the plugin in this process. Print a check's name before running it, so that a crash or a hang has a place.

mod classifier;
mod extractor;
mod threads;
mod variants;
mod verdict;

use oncoprop_plugin::{Handle, Host};

use crate::verdict::{Stop, Verdict};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    /// Why the check cannot be made on this plugin.
    Skipped(String),
    /// What went wrong, and what is expected.
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct Check {
    name: &'static str,
    /// Completes "It must ...".
    expects: &'static str,
    test: Test,
}

#[derive(Clone, Copy)]
enum Test {
    /// Runs with the defaults, and with each other value of each flag and choice.
    Classifier(fn(&classifier::Subject) -> Verdict),
    /// Runs once, and chooses its own settings.
    Tuning(fn(&classifier::Subject) -> Verdict),
    Extractor(fn(&extractor::Subject) -> Verdict),
}

/// The checks that apply to this plugin, the most basic first.
pub fn checks(handle: &Handle) -> Vec<Check> {
    match handle {
        Handle::Classifier(_) => classifier::CHECKS.to_vec(),
        Handle::Extractor(plugin) => extractor::checks(plugin.description()),
    }
}

impl Check {
    const fn new(name: &'static str, test: Test, expects: &'static str) -> Self {
        Self { name, expects, test }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// `host` must know any classifiers that the plugin calls.
    pub fn run(&self, handle: &Handle, host: &Host) -> Outcome {
        let verdict = match (self.test, handle) {
            (Test::Classifier(test), Handle::Classifier(plugin)) => {
                variants::each(variants::choices(plugin.description()), |settings| {
                    test(&classifier::Subject { plugin, settings, host })
                })
            }
            (Test::Tuning(test), Handle::Classifier(plugin)) => {
                test(&classifier::Subject { plugin, settings: &Default::default(), host })
            }
            (Test::Extractor(test), Handle::Extractor(plugin)) => test(&extractor::Subject { plugin, host }),
            _ => Err(Stop::Skip("it is a check for the other kind of plugin".into())),
        };
        match verdict {
            Ok(()) => Outcome::Passed,
            Err(Stop::Skip(reason)) => Outcome::Skipped(reason),
            Err(Stop::Fail(fault)) => {
                Outcome::Failed(format!("{}. It must {}.", fault.trim_end_matches('.'), self.expects))
            }
        }
    }
}
