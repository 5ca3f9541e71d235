use oncoprop_plugin::{FEATURES, Labels};

use crate::support::*;

/// The genes below `seeds` are drivers, and the others are hidden.
fn labels(genes: usize, seeds: usize) -> Labels {
    let names: Vec<String> = (0..genes).map(gene).collect();
    Labels::new(names.iter().enumerate().map(|(i, name)| (&**name, (i < seeds).then_some(true))))
}

#[test]
fn it_agrees_with_sums_over_a_matrix() {
    const GENES: usize = 30;
    let (edges, mut w) = (random_edges(GENES, 0.3, &mut random(1)), [[0.0; GENES]; GENES]);
    edges.iter().for_each(|&(a, b, weight)| (w[a][b], w[b][a]) = (weight, weight));
    let sum = |term: &dyn Fn(usize) -> f64| (0..GENES).map(term).sum::<f64>();
    let link = |i: usize, j: usize| w[i][j] / (1.0 + sum(&|k| f64::from(w[i][k] * w[j][k] > 0.0))).sqrt();
    let strengths: Vec<f64> = (0..GENES).map(|i| sum(&|j| link(i, j))).collect();
    let direct: Vec<f64> = (0..GENES).map(|i| (0..5).map(|seed| link(i, seed)).sum()).collect();
    let damping = 0.3 * sum(&|i| strengths[i]) / GENES as f64;
    let indirect: Vec<f64> = (0..GENES).map(|i| sum(&|j| link(i, j) * direct[j] / (strengths[j] + damping))).collect();

    // The last gene is outside the network.
    let output = Job::new("reach").input("network", network(&named(&edges))).labels(labels(GENES + 1, 5)).run();
    for (name, expected) in [("direct", direct), ("indirect", indirect)] {
        let (found, mean) = (output.numbers(FEATURES, name), sum(&|i| expected[i]) / GENES as f64);
        (0..GENES).for_each(|i| assert_close(found[i], expected[i] / mean, 1e-12));
        assert_eq!(found[GENES], 0.0);
    }
}

#[test]
fn a_partner_of_several_drivers_leads_the_members_of_a_complex_that_fill_the_top_of_fln() {
    // Drivers 0 to 2 lie in a complex with genes 10 to 209. Drivers 3 to 5 have only gene 6 in common.
    let complex: Vec<usize> = (0..3).chain(10..210).collect();
    let inside = complex.iter().flat_map(|&a| complex.iter().filter(move |&&b| a < b).map(move |&b| (a, b, 1.0)));
    let edges = network(&named(&Vec::from_iter(inside.chain((3..6).map(|driver| (driver, 6, 1.0))))));
    let rivals = |method, input, column| {
        let output = Job::new(method).input(input, edges.clone()).labels(labels(210, 6)).run();
        let values = output.numbers(FEATURES, column);
        values[10..].iter().filter(|&&value| value >= values[6]).count()
    };
    assert_eq!((rivals("fln", "functional_network", "linkage"), rivals("reach", "network", "direct")), (200, 0));
}

#[test]
fn without_a_driver_in_the_network_nothing_is_reached() {
    let edges = network(&named(&[(1, 2, 1.0)]));
    let output = Job::new("reach").input("network", edges).labels(labels(3, 1)).run();
    assert_eq!(["direct", "indirect"].map(|name| output.numbers(FEATURES, name)), [[0.0; 3]; 2]);
}
