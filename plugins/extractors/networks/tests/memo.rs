use crate::support::*;

/// A, B and C share a neighbour. D is significant but far away, and E is close but not significant.
fn job(rows: [Vec<usize>; 5]) -> Job {
    Job::new("memo")
        .input("network", network(&edges("A-H B-H C-H E-H D-Z")))
        .input("significance", significance(&[("A", 0.0), ("B", 0.01), ("C", 0.1), ("D", 0.05), ("E", 0.11)]))
        .input("mutations", mutations(["A", "B", "C", "D", "E"].into_iter().zip(rows)))
}

/// The share of all matrices with the same margins in which the first `genes` cover as many patients or more.
fn exact_p(rows: &[u32], patients: u32, genes: usize) -> f64 {
    let mut matrices = vec![Vec::new()];
    for row in rows {
        let options: Vec<u32> = (0_u32..1 << patients).filter(|other| other.count_ones() == row.count_ones()).collect();
        matrices = matrices.iter().flat_map(|rows| options.iter().map(|&row| [&rows[..], &[row]].concat())).collect();
    }
    let events = |rows: &[u32], patient| rows.iter().map(|row| row >> patient & 1).sum::<u32>();
    matrices.retain(|other| (0..patients).all(|patient| events(other, patient) == events(rows, patient)));
    let covered = |rows: &[u32]| rows[..genes].iter().fold(0, |union, row| union | row).count_ones();
    matrices.iter().filter(|other| covered(other) >= covered(rows)).count() as f64 / matrices.len() as f64
}

#[test]
fn p_values_match_a_count_of_all_matrices_with_the_same_margins() {
    let job = job([vec![0, 1, 2], vec![3, 4], vec![5], vec![0, 3, 4, 5], vec![6]]);
    let output = job.run();
    assert_eq!(output.numbers("pairs", "jaccard"), [1.0 / 3.0; 3]);
    let found = output.keyed("modules", "p");
    assert_eq!(Vec::from_iter(found.keys().copied()), ["A,B", "A,B,C"]);
    for (module, genes) in [("A,B", 2), ("A,B,C", 3)] {
        let exact = exact_p(&[0b111, 0b11000, 0b100000, 0b111001], 6, genes);
        assert_close(found[module], exact, sampling_error(exact, 10_000.0));
    }
    assert!(output.called().is_empty());
    job.assert_only_the_seed_matters();
}

#[test]
fn an_exclusive_pair_is_called_and_a_gene_that_adds_little_is_pruned() {
    let background = (0..80).step_by(2).collect();
    let job = job([(0..40).collect(), (40..78).collect(), vec![0, 79], background, vec![78]]).set("matrices", 999);
    let output = job.run();
    assert_eq!([output.texts("cliques", "genes"), output.texts("cliques", "pruned")], [["A,B,C"], ["A,B"]]);
    assert_eq!([output.numbers("modules", "covered"), output.numbers("modules", "p_adjusted")], [[78.0], [0.001]]);
    assert_eq!(output.called(), ["A", "B"]);

    assert!(job.clone().set("similarity", 0.34).run().called().is_empty());
    let output = job.set("max_candidates", 2).run();
    assert_eq!(output.texts("cliques", "genes"), ["A,B"]);
    assert!(output.warnings[0].contains("of 4 significant genes, the best 2"));
}

#[test]
fn no_candidate_is_a_warning() {
    let output = job([vec![], vec![], vec![], vec![], vec![0]]).run();
    assert_eq!(output.warnings, ["memo: there is no module, so its feature is 0 for every gene"]);
}
