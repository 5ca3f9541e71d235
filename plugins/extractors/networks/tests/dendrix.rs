use oncoprop_plugin::FEATURES;
use rand::RngExt;

use crate::support::*;

fn job(mutations: oncoprop_plugin::RecordBatch) -> Job {
    Job::new("dendrix").input("network", network(&edges("A-X B-X B-Y"))).input("mutations", mutations).all_genes()
}

#[test]
fn the_search_finds_all_that_brute_force_does() {
    for seed in 0..30 {
        let (mut random, patients) = (random(seed), [9, 70][seed as usize % 2]);
        let mut row = |i: usize| (0..patients).filter(|&p| p == i % 9 || random.random_bool(0.04 * i as f64)).collect();
        let rows: Vec<Vec<usize>> = (0..11).map(&mut row).collect();
        let output = job(mutations(rows.iter().enumerate().map(|(i, row)| (gene(i), row.clone()))));
        let output = output.set("min_size", 1).set("max_size", 5).run();

        let mut expected = std::collections::BTreeMap::new();
        for size in 1..=5 {
            let sets = (0_u32..1 << 11).filter(|set| set.count_ones() == size);
            let sets: Vec<Vec<usize>> = sets.map(|set| (0..11).filter(|i| set >> i & 1 == 1).collect()).collect();
            let weight = |set: &Vec<usize>| {
                let hits = |patient| set.iter().filter(|&&gene| rows[gene].contains(&patient)).count() as i32;
                (0..patients).map(hits).filter(|&hits| hits > 0).map(|hits| 2 - hits).sum::<i32>()
            };
            let best = sets.iter().map(weight).max().unwrap();
            let name = |set: &Vec<usize>| set.iter().map(|&i| gene(i)).collect::<Vec<_>>().join(",");
            expected.extend(sets.iter().filter(|set| weight(set) == best).map(|set| (name(set), f64::from(best))));
        }
        assert_eq!(output.keyed("sets", "weight"), expected.iter().map(|(set, &weight)| (&**set, weight)).collect());
    }
}

#[test]
fn members_outside_the_network_are_called() {
    let job = job(mutations([("A", 0..3), ("B", 0..2), ("Z", 3..6)])).set("max_size", 2);
    let output = job.run();
    assert_eq!(output.called(), ["A", "Z"]);
    assert_eq!(output.keyed(FEATURES, "links"), [("A", 0.0), ("B", 0.0), ("X", 1.0), ("Y", 0.0), ("Z", 0.0)].into());
    assert_eq!(job.set("links", "with-self").run().keyed(FEATURES, "links")["Z"], 2.0);
}

#[test]
fn endless_ties_are_cut_off_with_a_warning() {
    let output = job(mutations((0..300).map(|i| (gene(i), [i])))).set("min_size", 4).run();
    assert_eq!(output.numbers("sets", "weight"), [4.0; 1000]);
    assert!(output.warnings[0].contains("1000 or more sets of 4 genes tie"));
}

#[test]
fn the_permutation_test_gives_the_chance_of_no_overlap() {
    let job = job(mutations([("A", 0..3), ("B", 3..6)])).set("permutations", 4000);
    // One of the 20 ways to place B's three patients avoids A's.
    assert_close(job.run().numbers("sets", "p")[0], 0.05, sampling_error(0.05, 4000.0));
    job.assert_only_the_seed_matters();
}

#[test]
fn too_few_genes_are_refused() {
    job(mutations([("A", 0..3)])).assert_does_not_apply("a set needs 2 genes, and only 1 passed");
    job(mutations([("A", 0..3)])).set("min_size", 5).assert_refused("above `max_size`");
    job(mutations_with_effects(&[("A".into(), 0, "silent")]))
        .assert_does_not_apply("none of the mutations alters a protein");
}

#[test]
fn a_gene_that_some_patients_panel_lacks_excludes_nothing() {
    use oncoprop_plugin::table::{self, of_texts};
    let cohort = mutations([("A", 0..3), ("B", 2..4), ("Z", 3..6)]);
    let names = Vec::from_iter(table::texts(&cohort, "patient").unwrap().iter().flatten().map(String::from));
    let panel = |name: &String| if *name == names[0] { "small" } else { "large" };
    let patients = table::new([("patient", of_texts(&names)), ("panel", of_texts(names.iter().map(panel)))]).unwrap();
    let panels = [("panel", ["small", "small", "large", "large", "large"]), ("gene", ["A", "B", "A", "B", "Z"])];
    let panels = table::new(panels.map(|(name, cells)| (name, of_texts(cells)))).unwrap();
    let job = job(cohort).input("patients", patients).input("panels", panels).set("max_size", 2);
    assert_eq!(job.run().called(), ["A", "B"]);
}
