//! The recipe that a task asks for.

use oncoprop_base::Result;
use oncoprop_inputs::Role;
use oncoprop_proto::{ExtractTask, PathRule, RankTask, RunSpec};
use oncoprop_recipe::{Overrides, Path, Recipe};

pub fn of_rank(task: &RankTask, spec: &RunSpec) -> Result<Recipe> {
    let has_maf = spec.inputs.iter().any(|file| file.role == Role::Mutations.name());
    let embedding = task.embedding.unwrap_or_default();
    let path = match embedding.path() {
        PathRule::Unspecified => None,
        PathRule::None => Some(Path::None),
        PathRule::Max => Some(Path::Max),
        PathRule::Mean => Some(Path::Mean),
    };
    let classifiers = task.classifiers.clone();
    read(task.recipe.clone(), if has_maf { "drivers" } else { "stack" })?.with(Overrides {
        classifiers,
        hops: embedding.hops,
        steps: embedding.steps,
        path,
        fdr: task.fdr,
    })
}

pub fn of_extract(task: &ExtractTask) -> Result<Recipe> {
    read(task.recipe.clone(), "ensemble")
}

/// What a client sent, or the built-in recipe `default`.
fn read(given: Option<oncoprop_proto::Recipe>, default: &str) -> Result<Recipe> {
    let oncoprop_proto::Recipe { name, text, .. } = given.unwrap_or_default();
    match (name.as_str(), text.as_str()) {
        ("", "") => Recipe::built_in(default),
        (name, "") => Recipe::built_in(name),
        (name, text) => Recipe::parse(name, text),
    }
}
