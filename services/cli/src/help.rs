//! The examples in the help, and which flags `-h` leaves to `--help`.

use clap::{Arg, Command, CommandFactory};

use crate::args::Cli;

/// What the short help of `rank` and `check` shows. The other flags are for rarer inputs and for other recipes.
const USUAL: [&str; 9] = ["out", "maf", "samples", "by", "where", "panel", "fdr", "recipe", "skip-check"];

/// Each command's examples: what it does, and its words after `oncoprop`.
const EXAMPLES: [(&str, &[(&str, &str)]); 9] = [
    (
        "",
        &[
            ("Try it on simulated patients", "demo"),
            ("Find a cohort's drivers", "rank --maf cohort.maf.gz --out run"),
            ("Ask about one gene", "explain run TP53"),
        ],
    ),
    (
        "rank",
        &[
            ("Find a cohort's drivers", "rank --maf cohort.maf.gz --out run"),
            ("The same on a gene panel", "rank --maf study.maf --panel genes.txt --out run"),
            ("Compare subtypes", "rank --maf study.maf --samples clinical.tsv --by subtype --out run"),
            ("Use only some samples", "rank --maf study.maf --samples clinical.tsv --where stage=I,II --out run"),
            ("Rank genes by their likeness to known drivers", "rank --recipe stack --maf cohort.maf.gz --out run"),
        ],
    ),
    ("check", &[("See what a run would leave out or join", "check --maf cohort.maf.gz")]),
    (
        "explain",
        &[("Ask about a gene", "explain run TP53"), ("The same within one group", "explain run/groups/LGG IDH1")],
    ),
    (
        "embed",
        &[("Describe each gene's neighbourhood", "embed --network ppi.tsv --scores mutsig.txt --out features.tsv")],
    ),
    ("extract", &[("Run one test alone", "extract oncodriveclust --maf cohort.maf.gz --out clusters.tsv")]),
    ("apply", &[("Score another cohort with a run's models", "apply run --maf other.maf --out scores.tsv")]),
    ("data", &[("Get what ranking by likeness needs", "data pull starter")]),
    ("runs", &[("See a server's runs", "runs list --server http://127.0.0.1:7070")]),
];

pub fn command() -> Command {
    let is_shared = |flag: &Arg| flag.is_global_set() && flag.get_long() != Some("threads");
    let mut root = Cli::command().mut_args(|flag| if is_shared(&flag) { flag.hide_short_help(true) } else { flag });
    for name in ["rank", "check"] {
        let is_rare = |flag: &Arg| flag.get_long().is_some_and(|long| !USUAL.contains(&long));
        root = root.mut_subcommand(name, |own| {
            own.mut_args(|flag| if is_rare(&flag) { flag.hide_short_help(true) } else { flag })
        });
    }
    EXAMPLES.iter().fold(root, |root, (name, examples)| {
        let lines = examples.iter().map(|(purpose, words)| format!("\n  # {purpose}\n  oncoprop {words}"));
        let text = format!("Examples:{}", String::from_iter(lines));
        if name.is_empty() { root.after_help(text) } else { root.mut_subcommand(name, |own| own.after_help(text)) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_a_command_line() {
        command().debug_assert();
        for (_, words) in EXAMPLES.iter().flat_map(|(_, examples)| *examples) {
            let parsed = command().try_get_matches_from(["oncoprop"].into_iter().chain(words.split(' ')));
            assert!(parsed.is_ok(), "{words}: {parsed:?}");
        }
    }

    #[test]
    fn only_the_long_help_has_the_flags_of_servers() {
        let help = |flag| command().try_get_matches_from(["oncoprop", "rank", flag]).unwrap_err().to_string();
        let (short, long) = (help("-h"), help("--help"));
        assert!(
            ["--server", "--tls-ca", "--token-file", "--detach"]
                .iter()
                .all(|it| long.contains(it) && !short.contains(it))
        );
        assert!(USUAL.iter().all(|flag| short.contains(&format!("--{flag} "))) && short.contains("Examples:"));
    }
}
