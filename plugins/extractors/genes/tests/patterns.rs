//! `patterns`, `traits` and `homology`.

use std::collections::BTreeMap;

use oncoprop_plugin::{FEATURES, Tables, json, table};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::passengers::{Genome, VARIED};
use crate::support::*;

fn roles(result: &Tables) -> BTreeMap<&str, &str> {
    let roles = table::texts(result.get(FEATURES).unwrap(), "role").unwrap();
    ranking(result).into_iter().zip(roles).filter_map(|(gene, role)| Some((gene, role?))).collect()
}

/// A hundred genes with the same passengers in two tumour types. G0 also has a hotspot, in the first type alone, and G1
/// truncations.
fn cohort() -> Tables {
    let effects = ["silent", "silent", "silent", "nonsense"].into_iter().chain(["missense"; 6]).cycle();
    let passengers = |gene| {
        (0..20).zip(effects.clone()).map(move |(i, effect)| Mutation::new(format!("G{gene}"), i, effect).at(i + 1))
    };
    let mut rows: Vec<Mutation> = (0..100).flat_map(passengers).collect();
    rows.extend((0..10).map(|patient| Mutation::new("G0", patient, "missense").at(200)));
    rows.extend((0..20).map(|patient| Mutation::new("G1", patient, "nonsense")));
    let plain = mutations(&rows).0.remove(0).1;
    let types =
        ("cohort", table::of_texts(rows.iter().map(|row| if row.patient.len() == 1 { "first" } else { "second" })));
    let columns = plain.schema_ref().fields().iter().map(|field| &**field.name()).zip(plain.columns().iter().cloned());
    Tables::default().with("mutations", table::new(columns.chain([types])).unwrap())
}

#[test]
fn planted_patterns_give_their_roles_and_closed_forms() {
    for inputs in [cohort(), cohort().with("site_counts", equal_site_counts(100))] {
        let result = run("patterns", &inputs, json!({}));
        assert_eq!(roles(&result), BTreeMap::from([("G0", "oncogene"), ("G1", "suppressor")]));
        assert_close(by_gene(&result, "hotspot")["G0"], 11.0_f64.ln(), 1e-12);
        assert_close(by_gene(&result, "recurrent_share")["G0"], 10.5 / 32.0, 1e-12);
        // The G-test of 22 truncations among 40, where the cohort has 220 among 2,030.
        let share: f64 = 220.0 / 2030.0;
        let g = 2.0 * (22.0 * (22.0 / 40.0 / share).ln() + 18.0 * (18.0 / 40.0 / (1.0 - share)).ln());
        assert_close(by_gene(&result, "truncating_excess")["G1"], g.sqrt().ln_1p(), 0.01);
        let excess = by_gene(&result, "type_excess");
        assert!(excess.iter().all(|(&gene, &z)| (z > 0.5) == (gene == "G0")), "{excess:?}");
    }
}

#[test]
fn a_suppressor_is_known_beside_a_hotspot_and_from_few_mutations() {
    let genome = Genome::new(&simulated(0, 1), 3000);
    let mut rows = genome.passengers(0.3, VARIED, 1);
    let mut plant = |gene: &str, hotspot: i32, scattered: i32, truncating: i32| {
        let missense = (0..hotspot).map(|_| 50).chain((0..scattered).map(|i| 3 + 5 * i)).map(|at| ("missense", at));
        let all = missense.chain((0..truncating).map(|i| (["nonsense", "frameshift"][i as usize % 2], 2 + 7 * i)));
        rows.extend(all.zip(0..).map(|((effect, at), patient)| Mutation::new(gene, patient, effect).at(at)));
    };
    // Under a fifth of the first gene's mutations truncate, and no pattern of the second is significant by itself.
    plant("G0", 28, 14, 10);
    plant("G1", 0, 11, 6);
    plant("G2", 28, 4, 0);
    let result = run("patterns", &genome.with(&rows), json!({}));
    assert_eq!(roles(&result), BTreeMap::from([("G0", "suppressor"), ("G1", "suppressor"), ("G2", "oncogene")]));
}

