//! An extractor in R, which needs the packages nanoarrow and jsonlite.

use crate::support::Lab;

#[test]
#[ignore = "needs R"]
fn the_example_passes_the_checks_and_gives_a_binomial_test() {
    let lab = Lab::new().with_cohort();
    lab.example("truncation.R", "truncation.R");
    assert!(lab.with_scripts("plugins check plugins/truncation.R").ok().out.contains("All checks passed"));

    lab.with_scripts("extract truncation --maf cohort.maf --set fewest=4 --out genes.tsv").ok();
    let rows = lab.rows("genes.tsv");
    let counts = ["truncating", "total"].map(|column| lab.numbers("genes.tsv", column));
    let share = counts[0].values().sum::<f64>() / counts[1].values().sum::<f64>();
    assert!(rows.iter().all(|row| row["p"].is_empty() == (counts[1][&row["gene"]] < 4.0)));
    let row = rows.iter().find(|row| row["truncating"] == "1" && row["total"] == "4").unwrap();
    assert!((row["p"].parse::<f64>().unwrap() - (1.0 - (1.0 - share).powi(4))).abs() < 1e-9);

    let steps = "extractor = [{ name = 'truncation' }]\nclassifier = [{ plugin = 'logistic' }]";
    lab.write("own.toml", steps);
    let server = lab.start(lab.scripted("serve --plugin-dir plugins --listen 127.0.0.1:0"));
    lab.rank(&format!("--recipe own.toml --maf cohort.maf --labels known_drivers.txt --server {}", server.url), "run");
    assert!(lab.parquet("run/features.parquet").column_by_name("truncation").is_some());
}

#[test]
#[ignore = "needs R"]
fn a_failure_gives_the_file_and_the_calls() {
    let lab = Lab::new();
    let extract = |body: &str| {
        let code = format!(
            "FEATURES <- c(x = 'score')\ninner <- function() {{\n{body}\n}}\nextract <- function(scores) inner()"
        );
        lab.write("plugins/faulty.R", code);
        lab.with_scripts("extract faulty --scores scores.tsv --out no.tsv")
    };
    extract("stop('no luck')").fails(1, &["faulty.R: ", "inner()", "faulty.R:3", "no luck"]);
    extract("library(absentpackage)").fails(1, &["faulty.R:3", "absentpackage"]);
    extract("data.frame(gene = 'SIM0001', y = 1)").fails(1, &["faulty.R: ", "no column `x`"]);
    extract("bad_input('mend it')").fails(2, &["faulty.R: mend it"]);
}
