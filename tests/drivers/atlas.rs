//! Building an atlas, and ranking with it.

use serde_json::json;

use super::{COHORT, called, column, flat, listed, number, summary};
use crate::support::Lab;

pub const BUILD: &str = "atlas build --maf cohorts --reference reference --labels known_drivers.txt";

/// Splits `cohort.maf` into `cohorts/first.maf`, `cohorts/second.maf` and `mine.maf`, which share no patient.
pub fn lab() -> Lab {
    let lab = Lab::new().with_cohort();
    let (maf, rows, patients) = (lab.read("cohort.maf"), lab.rows("cohort.maf"), Vec::from_iter(super::patients(&lab)));
    for (name, own) in ["cohorts/first.maf", "cohorts/second.maf", "mine.maf"].into_iter().zip(patients.chunks(100)) {
        let lines = maf.lines().skip(1).zip(&rows).filter(|(_, row)| own.contains(&row["Tumor_Sample_Barcode"]));
        lab.write(name, Vec::from_iter(maf.lines().take(1).chain(lines.map(|(line, _)| line))).join("\n"));
    }
    lab
}

#[test]
fn a_built_atlas_supplies_the_proteins_the_known_drivers_and_the_network_prior() {
    let lab = lab();
    lab.run(&format!("{BUILD} --network network.tsv --out own.atlas")).ok();
    lab.run(&format!("{BUILD} --network network.tsv --out again.atlas --threads 1")).ok();
    assert!(std::fs::read(lab.path("own.atlas")).unwrap() == std::fs::read(lab.path("again.atlas")).unwrap());

    lab.rank("--maf mine.maf --atlas own.atlas", "run");
    let (known, atlas) = (listed(&lab, "known_drivers.txt"), &lab.manifest("run")["atlas"]);
    assert_eq!(atlas["cohorts"], json!([["first", 100], ["second", 100]]));
    assert_eq!(summary(&lab, "run")["left_out"], json!([]));
    assert!(column(&lab, "run", "known").iter().all(|(gene, flag)| (flag == "true") == known.contains(gene)));
    assert!(column(&lab, "run", "network_score").values().all(|score| !score.is_empty()));
    assert!(called(&lab, "run").intersection(&listed(&lab, "planted_drivers.txt")).count() >= 4);
    let shown = flat(&lab.run("atlas show own.atlas").ok().out);
    let headline = format!("Atlas {}: 800 genes, {} of them known", atlas["version"].as_str().unwrap(), known.len());
    assert!(shown.starts_with(&headline) && shown.contains("network.tsv"), "{shown}");

    lab.write("other.txt", "SIM0001\n");
    lab.rank("--maf mine.maf --atlas own.atlas --labels other.txt", "other");
    assert!(column(&lab, "other", "known").iter().all(|(gene, flag)| (flag == "true") == (gene == "SIM0001")));
}

#[test]
fn a_cohort_that_the_atlas_has_counted_is_left_out_of_it() {
    let lab = lab();
    lab.run(&format!("{BUILD} --out both.atlas")).ok();
    lab.write("renamed.maf", lab.read("cohorts/first.maf").replace("TUMOUR", "PATIENT"));
    let said = lab.run("rank --maf renamed.maf --atlas both.atlas --out run").ok().out;
    assert!(said.contains("no patient counts twice: first."), "{said}");
    assert_eq!(lab.manifest("run")["atlas_left_out"], json!(["first"]));

    // The strongest drivers show in every cohort that counts.
    lab.rank("--maf mine.maf --atlas both.atlas", "apart");
    let most = |run| {
        lab.rows(&format!("{run}/ranking.tsv")).iter().map(|row| number(row, "other_cancers")).fold(0.0, f64::max)
    };
    assert_eq!([most("run"), most("apart")].map(f64::round), [1.0, 2.0]);

    lab.rank("--recipe drivers --scores scores.tsv --atlas both.atlas --tumour-type FIRST", "p");
    assert_eq!(summary(&lab, "p")["left_out"], json!(["first"]));
}

#[test]
fn a_damaged_atlas_or_a_bad_build_is_refused_and_nothing_is_written() {
    let lab = lab();
    lab.run(&format!("{BUILD} --out own.atlas")).ok();
    let mut bytes = std::fs::read(lab.path("own.atlas")).unwrap();
    lab.write("cut.atlas", &bytes[..bytes.len() / 2]);
    *bytes.last_mut().unwrap() ^= 1;
    lab.write("flipped.atlas", bytes);
    let before = lab.list("");
    for (name, cause) in [("cut.atlas", "damaged"), ("flipped.atlas", "damaged"), ("scores.tsv", "not an atlas")] {
        lab.run(&format!("rank {COHORT} --atlas {name} --out run")).fails(2, &[name, cause, "atlas build"]);
        lab.run(&format!("atlas show {name}")).fails(2, &[name, cause]);
    }
    lab.run(&format!("rank {COHORT} --atlas nowhere --out run")).fails(2, &["nowhere"]);
    lab.run(&format!("{BUILD} --scores scores.tsv --out new.atlas")).fails(2, &["no use for --scores"]);
    lab.run("atlas build --maf cohorts --out new.atlas").fails(2, &["proteins.tsv"]);
    lab.run(&format!("{BUILD} --out known_drivers.txt")).fails(2, &["is an input"]);
    assert_eq!(lab.list(""), before);
}
