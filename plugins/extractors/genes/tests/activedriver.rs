use std::collections::BTreeMap;

use oncoprop_plugin::{Tables, json, table};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::support::*;

/// `proteins` has gene, sequence and disorder; `sites` has gene, position and residue.
fn inputs(rows: &[Mutation], proteins: &[[&str; 3]], sites: &[(&str, f64, &str)]) -> Tables {
    let column = |index: usize| table::of_texts(proteins.iter().map(|protein| protein[index]));
    let proteins = table::new([("gene", column(0)), ("sequence", column(1)), ("disorder", column(2))]);
    let sites = table::new([
        ("gene", table::of_texts(sites.iter().map(|site| site.0))),
        ("position", table::of_numbers(sites.iter().map(|site| site.1))),
        ("residue", table::of_texts(sites.iter().map(|site| site.2))),
    ]);
    mutations(rows).with("proteins", proteins.unwrap()).with("phosphosites", sites.unwrap())
}

fn with_domain(inputs: Tables, gene: &str, start: f64, end: f64) -> Tables {
    let (start, end) = (table::of_numbers([start]), table::of_numbers([end]));
    inputs.with(
        "kinase_domains",
        table::new([("gene", table::of_texts([gene])), ("start", start), ("end", end)]).unwrap(),
    )
}

/// One protein of 200 serines.
fn serines(positions: &[i32], disorder: &str, sites: &[f64]) -> Tables {
    let rows: Vec<_> =
        positions.iter().map(|&at| Mutation::new("A", at, "missense").at(at).replacing("S", "F")).collect();
    inputs(&rows, &[["A", &"S".repeat(200), disorder]], &sites.iter().map(|&at| ("A", at, "S")).collect::<Vec<_>>())
}

/// The G-test of two parts, each given as its mutations and residues.
fn g_test(parts: [(f64, f64); 2]) -> f64 {
    let mean = (parts[0].0 + parts[1].0) / (parts[0].1 + parts[1].1);
    let term = |(count, size): (f64, f64)| if count > 0.0 { 2.0 * count * (count / size / mean).ln() } else { 0.0 };
    ChiSquared::new(1.0).unwrap().sf(term(parts[0]) + term(parts[1]))
}

#[test]
fn a_mutated_site_is_tested_against_residues_of_its_own_disorder_class() {
    let positions = [50, 50, 50, 50, 10, 90, 150, 160, 170];
    for (disorder, rest) in [("", (5.0, 199.0)), ("1-60,61-100", (2.0, 99.0))] {
        let result = run("activedriver", &serines(&positions, disorder, &[50.0]), json!({}));
        assert_close(by_gene(&result, "p")["A"], g_test([(4.0, 1.0), rest]), 1e-5);
        assert_eq!(texts(result.get("regions").unwrap(), "terms"), ["direct"]);
    }
}

#[test]
fn windows_that_touch_merge_and_stop_at_the_ends() {
    let result = run("activedriver", &serines(&[100], "", &[3.0, 18.0, 34.0, 198.0, 201.0]), json!({}));
    let regions = ["start", "end"].map(|name| numbers(result.get("regions").unwrap(), name));
    assert_eq!(regions, [[1.0, 27.0, 191.0], [25.0, 41.0, 200.0]]);
    assert_eq!(by_gene(&result, "p")["A"], 1.0);
}

#[test]
fn a_depleted_domain_counts_only_when_asked() {
    let inputs = with_domain(serines(&[1, 2, 3, 4, 5, 6, 7, 8, 150], "", &[50.0]), "A", 101.0, 200.0);
    let p = |enriched_only: bool| {
        let settings = json!({"sites": "kinase_domains", "enriched_only": enriched_only});
        by_gene(&run("activedriver", &inputs, settings), "p")["A"]
    };
    assert_eq!(p(true), 1.0);
    assert_close(p(false), g_test([(8.0, 100.0), (1.0, 100.0)]), 1e-5);
}

