//! Cohorts whose genes have a known chance in each patient.

use oncoprop_base::RecordBatch;
use oncoprop_base::table::{self, of_texts};
use oncoprop_contrasts::{Difference, Pair, Tumours, differences, pairs};
use oncoprop_genome::Cohort;
use oncoprop_stats::hypergeometric_tail;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

struct Study {
    cohort: Cohort,
    patients: RecordBatch,
    panels: RecordBatch,
}

#[derive(Clone, Default)]
struct Patient {
    group: &'static str,
    /// `small` has only the gene A, and `large` has B too.
    panel: &'static str,
    load: usize,
    genes: Vec<&'static str>,
    /// Whether those genes have indels, and the other mutations are substitutions.
    has_indels: bool,
}

impl Study {
    fn new(all: &[Patient]) -> Self {
        let genes = |own: &Patient| [vec!["OTHER"; own.load], own.genes.clone()].concat();
        let rows =
            Vec::from_iter((0..all.len()).flat_map(|it| genes(&all[it]).into_iter().map(move |gene| (gene, it))));
        let effect =
            |&(gene, it): &(&str, usize)| if gene != "OTHER" && all[it].has_indels { "frameshift" } else { "missense" };
        let mutations = table::new([
            ("gene", of_texts(rows.iter().map(|row| row.0))),
            ("patient", of_texts(rows.iter().map(|row| row.1.to_string()))),
            ("effect", of_texts(rows.iter().map(effect))),
        ]);
        let patients = table::new([
            ("patient", of_texts((0..all.len()).map(|it| it.to_string()))),
            ("group", of_texts(all.iter().map(|it| it.group))),
            ("panel", of_texts(all.iter().map(|it| it.panel))),
        ]);
        let panels =
            table::new([("panel", of_texts(["small", "large", "large"])), ("gene", of_texts(["A", "A", "B"]))]);
        Self {
            cohort: Cohort::read(&mutations.unwrap()).unwrap(),
            patients: patients.unwrap(),
            panels: panels.unwrap(),
        }
    }

    fn tumours(&self) -> Tumours<'_> {
        Tumours::read(&self.cohort, &self.patients, Some(&self.panels)).unwrap()
    }
}

/// `count` patients, of whom the first `mutated` have the gene B.
fn group(count: usize, load: usize, mutated: usize) -> Vec<Patient> {
    (0..count).map(|it| Patient { load, genes: vec!["B"; usize::from(it < mutated)], ..Patient::default() }).collect()
}

/// B in the first group against the second. As a passenger it would have this share of the mutations.
fn compare(groups: [Vec<Patient>; 2], share: f64) -> Option<Difference> {
    let studies = groups.each_ref().map(|own| Study::new(own));
    let tumours = studies.each_ref().map(Study::tumours);
    let expected =
        |own: &[Patient]| share * own.iter().filter(|it| it.panel != "small").map(|it| it.load).sum::<usize>() as f64;
    let group = |(place, name): (usize, _)| differences::Group {
        name,
        tumours: &tumours[place],
        expected: vec![expected(&groups[place])],
    };
    let groups = Vec::from_iter(["first", "second"].into_iter().enumerate().map(group));
    differences::test(&["B"], &groups, 0.1).into_iter().find(|row| row.group == "first")
}

#[test]
fn with_equal_loads_and_no_passengers_it_is_fishers_test() {
    let found = compare([group(100, 50, 30), group(200, 50, 20)], 1e-8).unwrap();
    assert!((found.p / hypergeometric_tail(30, 100, 50, 300) - 1.0).abs() < 0.05, "{found:?}");
    assert!((found.odds_ratio / (30.0 / 70.0 * 9.0) - 1.0).abs() < 0.03 && found.called);
    assert!(1.0 < found.interval[0] && found.interval[0] < found.odds_ratio && found.odds_ratio < found.interval[1]);
}

#[test]
fn a_load_explains_a_long_passenger_but_not_a_driver() {
    // 1 - exp(-0.002 × load) of the patients, which a plain Fisher test finds far apart.
    assert!(hypergeometric_tail(165, 500, 203, 1000) < 1e-20);
    let passenger = compare([group(500, 200, 165), group(500, 40, 38)], 0.002).unwrap();
    assert!(passenger.p > 0.5 && passenger.odds_ratio == 1.0, "{passenger:?}");
    assert!(compare([group(500, 200, 165), group(500, 40, 38)], 1e-5).unwrap().called);
    // A driver that is as common in both gains nothing from a low load.
    assert!(compare([group(500, 40, 150), group(500, 200, 150)], 1e-5).unwrap().p > 0.4);
}

