use std::collections::BTreeMap;

use oncoprop_plugin::{Tables, json, table};

use crate::support::*;

fn with_lengths<'a>(rows: &[Mutation], codons: impl IntoIterator<Item = (&'a str, f64)>) -> Tables {
    let (genes, bases): (Vec<_>, Vec<_>) = codons.into_iter().map(|(gene, codons)| (gene, 3.0 * codons)).unzip();
    let lengths = table::new([("gene", table::of_texts(genes)), ("CDS_size", table::of_numbers(bases))]);
    mutations(rows).with("site_counts", lengths.unwrap())
}

fn missense(gene: &str, positions: &[i32]) -> Vec<Mutation> {
    positions.iter().enumerate().map(|(patient, &at)| Mutation::new(gene, patient, "missense").at(at)).collect()
}

#[test]
fn clusters_grow_to_the_midpoint_and_are_scored_from_their_peak() {
    let rows = [
        missense("A", &[7, 10, 10, 10, 14, 18, 18, 24, 300]),
        missense("SPREAD", &[1, 2, 3, 4, 5]),
        missense("RARE", &[9, 9, 9, 9]),
    ];
    let inputs = with_lengths(&rows.concat(), [("A", 400.0), ("SPREAD", 400.0), ("RARE", 400.0)]);
    let result = run("oncodriveclust", &inputs, json!({}));

    // Residue 14 is on the midpoint between the seeds 10 and 18, so both clusters have it.
    let clusters = ["start", "end", "peak", "mutations"].map(|name| numbers(result.get("clusters").unwrap(), name));
    assert_eq!(clusters, [[7.0, 14.0], [14.0, 18.0], [10.0, 18.0], [5.0, 3.0]]);
    let decay: f64 = "1.4142".parse().unwrap();
    let score = (5.0 + decay.powi(-3) + 2.0 * decay.powi(-4)) / 9.0;
    assert_close(by_gene(&result, "score")["A"], score, 1e-12);
    assert_close(by_gene(&result, "z")["A"], (score - 0.279) / 0.13, 1e-12);
    assert_eq!(ranking(&result), ["A", "SPREAD"]);
    assert!(by_gene(&result, "p")["SPREAD"].is_nan());
    // A gene without a cluster had its chance too, and so counts in the adjustment.
    assert_eq!(by_gene(&result, "p_calibrated")["SPREAD"], 1.0);
}

#[test]
fn the_silent_background_includes_genes_without_clusters() {
    let silent = |gene, positions: [i32; 5]| positions.map(|at| Mutation::new(gene, at, "silent").at(at)).to_vec();
    let rows = [missense("A", &[5; 5]), silent("A", [9; 5]), silent("B", [1, 20, 40, 60, 80])].concat();
    let result = run("oncodriveclust", &with_lengths(&rows, [("A", 99.0), ("B", 99.0)]), json!({"min_background": 2}));
    // The silent scores are 1 and 0, so a score of 1 is one deviation above the mean.
    assert_close(by_gene(&result, "p")["A"], 0.158_655_253_931_457, 1e-9);
}

#[test]
fn it_says_when_lengths_or_positions_are_missing() {
    assert!(declined("oncodriveclust", &mutations(&missense("A", &[5; 5])), json!({})).contains("lengths are missing"));
    let inputs = with_lengths(&vec![Mutation::new("A", 1, "missense"); 9], [("A", 99.0)]);
    assert!(declined("oncodriveclust", &inputs, json!({})).contains("protein position"));
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn it_matches_the_original_program() {
    let backgrounds = [
        ("BRCA", 5, 430.0, 0.031595, 0.122341),
        ("BRCA", 3, 1784.0, 0.026365, 0.126353),
        ("OV", 5, 23.0, 0.279, 0.13),
        ("OV", 3, 251.0, 0.006450, 0.061847),
        ("LAML", 5, 0.0, 0.279, 0.13),
        ("LAML", 3, 2.0, 0.279, 0.13),
    ];
    for (cohort, minimum, silent_genes, mean, sd) in backgrounds {
        let file = |name: &str| records(&format!("expected/oncodriveclust/{cohort}.firehose/{name}"));
        let mut rows = Vec::new();
        for (name, effect) in [("nonsyn.tsv.gz", "missense"), ("syn.tsv.gz", "silent")] {
            let new = |row: &Record| Mutation::new(row.text("symbol"), row.text("sample"), effect);
            rows.extend(file(name).iter().map(|row| new(row).at(row.number("position") as i32)));
        }
        let expected = file(&format!("results.m{minimum}.tsv"));
        let listed = expected.iter().map(|row| (row.text("GENE"), row.number("GENE_LEN")));
        let settings =
            json!({"min_mutations": minimum, "min_background": 1_000_000, "fixed_mean": mean, "fixed_sd": sd});
        let result = run("oncodriveclust", &with_lengths(&rows, listed), settings);

        assert_eq!(ranking(&result).len(), expected.len());
        let ([score, z, clustered], q) =
            (["score", "z", "clustered"].map(|name| by_gene(&result, name)), plain_q(&result));
        let mut worst = [0.0_f64; 2];
        for row in &expected {
            let gene = row.text("GENE");
            assert_close(q[gene], row.number("QVALUE"), 1e-2);
            if !q[gene].is_nan() {
                assert_eq!(clustered[gene], row.number("MUTS_IN_CLUST"), "{gene}");
                worst[0] = worst[0].max((score[gene] - row.number("GENE_SCORE")).abs());
                worst[1] = worst[1].max((z[gene] - row.number("ZSCORE")).abs());
            }
        }
        assert!(worst[0] < 1e-9 && worst[1] < 1e-3, "{worst:?}");

        // The original lists each gene that it has a length for, if the gene has three altering mutations. Which of
        // the others it knew is not on record, so our background has them all, and each adds from 0 to 1 to its sum.
        let (mut altering, widest) = (BTreeMap::<&str, usize>::new(), file("results.m3.tsv"));
        rows.iter().for_each(|row| *altering.entry(&row.gene).or_default() += usize::from(row.effect != "silent"));
        let others = altering.into_iter().filter(|&(_, count)| count < 3).map(|(gene, _)| (gene, 500.0));
        let lengths = others.chain(widest.iter().map(|row| (row.text("GENE"), row.number("GENE_LEN"))));
        let result = run("oncodriveclust", &with_lengths(&rows, lengths), json!({"min_mutations": minimum}));
        let own = background(&result);
        println!("{cohort}, minimum {minimum}: largest errors of score and z {worst:?}; background {own:?}");
        if silent_genes < 100.0 {
            assert_eq!((own["mean"], own["sd"]), (mean, sd));
        } else {
            let added = own["mean"] * own["silent_genes"] - mean * silent_genes;
            assert!((-1e-3..=own["silent_genes"] - silent_genes + 1e-3).contains(&added), "{added}");
        }
    }
}
