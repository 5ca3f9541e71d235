//! The test on cohorts whose drivers and artefacts are planted.

use oncoprop_base::table::{self, of_texts};
use oncoprop_genome::{Cohort, Coverage, Effect, Mutation, Reads, Word};
use oncoprop_selection::calls::{Calls, Evidence};
use oncoprop_selection::{Elsewhere, Finding, Gene, Missense, Protein, Role, Serial, Tested, least_frequency};
use rand::distr::weighted::WeightedIndex;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, LogNormal};
use rand_pcg::Pcg64;

const GENES: usize = 3000;
const PASSENGERS: [f64; 6] = [0.25, 0.64, 0.045, 0.02, 0.039, 0.006];
const SUPPRESSOR: [f64; 6] = [0.0, 0.3, 0.3, 0.1, 0.3, 0.0];

struct Study {
    names: Vec<String>,
    cohort: Cohort,
    random: Pcg64,
}

fn length(gene: usize) -> usize {
    200 + 20 * (gene % 60)
}

impl Study {
    /// Rates vary between genes and between tumours.
    fn passengers(patients: usize, seed: u64) -> Self {
        let names = (0..GENES).map(|gene| format!("G{gene:04}")).collect();
        let mut study = Self { names, cohort: Cohort::default(), random: Pcg64::seed_from_u64(seed) };
        let spread = LogNormal::new(0.0, 0.5).unwrap();
        let rates: Vec<f64> = (0..GENES).map(|gene| length(gene) as f64 * spread.sample(&mut study.random)).collect();
        let genes = WeightedIndex::new(rates).unwrap();
        for patient in 0..patients {
            study.cohort.patients.push(format!("P{patient}"));
            for _ in 0..(20.0 * spread.sample(&mut study.random)) as usize {
                let gene = genes.sample(&mut study.random);
                study.anywhere(gene, patient, PASSENGERS);
            }
        }
        study
    }

    fn anywhere(&mut self, gene: usize, patient: usize, shares: [f64; 6]) {
        let effect = Effect::CLASSES[WeightedIndex::new(shares).unwrap().sample(&mut self.random)];
        let residue = self.random.random_range(1..=length(gene));
        self.add(gene, patient, effect, residue);
    }

    fn add(&mut self, gene: usize, patient: usize, effect: Effect, residue: usize) {
        let own = self.cohort.genes.entry(self.names[gene].clone()).or_default();
        own.push(Mutation {
            patient,
            effect,
            change: None,
            chromosome: Word::default(),
            position: Some(3 * residue as u32),
            reference: Word::default(),
            alternate: Word::default(),
            protein_position: Some(residue),
            residue: Some(b'K'),
            new_residue: None,
            sift: None,
            polyphen: None,
            reads: Reads::default(),
        });
        if own.iter().rev().nth(1).is_some_and(|before| before.patient > patient) {
            own.sort_by_key(|mutation| mutation.patient);
        }
    }

    fn suppressor(&mut self, gene: usize, patients: impl IntoIterator<Item = usize>) {
        patients.into_iter().for_each(|patient| self.anywhere(gene, patient, SUPPRESSOR));
    }

    fn site(&mut self, gene: usize, effect: Effect, patients: impl IntoIterator<Item = usize>) {
        patients.into_iter().for_each(|patient| self.add(gene, patient, effect, 12));
    }

    fn genes(&self) -> Vec<Gene<'_>> {
        let protein = |gene| Protein::of(&b"ARNDCQEGHILKMFPSTWYV".repeat(length(gene) / 20)).unwrap();
        let gene = |(index, name)| Gene { name, protein: protein(index), place: None, elsewhere: Elsewhere::default() };
        self.names.iter().map(String::as_str).enumerate().map(gene).collect()
    }

    fn test_of<'a>(&self, genes: Vec<Gene<'a>>) -> oncoprop_base::Result<Tested<'a>> {
        oncoprop_selection::test(&self.cohort, &Coverage::whole(&self.cohort), genes, &Serial)
    }

    fn test(&self) -> Tested<'_> {
        self.test_of(self.genes()).unwrap()
    }

    fn calls(&self) -> Vec<usize> {
        let tested = self.test();
        let calls = calls(&tested.genes);
        let called = tested.genes.iter().zip(calls.called).filter(|it| it.1);
        called.map(|(gene, _)| gene.gene[1..].parse().unwrap()).collect()
    }
}

