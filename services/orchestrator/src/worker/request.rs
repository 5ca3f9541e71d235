//! How a run was asked for, with the command line that asks for it again, whichever client asked for this one.

use std::path::Path;

use oncoprop_base::{Error, Result};
use oncoprop_data::{Dataset, Taken, dataset_named};
use oncoprop_inputs::Role;
use oncoprop_proto::{IMPORT_ROLE, InputFile, PathRule, RankTask, ReadOptions, RunSpec};
use oncoprop_report::Request;
use serde_json::{Value, json};

/// More MAFs than this are given as their folder.
const MOST_MAFS: usize = 100;

#[derive(Default)]
struct Command {
    flags: Vec<String>,
    notes: Vec<String>,
}

impl Command {
    /// Each value gets the flag, since some flags take only one at a time.
    fn add(&mut self, flag: &str, values: impl IntoIterator<Item = impl ToString>) {
        for value in values {
            let value = value.to_string().replace('\0', "");
            // Otherwise it would be read as the next flag.
            let between = if value.starts_with('-') { '=' } else { ' ' };
            self.flags.push(format!("--{flag}{between}{}", shlex::try_quote(&value).unwrap_or_default()));
        }
    }

    fn add_inputs(&mut self, inputs: &[InputFile], most_mafs: usize) {
        for files in inputs.chunk_by(|a, b| a.role == b.role) {
            let (role, names) = (files[0].role.as_str(), files.iter().map(|file| file.name.as_str()));
            if role == IMPORT_ROLE {
                self.add(role, files.iter().map(|file| format!("{}={}", file.method, file.name)));
            } else if role == Role::Reference.name() {
                self.add(role, [folder_of(names)]);
            } else if role == Role::Mutations.name() && files.len() > most_mafs {
                self.add(role, [folder_of(names)]);
                self.notes.push(format!("The folder of --maf stands for the {} files in the manifest.", files.len()));
            } else {
                // Only a study is ever given by its pulled name.
                let study = |name| dataset_named(name).filter(|set| matches!(set, Dataset::Study(_)));
                // Its samples and panels come with its mutations.
                let names = names.filter(|name| role == Role::Mutations.name() || study(*name).is_none());
                self.add(role, names.map(|name| study(name).map_or(name.into(), |study| study.to_string())));
            }
        }
    }

    /// Data that is pulled later must not slip into a run that had none.
    fn add_pulled(&mut self, taken: &[Taken]) {
        if taken.is_empty() {
            return self.flags.push("--no-data".into());
        }
        let sets: Vec<String> = taken.iter().map(|set| format!("{} (version {})", set.name, set.version)).collect();
        self.notes.push(format!("First get these with `oncoprop data pull`: {}.", sets.join(", ")));
    }

    fn add_options(&mut self, options: ReadOptions) {
        let ReadOptions {
            gene_column,
            score_columns,
            score_kind,
            network_columns,
            label_column,
            tier,
            tumour_types,
            build,
            sheet,
            no_symbols,
            no_data: _,
            maf_columns,
            skip_checks,
            by,
            conditions,
        } = options;
        self.add("gene-column", gene_column);
        self.add("score-column", score_columns);
        self.add("score-kind", score_kind);
        self.add("network-columns", (!network_columns.is_empty()).then(|| network_columns.join(",")));
        self.add("label-column", label_column);
        self.add("tier", tier);
        self.add("tumour-type", tumour_types);
        self.add("build", build);
        self.add("maf-columns", maf_columns);
        self.add("skip-check", skip_checks);
        self.add("by", by);
        self.add("where", conditions);
        self.add("sheet", sheet);
        self.add("symbols", no_symbols.then_some("none"));
    }
}

/// The deepest folder that holds all these files.
fn folder_of<'a>(mut files: impl Iterator<Item = &'a str> + Clone) -> String {
    let all = files.clone();
    let mut folders = Path::new(files.next().unwrap_or_default()).ancestors().skip(1);
    let folder = folders.find(|folder| all.clone().all(|file| Path::new(file).starts_with(folder)));
    folder.and_then(Path::to_str).filter(|folder| !folder.is_empty()).unwrap_or(".").into()
}

pub fn of(spec: &RunSpec, task: &RankTask, recipe: &str, taken: &[Taken]) -> Result<Request> {
    Ok(Request {
        command: command(spec, task, recipe, taken, MOST_MAFS),
        command_by_folder: command(spec, task, recipe, taken, 0),
        read_options: read_options(spec.read.clone().unwrap_or_default()),
        data: serde_json::from_value(json!(taken)).map_err(Error::failed)?,
    })
}

fn command(
    spec: &RunSpec,
    task: &RankTask,
    recipe: &str,
    taken: &[Taken],
    most_mafs: usize,
) -> oncoprop_report::Command {
    let mut command = Command::default();
    let text = task.recipe.as_ref().map(|recipe| recipe.text.clone()).filter(|text| !text.is_empty());
    command.add("recipe", [if recipe.is_empty() { "recipe.toml" } else { recipe }]);
    command.add("classifier", &task.classifiers);
    command.add("fdr", task.fdr);
    command.add("atlas", task.no_atlas.then_some("none"));
    command.add_inputs(&spec.inputs, most_mafs);
    command.add_options(spec.read.clone().unwrap_or_default());
    command.add_pulled(taken);
    let embedding = task.embedding.unwrap_or_default();
    command.add("hops", embedding.hops);
    command.add("steps", embedding.steps);
    let path = Some(embedding.path()).filter(|&rule| rule != PathRule::Unspecified);
    command.add("path", path.map(|rule| rule.as_str_name().trim_start_matches("PATH_RULE_").to_lowercase()));
    command.add("seed", [spec.seed]);
    command.add("out", ["rerun"]);

    let line = format!("oncoprop rank {}", command.flags.join(" \\\n  "));
    oncoprop_report::Command { line, notes: command.notes, recipe: text }
}

fn read_options(options: ReadOptions) -> Value {
    let ReadOptions {
        gene_column,
        score_columns,
        score_kind,
        network_columns,
        label_column,
        tier,
        tumour_types,
        build,
        sheet,
        no_symbols,
        no_data,
        maf_columns,
        skip_checks,
        by,
        conditions,
    } = options;
    json!({
        "gene_column": gene_column, "score_columns": score_columns, "score_kind": score_kind,
        "network_columns": network_columns, "label_column": label_column, "tier": tier, "tumour_types": tumour_types,
        "build": build, "sheet": sheet, "no_symbols": no_symbols, "no_data": no_data, "maf_columns": maf_columns,
        "skip_checks": skip_checks,
        "by": by,
        "conditions": conditions,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_one_word_that_is_not_a_flag() {
        let mut command = Command::default();
        command.add("labels", ["my $HOME's; list", "-x"]);
        assert_eq!(shlex::split(&command.flags.join(" ")).unwrap(), ["--labels", "my $HOME's; list", "--labels=-x"]);
    }

    #[test]
    fn files_give_their_common_folder() {
        let folders = [&["a/b/x", "a/c/y"][..], &["/r/x"], &["x", "a/y"]].map(|files| folder_of(files.iter().copied()));
        assert_eq!(folders, ["a", "/r", "."]);
    }
}
