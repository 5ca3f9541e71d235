//! How deep classifiers may be built on other classifiers.

use oncoprop_plugin::{Description, Error, Range, Result, Settings};

use crate::Registry;

/// Each level multiplies the work of those below it, and takes more of the stack.
const MOST_LEVELS: usize = 4;

impl Registry {
    /// As [`Description::complete`], and refuses classifiers that are nested too deep, through their defaults too.
    pub fn complete(&self, description: &Description, given: &Settings) -> Result<Settings> {
        if self.is_deeper(description, given, MOST_LEVELS)? {
            return Err(Error::bad_input(format!(
                "the classifiers in {} are nested more than {MOST_LEVELS} levels deep, which is the limit; list them \
                 side by side instead",
                description.name
            )));
        }
        description.complete(given)
    }

    fn is_deeper(&self, description: &Description, given: &Settings, levels: usize) -> Result<bool> {
        let settings = description.complete(given)?;
        for list in description.parameters.iter().filter(|parameter| parameter.range == Range::Classifiers) {
            for (name, own) in settings.classifiers(&list.name)? {
                if levels == 1 || self.is_deeper(self.classifier(&name)?.description(), &own, levels - 1)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
