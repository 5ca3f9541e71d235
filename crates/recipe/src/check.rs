//! The rules of a recipe that its types cannot hold.

use std::collections::HashSet;

use oncoprop_plugin::{Error, Result};
use oncoprop_protocol::CallRule;

use super::{Classifier, Combine, Embedding, Genes, Protocol, Recipe, Significance, WITHOUT_DATA};

impl Recipe {
    pub(super) fn check(&self) -> Result<()> {
        let is_share = |x: f64| x > 0.0 && x <= 1.0;
        let (CallRule::Recall(level) | CallRule::Probability(level)) = self.call;
        let (Significance::P(alpha) | Significance::Q(alpha)) = self.baselines.call;
        let has_choices =
            |e: &Embedding| !(e.hops.all().is_empty() || e.steps.all().is_empty() || e.path.all().is_empty());
        let (voters, stacks) = (self.classifier.iter().filter(|c| c.votes()), self.combine == Combine::Stack);
        let rules = [
            (
                voters.clone().all(|c| c.least_share >= 0.0)
                    && voters.clone().map(|c| c.least_share).sum::<f64>() <= 1.0 + 1e-9,
                "each `least_share` must be 0 or more, and their sum at most 1",
            ),
            (
                !stacks || voters.clone().all(|c| c.training_size.is_none()),
                "a stacked classifier takes no `training_size`",
            ),
            (
                !stacks || self.classifier.iter().all(|c| !["stack", "low", "high", "role"].contains(&c.name())),
                "with `combine = \"stack\"`, no classifier may be named stack, low, high or role",
            ),
            (
                self.classifier
                    .iter()
                    .all(|c| !["patients", "frequency", "supported", WITHOUT_DATA].contains(&c.name())),
                "no classifier may be named patients, frequency, supported or without-data",
            ),
            (
                self.role.iter().all(|role| self.extractor.iter().any(|step| step.name == *role)),
                "`role` must name an extractor",
            ),
            (self.extractor.iter().all(|step| step.before.is_none()), "only a step of `add.extractor` takes `before`"),
            (is_share(level) && is_share(alpha), "`call` must be above 0 and at most 1"),
            ((2..=20).contains(&self.tuning_folds), "`tuning_folds` must be from 2 to 20"),
            (
                self.classifier.len().max(self.extractor.len()) <= 100,
                "a recipe has at most 100 classifiers and 100 extractors",
            ),
            (self.top >= 1, "`top` must be 1 or more"),
            (self.genes != Genes::Embedded || self.embedding.is_some(), "`genes = \"embedded\"` needs an [embedding]"),
            (self.embedding.iter().all(has_choices), "a list in [embedding] is empty"),
            (self.classifier.iter().all(|c| c.splits.is_none() || !c.votes()), "only `votes = false` allows `splits`"),
            (self.classifier.iter().all(|c| c.splits != Some(0)), "`splits` must be 1 or more"),
            (
                self.classifier.iter().all(|c| c.training_size.is_none_or(|n| n >= 10)),
                "`training_size` must be 10 or more",
            ),
        ];
        if let Some((_, problem)) = rules.iter().find(|(holds, _)| !holds) {
            return Err(Error::bad_input(problem));
        }
        self.drivers.iter().try_for_each(|drivers| drivers.check(self))?;
        check_names(self.classifier.iter().map(Classifier::name))?;
        check_names(self.extractor.iter().map(|step| step.name.as_str()))?;
        match &self.protocol {
            Protocol::PositiveUnlabeled(protocol) => protocol.check(),
            Protocol::Balanced(protocol) => protocol.check(),
        }
    }
}

/// These names become file and column names.
pub fn check_names<'a>(names: impl Iterator<Item = &'a str>) -> Result<()> {
    const TAKEN: [&str; 9] = ["gene", "rank", "score", "known", "called", "consensus", "degree", "embedding", "scores"];
    let mut seen: HashSet<String> = TAKEN.map(String::from).into();
    for name in names {
        if !name.starts_with(|c: char| c.is_ascii_alphanumeric())
            || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        {
            return Err(Error::bad_input(format!("the name {name:?} may have only letters, digits, - and _")));
        }
        if !seen.insert(name.to_ascii_lowercase()) {
            return Err(Error::bad_input(format!("the name `{name}` is used twice, or is reserved; choose another")));
        }
    }
    Ok(())
}
