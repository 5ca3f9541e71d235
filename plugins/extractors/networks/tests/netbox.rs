use oncoprop_plugin::FEATURES;

use crate::support::*;

/// Two triangles and a bridge, with X outside and linked to both.
fn triangles() -> Job {
    let network = network(&edges("A-B A-C B-C C-D D-E D-F E-F X-A X-B X-F X-Y"));
    let altered = ["A", "B", "C", "D", "E", "F"].map(|gene| (gene, [0, 1]));
    Job::new("netbox").input("network", network).input("mutations", mutations(altered))
}

#[test]
fn both_ways_of_dividing_cut_the_bridge() {
    for clustering in ["betweenness", "greedy"] {
        let output = triangles().set("clustering", clustering).run();
        assert_eq!(Vec::from_iter(output.modules()), ["A,B,C", "D,E,F"]);
        assert_close(output.numbers("summary", "modularity")[0], 6.0 / 7.0 - 0.5, 1e-15);
    }
}

#[test]
fn a_large_graph_is_merged_greedily_with_a_warning() {
    let pairs = (0..240).flat_map(|a| (0..a).map(move |b| (a, b, 1.0)));
    let links: Vec<_> = pairs.filter(|&(a, b, _)| a / 40 == b / 40 || a == b + 40).collect();
    let altered = mutations((0..240).map(|i| (gene(i), [0, 1])));
    let output = Job::new("netbox").input("network", network(&named(&links))).input("mutations", altered).run();
    let blocks = (0..6).map(|block| Vec::from_iter((0..40).map(|i| gene(40 * block + i))).join(","));
    assert_eq!(output.modules(), blocks.collect());
    assert!(output.warnings[0].contains("betweenness is slow on 4880 edges"));
}

#[test]
fn each_reading_of_the_feature_counts_as_it_says() {
    let readings = [
        ("neighbours", [4, 4, 6, 6, 4, 4, 3, 0]),
        ("with-self", [6, 6, 8, 8, 6, 6, 3, 0]),
        ("offset", [4, 4, 5, 5, 4, 4, 4, 1]),
        ("best-module", [4, 4, 4, 4, 4, 4, 2, 0]),
    ];
    for (reading, links) in readings {
        assert_eq!(triangles().set("links", reading).run().numbers(FEATURES, "links"), links.map(f64::from));
    }
}

#[test]
fn a_linker_joins_genes_that_do_not_touch() {
    let mut links = edges("L-A L-B L-C L-G000 H-A H-B H-G000 H-G001 H-G002 H-G003 H-G004 H-G005 H-G006 H-G007");
    links.extend((0..14).map(|i| (gene(i), gene(i + 1), 1.0)));
    let altered = mutations(["A", "B", "C"].map(|gene| (gene, [0, 1])));
    let job = Job::new("netbox").input("network", network(&links)).input("mutations", altered);
    // Of the 1,140 ways to alter 3 of 20 genes, 4 hit L three times; 450 hit H twice and 120 three times.
    let output = job.run();
    assert_close(output.keyed("linkers", "q")["L"], 8.0 / 1140.0, 1e-16);
    assert_close(output.keyed("linkers", "p")["H"], 570.0 / 1140.0, 1e-15);
    assert_eq!(output.called(), ["A", "B", "C", "L"]);
    assert_eq!(output.numbers("modules", "linker"), [0.0, 0.0, 0.0, 1.0]);
    assert_close(job.clone().set("linker_test", "point").run().keyed("linkers", "p")["H"], 450.0 / 1140.0, 1e-15);

    let output = job.set("linker_q", 0).set("rounds", 5).run();
    assert!(output.called().is_empty() && output.numbers(FEATURES, "links").iter().all(|&links| links == 0.0));
    assert_eq!(output.warnings, ["netbox: there is no module, so its feature is 0 for every gene"]);
}

#[test]
fn the_frequency_rule_counts_patients_with_protein_changes() {
    // 2% of 350 patients are exactly 7.
    let mut rows: Vec<_> = (0..350).map(|patient| ("A".to_owned(), patient, "silent")).collect();
    for (gene, patients, effect) in
        [("B", 7, "splice"), ("C", 7, "inframe"), ("D", 6, "missense"), ("E", 9, "noncoding")]
    {
        rows.extend((0..2 * patients).map(|row| (gene.to_owned(), row / 2, effect)));
    }
    let job = Job::new("netbox").input("network", network(&edges("A-B B-C C-D B-E")));
    let job = job.input("mutations", mutations_with_effects(&rows));
    assert_eq!(job.run().called(), ["B", "C"]);
    job.set("min_patients", 8).assert_does_not_apply("no gene is mutated in 8 or more patients");
}

#[test]
fn data_that_cannot_be_joined_are_refused() {
    let job = |links| {
        Job::new("netbox").input("network", network(&edges(links))).input("mutations", mutations([("A", [0, 1])]))
    };
    job("B-C").assert_does_not_apply("the network has none of the 1 frequently mutated genes");
    job("A-A").assert_refused("`network` has no edge");
}

#[test]
fn the_significance_tests_depend_on_the_seed_only() {
    triangles().set("rounds", 50).assert_only_the_seed_matters();
}

/// Girvan and Newman's best modularity, with shortest paths counted by powers of the adjacency matrix.
fn slow_betweenness(genes: usize, edges: &[(usize, usize, f64)]) -> f64 {
    let (mut left, mut best) = (edges.to_vec(), f64::MIN);
    while !left.is_empty() {
        // The length and the number of the shortest paths between each pair.
        let mut shortest = vec![vec![None; genes]; genes];
        for (source, shortest) in shortest.iter_mut().enumerate() {
            let mut walks: Vec<_> = (0..genes).map(|gene| f64::from(gene == source)).collect();
            for length in 0..genes {
                (0..genes)
                    .filter(|&to| walks[to] > 0.0)
                    .for_each(|to| _ = shortest[to].get_or_insert((length, walks[to])));
                let mut next = vec![0.0; genes];
                left.iter().for_each(|&(a, b, _)| (next[a], next[b]) = (next[a] + walks[b], next[b] + walks[a]));
                walks = next;
            }
        }
        let labels: Vec<_> = shortest.iter().map(|row| row.iter().position(Option::is_some).unwrap()).collect();
        best = best.max(modularity(edges, &labels));
        let through = |&(a, b, _): &(usize, usize, f64)| {
            let share = |(s, t): (usize, usize)| {
                let (all, before, after) = (shortest[s][t]?, shortest[s][a]?, shortest[b][t]?);
                (before.0 + 1 + after.0 == all.0).then(|| before.1 * after.1 / all.1)
            };
            (0..genes * genes).filter_map(|pair| share((pair / genes, pair % genes))).sum::<f64>()
        };
        let scores: Vec<_> = left.iter().map(through).collect();
        let highest = scores.iter().copied().fold(0.0, f64::max);
        left.remove(scores.iter().position(|&score| score > highest - 1e-9).unwrap());
    }
    best
}

#[test]
fn betweenness_agrees_with_its_definition_on_random_graphs() {
    for seed in 0..20 {
        let links: Vec<_> =
            random_edges(16, 0.12, &mut random(seed)).into_iter().map(|(a, b, _)| (a, b, 1.0)).collect();
        let altered = mutations((0..16).map(|i| (gene(i), [0, 1])));
        let output = Job::new("netbox").input("network", network(&named(&links))).input("mutations", altered).run();
        assert_close(output.numbers("summary", "modularity")[0], slow_betweenness(16, &links), 1e-12);
    }
}