#[test]
fn a_cohort_without_drivers_has_no_roles_and_one_type_has_no_excess() {
    let result = run("patterns", &simulated(0, 1), json!({}));
    assert!(roles(&result).is_empty() && by_gene(&result, "type_excess").values().all(|z| z.is_nan()));
}

#[test]
fn traits_come_from_whichever_tables_there_are() {
    let texts = |text| table::of_texts([text]);
    let proteins = table::new([("gene", texts("G1")), ("sequence", texts("MKVLAAGI")), ("disorder", texts("1-2"))]);
    let inputs = Tables::default().with("site_counts", equal_site_counts(2)).with("proteins", proteins.unwrap());
    let result = run("traits", &inputs, json!({}));
    let value = |name| by_gene(&result, name)["G1"];
    assert_eq!(
        [value("length"), value("gc"), value("cpg"), value("disorder")],
        [900_f64.ln(), 2.0 / 3.0, 1.0 / 3.0, 0.25]
    );
    assert!(value("expression").is_nan() && by_gene(&result, "disorder")["G0"].is_nan());
}

#[test]
fn proteins_that_share_a_domain_are_related_and_a_common_repeat_is_ignored() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let mut stretch = |length| {
        (0..length).map(|_| char::from(*b"ACDEFGHIKLMNPQRSTV".choose(&mut random).unwrap())).collect::<String>()
    };
    let (domain, repeat) = (stretch(25), stretch(30));
    // W and Y fence the shared stretches, so that no word across their ends is shared.
    let sequence = |gene: usize| match gene {
        0 => format!("{}W{domain}W{}", stretch(73), stretch(100)),
        1 => format!("{}Y{domain}Y{}", stretch(3), stretch(20)),
        _ => format!("{}{repeat}", stretch(100)),
    };
    let sequences: Vec<String> = (0..100).map(sequence).collect();
    let genes = table::of_texts((0..100).map(|gene| format!("G{gene}")));
    let proteins = table::new([("gene", genes), ("sequence", table::of_texts(sequences))]).unwrap();
    let result = run("homology", &Tables::default().with("proteins", proteins), json!({ "least_words": 6 }));
    let network = result.get("network").unwrap();
    assert_eq!((texts(network, "gene_a"), texts(network, "gene_b")), (vec!["G0"], vec!["G1"]));
    assert_close(numbers(network, "weight")[0], 0.2_f64.sqrt(), 1e-12);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn well_known_genes_get_their_roles_with_and_without_a_reference() {
    let cohorts = [
        ("gdc/BRCA", "PIK3CA AKT1", "TP53 CDH1 MAP3K1 PTEN"),
        ("firehose/LAML", "IDH1 IDH2 NRAS FLT3", "DNMT3A TP53 TET2 RUNX1"),
        ("firehose/LGG", "IDH1 PIK3CA", "TP53 ATRX CIC"),
        ("firehose/HNSC", "PIK3CA HRAS NFE2L2", "TP53 CDKN2A FAT1 NOTCH1"),
        ("firehose/LUAD", "KRAS EGFR", "TP53 STK11 KEAP1"),
    ];
    for (cohort, oncogenes, suppressors) in cohorts {
        let whole = real(cohort);
        let bare = Tables::default().with("mutations", whole.get("mutations").unwrap().clone());
        for inputs in [whole, bare] {
            let result = run("patterns", &inputs, json!({}));
            let roles = roles(&result);
            let having = |role| Vec::from_iter(roles.keys().copied().filter(|gene| roles[gene] == role));
            println!("{cohort}: oncogenes {:?}, suppressors {:?}", having("oncogene"), having("suppressor"));
            for (role, genes) in [("oncogene", oncogenes), ("suppressor", suppressors)] {
                genes.split(' ').for_each(|gene| assert_eq!(roles.get(gene), Some(&role), "{cohort} {gene}"));
            }
            assert!(!roles.contains_key("TTN") && !roles.contains_key("MUC16") && roles.len() < 100);
        }
    }
}