fn calls(genes: &[Finding]) -> Calls {
    let log_factors: Vec<f64> = genes.iter().map(|gene| gene.log_factor).collect();
    Calls::without_prior(Evidence { log_factors: &log_factors, frequencies: &[] }, 0.1)
}

#[test]
fn few_calls_are_false_and_most_drivers_are_found() {
    let (mut rate, mut found) = (0.0, 0);
    for seed in 0..12 {
        let patients = [20, 100, 400][seed as usize % 3];
        let mut study = Study::passengers(patients, seed);
        (0..10).for_each(|gene| study.suppressor(gene, (gene..patients).step_by(4 + gene)));
        let calls = study.calls();
        rate += calls.iter().filter(|&&gene| gene >= 10).count() as f64 / calls.len().max(1) as f64 / 12.0;
        found += calls.iter().filter(|&&gene| gene < 10).count();
    }
    assert!(rate <= 0.1 && found >= 75, "a rate of {rate}, with {found} of 120 found");
}

#[test]
fn a_passenger_has_a_high_factor_far_less_often_than_its_inverse() {
    for (patients, seed) in [(30, 1), (600, 2)] {
        let study = Study::passengers(patients, seed);
        let genes = study.test().genes;
        for factor in [10.0_f64, 100.0, 1000.0] {
            let above = genes.iter().filter(|gene| gene.log_factor > factor.ln()).count();
            assert!(above as f64 <= GENES as f64 / factor / 4.0, "{above} above {factor} with {patients} patients");
        }
        let total = |of: fn(&Finding) -> [f64; 6]| genes.iter().flat_map(of).sum::<f64>();
        assert!((total(|gene| gene.expected) / total(|gene| gene.observed) - 1.0).abs() < 0.05);
    }
}

#[test]
fn roles_hotspots_and_counts_are_those_planted() {
    let mut study = Study::passengers(100, 3);
    study.cohort.genes.retain(|gene, _| gene.as_str() > "G0001");
    study.suppressor(0, 0..25);
    study.site(1, Effect::Missense, 30..50);
    study.add(1, 30, Effect::Silent, 99);
    let genes = study.test().genes;
    assert_eq!((genes[0].role, genes[1].role), (Some(Role::Suppressor), Some(Role::Oncogene)));
    let hotspot = genes[1].hotspot.as_ref().unwrap();
    assert_eq!((hotspot.name.as_str(), hotspot.patients, genes[1].patients), ("K12", 20, 20));
    assert_eq!(genes[1].observed, [1.0, 20.0, 0.0, 0.0, 0.0, 0.0]);
    assert!(1.0 < genes[1].excess.low && genes[1].excess.low < genes[1].excess.ratio);
}

#[test]
fn the_more_patients_a_hotspot_has_the_stronger_its_evidence() {
    let mut study = Study::passengers(500, 12);
    let sizes = [20, 60, 150, 400];
    for (step, patients) in sizes.into_iter().enumerate() {
        study.cohort.genes.remove(&study.names[60 * step]);
        study.site(60 * step, Effect::Missense, 0..patients);
    }
    let genes = study.test().genes;
    let factors = [0, 60, 120, 180].map(|gene| genes[gene].log_factor);
    assert!(factors.is_sorted() && factors[3] > 50.0, "{factors:?}");
}

#[test]
fn a_new_hotspot_in_a_quarter_of_a_small_clean_cohort_is_called() {
    let mut study = Study::passengers(80, 13);
    (0..3).for_each(|gene| study.site(gene, Effect::Missense, 20 * gene..20 * gene + 20));
    // Frameshifts recur more readily by accident, so theirs needs more patients.
    study.site(3, Effect::Frameshift, 45..80);
    assert_eq!(study.calls(), [0, 1, 2, 3]);
}