#[test]
fn mutations_must_fit_the_sequence() {
    let rows = [5, 999].map(|at| Mutation::new("A", 1, "missense").at(at).replacing("W", "F"));
    let mismatched = inputs(&rows, &[["A", &"S".repeat(50), ""]], &[("A", 5.0, "S")]);
    assert!(declined("activedriver", &mismatched, json!({})).contains("fits its sequence"));
    assert_eq!(by_gene(&run("activedriver", &mismatched, json!({"skip_mismatch": false})), "mutations")["A"], 1.0);
    assert!(
        declined("activedriver", &serines(&[5], "0110", &[5.0]), json!({"sites": "both"})).contains("kinase_domains")
    );
    assert!(refusal("activedriver", &serines(&[5], "1..9", &[5.0]), json!({})).contains("protein A: the disorder"));
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn it_matches_the_original_program() {
    let runs = [
        ("authors_example", "default", json!({})),
        ("authors_example", "two_sided", json!({"enriched_only": false})),
        ("authors_example", "kinase_simplified", json!({"sites": "kinase_domains"})),
        ("BRCA.firehose", "default", json!({})),
        ("OV.firehose", "default", json!({})),
    ];
    for (folder, mode, settings) in runs {
        let file = |name: &str| records(&format!("expected/activedriver/{folder}/{name}"));
        let mut inputs = original_inputs(&file("mutations.tsv.gz"), &file("proteins.tsv.gz"), &file("sites.tsv.gz"));
        if mode == "kinase_simplified" {
            let domain = &file("kinase_domains.tsv.gz")[0];
            let (start, length) = (domain.number("position"), domain.text("residue").len() as f64);
            inputs = with_domain(inputs, domain.text("gene"), start, start + length - 1.0);
        }
        let result = run("activedriver", &inputs, settings);

        let (table, mut regions) = (result.get("regions").unwrap(), BTreeMap::<_, Vec<_>>::new());
        for (gene, p) in texts(table, "gene").into_iter().zip(numbers(table, "p")) {
            regions.entry(gene).or_default().push(p);
        }
        let (expected, mut worst) = (file(&format!("{mode}.all_region_based_pval.tsv")), 0.0_f64);
        assert_eq!(table.num_rows(), expected.len());
        for row in &expected {
            let p = regions[row.text("gene")][row.number("region") as usize - 1];
            assert_close(p, row.number("p"), 1e-3);
            worst = worst.max((p / row.number("p") - 1.0).abs());
        }
        let (p, q, genes) = (by_gene(&result, "p"), plain_q(&result), file(&format!("{mode}.all_gene_based_fdr.tsv")));
        assert_eq!(p.len(), genes.len());
        for row in &genes {
            assert_close(p[row.text("gene")], row.number("p"), 1e-3);
            assert_close(q[row.text("gene")], row.number("fdr"), 1e-3);
        }
        println!("{folder}, {mode}: {} regions, largest relative error {worst:.1e}", expected.len());
    }
}

fn original_inputs(mutations: &[Record], proteins: &[Record], sites: &[Record]) -> Tables {
    let mutation = |row: &Record| {
        let new = Mutation::new(row.text("gene"), row.text("sample_id"), "missense");
        new.at(row.number("position") as i32).replacing(row.text("wt_residue"), row.text("mut_residue"))
    };
    let intervals = |row: &Record| {
        let disordered = row.text("disorder").match_indices('1').map(|(index, _)| format!("{0}-{0}", index + 1));
        disordered.collect::<Vec<_>>().join(",")
    };
    let disorder: Vec<String> = proteins.iter().map(intervals).collect();
    let proteins = proteins.iter().zip(&disorder).map(|(row, own)| [row.text("gene"), row.text("sequence"), own]);
    let sites: Vec<_> =
        sites.iter().map(|row| (row.text("gene"), row.number("position"), row.text("residue"))).collect();
    inputs(&mutations.iter().map(mutation).collect::<Vec<_>>(), &proteins.collect::<Vec<_>>(), &sites)
}
