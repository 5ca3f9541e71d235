use oncoprop_plugin::{FEATURES, Labels};

use crate::support::*;

fn job(method: &'static str, links: &str, seeds: &str, others: &str) -> Job {
    let labels = seeds.split(' ').map(|gene| (gene, Some(true)));
    let labels = labels.chain(others.split(' ').zip([None, Some(false)].into_iter().cycle()));
    Job::new(method).input("functional_network", network(&edges(links))).labels(Labels::new(labels))
}

const LINKS: &str = "S-T:1 S-A:0.75 S-B:0.25 T-B:0.25 T-C:0.5 A-X:0.5 B-X:0.25 C-Y:1";

#[test]
fn fln_gives_the_listed_genes_their_mean_weight_to_the_top_list() {
    let job = job("fln", LINKS, "S T", "X Y A ABSENT").set("top", 2);
    let output = job.run();
    // B and C tie, and B comes first by name.
    assert_eq!(output.keyed("top", "seed_linkage"), [("A", 0.75), ("B", 0.5)].into());
    assert_eq!(output.texts(FEATURES, "gene"), ["S", "T", "X", "Y", "A", "ABSENT"]);
    assert_eq!(output.numbers(FEATURES, "linkage"), [0.5, 0.125, 0.375, 0.0, 0.0, 0.0]);
    assert_eq!(output.called(), ["A"]);

    assert_eq!(job.clone().set("mean", "linked").run().numbers(FEATURES, "linkage"), [0.5, 0.25, 0.375, 0.0, 0.0, 0.0]);
    assert_eq!(job.clone().set("rank_by", "count").run().texts("top", "gene"), ["B", "A"]);
    assert_eq!(job.clone().set("seeds_in_top", true).run().texts("top", "gene"), ["S", "T"]);
    assert_eq!(job.set("top", 100).run().texts("top", "gene"), ["A", "B", "C"]);
}

#[test]
fn no_seed_in_the_network_gives_zeros_and_a_warning() {
    for method in ["fln", "flnp"] {
        let output = job(method, LINKS, "ABSENT", "A X").run();
        assert_eq!(output.numbers(FEATURES, "linkage"), [0.0; 3]);
        assert!(output.warnings[0].contains("1 seeds, 0 of them in the functional network"));
    }
}

#[test]
fn flnp_keeps_modules_with_enough_seeds_and_strong_edges() {
    let output = job("flnp", "S-T S-A T-A U-B U-C B-C A-B:0.2 T-W:0.1 A-X:0.75", "S T U", "X W A B").run();
    assert_eq!(Vec::from_iter(output.modules()), ["A,S,T"]);
    assert_eq!([output.keyed(FEATURES, "linkage")["X"], output.numbers("summary", "edges")[0]], [0.25, 7.0]);
}

/// Tries every merger at every step.
fn slow_merging(genes: usize, edges: &[(usize, usize, f64)]) -> f64 {
    let mut labels: Vec<_> = (0..genes).collect();
    loop {
        let merge = |&(a, b, _): &(usize, usize, f64)| {
            let merged: Vec<_> =
                labels.iter().map(|&label| if label == labels[b] { labels[a] } else { label }).collect();
            (modularity(edges, &merged), merged)
        };
        let (best, merged) = edges.iter().map(merge).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        if best <= modularity(edges, &labels) {
            return best;
        }
        labels = merged;
    }
}

#[test]
fn greedy_merging_agrees_with_its_definition_on_random_graphs() {
    let genes: Vec<_> = (0..24).map(gene).collect();
    for seed in 0..20 {
        let links = random_edges(genes.len(), 0.015 * seed as f64, &mut random(seed));
        let labels = Labels::new(genes.iter().map(|gene| (&**gene, Some(true))));
        let output = Job::new("flnp").input("functional_network", network(&named(&links))).labels(labels).run();
        assert_close(output.numbers("summary", "modularity")[0], slow_merging(genes.len(), &links), 1e-12);
    }
}
