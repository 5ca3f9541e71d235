//! Plugins in Python, which needs scikit-learn, LightGBM, pandas and pyarrow here.

use crate::real_data::{CENSUS, PAPER};
use crate::support::{Lab, QUICK, Ran, STUDY};

/// Quick to load, since it needs only NumPy. Its models say when they are loaded.
const MEAN: &str = r#"
import pathlib
import numpy as np
from _shared import SHIFT

class Mean:
    def fit(self, x, y):
        pass  # FAULT
        self.weights = np.nanmean(x[y == 1], axis=0) - np.nanmean(x[y == 0], axis=0)

    def decision_function(self, x):
        return np.nansum(x * self.weights, axis=1) / 100 + SHIFT

    def __setstate__(self, state):
        pathlib.Path("loaded").touch()
        self.__dict__.update(state)

def classifier():
    return Mean()
"#;

fn lab_with_mean() -> Lab {
    let lab = Lab::new();
    lab.write("plugins/mean.py", MEAN);
    lab.write("plugins/_shared.py", "SHIFT = 0");
    lab
}

#[track_caller]
fn assert_applied(lab: &Lab, run: &str) {
    let [ranked, applied] = [&format!("{run}/ranking.tsv"), "applied.tsv"].map(|file| lab.numbers(file, "score"));
    assert!(ranked.iter().all(|(gene, score)| (score - applied[gene]).abs() < 1e-9));
    std::fs::remove_file(lab.path("applied.tsv")).unwrap();
}

#[test]
#[ignore = "needs Python"]
fn the_templates_and_lightgbm_pass_the_checks() {
    let lab = Lab::new();
    lab.run("plugins new my-model --python").ok();
    lab.run("plugins new my-evidence --python --extractor").ok();
    // Under this name, and in the working folder, it must not hide the library.
    lab.example("lgbm.py", "../lightgbm.py");
    for (file, check) in [("my-model.py", "search"), ("my-evidence.py", "forgets-labels"), ("lightgbm.py", "search")] {
        let out = Ran::of(&mut lab.scripted(&format!("plugins check {file}"))).ok().out;
        assert!(out.contains(check) && out.contains("All checks passed"), "{out}");
    }
    let out = Ran::of(&mut lab.scripted("plugins list lightgbm --plugin-dir .")).ok().out;
    assert!(out.contains("The most leaves in a tree (a whole number from 2 to") && out.contains("[4,16]"), "{out}");
}

#[test]
#[ignore = "needs Python"]
fn scripts_are_tuned_stacked_and_saved_alike_here_and_on_a_server() {
    let lab = Lab::new();
    lab.example("scaled_logistic.py", "scaled_logistic.py");
    lab.example("driver_neighbours.py", "driver_neighbours.py");
    let recipe = "combine = 'stack'
        tuning_folds = 2
        extractor = [{ name = 'driver-neighbours' }]
        protocol = { kind = 'positive-unlabeled', predictions = 1 }
        classifier = [{ plugin = 'scaled-logistic' }, { plugin = 'naive-bayes' }]";
    lab.write("own.toml", recipe);
    lab.with_scripts(&format!("rank {STUDY} --recipe own.toml --threads 1 --out here")).ok();
    let manifest = lab.manifest("here");
    assert!(manifest["shares"]["scaled-logistic"].as_f64().unwrap() > 0.0);
    assert!(manifest["timings"].to_string().contains("tuning scaled-logistic"));
    assert_eq!(manifest["plugins"]["scaled-logistic"]["library"], "scaled_logistic.py");
    assert!(lab.metric("here", "scaled-logistic", "auroc") > 0.7);
    lab.with_scripts("apply here --scores scores.tsv --out applied.tsv").ok();
    assert_applied(&lab, "here");

    let server = lab.start(lab.scripted("serve --plugin-dir plugins --threads 2 --listen 127.0.0.1:0"));
    let at = format!("--server {}", server.url);
    assert_eq!(lab.rank(&format!("{STUDY} --recipe own.toml {at}"), "there"), lab.read("here/ranking.tsv"));
    let listed = lab.run(&format!("runs list {at}")).ok().out;
    let id = listed.split_whitespace().find(|word| oncoprop_proto::is_run_id(word)).unwrap();
    lab.run(&format!("apply {id} --scores scores.tsv --out applied.tsv {at}")).ok();
    assert_applied(&lab, "there");
}

#[test]
#[ignore = "needs Python"]
fn an_extractor_is_cross_fitted_as_its_twin_in_rust_is() {
    let lab = Lab::new();
    lab.example("driver_neighbours.py", "driver_neighbours.py");
    lab.install("oncoprop_known_neighbours");
    let [python, rust] = ["driver-neighbours", "known-neighbours"].map(|plugin| {
        let steps = format!("extractor = [{{ name = 'near', plugin = '{plugin}', settings.smoothing = 2 }}]");
        lab.write("own.toml", format!("{steps}\nfeatures = ['near']\nclassifier = [{{ plugin = 'logistic' }}]"));
        lab.with_scripts(&format!("rank {STUDY} --recipe own.toml --out {plugin}")).ok();
        lab.numbers(&format!("{plugin}/ranking.tsv"), "score")
    });
    assert_eq!(python, rust);
}

