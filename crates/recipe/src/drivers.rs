//! The table `[drivers]`. A recipe that has it learns nothing from the cohort: it multiplies a prior by a test.

use oncoprop_plugin::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::{Recipe, Step};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drivers {
    /// The step that gives each gene's Bayes factor, if it is not the last.
    pub test: Option<String>,
    pub fdr: f64,
    /// The built-in recipe that learns the prior from networks.
    pub prior: String,
}

impl Default for Drivers {
    fn default() -> Self {
        Self { test: None, fdr: 0.1, prior: "network-prior".into() }
    }
}

impl Drivers {
    /// The place of the test.
    pub fn test_among<'a>(&self, steps: impl Iterator<Item = &'a Step>) -> Result<usize> {
        let tests = steps.enumerate().filter(|(_, step)| self.test.as_ref().is_none_or(|test| *test == step.name));
        Ok(tests.last().ok_or_else(|| Error::bad_input("`test` in [drivers] must name an extractor"))?.0)
    }

    pub(crate) fn check(&self, recipe: &Recipe) -> Result<()> {
        self.test_among(recipe.extractor.iter())?;
        if !(self.fdr > 0.0 && self.fdr < 1.0) {
            let given = self.fdr;
            Err(Error::bad_input(format!(
                "the false discovery rate must be above 0 and below 1, as in --fdr 0.05, not {given}"
            )))
        } else if !recipe.classifier.is_empty() || recipe.embedding.is_some() {
            Err(Error::bad_input("a recipe with [drivers] takes no classifier and no [embedding]"))
        } else if Recipe::learns(&self.prior) {
            Ok(())
        } else {
            Err(Error::bad_input("`prior` in [drivers] must name a built-in recipe that has classifiers"))
        }
    }
}

impl Recipe {
    /// The refusal of flags that mean nothing to this recipe, with the way forward.
    pub fn refuse(&self, flags: &str) -> Error {
        let advice = match self.drivers {
            Some(_) => "use --recipe stack to rank genes by their likeness to known drivers",
            None => "use --recipe drivers to call a cohort's drivers at a false discovery rate",
        };
        Error::bad_input(format!("the recipe {} has no use for {flags}. Leave that out, or {advice}.", self.name))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Overrides, Recipe};

    #[test]
    fn a_recipe_that_extends_it_sets_only_what_it_changes() {
        let own = Recipe::parse("mine", "extends = 'drivers'\ndrivers.fdr = 0.05").unwrap().drivers.unwrap();
        assert_eq!((own.fdr, own.prior), (0.05, Recipe::built_in("drivers").unwrap().drivers.unwrap().prior));
    }

    #[test]
    fn what_cannot_work_is_refused() {
        for (text, words) in [
            ("drivers.fdr = nan", "above 0 and below 1"),
            ("drivers.test = 'other'", "must name an extractor"),
            ("drivers.prior = 'drivers'", "that has classifiers"),
            ("classifier = [{ plugin = 'svm' }]", "takes no classifier"),
        ] {
            let message = Recipe::parse("mine", &format!("extends = 'drivers'\n{text}")).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
        let refusal = Recipe::built_in("stack").unwrap().with(Overrides { fdr: Some(0.1), ..Overrides::default() });
        assert!(refusal.unwrap_err().to_string().contains("--recipe drivers"));
    }
}
