//! `add` and `remove`: single changes to the lists that a recipe takes over from the one that it extends.

use oncoprop_plugin::{Error, Result};
use serde::Deserialize;

use crate::{Classifier, Recipe, Step};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Add {
    extractor: Vec<Step>,
    classifier: Vec<Classifier>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Remove {
    extractor: Vec<String>,
    classifier: Vec<String>,
}

impl Recipe {
    /// Carries out the recipe's `add` and `remove`.
    pub(crate) fn edited(mut self) -> Result<Self> {
        let (add, remove) = (std::mem::take(&mut self.add), std::mem::take(&mut self.remove));
        let steps = add.extractor.into_iter().map(|mut step| (step.before.take(), step)).collect();
        edit("extractor", &mut self.extractor, steps, &remove.extractor, |step| &step.name)?;
        let classifiers = add.classifier.into_iter().map(|classifier| (None, classifier)).collect();
        edit("classifier", &mut self.classifier, classifiers, &remove.classifier, Classifier::name)?;
        // TOML has no way to unset a key, so the role goes with its step.
        self.role.take_if(|role| remove.extractor.contains(role));
        Ok(self)
    }
}

/// An added entry takes the place of its namesake or else goes last, unless it names one to go before.
fn edit<T>(
    key: &str,
    list: &mut Vec<T>,
    added: Vec<(Option<String>, T)>,
    removed: &[String],
    name: fn(&T) -> &str,
) -> Result<()> {
    let find = |list: &[T], wanted: &str, purpose: &str| {
        list.iter().position(|entry| name(entry) == wanted).ok_or_else(|| {
            let known = if list.is_empty() { "none".into() } else { Vec::from_iter(list.iter().map(name)).join(", ") };
            Error::bad_input(format!("there is no {key} `{wanted}` to {purpose}; the recipe has: {known}"))
        })
    };
    crate::check::check_names(added.iter().map(|(_, entry)| name(entry)))?;
    for wanted in removed {
        list.remove(find(list, wanted, "remove")?);
    }
    for (before, entry) in added {
        let namesake = list.iter().position(|own| name(own) == name(&entry)).inspect(|&place| _ = list.remove(place));
        let before = before.map(|wanted| find(list, &wanted, "go before")).transpose()?;
        list.insert(before.or(namesake).unwrap_or(list.len()), entry);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::Recipe;

    fn steps(text: &str) -> String {
        let recipe = Recipe::parse("mine", &format!("extends = 'mopro'\n{text}")).unwrap();
        Vec::from_iter(recipe.extractor.iter().map(|step| format!("{}:{}", step.name, step.plugin()))).join(" ")
    }

    #[test]
    fn one_step_is_added_replaced_or_removed_and_the_rest_stay() {
        let (netsig, walk, hotnet) = ("netsig:netsig", "random-walk:random-walk", "hotnet:hotnet");
        assert_eq!(steps("remove.extractor = ['random-walk']"), format!("{netsig} {hotnet}"));
        assert_eq!(steps("[[add.extractor]]\nname = 'x'"), format!("{netsig} {walk} {hotnet} x:x"));
        assert_eq!(
            steps("add.extractor = [{ name = 'x', before = 'hotnet' }]"),
            format!("{netsig} {walk} x:x {hotnet}")
        );
        assert_eq!(steps("add.extractor = [{ name = 'netsig', plugin = 'x' }]"), format!("netsig:x {walk} {hotnet}"));
        assert_eq!(steps("extractor = [{ name = 'x' }]"), "x:x");
    }

    #[test]
    fn classifiers_change_alike_and_the_role_goes_with_its_step() {
        let text = "extends = 'stack'\nremove = { extractor = ['patterns'], classifier = ['forest', 'mopro'] }\n\
                    add.classifier = [{ plugin = 'svm' }]";
        let recipe = Recipe::parse("mine", text).unwrap();
        let names: Vec<_> = recipe.classifier.iter().map(|classifier| classifier.name()).collect();
        assert_eq!(names, ["logistic", "boosting", "mutation-logistic", "mutation-boosting", "svm"]);
        assert_eq!((recipe.role, Recipe::built_in("stack").unwrap().role), (None, Some("patterns".into())));
    }

    #[test]
    fn a_slip_is_refused_with_the_choices() {
        let refusal = |text| Recipe::parse("mine", &format!("extends = 'mopro'\n{text}")).unwrap_err().to_string();
        let message = refusal("remove.extractor = ['netsg']");
        assert!(message.ends_with("no extractor `netsg` to remove; the recipe has: netsig, random-walk, hotnet"));
        assert!(refusal("add.extractor = [{ name = 'x', before = 'y' }]").contains("no extractor `y` to go before"));
        assert!(refusal("add.extractor = [{ name = 'x' }, { name = 'x' }]").contains("used twice"));
        assert!(refusal("extractor = [{ name = 'x', before = 'y' }]").contains("only a step of `add.extractor`"));
        assert!(refusal("[[add.extractors]]\nname = 'x'").contains("line 2"));
    }
}