#[test]
#[ignore = "needs Python"]
fn a_changed_script_or_helper_is_computed_anew() {
    let lab = lab_with_mean();
    let rank = || {
        lab.with_scripts(&format!("rank {QUICK} --classifier mean --store store --out run")).ok();
        (lab.manifest("run")["units"]["computed"] == 0, lab.read("run/ranking.tsv"))
    };
    let (_, first) = rank();
    lab.write("plugins/unused.py", "");
    assert_eq!(rank(), (true, first.clone()));
    lab.write("plugins/_shared.py", "SHIFT = 1");
    let (_, second) = rank();
    lab.write("plugins/mean.py", MEAN.replace("/ 100", "/ 50"));
    lab.with_scripts("apply run --scores scores.tsv --out no.tsv").fails(2, &["saved with version"]);
    assert!(second != first && rank().1 != second);
}

#[test]
#[ignore = "needs Python"]
fn libraries_are_compiled_only_once_and_helpers_every_time() {
    let lab = lab_with_mean();
    lab.write("site/library.py", "");
    lab.write("plugins/_shared.py", "import library\nSHIFT = 0");
    let listed = Ran::of(lab.scripted("plugins list --plugin-dir plugins").env("PYTHONPATH", lab.path("site"))).ok();
    assert!(listed.out.contains("mean.py"), "{}", listed.err);
    assert_eq!(lab.list("site/__pycache__").len(), 1);
    assert_eq!(lab.list("plugins"), ["_shared.py", "mean.py"]);
}

#[test]
#[ignore = "needs Python"]
fn a_failure_gives_the_file_and_the_traceback() {
    let lab = lab_with_mean();
    let line = format!("line {}", 1 + MEAN.lines().position(|line| line.contains("FAULT")).unwrap());
    let server = lab.start(lab.scripted("serve --plugin-dir plugins --threads 1 --listen 127.0.0.1:0"));
    let rank = format!("rank {QUICK} --classifier faulty --out no");
    for (fault, cause) in [
        ("1 / 0", "ZeroDivisionError"),
        ("import absent_module", "No module named 'absent_module'"),
        ("import ctypes; ctypes.string_at(0)", "SIGSEGV"),
        ("raise SystemExit(0)", "SystemExit"),
    ] {
        lab.write("plugins/faulty.py", MEAN.replace("pass  # FAULT", fault));
        lab.run(&format!("{rank} --server {}", server.url)).fails(1, &["faulty.py: ", &line, "in fit", cause]);
    }
    lab.write("plugins/faulty.py", "import absent_module");
    lab.with_scripts(&rank).fails(1, &["faulty.py: ", "line 1", "absent_module", "--plugin-python"]);
    lab.rank(&format!("{QUICK} --classifier mean --server {}", server.url), "run");

    lab.write("plugins/faulty.py", MEAN.replace("pass  # FAULT", "import time; time.sleep(1000)"));
    // Loading has the same limit, and a busy machine may need more than a short one for that.
    let hang = |seconds| lab.with_scripts(&format!("{rank} --threads 1 --plugin-timeout {seconds}s"));
    let ran = [3, 30].into_iter().map(hang).find(|ran| !ran.err.contains("`load`")).unwrap();
    ran.fails(1, &["faulty.py: ", "did not finish", &line, "--plugin-timeout"]);
}

#[test]
#[ignore = "needs Python"]
fn only_trusted_models_are_loaded_even_within_a_committee() {
    let lab = lab_with_mean();
    let committee = "{ plugin = 'decorate', grid = [], settings = { size = 1, members = ['mean'] } }";
    lab.write("committee.toml", lab.read("quick.toml").replace("{ plugin = 'logistic' }", committee));
    let server = lab.start(lab.scripted("serve --plugin-dir plugins --listen 127.0.0.1:0"));
    for flags in ["--recipe quick.toml --classifier mean", "--recipe committee.toml"] {
        lab.with_scripts(&format!("rank {STUDY} {flags} --out run")).ok();
        let apply = "apply run --scores scores.tsv --out applied.tsv";
        lab.with_scripts(apply).ok();
        assert_applied(&lab, "run");

        std::fs::remove_file(lab.path("loaded")).unwrap();
        let colleague = |flag: &str| {
            let mut command = lab.scripted(&format!("{apply} --plugin-dir plugins {flag}"));
            Ran::of(command.env("XDG_STATE_HOME", lab.path("other")))
        };
        colleague("").fails(2, &["`mean` is a script", "--trust-models"]);
        lab.run(&format!("{apply} --server {}", server.url)).fails(2, &["`mean` is a script"]);
        assert!(!lab.path("loaded").exists());
        colleague("--trust-models").ok();
        assert!(lab.path("loaded").exists());
        assert_applied(&lab, "run");
    }
}

#[test]
#[ignore = "needs Python and ONCOPROP_DATA"]
fn lightgbm_and_a_pipeline_rank_the_papers_data_alone_and_on_a_server() {
    let lab = crate::real_data::lab();
    lab.example("lgbm.py", "lightgbm.py");
    lab.example("scaled_logistic.py", "pipeline.py");
    let classifiers = "{ plugin = 'lightgbm', grid = [] }, { plugin = 'pipeline', grid = [] }";
    lab.write("own.toml", lab.read("quick.toml").replace("{ plugin = 'logistic' }", classifiers));
    let flags = format!("--recipe own.toml {PAPER} --labels {CENSUS}");
    lab.with_scripts(&format!("rank {flags} --out here")).ok();
    for model in ["lightgbm", "pipeline"] {
        let auprc = lab.metric("here", model, "auprc");
        println!("AUPRC of {model}: {auprc:.3}");
        // The paper has 0.437 for boosting and 0.434 for logistic regression.
        assert!((auprc - 0.435).abs() < 0.04, "{model}: {auprc}");
    }
    let server = lab.start(lab.scripted("serve --plugin-dir plugins --listen 127.0.0.1:0"));
    assert_eq!(lab.rank(&format!("{flags} --server {}", server.url), "there"), lab.read("here/ranking.tsv"));
}