#[test]
fn a_gene_whose_silent_calls_are_lost_is_no_driver() {
    let mut study = Study::passengers(0, 14);
    study.cohort.patients = (0..1000).map(|patient| format!("P{patient}")).collect();
    for gene in 0..GENES {
        (0..length(gene) / 10).for_each(|step| study.anywhere(gene, 7 * step + gene % 7, PASSENGERS));
    }
    for gene in (59..GENES).step_by(600) {
        study.cohort.genes.get_mut(&study.names[gene]).unwrap().retain(|it| it.effect.alters());
    }
    let genes = study.test().genes;
    assert!((59..GENES).step_by(600).all(|gene| genes[gene].log_factor < 0.0 && genes[gene].excess.low < 1.0));
}

#[test]
fn it_needs_neither_silent_calls_nor_protein_changes_nor_positions() {
    let strips: [fn(&mut Mutation) -> bool; 3] =
        [|it| it.effect.alters(), |it| it.protein_position.take().is_some(), |it| it.position.take().is_some()];
    for strip in strips {
        let mut study = Study::passengers(100, 4);
        study.suppressor(0, 0..15);
        study.site(1, Effect::Missense, 30..55);
        study.cohort.genes.values_mut().for_each(|own| own.retain_mut(strip));
        assert_eq!(study.calls(), [0, 1]);
        // With neither, only the counts are left.
        study.cohort.genes.values_mut().flatten().for_each(|it| (it.position, it.protein_position) = (None, None));
        assert_eq!(study.calls(), [0, 1]);
    }
}

#[test]
fn where_many_sites_recur_one_proves_less_and_none_is_called() {
    let mut study = Study::passengers(200, 5);
    study.suppressor(0, 0..30);
    study.site(1, Effect::Missense, 0..20);
    let when_clean = study.test().genes[1].log_factor;
    for gene in 2..150 {
        study.site(gene, [Effect::Frameshift, Effect::Silent, Effect::Missense][gene % 3], gene..gene + 2 + gene % 19);
    }
    let when_noisy = study.test().genes[1].log_factor;
    assert!(when_noisy < when_clean - 2.0, "{when_noisy} against {when_clean}");
    assert_eq!(study.calls(), [0]);
}

#[test]
fn mutations_of_hypermutated_tumours_and_of_few_reads_count_for_less() {
    let mut study = Study::passengers(100, 6);
    for gene in 0..2 * GENES {
        study.anywhere(gene % GENES, gene % 7, PASSENGERS);
    }
    // Three genes of one length, each stopped in five patients.
    for (gene, first) in [(0, 50), (60, 0), (120, 50)] {
        study.cohort.genes.remove(&study.names[gene]);
        (0..5).for_each(|step| study.add(gene, first + step, Effect::Nonsense, 10 + step));
    }
    for (gene, own) in &mut study.cohort.genes {
        let alternate = Some(if gene == "G0120" { 4 } else { 40 });
        own.iter_mut().for_each(|it| it.reads = Reads { reference: None, alternate, depth: Some(100) });
    }
    let factors = study.test().genes;
    assert!([60, 120].iter().all(|&gene| factors[gene].log_factor < factors[0].log_factor - 3.0));
}

#[test]
fn a_site_that_recurs_elsewhere_counts_only_in_a_gene_that_is_selected_there() {
    let mut study = Study::passengers(100, 7);
    for gene in [0, 60, 120] {
        study.cohort.genes.remove(&study.names[gene]);
        study.site(gene, Effect::Missense, 0..2);
    }
    let (mut genes, missense) = (study.genes(), Missense { positions: &[36], residues: &[12], patients: &[40] });
    genes[0].elsewhere = Elsewhere { selected: 1.0, missense, ..Elsewhere::default() };
    genes[120].elsewhere = Elsewhere { missense, ..Elsewhere::default() };
    let genes = study.test_of(genes).unwrap().genes;
    let [hotspot, unseen, artefact] = [0, 60, 120].map(|gene| genes[gene].log_factor);
    assert!(hotspot > unseen + 2.0 && artefact < unseen - 1.0, "{hotspot} {unseen} {artefact}");
}

