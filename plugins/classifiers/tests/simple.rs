//! Naive Bayes, C4.5, SMO and nearest neighbours, on cases that can be worked by hand.

use oncoprop_plugin::json;

use crate::support::{Data, assert_close};

fn line(values: &[f64]) -> Data {
    Data::new(vec![values.into()], vec![false; values.len()])
}

#[test]
fn naive_bayes_weighs_the_mass_of_a_step() {
    // The step is 1. The classes have means 1 and 2 and standard deviation 1, and the prior odds are 3 to 5.
    let data = Data::new(vec![vec![0.0, 2.0, 0.0, 2.0, 1.0, 3.0]], [false, false, false, false, true, true]);
    // Φ(0.5) − Φ(−0.5) and Φ(1.5) − Φ(0.5).
    let ratio: f64 = 0.382_924_922_5 / 0.241_730_337_5;
    let scores = line(&[2.2, 0.9, f64::NAN]).predict(&data.fit("naive-bayes", json!({}))).scores;
    assert_close(&scores, &[(0.6 * ratio).ln(), (0.6 / ratio).ln(), 0.6_f64.ln()], 1e-8, "log odds");
}

#[test]
fn c45_cuts_at_a_training_value() {
    let data = Data::new(vec![vec![1.0, 2.0, 3.0, 10.0, 11.0, 12.0]], [false, false, false, true, true, true]);
    assert_eq!(line(&[3.0, 3.1, 10.0]).predict(&data.fit("c45", json!({}))).scores, [0.0, 1.0, 1.0]);
}

#[test]
fn c45_prunes_a_split_that_mends_too_little() {
    // As one leaf, the 5 errors in 16 are estimated at 6.85; as leaves of 1 in 9 and 3 in 7, at 2.38 + 4.36.
    let labels = (0..16).map(|row| [0, 9, 10, 11, 12].contains(&row));
    let data = Data::new(vec![(0..16).map(|row| f64::from(row >= 9)).collect()], labels);
    let scores = |object| line(&[0.0, 1.0]).predict(&data.fit("c45", object)).scores;
    assert_eq!(scores(json!({"confidence": 0.1})), [5.0 / 16.0; 2]);
    assert_eq!(scores(json!({"confidence": 0.1, "prune": false})), [1.0 / 9.0, 4.0 / 7.0]);
    assert_eq!(scores(json!({"confidence": 0.4})), [1.0 / 9.0, 4.0 / 7.0]);
}

#[test]
fn smo_scales_to_the_unit_range_and_votes() {
    // On the scaled points 0 and 1 both multipliers stop at C = 1, so the slope is 1.
    let data = Data::new(vec![vec![10.0, 30.0]], [false, true]);
    let predictions = line(&[10.0, 21.0, 50.0]).predict(&data.fit("smo", json!({})));
    assert_close(&predictions.scores, &[-0.5, 0.05, 1.5], 1e-6, "scores");
    assert_eq!(predictions.probabilities, [0.0, 1.0, 1.0]);
}

#[test]
fn knn_finds_what_sorting_finds() {
    // Whole numbers give many ties, which go to the earlier row. Mirrored rows keep the mean at exactly 0.
    let [data, test] = [1, 2].map(|seed| Data::simulated(200, 10, seed).map(|_, _, x| x.round()));
    let whole = data.map(|row, column, x| if row < 100 { x } else { -data.features.column(column)[row - 100] });
    for (k, weights) in [(1, "uniform"), (8, "uniform"), (33, "distance"), (500, "uniform")] {
        let share = |probe: usize| {
            let pairs = || whole.features.columns().zip(test.features.columns());
            let distance = |row: usize| pairs().map(|(a, b)| (a[row] - b[probe]).powi(2)).sum::<f64>().sqrt();
            let mut rows: Vec<_> = (0..200).collect();
            rows.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            rows.truncate(k);
            let weight = |&row: &usize| if weights == "distance" { distance(row).recip() } else { 1.0 };
            rows.iter().filter(|&&row| whole.labels[row]).map(weight).sum::<f64>()
                / rows.iter().map(weight).sum::<f64>()
        };
        let model = whole.fit("knn", json!({"k": k, "weights": weights, "scale": false}));
        assert_close(&test.predict(&model).scores, &(0..200).map(share).collect::<Vec<_>>(), 1e-9, weights);
    }
}
