//! Whether `q` means what it says: no calls without drivers, and few false ones beside them.

use std::collections::HashSet;

use oncoprop_plugin::{Tables, json};

use crate::passengers::{EVEN, Genome, Spreads, VARIED};
use crate::support::*;

/// The genes at q < 0.1, which is as lax as any method's default.
fn calls(result: &Tables) -> Vec<&str> {
    let q = by_gene(result, "q");
    ranking(result).into_iter().filter(|gene| q[gene] < 0.1).collect()
}

/// For each method, the trials in which it calls a gene, and those in which its uncalibrated `p` would.
fn failures(genome: &Genome, per_gene: f64, spreads: Spreads, trials: u64) -> [[u64; 2]; 5] {
    let mut failures = [[0; 2]; 5];
    for trial in 0..trials {
        let inputs = genome.with(&genome.passengers(per_gene, spreads, trial + per_gene.to_bits()));
        for (method, [calibrated, plain]) in TESTS.into_iter().zip(&mut failures) {
            let result = run(method, &inputs, json!({}));
            *calibrated += u64::from(!calls(&result).is_empty());
            *plain += u64::from(plain_q(&result).values().any(|&q| q < 0.1));
        }
    }
    println!("{per_gene} per gene, {spreads:?}, {trials} trials: {:?}", Vec::from_iter(TESTS.iter().zip(failures)));
    failures
}

fn check_nulls(genome: &Genome, cases: &[(f64, Spreads)], trials: u64) {
    let all: Vec<_> = cases.iter().map(|&(per_gene, spreads)| failures(genome, per_gene, spreads, trials)).collect();
    for (index, method) in TESTS.into_iter().enumerate().filter(|(_, method)| *method != "burden") {
        let [calibrated, plain] = [0, 1].map(|kind| all.iter().map(|case| case[index][kind]).sum::<u64>());
        let allowed = trials * cases.len() as u64 / 10;
        assert!(calibrated <= allowed, "{method} calls a gene in {calibrated} trials");
        assert!(plain > allowed, "these cohorts do not put {method} to the test");
    }
}

#[test]
fn made_up_passengers_are_called_in_a_tenth_of_the_cohorts_at_most() {
    check_nulls(&Genome::new(&simulated(0, 1), 600), &[(2.0, VARIED), (8.0, VARIED), (25.0, VARIED)], 10);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn passengers_in_real_proteins_are_called_in_a_tenth_of_the_cohorts_at_most() {
    let cases = [(20.0, VARIED), (5.0, VARIED), (5.0, EVEN), (0.5, VARIED)];
    check_nulls(&Genome::new(&real("gdc/GBM"), usize::MAX), &cases, 10);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn burden_seldom_calls_passengers_where_genes_differ_in_their_overall_rates() {
    let genome = Genome::new(&real("gdc/GBM"), usize::MAX);
    let spreads = Spreads { frameshift: 0.0, ..VARIED };
    let has_call = |per_gene: f64, trial: u64| {
        !calls(&run("burden", &genome.with(&genome.passengers(per_gene, spreads, trial)), json!({}))).is_empty()
    };
    let failures = [0.5, 5.0, 20.0].map(|per_gene| (0..10).filter(|&trial| has_call(per_gene, trial)).count());
    println!("burden: {failures:?}");
    // The last is a limit that the manual states.
    assert!(failures[0] + failures[1] <= 2);
}

#[test]
fn the_original_p_values_of_burden_and_simon_hold_where_genes_are_alike() {
    let genome = Genome::new(&simulated(0, 1), 3000);
    let inputs = genome.with(&genome.passengers(5.0, EVEN, 1));
    for (method, least) in [("burden", 0.005), ("simon", 0.025)] {
        let result = run(method, &inputs, json!({}));
        let share = by_gene(&result, "p").values().filter(|&&p| p < 0.05).count() as f64 / 3000.0;
        assert!((least..=0.06).contains(&share), "{method}: {share}");
    }
}

#[test]
fn planted_drivers_are_called_and_little_else() {
    let inputs = simulated(60, 1);
    for (method, fewest) in TESTS.into_iter().zip([10, 4, 3, 1, 8]) {
        let result = run(method, &inputs, json!({}));
        let (drivers, others): (Vec<_>, Vec<_>) =
            calls(&result).into_iter().partition(|gene| gene[1..].parse::<u32>().unwrap() < 60);
        assert!(drivers.len() >= fewest && 9 * others.len() <= drivers.len(), "{method}: {drivers:?}, {others:?}");
    }
}

#[test]
fn one_patient_makes_no_hotspot() {
    let genome = Genome::new(&simulated(0, 1), 600);
    let mut rows = genome.passengers(5.0, VARIED, 1);
    rows.extend((0..30).map(|patient| Mutation::new("G0", patient, "missense").at(50)));
    rows.extend((0..30).map(|i| Mutation::new("G1", 0, "missense").at(50 + i % 2)));
    let result = run("oncodriveclust", &genome.with(&rows), json!({}));
    assert_eq!(calls(&result), ["G0"]);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn the_calls_in_real_cohorts_are_mostly_cancer_genes() {
    let listed =
        ["census_2023.txt", "ncg7.txt"].map(|list| String::from_utf8(read_data(&format!("labels/{list}"))).unwrap());
    let listed: HashSet<&str> = listed.iter().flat_map(|list| list.lines()).collect();
    for cohort in ["firehose/HNSC", "firehose/LAML", "firehose/LUAD", "pancanatlas/BLCA", "pancanatlas/LGG"] {
        let inputs = real(cohort);
        for method in TESTS {
            let result = run(method, &inputs, json!({}));
            let calls = calls(&result);
            let others = Vec::from_iter(calls.iter().filter(|gene| !listed.contains(*gene)));
            println!("{cohort}, {method}: {} calls, and these are in no list: {others:?}", calls.len());
            assert!(calls.len() <= 80 && others.len() <= 1 + calls.len() / 4, "{cohort}, {method}");
        }
    }
}
