use std::collections::HashSet;

use oncoprop_plugin::json;

use crate::support::*;

fn scored(gene: &str, patient: usize, polyphen: f64) -> Mutation {
    Mutation { polyphen: Some(polyphen), ..Mutation::new(gene, patient, "missense") }
}

#[test]
fn p_values_match_an_enumeration_of_every_set() {
    let tenths = [1, 2, 3, 0, 3, 9, 10, 7, 4, 1];
    let genes = ["A", "A", "B", "B", "C", "C", "C", "D", "D", "LONE"];
    let rows: Vec<_> = (0..10).map(|i| scored(genes[i], i, f64::from(tenths[i]) / 10.0)).collect();
    let sum: fn(Vec<i32>) -> i32 = |cells| cells.iter().sum();
    let middle: fn(Vec<i32>) -> i32 = |mut cells| {
        cells.sort_unstable();
        cells[(cells.len() - 1) / 2] + cells[cells.len() / 2]
    };
    for (name, statistic) in [("mean", sum), ("median", middle)] {
        let result = run("oncodrivefm", &mutations(&rows), json!({"statistic": name, "draws": 200_000}));
        let p = by_gene(&result, "p");
        assert!(!p.contains_key("LONE"));
        for (gene, own) in [("A", 0b11_u32), ("B", 0b1100), ("C", 0b111_0000), ("D", 0b1_1000_0000)] {
            let value = |set: u32| statistic((0..10).filter(|i| set >> i & 1 == 1).map(|i| tenths[i]).collect());
            let sets = || (0..1024_u32).filter(|set| set.count_ones() == own.count_ones());
            let exact = sets().filter(|&set| value(set) >= value(own)).count() as f64 / sets().count() as f64;
            assert!((p[gene] - exact).abs() < 0.005, "{name} of {gene}: {} is not {exact}", p[gene]);
        }
    }
}

#[test]
fn without_predictors_impact_comes_from_consequence_and_blosum() {
    let missense = |gene, patient, from, to| Mutation::new(gene, patient, "missense").replacing(from, to);
    let inputs = mutations(&[
        missense("MILD", 1, "I", "V"),
        Mutation::new("MILD", 2, "silent"),
        Mutation::new("MILD", 3, "inframe"),
        missense("HARSH", 1, "W", "D"),
        missense("HARSH", 2, "I", "V"),
        Mutation::new("HARSH", 2, "frameshift"),
    ]);
    let result = run("oncodrivefm", &inputs, json!({}));
    let impact = by_gene(&result, "impact_blosum");
    assert_close(impact["MILD"], 1.0 / 28.0, 1e-4);
    assert_close(impact["HARSH"], 27.0 / 28.0, 1e-4);
    assert_close(by_gene(&result, "p")["HARSH"], 1.0 / 6.0, 0.1);
    assert!(declined("oncodrivefm", &inputs, json!({"scores": "predictors"})).contains("lack SIFT and PolyPhen"));
    assert!(declined("oncodrivefm", &inputs, json!({"min_patients": 3})).contains("3 or more patients"));
}

#[test]
fn two_predictors_that_no_draw_reaches_combine_at_the_floor() {
    let row = |gene: &str, patient, impact: f64| Mutation { sift: Some(1.0 - impact), ..scored(gene, patient, impact) };
    let rows: Vec<_> = (0..1000).map(|i| if i < 10 { row("TOP", i, 1.0) } else { row("REST", i, 0.5) }).collect();
    let p = by_gene(&run("oncodrivefm", &mutations(&rows), json!({"draws": 100})), "p")["TOP"];
    assert_close(p, 1e-16 * (1.0 + 16.0 * 10.0_f64.ln()), 1e-9);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn it_matches_the_original_program() {
    for cohort in ["BRCA", "GBM"] {
        let file = |name: &str| records(&format!("expected/oncodrivefm/{cohort}.gdc/{name}"));
        let row = |row: &Record| Mutation {
            sift: Some(1.0 - row.number("SIFT")),
            polyphen: Some(row.number("PPH2")),
            ..Mutation::new(row.text("GENE"), row.text("SAMPLE"), "missense")
        };
        let exact = mutations(&file("input.tdm.gz").iter().map(row).collect::<Vec<_>>());
        let expected = file("mean-genes.tsv");
        // The original was not given the silent mutations near splice sites that reading a MAF finds.
        let maf = records(&format!("cohorts/gdc/{cohort}.maf.gz"));
        let near_splice_sites = maf.iter().filter(|row| row.text("Variant_Classification") == "Splice_Region");
        let changed: HashSet<&str> = near_splice_sites.map(|row| row.text("Hugo_Symbol")).collect();
        for (source, inputs) in [("its input", exact), ("the MAF", unchecked(&format!("gdc/{cohort}")))] {
            let result = run("oncodrivefm", &inputs, json!({}));
            assert!(source == "the MAF" || ranking(&result).len() == expected.len());
            for (ours, theirs) in [("p_sift", "SIFT_PVALUE"), ("p_polyphen", "PPH2_PVALUE")] {
                let ours = by_gene(&result, ours);
                // Reading a MAF brings some symbols up to date, and those genes find no match.
                let comparable = |row: &&Record| source != "the MAF" || !changed.contains(row.text(""));
                let pairs = || {
                    expected
                        .iter()
                        .filter(comparable)
                        .filter_map(|row| Some((*ours.get(row.text(""))?, row.number(theirs))))
                };
                assert!(pairs().count() * 100 > expected.len() * 90);
                let agrees = |&(a, b): &(f64, f64)| {
                    let p = (a + b) / 2.0;
                    (a.is_nan() && b.is_nan()) || (a - b).abs() <= 4.0 * (2.0 * p * (1.0 - p) / 1e4).sqrt() + 3e-4
                };
                let share = pairs().filter(agrees).count() as f64 / pairs().count() as f64;
                println!("{cohort} from {source}, {theirs}: {:.2} % within tolerance", 100.0 * share);
                assert!(share >= 0.98);
            }
        }
    }
}