#[test]
fn a_panels_genes_are_not_called_for_being_sequenced_in_more_patients() {
    let (mut study, exomes) = (Study::passengers(1000, 8), 100);
    study.suppressor(0, 50..150);
    for (_, own) in study.cohort.genes.iter_mut().filter(|(gene, _)| gene.as_str() >= "G0150") {
        own.retain(|mutation| mutation.patient < exomes);
    }
    let panel = of_texts((0..1000).map(|patient| if patient < exomes { "" } else { "small" }));
    let patients = table::new([("patient", of_texts(&study.cohort.patients)), ("panel", panel)]).unwrap();
    let panels = table::new([("panel", of_texts(["small"; 150])), ("gene", of_texts(&study.names[..150]))]).unwrap();
    let coverage = Coverage::read(&study.cohort, Some(&patients), Some(&panels)).unwrap();
    let genes = oncoprop_selection::test(&study.cohort, &coverage, study.genes(), &Serial).unwrap().genes;
    let called = calls(&genes).called;
    assert_eq!(Vec::from_iter((0..GENES).filter(|&gene| called[gene])), [0]);
    assert_eq!([0, 149, 150].map(|gene| genes[gene].sequenced), [1000, 1000, exomes]);
    let ratio = |genes: &[Finding]| {
        genes.iter().map(|it| it.observed[1]).sum::<f64>() / genes.iter().map(|it| it.expected[1]).sum::<f64>()
    };
    assert!([&genes[1..150], &genes[150..]].map(ratio).iter().all(|ratio| (ratio - 1.0).abs() < 0.1));
}

/// Each sequenced gene's expected mutations of some classes. The first 150 genes drive other cancers.
fn expected_on_panel(study: &Study, sequenced: &[&String], classes: &[usize]) -> Vec<(String, f64)> {
    let names = &study.cohort.patients;
    let patients = table::new([("patient", of_texts(names)), ("panel", of_texts(vec!["own"; names.len()]))]).unwrap();
    let panels = [("panel", of_texts(vec!["own"; sequenced.len()])), ("gene", of_texts(sequenced.iter().copied()))];
    let coverage = Coverage::read(&study.cohort, Some(&patients), Some(&table::new(panels).unwrap())).unwrap();
    let mut genes = study.genes();
    genes[..150].iter_mut().for_each(|gene| gene.elsewhere.selected = 1.0);
    let found = oncoprop_selection::test(&study.cohort, &coverage, genes, &Serial).unwrap().genes;
    found.iter().map(|it| (it.gene.to_owned(), classes.iter().map(|&class| it.expected[class]).sum())).collect()
}

#[test]
fn a_panels_weak_drivers_and_unseen_genes_hardly_raise_its_passenger_rates() {
    let total = |genes: Vec<(String, f64)>| genes.iter().map(|it| it.1).sum::<f64>();
    let mut study = Study::passengers(1000, 12);
    let names = study.names.clone();
    let (panel, truncating) = (Vec::from_iter(&names[..300]), [2, 3, 4]);
    study.cohort.genes.retain(|gene, _| panel.contains(&gene));
    let before = total(expected_on_panel(&study, &panel, &truncating));
    // They nearly double the truncations.
    (0..150).for_each(|gene| study.suppressor(gene, [gene, gene + 500]));
    let after = total(expected_on_panel(&study, &panel, &truncating));
    assert!(after < 1.25 * before, "{after} against {before}");

    let mut small = Study::passengers(80, 13);
    small.cohort.genes.retain(|gene, _| names[..400].contains(gene));
    let seen = Vec::from_iter(names[..400].iter().filter(|gene| !small.cohort.of(gene).is_empty()));
    let mut given = expected_on_panel(&small, &Vec::from_iter(&names[..400]), &[1]);
    given.retain(|(gene, _)| seen.contains(&gene));
    let ratio = total(expected_on_panel(&small, &seen, &[1])) / total(given);
    assert!(2 * seen.len() < 400 && (0.7..1.35).contains(&ratio), "{ratio} from {} genes", seen.len());
}

#[test]
fn a_large_panel_has_no_false_calls_and_one_that_fills_the_residues_is_refused() {
    assert_eq!(panel(3000).calls(), [0]);
    let full = panel(20_000);
    let refusal = full.test_of(full.genes()).err().unwrap();
    assert!(refusal.to_string().starts_with("the cohort is so large"), "{refusal}");
}

