//! The original tools' results, and for MEMo, FLN and FLNP those of a separate implementation.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_inputs::{Source, Table};
use oncoprop_plugin::{FEATURES, Labels, RecordBatch};

use crate::support::*;

/// A file's cells, with names exactly as the tools saw them.
fn rows(path: &str, header_lines: usize) -> Vec<Vec<String>> {
    let folder = std::env::var("ONCOPROP_DATA").expect("ONCOPROP_DATA names the data folder");
    let mut table = Table::open_without_header(&Source::open(format!("{folder}/{path}")).unwrap(), None).unwrap();
    let next = || Some(table.next_row().unwrap()?.cells().map(String::from).collect());
    std::iter::from_fn(next).skip(header_lines).collect()
}

fn list(path: &str) -> Vec<String> {
    rows(path, 0).concat()
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

fn hin() -> RecordBatch {
    network(&rows("networks/hin.sif.gz", 0).iter().map(|row| (row[0].clone(), row[2].clone(), 1.0)).collect())
}

/// The listed genes of a Dendrix matrix.
fn matrix(name: &str, genes: &[String]) -> RecordBatch {
    let patients = rows(&format!("expected/dendrix/{name}"), 0);
    let has = |gene| (0..patients.len()).filter(|&i| patients[i].contains(gene)).collect::<Vec<_>>();
    mutations(genes.iter().map(|gene| (gene, has(gene))))
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn netbox_matches_netboxr() {
    let altered = mutations(list("expected/netbox_gbm/altered_genes.txt").into_iter().map(|gene| (gene, [0, 1])));
    let job = Job::new("netbox").input("network", hin()).input("mutations", altered);
    let (output, point) = (job.clone().set("rounds", 1000).run(), job.set("linker_test", "point").run());
    let tests = [
        (&output, "tool-outputs/netboxr/neighborList.txt", 1, [4, 6]),
        (&point, "expected/netbox_gbm/linker_tests.derived.tsv", 0, [5, 6]),
    ];
    for (output, path, gene, columns) in tests {
        for (name, column) in ["p", "q"].into_iter().zip(columns) {
            let found = output.keyed("linkers", name);
            let errors = rows(path, 1).into_iter().map(|row| (found[&*row[gene]] / number(&row[column]) - 1.0).abs());
            let worst = errors.fold(0.0, f64::max);
            println!("netbox {name} against {path}: relative error {worst:.1e}");
            assert!(found.len() == 892 && worst < 1e-12);
        }
    }
    assert_eq!(output.modules(), rows("expected/netbox_gbm/modules.tsv", 1).iter().map(|row| row[2].clone()).collect());
    let summary = |column| output.numbers("summary", column)[0];
    assert_eq!(["altered", "linkers", "genes", "edges"].map(summary), [274.0, 6.0, 72.0, 152.0]);
    assert_close(summary("modularity"), 0.519217451524, 1e-12);
    println!("netbox null: {:?}", ["null_modularity", "null_sd", "z", "p_genes", "p_edges"].map(summary));
    assert_close(summary("null_modularity"), 0.296, 0.01);
    assert_close(summary("null_sd"), 0.058, 0.01);

    let (mut links, expected) = (output.keyed(FEATURES, "links"), rows("expected/netbox_gbm/feature.derived.tsv", 1));
    links.retain(|_, links| *links > 0.0);
    assert_eq!(links, expected.iter().map(|row| (&*row[0], number(&row[3]))).collect());
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn dendrix_reaches_the_tools_weights_with_every_optimal_set() {
    let cohorts = [
        ("gbm", "GBM_mutationsAndCN.txt", "GBM_mutationsAndCN.genes.txt"),
        ("lung", "Lung_mutations.txt", "Lung_mutations.genes.txt"),
        ("brca", "BRCA.m2", "BRCA.glst"),
    ];
    let (best, network) = (rows("expected/dendrix/best_sets.tsv", 1), hin());
    for (cohort, events, genes) in cohorts {
        let events = matrix(events, &list(&format!("expected/dendrix/{genes}")));
        let output = Job::new("dendrix").input("network", network.clone()).input("mutations", events).all_genes().run();
        let best = best.iter().filter(|row| row[0] == cohort);
        let expected = best.flat_map(|row| row[4].split(';').map(|set| (set, number(&row[5]))));
        assert_eq!(output.keyed("sets", "weight"), expected.collect());
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn memo_matches_the_derived_modules() {
    let genes = list("expected/memo_gbm/candidate_genes.txt");
    let output = Job::new("memo")
        .input("network", hin())
        .input("mutations", matrix("GBM_mutationsAndCN.txt", &genes))
        .input("significance", significance(&Vec::from_iter(genes.iter().map(|gene| (gene, 0.0)))))
        .run();
    let expected = |name| rows(&format!("expected/memo_gbm/{name}.derived.tsv"), 1);
    let jaccard: Vec<_> = expected("similar_pairs").iter().map(|row| number(&row[2])).collect();
    assert_eq!(output.numbers("pairs", "jaccard"), jaccard);
    let cliques = output.texts("cliques", "genes").into_iter().zip(output.texts("cliques", "pruned"));
    let cliques: BTreeSet<_> = cliques.map(|(all, pruned)| vec![all.to_owned(), pruned.to_owned()]).collect();
    assert_eq!(cliques, expected("cliques").into_iter().collect());

    let modules = expected("modules");
    assert_eq!(output.keyed("modules", "covered"), modules.iter().map(|row| (&*row[0], number(&row[1]))).collect());
    for row in &modules {
        let found = |column| output.keyed("modules", column)[&*row[0]];
        assert_close(found("null_mean"), number(&row[2]), 0.15);
        // Both sides are random, and an adjusted value also inherits the error of the raw one.
        assert_close(found("p"), number(&row[3]), sampling_error(number(&row[3]), 5000.0));
        // Further out it jumps: two coarse nulls here have tails of 0.13, and chance decides which is the lower.
        if number(&row[3]) < 0.05 {
            assert_close(found("p_adjusted"), number(&row[4]), sampling_error(number(&row[4]), 1000.0));
        }
        assert_eq!(found("called") == 1.0, number(&row[4]) < 0.05, "{}", row[0]);
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn fln_and_flnp_match_the_derived_features() {
    let links = rows("networks/humannet.tsv.gz", 1);
    let links = network(&links.iter().map(|row| (row[0].clone(), row[1].clone(), number(&row[2]))).collect());
    let (seeds, features) = (list("expected/fln/seeds.txt"), rows("expected/fln/features.derived.tsv.gz", 1));
    let labels = Labels::new(features.iter().map(|row| (&*row[0], Some(seeds.contains(&row[0])))));
    let run = |method| Job::new(method).input("functional_network", links.clone()).labels(labels.clone()).run();
    let (fln, flnp) = (run("fln"), run("flnp"));
    for (output, column) in [(&fln, 1), (&flnp, 2)] {
        let found = output.numbers(FEATURES, "linkage");
        features.iter().zip(found).for_each(|(row, found)| assert_close(found, number(&row[column]), 1e-8));
    }
    let top = rows("expected/fln/top100.derived.tsv", 1);
    assert_eq!(fln.texts("top", "gene"), top.iter().map(|row| &row[1]).collect::<Vec<_>>());
    assert_eq!(
        flnp.modules(),
        rows("expected/fln/flnp_modules.derived.tsv", 1).iter().map(|row| row[2].clone()).collect()
    );
    assert_eq!(["genes", "edges"].map(|column| flnp.numbers("summary", column)[0]), [215.0, 3428.0]);
    assert_close(flnp.numbers("summary", "modularity")[0], 0.311749, 1e-6);
}

fn spearman(pairs: &[[f64; 2]]) -> f64 {
    let centred_ranks = |side: usize| {
        let mut sorted: Vec<_> = pairs.iter().map(|pair| pair[side]).collect();
        sorted.sort_by(f64::total_cmp);
        let rank = |x: f64| (sorted.partition_point(|&y| y < x) + sorted.partition_point(|&y| y <= x)) as f64;
        pairs.iter().map(|pair| rank(pair[side]) - pairs.len() as f64).collect::<Vec<_>>()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (a, b) = (centred_ranks(0), centred_ranks(1));
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn netsig_matches_the_original_with_and_without_neighbours_in_the_null() {
    let links =
        rows("expected/netsig/network.tsv.gz", 1).iter().map(|row| (row[0].clone(), row[1].clone(), 1.0)).collect();
    let q: BTreeMap<_, _> =
        rows("expected/netsig/pvals.txt", 0).iter().map(|row| (row[0].clone(), number(&row[3]))).collect();
    let job = Job::new("netsig").input("network", network(&links)).input("scores", p_values(&Vec::from_iter(q)));
    let runs = [("deep_j1_J1_i10000_f0_g01", true, 90.0), ("strict_j1_J1_i10000_f0_g11", false, 533.0)];
    for (run, draw_neighbours, passing) in runs {
        let output = job.clone().set("adjust", false).set("draw_neighbours", draw_neighbours).run();
        let (statistic, p) = (output.keyed(FEATURES, "statistic"), output.keyed(FEATURES, "p"));
        let expected = rows(&format!("expected/netsig/{run}_P3_r0_m1.txt"), 0);
        assert_eq!(p.len(), expected.len());
        expected.iter().for_each(|row| assert_close(statistic[&*row[0]], number(&row[1]), 1e-5 * number(&row[1])));

        let pairs: Vec<_> = expected.iter().map(|row| [p[&*row[0]], number(&row[2])]).collect();
        let near = pairs.iter().filter(|[a, b]| (a - b).abs() <= sampling_error((a + b) / 2.0, 500.0)).count();
        let found = output.numbers(FEATURES, "q").iter().filter(|&&q| q <= 0.1).count();
        let correlation = spearman(&pairs);
        println!("netsig {run}: Spearman {correlation:.4}, {near} within sampling error, {found} pass at 10%");
        assert!(correlation > 0.99 && near as f64 > 0.99 * pairs.len() as f64);
        assert_close(found as f64, passing, 0.25 * passing);
    }
}