#[test]
fn only_the_patients_in_whom_a_gene_was_sequenced_count() {
    let on = |panel, own: Vec<Patient>| Vec::from_iter(own.into_iter().map(|it| Patient { panel, ..it }));
    let mixed = [on("large", group(50, 5, 15)), on("small", group(400, 5, 0))].concat();
    let found = compare([on("large", group(200, 5, 60)), mixed], 1e-4).unwrap();
    assert!(found.sequenced == [200, 50] && found.p > 0.4, "{found:?}");
    assert_eq!(compare([on("large", group(200, 5, 60)), on("small", group(200, 5, 0))], 1e-4), None);
}

#[test]
fn a_group_without_indel_calls_is_compared_by_substitutions() {
    let with_indels = |mut own: Vec<Patient>, count| {
        own[..count].iter_mut().for_each(|it| it.has_indels = true);
        own
    };
    let lacking = compare([with_indels(group(200, 20, 80), 70), group(200, 20, 10)], 1e-5).unwrap();
    assert!(lacking.patients == [10, 10] && !lacking.called, "{lacking:?}");
    let both = compare([with_indels(group(200, 20, 80), 70), with_indels(group(200, 20, 20), 20)], 1e-5).unwrap();
    assert!(both.patients == [80, 20] && both.called, "{both:?}");
}

const GENES: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];

/// The called pairs among 600 patients of very different loads.
fn called(seed: u64, mutate: impl Fn(&mut Patient, &mut Pcg64Mcg)) -> Vec<Pair> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let patient = |place: usize| {
        let load = random.random_range(2.0_f64..5.5).exp() as usize;
        let mut own = Patient { group: ["one", "two"][place % 2], load, ..Patient::default() };
        mutate(&mut own, &mut random);
        own
    };
    let study = Study::new(&Vec::from_iter((0..600).map(patient)));
    pairs::test(&GENES, &study.tumours(), 0.1, seed).into_iter().filter(|pair| pair.called).collect()
}

#[test]
fn loads_groups_and_richer_tumours_make_no_pairs() {
    type Chance = fn(usize, &Patient, f64) -> f64;
    let chances: [Chance; 4] = [
        |_, _, _| 0.25,
        |gene, own, _| if gene < 4 { own.load as f64 / 300.0 } else { 0.25 },
        |gene, own, _| if (gene < 4) == (own.group == "one") { 0.4 } else { 0.02 },
        |_, _, richness| 0.05 + 0.4 * richness,
    ];
    for (kind, chance) in chances.into_iter().enumerate() {
        let mutate = |own: &mut Patient, random: &mut Pcg64Mcg| {
            let richness = random.random();
            own.genes =
                (0..8).filter(|&gene| random.random_bool(chance(gene, own, richness))).map(|it| GENES[it]).collect();
        };
        let wrong = (0..20).filter(|&seed| !called(seed, mutate).is_empty()).count();
        assert!(wrong <= 4, "{wrong} of 20 cohorts of kind {kind} have a pair");
    }
}

#[test]
fn tumours_that_a_maf_lacks_for_want_of_mutations_make_no_pairs() {
    for listed in [0, 1, 100] {
        let mut random = Pcg64Mcg::seed_from_u64(3);
        let genes = |_| GENES[..4].iter().copied().filter(|_| random.random_bool(0.2)).collect();
        let drawn = (0..3000).map(genes).map(|genes| Patient { genes, ..Patient::default() });
        let seen = drawn.filter(|it| !it.genes.is_empty()).chain(vec![Patient::default(); listed]);
        let study = Study::new(&Vec::from_iter(seen));
        let found = pairs::test(&GENES, &study.tumours(), 0.1, 1);
        // 3,000 × 0.2 × 0.2 have both.
        assert!(
            found.len() == 6 && found.iter().all(|it| !it.called && (it.expected - 120.0).abs() < 20.0),
            "{found:?}"
        );
    }
}

#[test]
fn planted_pairs_are_found_even_where_every_tumour_has_one_driver() {
    let planted = called(1, |own, random| {
        own.genes = GENES[4..].iter().copied().filter(|_| random.random_bool(0.2)).collect();
        own.genes.extend([&["A"][..], &["B"], &[]][random.random_range(0..3)]);
        own.genes.extend(["C", "D"].into_iter().filter({
            let is_prone = random.random_bool(0.25);
            move |_| is_prone
        }));
    });
    let has = |found: &[Pair], genes: [&str; 2], is_exclusive| {
        found
            .iter()
            .any(|it| genes.iter().all(|gene| it.genes.contains(&gene.to_string())) && it.is_exclusive == is_exclusive)
    };
    assert!(has(&planted, ["A", "B"], true) && has(&planted, ["C", "D"], false), "{planted:?}");
    let lone = called(2, |own, random| own.genes = vec![if random.random_bool(0.8) { "A" } else { "B" }]);
    assert!(has(&lone, ["A", "B"], true) && lone[0].both == 0 && (lone[0].expected - 96.0).abs() < 15.0, "{lone:?}");
}
