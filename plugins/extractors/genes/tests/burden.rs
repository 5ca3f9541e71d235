use oncoprop_plugin::{Tables, json};
use statrs::distribution::{Binomial, Discrete, DiscreteCDF, NegativeBinomial};

use crate::support::*;

const GENES: usize = 200;

fn silent_in(gene: usize) -> usize {
    [0, 0, 1, 0, 2, 7, 1, 0, 3, 1][gene % 10]
}

/// Equal genes with three missense mutations each, and a nonsense one in every fifth. `G1` has twelve nonsense ones.
fn rows() -> Vec<Mutation> {
    let mut rows = Vec::new();
    for gene in 0..GENES {
        let nonsense = if gene == 1 { 12 } else { usize::from(gene % 5 == 0) };
        let effects = [vec!["silent"; silent_in(gene)], vec!["missense"; 3], vec!["nonsense"; nonsense]].concat();
        rows.extend(effects.into_iter().zip(0..).map(|(effect, i)| Mutation::new(format!("G{gene}"), i, effect)));
    }
    rows
}

fn inputs(rows: &[Mutation]) -> Tables {
    mutations(rows).with("site_counts", equal_site_counts(GENES))
}

#[test]
fn equal_genes_give_the_closed_form() {
    let result = run("burden", &inputs(&rows()), json!({}));
    // Equal genes share the mean of the silent counts, which leaves the shape to a scan.
    let mean = 1.5;
    let likelihood = |shape: f64| -> f64 {
        let counts = NegativeBinomial::new(shape, shape / (shape + mean)).unwrap();
        (0..10).map(|gene| counts.ln_pmf(silent_in(gene) as u64)).sum()
    };
    let shape =
        (1..5000).map(|i| f64::from(i) / 1000.0).max_by(|&a, &b| likelihood(a).total_cmp(&likelihood(b))).unwrap();
    assert_close(background(&result)["shape"], shape, 2e-3);

    let (altering, nonsense) = (652.0, 52.0);
    for (gene, silent, count, truncating) in [("G1", 0.0, 15, 12), ("G5", 7.0, 4, 1)] {
        let expected = altering / GENES as f64 * (shape + silent) / (shape + mean);
        let counts = NegativeBinomial::new(shape + silent, (shape + silent) / (shape + silent + expected)).unwrap();
        let p_count: f64 = (count..1000).map(|n| counts.pmf(n)).sum();
        let product = p_count * Binomial::new(nonsense / altering, count).unwrap().sf(truncating - 1);
        assert_close(by_gene(&result, "p_count")[gene], p_count, 1e-2);
        assert_close(by_gene(&result, "p")[gene], product * (1.0 - product.ln()), 1e-2);
    }
    let plain = run("burden", &inputs(&rows()), json!({"truncating": false}));
    assert_eq!(by_gene(&plain, "p"), by_gene(&result, "p_count"));
}

#[test]
fn a_patient_counts_once_and_a_hypermutated_one_not_at_all() {
    let mut more = rows();
    more.push(Mutation::new("G1", 5, "missense"));
    more.extend((0..1000).map(|i| Mutation::new(format!("G{}", i % 7), "hyper", "nonsense")));
    let result = run("burden", &inputs(&more), json!({"hypermutated": 1000}));
    assert_eq!(texts(result.get("set_aside").unwrap(), "patient"), ["hyper"]);
    let (with, without) =
        (by_gene(&result, "p")["G1"], by_gene(&run("burden", &inputs(&rows()), json!({})), "p")["G1"]);
    assert_close(with, without, 1e-6);
    assert!(declined("burden", &inputs(&more), json!({"hypermutated": 1})).contains("every tumour"));
}

#[test]
fn it_works_without_silent_mutations_but_not_with_only_them() {
    let (silent, altering): (Vec<_>, Vec<_>) = rows().into_iter().partition(|row| row.effect == "silent");
    let result = run("burden", &inputs(&altering), json!({}));
    assert_close(by_gene(&result, "expected")["G7"], 3.26, 1e-6);
    assert!(ranking(&result)[0] == "G1" && by_gene(&result, "q")["G1"] < 1e-6);
    assert!(declined("burden", &inputs(&silent), json!({})).contains("protein-altering"));
}

#[test]
fn the_simulated_covariate_effects_are_recovered() {
    let result = run("burden", &simulated(0, 1), json!({"by_type": true}));
    let model = background(&result);
    // The simulated Hi-C compartment is made of the other two covariates, and takes a part of their effect.
    let effect = model["replication_time"] - model["expression_CCLE"] - 1.41 * model["HiC_compartment"];
    assert_close(effect, 0.26, 0.3);
    assert_close(model["rate_CG_TA_GpG"] / model["rate_AT_GC"], 12.0, 0.15);
}
