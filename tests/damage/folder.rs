//! Damage to a run's folder.

use oncoprop_proto::run_spec::Task;
use oncoprop_proto::{ApplyTask, InputFile, RunSpec};
use oncoprop_stats::derive_seed;

use super::{Harm, files, restore, right_or_refused, small_lab};
use crate::support::Lab;
use crate::support::server::{submit, upload, watch};

/// Harms each file of `run` in each way. `other` is a run of the same kind.
fn for_each_harm(lab: &Lab, mut check: impl FnMut(&str, Harm)) {
    let (sound, other) = (files(lab, "run"), files(lab, "other"));
    for (number, (name, harm)) in sound.keys().flat_map(|name| Harm::ALL.map(|harm| (name, harm))).enumerate() {
        lab.write("partner", &other[name]);
        harm.befall(lab, &format!("run/{name}"), "partner", derive_seed(17, number as u64));
        // Both runs have the same networks, so one's copy is no harm to the other.
        if std::fs::read(lab.path(&format!("run/{name}"))).ok().as_ref() != Some(&sound[name]) {
            check(name, harm);
        }
        lab.write(&format!("run/{name}"), &sound[name]);
    }
}

#[test]
fn no_harm_to_any_file_changes_an_explanation_or_a_score() {
    let (lab, flags) = small_lab();
    lab.rank(&flags, "run");
    lab.rank(&format!("{flags} --seed 1"), "other");
    let (explain, apply) = ("explain run SIM0007", "apply run --features run/features.parquet --out applied.tsv");
    lab.run(apply).ok();
    let (answer, scores) = (lab.run(explain).ok().out, lab.read("applied.tsv"));
    for_each_harm(&lab, |name, harm| {
        let case = &format!("{harm:?} {name}");
        let is_explained = right_or_refused(lab.run(explain), case, |ran| ran.out == answer);
        // A file that is not read, such as a table that its owner has annotated, is no obstacle.
        assert!(is_explained || name != "ranking.tsv", "{case}");
        if name.starts_with("models/") {
            lab.run(apply).fails(2, &[name, "rank again"]);
        } else if ["manifest.json", "features.parquet"].contains(&name) {
            right_or_refused(lab.run(apply), case, |_| lab.read("applied.tsv") == scores);
        }
    });
}

#[test]
fn no_harm_to_any_file_changes_what_is_said_of_a_driver() {
    let lab = Lab::new().with_cohort();
    let flags = "--maf cohort.maf --reference reference --atlas none";
    lab.rank(flags, "run");
    let maf = lab.read("cohort.maf");
    lab.write("cohort.maf", maf.split_inclusive('\n').step_by(2).collect::<String>());
    lab.rank(flags, "other");
    let explain = format!("explain run {}", lab.rows("run/ranking.tsv")[0]["gene"]);
    let answer = lab.run(&explain).ok().out;
    for_each_harm(&lab, |name, harm| {
        let is_explained = right_or_refused(lab.run(&explain), &format!("{harm:?} {name}"), |ran| ran.out == answer);
        assert!(!is_explained || !["ranking.parquet", "summary.json"].contains(&name), "{harm:?} {name}");
    });
}

#[test]
fn only_the_runs_own_models_count_and_one_cannot_drop_out_of_the_manifest() {
    let (lab, flags) = small_lab();
    lab.rank(&flags, "run");
    let apply = || lab.run("apply run --features run/features.parquet --out applied.tsv");
    apply().ok();
    let (scores, mut sound) = (lab.read("applied.tsv"), files(&lab, "run"));
    sound.insert("models/copy.parquet".into(), sound["models/logistic.parquet"].clone());
    restore(&lab, "run", &sound);
    assert!(apply().ok().err.contains("copy.parquet is not from this run"));
    assert_eq!(lab.read("applied.tsv"), scores);
    lab.write("run/manifest.json", lab.read("run/manifest.json").replacen("models/logistic", "lodels/logistic", 1));
    apply().fails(2, &["manifest.json is damaged"]);
}

#[test]
fn the_runs_own_features_are_checked_and_another_table_is_the_users() {
    let (lab, flags) = small_lab();
    lab.rank(&flags, "run");
    std::fs::rename(lab.path("run/features.parquet"), lab.path("run/mine.parquet")).unwrap();
    lab.run("embed --network network.tsv --scores scores.tsv --hops 2 --out run/features.parquet").ok();
    lab.run("apply run --features run/features.parquet --out x.tsv").fails(2, &["features.parquet has changed"]);
    lab.run("apply run --features run/mine.parquet --out x.tsv").ok();
}

#[tokio::test]
async fn models_that_are_sent_without_a_manifest_must_be_all_there() {
    let (lab, flags) = small_lab();
    lab.rank(&flags, "run");
    let server = lab.serve("");
    let (api, sound, mut inputs) = (&mut server.link().orchestrator(), files(&lab, "run"), Vec::new());
    let models = ["models/features/label-aware.parquet", "models/logistic.parquet", "models/naive-bayes.parquet"];
    for (role, name) in [("features", "features.parquet")].into_iter().chain(models.map(|name| ("model", name))) {
        let file_id = upload(api, sound[name].clone()).await.unwrap();
        inputs.push(InputFile { role: role.into(), name: name.into(), file_id, ..Default::default() });
    }
    let mut apply = async |inputs: &[InputFile]| {
        let task = Some(Task::Apply(ApplyTask::default()));
        let id = submit(api, &RunSpec { task, inputs: inputs.into(), ..Default::default() }, "").await.unwrap().id;
        watch(api, &id, |_| false).await.outcome()
    };
    apply(&inputs).await.unwrap();
    assert!(apply(&inputs[..3]).await.unwrap_err().message().contains("it has 2 models, and 1 came"));
}

#[test]
fn a_model_is_not_given_to_another_version_of_its_plugin() {
    let (lab, flags) = small_lab();
    let source = include_str!("../../plugins/examples/c-classifier/classifier.c");
    let install = |source: &str| {
        lab.write("classifier.c", source);
        lab.compile(lab.path("classifier.c").to_str().unwrap());
    };
    install(source);
    lab.rank(&format!("{flags} --classifier fisher-score --plugin-dir plugins"), "alone");
    let committee =
        "classifier = [{ plugin = 'decorate', grid = [], settings = { size = 2, members = ['fisher-score'] } }]";
    lab.write("committee.toml", format!("protocol = {{ kind = 'balanced', draws = 1, folds = 2 }}\n{committee}"));
    lab.rank(&format!("{} --plugin-dir plugins", flags.replace("small", "committee")), "member");
    let apply =
        |run| lab.run(&format!("apply {run} --features {run}/features.parquet --plugin-dir plugins --out x.tsv"));
    _ = ["alone", "member"].map(|run| apply(run).ok());

    let version = lab.manifest("alone")["plugins"]["fisher-score"]["version"].as_str().unwrap().to_owned();
    install(&source.replacen(&format!("\\\"{version}\\\""), "\\\"9.9\\\"", 1));
    for run in ["alone", "member"] {
        apply(run).fails(2, &[&format!("version {version} of the plugin fisher-score"), "version 9.9"]);
    }
}
