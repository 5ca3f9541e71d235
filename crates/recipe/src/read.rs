//! From a recipe's name or text, and the command line, to the recipe of a run.

use oncoprop_plugin::{Error, Result};

use super::check::check_names;
use super::{Choices, Classifier, Path, Recipe, Step, Wire};

pub const BUILT_IN: [(&str, &str); 10] = [
    ("drivers", include_str!("../recipes/drivers.toml")),
    ("stack", include_str!("../recipes/stack.toml")),
    ("network-prior", include_str!("../recipes/network-prior.toml")),
    ("mopro", include_str!("../recipes/mopro.toml")),
    ("mopro-search", include_str!("../recipes/mopro-search.toml")),
    ("mopro-ablation", include_str!("../recipes/mopro-ablation.toml")),
    ("mopro-splits", include_str!("../recipes/mopro-splits.toml")),
    ("mopro-training-size", include_str!("../recipes/mopro-training-size.toml")),
    ("ensemble", include_str!("../recipes/ensemble.toml")),
    ("ensemble-paper", include_str!("../recipes/ensemble-paper.toml")),
];

fn text_of(name: &str) -> Result<&'static str> {
    BUILT_IN.iter().find(|(own, _)| *own == name).map(|&(_, text)| text).ok_or_else(|| {
        let names = BUILT_IN.map(|(name, _)| name).join(", ");
        Error::bad_input(format!("there is no recipe `{name}`; give a recipe file, or one of: {names}"))
    })
}

/// What the command line may change in a recipe.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// In place of the voting classifiers.
    pub classifiers: Vec<String>,
    pub hops: Option<u32>,
    pub steps: Option<u32>,
    pub path: Option<Path>,
    pub fdr: Option<f64>,
}

/// The keys of `text` over those of the recipe that it extends, and then its `add` and `remove`.
fn resolve(text: &str) -> Result<Recipe> {
    // Read alone first, because only then can an error point at a line.
    let alone: Recipe = toml::from_str(text).map_err(Error::bad_input)?;
    let Some(base) = &alone.extends else { return alone.edited() };
    let mut keys = resolve(text_of(base)?)?.keys()?;
    keys.extend(toml::from_str::<toml::Table>(text).map_err(Error::bad_input)?);
    keys.try_into::<Recipe>().map_err(Error::bad_input)?.edited()
}

impl Recipe {
    pub fn built_in(name: &str) -> Result<Self> {
        Self::parse(name, text_of(name)?)
    }

    /// Whether this is a built-in recipe with classifiers.
    pub(crate) fn learns(name: &str) -> bool {
        text_of(name).and_then(resolve).is_ok_and(|recipe| !recipe.classifier.is_empty())
    }

    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let checked = resolve(text).and_then(|recipe| recipe.check().map(|()| recipe));
        Ok(Self { name: name.into(), ..checked.map_err(|error| error.within(format!("recipe {name}")))? })
    }

    fn keys(&self) -> Result<toml::Table> {
        let mut keys = toml::Table::try_from(self).map_err(Error::failed)?;
        keys.remove("name");
        Ok(keys)
    }

    /// With every key spelled out, so that it means the same whatever becomes of the recipe that it extends.
    pub fn text(&self) -> Result<String> {
        Ok(self.keys()?.to_string())
    }

    /// The extractors, with a copy named `STEP-N` for each further network of those that take each.
    pub fn steps(&self, networks: usize) -> Result<Vec<Step>> {
        let copies = |step: &Step| {
            let copy = |place: usize| {
                let (name, plugin) = (format!("{}-{place}", step.name), Some(step.plugin().into()));
                let mut copy = Step { name, plugin, copy_of: Some(step.name.clone()), ..step.clone() };
                copy.inputs.insert("network".into(), Wire::Table(format!("network_{place}")));
                copy
            };
            [step.clone()].into_iter().chain((2..=networks).filter(|_| step.each_network).map(copy)).collect::<Vec<_>>()
        };
        let steps: Vec<Step> = self.extractor.iter().flat_map(copies).collect();
        check_names(steps.iter().map(|step| step.name.as_str())).map(|()| steps)
    }

    pub fn with(mut self, Overrides { classifiers, hops, steps, path, fdr }: Overrides) -> Result<Self> {
        let embeds = hops.is_some() || steps.is_some() || path.is_some();
        match (&mut self.drivers, fdr) {
            (Some(_), _) if !classifiers.is_empty() => return Err(self.refuse("--classifier")),
            (Some(_), _) if embeds => return Err(self.refuse("--hops, --steps or --path")),
            (Some(drivers), Some(fdr)) => drivers.fdr = fdr,
            (None, Some(_)) => return Err(self.refuse("--fdr")),
            (_, None) => {}
        }
        if !classifiers.is_empty() {
            let chosen = classifiers.iter().map(|name| {
                let own = self.classifier.iter().find(|own| own.name() == name && own.votes());
                own.cloned().unwrap_or_else(|| Classifier::new(name))
            });
            self.classifier = chosen.chain(self.classifier.iter().filter(|own| !own.votes()).cloned()).collect();
        }
        if embeds {
            let absent = format!("recipe {} has no embedding, so --hops, --steps and --path do not apply", self.name);
            let own = self.embedding.as_mut().ok_or(Error::BadInput(absent))?;
            hops.into_iter().for_each(|hops| own.hops = Choices::One(hops));
            steps.into_iter().for_each(|steps| own.steps = Choices::One(steps));
            path.into_iter().for_each(|path| own.path = Choices::One(path));
        }
        self.check().map(|()| self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Genes;

    fn read(text: &str) -> Result<Recipe> {
        Recipe::parse("mine", text)
    }

    #[test]
    fn every_built_in_recipe_is_valid() {
        for (name, _) in BUILT_IN {
            let recipe = Recipe::built_in(name).unwrap();
            assert!(recipe.classifier.iter().any(Classifier::votes) != recipe.drivers.is_some(), "{name}");
        }
    }

    #[test]
    fn a_key_replaces_that_of_the_extended_recipe() {
        let recipe = read("extends = 'mopro-ablation'\ntop = 7\n[embedding]\nhops = [3, 1]").unwrap();
        assert_eq!((recipe.top, recipe.classifier.len(), recipe.genes), (7, 3, Genes::Embedded));
        assert_eq!(recipe.embedding.unwrap().hops.all(), [1, 3]);
    }

    #[test]
    fn a_misspelled_key_is_named_with_its_line() {
        let message = read("extends = 'mopro'\n\n[embedding]\nhop = 3").unwrap_err().to_string();
        assert!(message.contains("line 4") && message.contains("unknown field `hop`"), "{message}");
    }

    #[test]
    fn a_name_cannot_leave_the_run_folder() {
        let message = read("[[classifier]]\nplugin = 'svm'\nname = '../x'").unwrap_err().to_string();
        assert!(message.contains("may have only letters"), "{message}");
    }
}
