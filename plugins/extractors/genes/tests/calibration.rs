//! How many genes get small P-values when none is a driver.

use oncoprop_plugin::{Tables, Value, json};
use rand::distr::weighted::WeightedIndex;
use rand::{RngExt, SeedableRng};
use rand_distr::{LogNormal, Poisson};
use rand_pcg::Pcg64Mcg;

use crate::support::*;

/// The alleles, context and relative rate of each of [`TYPES`].
const CHANGES: [([&str; 3], f64); 9] = [
    (["A", "G", "AAA"], 1.0),
    (["A", "C", "AAA"], 0.3),
    (["T", "A", "ATA"], 0.5),
    (["C", "T", "ACA"], 2.5),
    (["G", "T", "AGA"], 1.5),
    (["C", "G", "ACA"], 1.0),
    (["G", "A", "CGA"], 20.0),
    (["C", "A", "ACG"], 2.0),
    (["C", "G", "ACG"], 1.5),
];

/// `reference` with about `per_gene` passengers in each gene, whose log rates have the standard deviation `spread`.
fn passengers(reference: &Tables, tumours: usize, per_gene: f64, spread: f64) -> Tables {
    let (sites, mut random) = (reference.get("site_counts").unwrap(), Pcg64Mcg::seed_from_u64(7));
    let mut classes = vec![("frameshift", [None; 3], 0.3, numbers(sites, "CDS_size"))];
    for (effect, column) in
        [("silent", "silent"), ("missense", "missense"), ("nonsense", "nonsense"), ("splice", "splicing")]
    {
        let class = |(kind, (bases, rate)): (_, ([_; 3], _))| {
            (effect, bases.map(Some), rate, numbers(sites, &format!("{kind}_{column}")))
        };
        classes.extend(TYPES.into_iter().zip(CHANGES).map(class));
    }
    let total: f64 = classes.iter().map(|(_, _, rate, sites)| rate * sites.iter().sum::<f64>()).sum();
    let loads = WeightedIndex::new((0..tumours).map(|_| random.sample(LogNormal::new(0.0, 0.9).unwrap()))).unwrap();
    let mut rows = Vec::new();
    for (index, gene) in texts(sites, "gene").into_iter().enumerate() {
        let factor: f64 = random.sample(LogNormal::new(-spread * spread / 2.0, spread).unwrap());
        for (effect, bases, rate, counts) in &classes {
            let mean = factor * rate * counts[index] * per_gene * sites.num_rows() as f64 / total;
            let count = Poisson::new(mean).map_or(0.0, |counts| random.sample(counts));
            let new = |_| Mutation { bases: *bases, ..Mutation::new(gene, random.sample(&loads), effect) };
            rows.extend((0..count as usize).map(new));
        }
    }
    replace(reference, "mutations", mutations(&rows).get("mutations").unwrap().clone())
}

/// The share of genes with P < 0.05, and how many have q < 0.1.
fn errors(case: &str, method: &str, inputs: &Tables, settings: Value) -> (f64, usize) {
    let result = run(method, inputs, settings.clone());
    let below = |column, level| by_gene(&result, column).values().filter(|&&value| value < level).count();
    let (share, calls) = (below("p", 0.05) as f64 / ranking(&result).len() as f64, below("q", 0.1));
    println!("{case}, {method} {settings}: {:.2} % at P < 0.05, {calls} at q < 0.1", 100.0 * share);
    (share, calls)
}

fn check_nulls(reference: &Tables, tumours: usize) {
    for per_gene in [0.5, 5.0, 20.0] {
        for spread in [0.0, 0.6] {
            let inputs = passengers(reference, tumours, per_gene, spread);
            let case = format!("{per_gene} per gene, spread {spread}");
            for settings in [json!({}), json!({"truncating": false}), json!({"by_type": true})] {
                let (share, calls) = errors(&case, "burden", &inputs, settings);
                assert!(share <= 0.06 && calls <= 3);
            }
            // These mutations name no residues. Simon's model has one rate for all genes.
            let (share, calls) = errors(&case, "simon", &inputs, json!({"blosum": false}));
            if spread == 0.0 {
                assert!((0.025..=0.06).contains(&share) && calls <= 3, "{case}");
            } else if per_gene < 1.0 {
                // With so few mutations the rates' differences hardly show.
                assert!((0.025..=0.06).contains(&share), "{case}");
            } else {
                // It takes the faster genes for drivers, which shows that these cases do put `burden` to the test.
                assert!((0.08..=0.25).contains(&share) && calls >= 50, "{case}");
            }
        }
    }
}

#[test]
fn the_demo_cohort_without_drivers() {
    for seed in 1..=3 {
        let inputs = simulated(0, seed);
        for method in ["burden", "simon"] {
            assert!(errors("demo", method, &inputs, json!({})).0 <= 0.06);
        }
    }
}

#[test]
fn made_up_genes_with_equal_and_with_varied_rates() {
    check_nulls(&simulated(0, 1), 300);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn real_genes_with_equal_and_with_varied_rates() {
    check_nulls(&real("gdc/GBM"), 1000);
}
