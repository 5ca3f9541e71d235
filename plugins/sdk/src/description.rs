//! What a plugin says about itself.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, FeatureKind, Grid, Reference, Result, Settings};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Classifier,
    Extractor,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    pub name: String,
    pub version: String,
    pub kind: Kind,
    pub summary: String,
    pub citation: String,
    pub parameters: Vec<Parameter>,
    /// What tuning tries unless a recipe says otherwise.
    pub grid: Vec<Grid>,
    pub inputs: Vec<Input>,
    /// How to read those of the inputs that come from `--reference`.
    pub references: Vec<Reference>,
    /// The tables besides `features`.
    pub outputs: Vec<Output>,
    pub features: Vec<Feature>,
    pub uses_labels: bool,
    /// The method whose files an importer reads.
    pub imports: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub help: String,
    pub default: Value,
    #[serde(flatten)]
    pub range: Range,
}

/// The values that a parameter may take. Bounds are inclusive.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Range {
    Number { min: f64, max: f64 },
    Integer { min: u64, max: u64 },
    Flag,
    Choice { choices: Vec<String> },
    Classifiers,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub help: String,
    pub required: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub name: String,
    pub help: String,
    /// What the table holds, if it is something that a run reports.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holds: Option<Content>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// The tumours that the method left out, in a text column `patient`.
    TumoursSetAside,
}

/// A column of an extractor's `features` table that classifiers learn from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub name: String,
    pub kind: FeatureKind,
}

impl Description {
    pub fn classifier(name: &str, version: &str, summary: &str) -> Self {
        Self { name: name.into(), version: version.into(), summary: summary.into(), ..Self::default() }
    }

    pub fn extractor(name: &str, version: &str, summary: &str) -> Self {
        Self { kind: Kind::Extractor, ..Self::classifier(name, version, summary) }
    }

    pub fn citation(self, citation: &str) -> Self {
        Self { citation: citation.into(), ..self }
    }

    pub fn number(self, name: &str, default: f64, min: f64, max: f64, help: &str) -> Self {
        self.parameter(name, default.into(), Range::Number { min, max }, help)
    }

    pub fn integer(self, name: &str, default: u64, min: u64, max: u64, help: &str) -> Self {
        self.parameter(name, default.into(), Range::Integer { min, max }, help)
    }

    pub fn flag(self, name: &str, default: bool, help: &str) -> Self {
        self.parameter(name, default.into(), Range::Flag, help)
    }

    pub fn choice(self, name: &str, default: &str, choices: &[&str], help: &str) -> Self {
        let choices = choices.iter().map(|&choice| choice.into()).collect();
        self.parameter(name, default.into(), Range::Choice { choices }, help)
    }

    /// A list of other classifiers, such as `["c45", {"plugin": "forest", "trees": 10}]`.
    pub fn classifiers(self, name: &str, default: Value, help: &str) -> Self {
        self.parameter(name, default, Range::Classifiers, help)
    }

    fn parameter(mut self, name: &str, default: Value, range: Range, help: &str) -> Self {
        self.parameters.push(Parameter { name: name.into(), help: help.into(), default, range });
        self
    }

    /// Adds every combination of these values to the default grid.
    pub fn grid(mut self, axes: &[(&str, &[Value])]) -> Self {
        self.grid.push(Grid(axes.iter().map(|&(name, values)| (name.into(), values.into())).collect()));
        self
    }

    pub fn input(mut self, name: &str, help: &str) -> Self {
        self.inputs.push(Input { name: name.into(), help: help.into(), required: true });
        self
    }

    pub fn optional_input(mut self, name: &str, help: &str) -> Self {
        self.inputs.push(Input { name: name.into(), help: help.into(), required: false });
        self
    }

    /// Says how to read the input of this name from `--reference`.
    pub fn reference(mut self, table: Reference) -> Self {
        self.references.push(table);
        self
    }

    pub fn output(mut self, name: &str, help: &str) -> Self {
        self.outputs.push(Output { name: name.into(), help: help.into(), holds: None });
        self
    }

    /// A side table that a run's report shows.
    pub fn output_of(mut self, content: Content, name: &str, help: &str) -> Self {
        self.outputs.push(Output { name: name.into(), help: help.into(), holds: Some(content) });
        self
    }

