use super::*;

fn population(positives: usize, genes: usize) -> Population {
    let known = (0..genes).map(|row| row < positives).collect();
    Population { known, pool: (positives as u32..genes as u32).collect(), pool_is_negative: false }
}

/// How many splits score each gene, after checking that none scores a gene that it trained on.
fn times_scored(plan: &Plan, genes: usize, rows: impl Fn(&Split) -> &[u32]) -> Vec<usize> {
    let mut times = vec![0; genes];
    for split in &plan.splits {
        assert!(split.scored.iter().all(|row| split.training.rows.binary_search(row).is_err()));
        rows(split).iter().for_each(|&row| times[row as usize] += 1);
    }
    times
}

#[test]
fn the_papers_counts_give_eleven_splits_and_five_predictions() {
    let plan = PositiveUnlabeled::default().plan(&population(635, 11_449), 1).unwrap();
    assert_eq!((plan.splits.len(), plan.notes.len()), (11, 0));
    for split in &plan.splits {
        assert_eq!((split.training.rows.len(), split.holdout), (5080, 1270));
        assert_eq!(split.holdout_rows().iter().filter(|&&row| row < 635).count(), 127);
    }
    let left_out = times_scored(&plan, 11_449, |split| &split.scored[split.holdout..]);
    assert!(left_out[635..].iter().all(|times| (5..=6).contains(times)));
    let held_out = times_scored(&plan, 11_449, Split::holdout_rows);
    assert!(held_out[..635].iter().all(|times| (2..=3).contains(times)));
}

#[test]
fn repeats_leave_the_measured_splits_alone_and_give_every_gene_its_turn() {
    let population = population(50, 1850);
    let [plain, plan] =
        [0, 8].map(|repeats| PositiveUnlabeled { repeats, ..Default::default() }.plan(&population, 1).unwrap());
    assert_eq!((measured(&plan.splits), scoring(&plain.splits)), (&plain.splits[..], 0..7));
    assert_eq!((scoring(&plan.splits), plan.drawn), (7..47, Some(0.25)));

    let repeats = Plan { splits: plan.splits[7..].to_vec(), ..plan };
    assert!(repeats.splits.iter().all(|split| split.training.rows.len() == 400 && split.holdout == 0));
    // An unlabeled gene is drawn in two repeats of the eight, and trains four of the five models of each.
    let times = times_scored(&repeats, 1850, |split| &split.scored);
    assert_eq!(times, [vec![8; 50], vec![32; 1800]].concat());
}

#[test]
fn every_protocol_scores_every_gene() {
    for (seed, (positives, genes)) in (0..).zip([(10, 30), (11, 500), (13, 131), (37, 2000), (200, 300), (99, 1000)]) {
        for pool_is_negative in [false, true] {
            let population = Population { pool_is_negative, ..population(positives, genes) };
            let rotating = PositiveUnlabeled { predictions: 1, ..Default::default() }.plan(&population, seed);
            let balanced = Balanced { draws: 1, ..Default::default() }.plan(&population, seed);
            for plan in [rotating.unwrap(), balanced.unwrap()] {
                assert!(!times_scored(&plan, genes, |split| &split.scored).contains(&0), "{positives} of {genes}");
            }
        }
    }
}

#[test]
fn many_positives_lower_the_ratio_and_say_so() {
    let plan = PositiveUnlabeled::default().plan(&population(100, 600), 1).unwrap();
    assert!(plan.notes[0].contains("lowered to 4.00"), "{:?}", plan.notes);
    assert_eq!(plan.splits.len(), 25);
}

#[test]
fn genes_outside_the_pool_are_never_negatives() {
    let population = Population { pool: (500..1000).collect(), ..population(20, 1000) };
    for plan in [PositiveUnlabeled::default().plan(&population, 1), Balanced::default().plan(&population, 1)] {
        for split in plan.unwrap().splits {
            assert!(split.training.rows.iter().chain(split.holdout_rows()).all(|row| !(20..500).contains(row)));
        }
    }
}

#[test]
fn a_draw_is_balanced_and_holds_each_of_its_genes_out_once() {
    let plan = Balanced { draws: 1, ..Default::default() }.plan(&population(37, 4000), 3).unwrap();
    let whole = &plan.splits[10].training;
    assert_eq!((whole.rows.len(), whole.labels.iter().filter(|&&label| label).count()), (74, 37));
    assert_eq!(times_scored(&plan, 4000, |split| &split.scored), vec![1; 4000]);
}

#[test]
fn given_folds_are_followed() {
    let assigned: Vec<_> = (0..60).map(|row| (row, row as usize % 3)).collect();
    let plan = given_folds(&population(12, 70), &[assigned], 1).unwrap();
    assert_eq!(plan.splits[1].holdout_rows(), (1..60).step_by(3).collect::<Vec<_>>());
    assert_eq!((plan.splits.len(), plan.splits[1].scored.len()), (3, 30));
}

#[test]
fn a_subsample_keeps_the_class_shares() {
    let split = &PositiveUnlabeled::default().plan(&population(100, 5000), 1).unwrap().splits[0];
    let positives = |size| split.subsample(size).into_iter().filter(|&i| split.training.labels[i]).count();
    assert_eq!((split.subsample(200).len(), positives(200), positives(2), positives(9999)), (200, 20, 1, 80));
}

#[test]
fn too_few_positives_or_splits_are_bad_input() {
    let message = |protocol: PositiveUnlabeled, positives| protocol.plan(&population(positives, 500), 1).err().unwrap();
    assert!(matches!(message(Default::default(), 9), Error::BadInput(text) if text.contains("too few positives: 9")));
    let few = PositiveUnlabeled { splits: Some(4), ..Default::default() };
    assert!(matches!(message(few, 20), Error::BadInput(text) if text.contains("5 or more")));
}
