use oncoprop_plugin::FEATURES;
use rand::RngExt;

use crate::support::*;

/// A ring of 30, in which G000 has the two strongest of the four genes with a value below 1 as neighbours.
fn ring() -> Job {
    let links = named(&random_edges(30, 0.0, &mut random(0)));
    let scores = p_values(&[(gene(1), 0.01), (gene(29), 0.02), (gene(10), 0.02), (gene(0), 0.02), (gene(5), 1.0)]);
    let job = Job::new("netsig").input("network", network(&links)).input("scores", scores);
    job.set("adjust", false).set("draw_neighbours", false)
}

#[test]
fn the_statistic_is_fishers_over_the_neighbours() {
    let output = ring().run();
    assert_close(output.keyed(FEATURES, "statistic")["G000"], -2.0 * 0.0002_f64.ln(), 1e-9);
    assert_eq!(["statistic", "p", "draws"].map(|column| output.keyed(FEATURES, column)["G004"]), [0.0, 1.0, 0.0]);
    // All four adjust to 0.02 · 5 / 4.
    assert_close(ring().set("adjust", true).run().keyed(FEATURES, "statistic")["G000"], -4.0 * 0.025_f64.ln(), 1e-9);
    let strict = ring().set("min_neighbours", 2).run();
    assert_eq!(strict.numbers(FEATURES, "p").iter().filter(|&&p| p < 1.0).count(), 1);
}

#[test]
fn the_null_takes_only_the_genes_that_it_may() {
    let output = ring().run();
    assert_eq!(["p", "draws"].map(|column| output.keyed(FEATURES, column)["G000"]), [1.0 / 10_001.0, 10_000.0]);
    assert_eq!(output.keyed(FEATURES, "draws")["G009"], 1002.0);
    // G009 has one strong neighbour, which a pair reaches if it has any strong gene: of 27 genes 3, or of 29 genes 4.
    let cases = [
        (ring(), 1.0 - (24.0 * 23.0) / (27.0 * 26.0)),
        (ring().set("draw_neighbours", true), 1.0 - (25.0 * 24.0) / (29.0 * 28.0)),
        (ring().set("tail", "lower"), (24.0 * 23.0 + 2.0 * 2.0 * 24.0) / (27.0 * 26.0)),
    ];
    for (job, exact) in cases {
        assert_close(job.run().keyed(FEATURES, "p")["G009"], exact, sampling_error(exact, 1000.0));
    }
}

#[test]
fn neighbours_give_way_to_genes_of_their_degree() {
    // Each of 25 strong hubs has three leaves.
    let links: Edges = (0..75).map(|leaf| (format!("HUB{}", leaf / 3), gene(leaf), 1.0)).collect();
    let scores = p_values(&Vec::from_iter((0..25).map(|hub| (format!("HUB{hub}"), 0.001))));
    let job = Job::new("netsig").input("network", network(&links)).input("scores", scores);
    assert_eq!(job.run().keyed(FEATURES, "p")["G000"], 1.0);
    let exact = 25.0 / 99.0;
    assert_close(
        job.set("match_degree", false).run().keyed(FEATURES, "p")["G000"],
        exact,
        sampling_error(exact, 1000.0),
    );
}

#[test]
fn bins_of_any_width_are_drawn_evenly_and_without_repeats() {
    for genes in [32, 33, 70, 192, 193, 300] {
        // Every third gene is strong, and the hub's ten neighbours have four of those.
        let mut links = named(&random_edges(genes - 1, 0.0, &mut random(0)));
        links.extend((0..10).map(|i| ("HUB".to_owned(), gene(i), 1.0)));
        let strong = Vec::from_iter((0..genes - 1).step_by(3).map(|i| (gene(i), 0.1)));
        let job = Job::new("netsig").input("network", network(&links)).input("scores", p_values(&strong));
        let exact = oncoprop_stats::hypergeometric_tail(4, 10, strong.len(), genes - 1);
        let output = job.set("match_degree", false).run();
        assert_close(output.keyed(FEATURES, "p")["HUB"], exact, sampling_error(exact, 1000.0));
    }
}

#[test]
fn a_draw_that_needs_every_other_gene_ends() {
    let job = Job::new("netsig").input("network", network(&edges("A-B A-C A-D A-E B-C")));
    assert_eq!(job.input("scores", p_values(&[("B", 0.0), ("D", 0.3)])).run().keyed(FEATURES, "p")["A"], 1.0);
}

#[test]
fn random_scores_give_uniform_p_values() {
    let mut random = random(3);
    let links = named(&random_edges(600, 0.005, &mut random));
    let scores = p_values(&Vec::from_iter((0..600).map(|i| (gene(i), random.random()))));
    let job = Job::new("netsig").input("network", network(&links)).input("scores", scores).set("adjust", false);
    let job = job.set("draws", 200);
    let p = job.run().numbers(FEATURES, "p");
    for level in [0.05, 0.5] {
        assert_close(p.iter().filter(|&&p| p < level).count() as f64 / 600.0, level, sampling_error(level, 600.0));
    }
    job.assert_only_the_seed_matters();
}

#[test]
fn unsuitable_scores_are_refused() {
    let job = Job::new("netsig").input("network", network(&edges("A-B")));
    job.clone().input("scores", significance(&[("A", 0.1)])).assert_does_not_apply("it needs P-values");
    job.input("scores", p_values(&[("C", 0.1)])).assert_does_not_apply("the network has none of the scored genes");
}