    pub fn feature(mut self, name: &str, kind: FeatureKind) -> Self {
        self.features.push(Feature { name: name.into(), kind });
        self
    }

    pub fn uses_labels(self) -> Self {
        Self { uses_labels: true, ..self }
    }

    /// Marks an importer, which gets the user's files as the input `files`.
    pub fn imports(self, method: &str) -> Self {
        Self { imports: Some(method.into()), ..self }.input("files", "The files as the tool wrote them")
    }

    /// Checks `given` against the parameters and adds the defaults.
    pub fn complete(&self, given: &Settings) -> Result<Settings> {
        let mut settings = Settings(self.parameters.iter().map(|p| (p.name.clone(), p.default.clone())).collect());
        for (name, value) in &given.0 {
            let Some(parameter) = self.parameters.iter().find(|p| p.name == *name) else {
                let known: Vec<_> = self.parameters.iter().map(|p| p.name.as_str()).collect();
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                return Err(Error::BadInput(format!("{} has no parameter `{name}`; it has: {known}", self.name)));
            };
            if !parameter.range.holds(value) {
                let (plugin, range) = (&self.name, &parameter.range);
                return Err(Error::BadInput(format!("`{name}` of {plugin} must be {range}, not {value}")));
            }
            settings.0.insert(name.clone(), value.clone());
        }
        Ok(settings)
    }

    /// Checks what the types cannot: the name, the reference tables, the defaults and the grid.
    pub(crate) fn check(&self) -> Result<()> {
        let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        if self.name.is_empty() || !self.name.chars().all(plain) {
            return Err(Error::failed(format!(
                "the name {:?} is not lower-case letters, digits and hyphens",
                self.name
            )));
        }
        if let Some(table) = self.references.iter().find(|it| self.inputs.iter().all(|input| input.name != it.name)) {
            return Err(Error::failed(format!("the reference table `{}` is not among the inputs", table.name)));
        }
        self.complete(&self.complete(&Settings::default())?)?;
        // Value by value, since the combinations may be too many to make.
        for (name, values) in self.grid.iter().flat_map(|grid| &grid.0) {
            for value in values {
                self.complete(&Settings::default().with(name, value.clone()))?;
            }
        }
        Ok(())
    }
}

impl Range {
    fn holds(&self, value: &Value) -> bool {
        match self {
            Self::Number { min, max } => value.as_f64().is_some_and(|x| (*min..=*max).contains(&x)),
            Self::Integer { min, max } => value.as_u64().is_some_and(|x| (*min..=*max).contains(&x)),
            Self::Flag => value.is_boolean(),
            Self::Choice { choices } => value.as_str().is_some_and(|x| choices.iter().any(|choice| choice == x)),
            Self::Classifiers => Settings::members(value).is_some_and(|members| !members.is_empty()),
        }
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number { min, max } => write!(f, "a number from {min:?} to {max:?}"),
            Self::Integer { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Flag => write!(f, "true or false"),
            Self::Choice { choices } => write!(f, "one of {}", choices.join(", ")),
            Self::Classifiers => write!(f, "a list of classifiers"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn example() -> Description {
        Description::classifier("toy", "1", "").number("c", 1.0, 0.0, 10.0, "").integer("trees", 5, 1, 9, "").choice(
            "kernel",
            "rbf",
            &["rbf", "linear"],
            "",
        )
    }

    #[test]
    fn defaults_fill_the_gaps() {
        let settings = example().complete(&Settings::default().with("c", 2)).unwrap();
        assert_eq!((settings.number("c"), settings.integer("trees")), (Ok(2.0), Ok(5)));
    }

    #[test]
    fn errors_say_what_is_allowed() {
        let message = |name, value: Value| example().complete(&Settings::default().with(name, value)).unwrap_err();
        assert_eq!(
            message("trees", json!(2.5)).to_string(),
            "`trees` of toy must be a whole number from 1 to 9, not 2.5"
        );
        assert_eq!(message("C", json!(1)).to_string(), "toy has no parameter `C`; it has: c, trees, kernel");
    }

    #[test]
    fn a_grid_outside_the_ranges_is_refused() {
        assert!(example().grid(&[("c", &[json!(10)])]).check().is_ok());
        assert!(example().grid(&[("c", &[json!(11)])]).check().is_err());
    }
}
