//! Agreement with what Weka 3.6.14 gave on two tables.

use std::collections::HashMap;
use std::path::PathBuf;

use oncoprop_plugin::{Value, json};
use oncoprop_stats::mean_and_sd;

use crate::support::{Data, assert_close, mean_difference, numbers, read_columns};

struct Reference {
    name: &'static str,
    train: Data,
    test: Data,
    probabilities: HashMap<String, Vec<String>>,
    runs: HashMap<String, Vec<String>>,
}

impl Reference {
    fn both() -> [Self; 2] {
        let folder = PathBuf::from(std::env::var_os("ONCOPROP_DATA").expect("ONCOPROP_DATA")).join("expected/weka");
        ["wdbc", "genes"].map(|name| {
            let path = |part| folder.join(format!("{name}_{part}.tsv"));
            let [probabilities, runs] =
                ["test_probabilities", "runs"].map(|part| read_columns(&path(part)).into_iter().collect());
            Self { name, train: Data::read(&path("train")), test: Data::read(&path("test")), probabilities, runs }
        })
    }

    fn ours(&self, plugin: &str, object: &Value, seed: u64) -> Vec<f64> {
        self.test.predict(&self.train.fit_with_seed(plugin, object.clone(), seed)).probabilities
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn learners_without_randomness_match() {
    for reference in Reference::both() {
        for (column, plugin, object, tolerance) in [
            ("nb", "naive-bayes", json!({}), 1e-9),
            ("j48", "c45", json!({}), 1e-12),
            ("j48_unpruned", "c45", json!({"prune": false}), 1e-12),
            ("smo", "smo", json!({}), 0.0),
            ("smo_logistic", "smo", json!({"logistic": true}), 0.01),
        ] {
            let expected = numbers(&reference.probabilities[column]);
            assert_close(
                &reference.ours(plugin, &object, 1),
                &expected,
                tolerance,
                &format!("{} {column}", reference.name),
            );
        }
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn random_learners_fall_within_the_spread_over_seeds() {
    let forest = |trees| json!({"trees": trees, "criterion": "entropy", "features": "log2"});
    let member = |trees| json!({"plugin": "forest", "trees": trees, "criterion": "entropy", "features": "log2"});
    for reference in Reference::both() {
        for (column, plugin, object) in [
            ("rf100", "forest", forest(100)),
            ("rf10", "forest", forest(10)),
            ("decorate_vote", "decorate", json!({})),
            ("decorate_vote_rf10", "decorate", json!({"members": ["naive-bayes", "smo", "c45", member(10)]})),
            ("decorate_nb", "decorate", json!({"members": ["naive-bayes"]})),
            ("decorate_smo", "decorate", json!({"members": ["smo"]})),
            ("decorate_j48", "decorate", json!({"members": ["c45"]})),
            ("decorate_rf100", "decorate", json!({"members": [member(100)]})),
        ] {
            let runs: Vec<_> = (1..=20).map(|seed| reference.ours(plugin, &object, seed)).collect();
            let mean: Vec<_> =
                (0..runs[0].len()).map(|row| runs.iter().map(|run| run[row]).sum::<f64>() / 20.0).collect();
            let their_mean = numbers(&reference.probabilities[&format!("{column}_mean20")]);
            let spread = mean_difference(&numbers(&reference.probabilities[column]), &their_mean);
            let distance = mean_difference(&mean, &their_mean);

            let (auroc, _) = mean_and_sd(&runs.iter().map(|run| reference.test.auroc(run)).collect::<Vec<_>>());
            let theirs = reference.runs["model"].iter().zip(numbers(&reference.runs["auc"]));
            let (their_auroc, sd) =
                mean_and_sd(&theirs.filter(|run| run.0 == column).map(|run| run.1).collect::<Vec<_>>());
            let summary = format!(
                "{} {column}: mean {distance:.4} from Weka's, where its own seed 1 is {spread:.4}; \
                 AUROC {auroc:.4} against {their_auroc:.4} ± {sd:.4}",
                reference.name
            );
            println!("{summary}");
            // Over SMO alone, all of Weka's twenty runs are the same, so the limits need a floor.
            assert!(distance <= spread.max(0.005) && (auroc - their_auroc).abs() <= sd.max(0.003), "{summary}");
        }
    }
}
