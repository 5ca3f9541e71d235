use oncoprop_plugin::{Tables, json};

use crate::support::*;

const GENES: usize = 2000;

/// Tumours `0` to `19` have 10 silent mutations each and tumours `20` to `39` have 100. `G0` to `G9` are left free.
fn inputs(extra: &[Mutation]) -> Tables {
    let silent = (0..40).flat_map(|patient| vec![patient; if patient < 20 { 10 } else { 100 }]);
    let new = |(i, patient)| Mutation::new(format!("G{}", 10 + i % (GENES - 10)), patient, "silent");
    let rows: Vec<_> = silent.enumerate().map(new).chain(extra.iter().cloned()).collect();
    mutations(&rows).with("site_counts", equal_site_counts(GENES))
}

#[test]
fn severity_and_a_quiet_tumour_add_weight() {
    let missense = |gene, from, to| Mutation::new(gene, 0, "missense").replacing(from, to);
    let extra = [
        Mutation::new("G0", 0, "nonsense"),
        missense("G1", "G", "V"),
        missense("G2", "I", "V"),
        Mutation::new("G3", 30, "missense").replacing("I", "V"),
    ];
    let result = run("simon", &inputs(&extra), json!({}));
    assert_eq!(ranking(&result)[..4], ["G0", "G1", "G2", "G3"]);
    assert_eq!(by_gene(&result, "p")["G4"], 1.0);
    let alike = run("simon", &inputs(&extra), json!({"blosum": false}));
    assert_eq!(by_gene(&alike, "p")["G1"], by_gene(&alike, "p")["G2"]);
}

#[test]
fn the_p_value_matches_an_enumeration_of_the_tumours() {
    let extra: Vec<_> = [0, 1, 2, 30].map(|patient| Mutation::new("G0", patient, "missense")).into();
    let result = run("simon", &inputs(&extra), json!({"blosum": false}));
    let means = numbers(result.get("tumours").unwrap(), "posterior_mean");
    let (quiet, busy) = means.iter().fold((f64::MAX, 0.0_f64), |(low, high), &mean| (low.min(mean), high.max(mean)));

    // A gene has 230 altering changes, 20 of them nonsense, for the 70 silent ones of each of the genes.
    let chance = |mean: f64, changes: f64| 1.0 - (-mean * changes / 70.0 / GENES as f64).exp();
    let observed = -3.0 * chance(quiet, 230.0).ln() - chance(busy, 230.0).ln();
    assert_close(by_gene(&result, "score")["G0"], observed, 0.02);
    // Each way to have so many missense and nonsense mutations among 20 like tumours, with its score and its chance.
    let outcomes = |mean: f64| {
        let (any, nonsense) = (chance(mean, 230.0), chance(mean, 20.0));
        let pairs = (0..9_u64).flat_map(|a| (0..9_u64).map(move |b| (a, b)));
        pairs.map(move |(a, b)| {
            let ways = statrs::function::factorial::multinomial(20, &[a, b, 20 - a - b]);
            let (a, b) = (a as f64, b as f64);
            let chance = ways * (any - nonsense).powf(a) * nonsense.powf(b) * (1.0 - any).powf(20.0 - a - b);
            (-a * any.ln() - b * nonsense.ln(), chance)
        })
    };
    let both = outcomes(quiet).flat_map(|a| outcomes(busy).map(move |b| (a.0 + b.0, a.1 * b.1)));
    let exact: f64 = both.filter(|&(score, _)| score >= observed - 1e-9).map(|(_, chance)| chance).sum();
    let p = by_gene(&result, "p")["G0"];
    assert!(p >= exact && p < 2.0 * exact, "{p} against {exact}");
}

#[test]
fn it_needs_silent_mutations() {
    let inputs = mutations(&[Mutation::new("G0", 1, "missense")]).with("site_counts", equal_site_counts(5));
    assert!(declined("simon", &inputs, json!({})).contains("needs silent mutations"));
}