/// Sixty genes, of which the first drives.
fn panel(patients: usize) -> Study {
    let mut study = Study::passengers(0, 10);
    study.names.truncate(60);
    let spread = LogNormal::new(0.0, 0.4).unwrap();
    let genes = WeightedIndex::new((0..60).map(|gene| length(gene) as f64 * spread.sample(&mut study.random))).unwrap();
    for patient in 0..patients {
        study.cohort.patients.push(format!("P{patient}"));
        for _ in 0..6 {
            let gene = genes.sample(&mut study.random);
            study.anywhere(gene, patient, PASSENGERS);
        }
    }
    for mutation in study.cohort.genes.values_mut().flatten() {
        mutation.new_residue = Some(b"EINT"[study.random.random_range(0..4)]);
    }
    study.site(0, Effect::Missense, 0..600);
    study
}

#[test]
fn a_few_genes_that_all_drive_are_refused_or_get_finite_results() {
    for genes in [1, 5, 15, 25] {
        let mut study = Study::passengers(0, 11);
        study.cohort.patients = (0..100).map(|patient| format!("P{patient}")).collect();
        (0..genes).for_each(|gene| study.site(gene, Effect::Missense, gene..gene + 70));
        match study.test_of(study.genes()) {
            Ok(tested) => {
                assert!(tested.genes.iter().all(|it| it.log_factor.is_finite() && it.excess.high.is_finite()))
            }
            Err(error) => assert!(genes < 15 && error.to_string().starts_with("too few mutated genes"), "{error}"),
        }
    }
}

#[test]
fn a_driver_at_the_stated_least_frequency_is_found_about_four_times_in_five() {
    let mut study = Study::passengers(300, 9);
    let tested = study.test();
    let needed = calls(&tested.genes).least_log_factor(0.0);
    let frequency = least_frequency(&tested.power, needed, 300).unwrap();
    // Genes of about the median length.
    let planted: Vec<usize> = (0..GENES).filter(|gene| gene % 60 == 30).collect();
    for &gene in &planted {
        let patients: Vec<usize> = (0..300).filter(|_| study.random.random_bool(frequency)).collect();
        patients.into_iter().for_each(|patient| study.anywhere(gene, patient, [0.0, 0.5, 0.25, 0.0, 0.25, 0.0]));
    }
    let genes = study.test().genes;
    let found = planted.iter().filter(|&&gene| genes[gene].log_factor > needed).count();
    assert!((28..=48).contains(&found), "{found} of 50 at {frequency}");
}

#[test]
fn too_little_is_refused_with_the_cause() {
    let refusal = |study: &Study, genes: usize| {
        let genes = study.genes()[..genes].to_vec();
        study.test_of(genes).err().unwrap().to_string()
    };
    assert!(refusal(&Study::passengers(4, 1), GENES).starts_with("too few patients: 4 "));
    let mut study = Study::passengers(50, 1);
    assert!(refusal(&study, 100).contains("known protein"));
    study.cohort.genes.retain(|gene, _| gene.as_str() < "G0040");
    assert!(refusal(&study, GENES).starts_with("too few mutations"));
}

#[test]
fn a_saturated_cohort_is_refused_alone_and_gives_no_evidence_as_a_sum_of_groups() {
    let mut study = Study::passengers(0, 15);
    study.cohort.patients = (0..2000).map(|patient| format!("P{patient}")).collect();
    for (gene, patient) in (0..30).flat_map(|gene| (gene..2000).step_by(5).map(move |patient| (gene, patient))) {
        study.anywhere(gene, patient, if gene == 0 { SUPPRESSOR } else { PASSENGERS });
    }
    let genes = || study.genes()[..30].to_vec();
    assert!(study.test_of(genes()).err().unwrap().to_string().starts_with("the cohort is so large"));
    let background = genes().iter().map(|gene| (gene.name, PASSENGERS.map(|share| 400.0 * share))).collect();
    let coverage = Coverage::whole(&study.cohort);
    let summed = oncoprop_selection::test_against(&study.cohort, &coverage, genes(), Some(&background), &Serial);
    assert!(summed.is_ok_and(|own| own.is_crowded && own.genes.iter().all(|gene| gene.log_factor <= 0.0)));
}
