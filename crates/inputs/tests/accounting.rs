use oncoprop_inputs::Role;

use crate::support::*;

#[test]
fn rows_that_fall_out_of_the_join_are_listed_with_the_reason_given() {
    let mut study = read_all(&[
        (Role::Labels, "TP53\nMLL2\nKRAS\n"),
        (Role::Network, "TP53\tMDM2\nTP53\tATM\n"),
        (Role::Network, "KRAS\tBRAF\n"),
        (Role::Scores, "gene\tp\nTP53\t0\nmdm2\t0.5\nttn\t1\n"),
    ]);
    study.restrict(["TP53", "MDM2"], |role, place| match (role, place) {
        (Role::Network, 0) => Some("no score"),
        (Role::Network, _) => None,
        _ => Some("not in the network"),
    });
    let expected = [
        "network1 2 TP53 ATM no score",
        "scores3 4 ttn not in the network",
        "labels0 2 MLL2 not in the network",
        "labels0 3 KRAS not in the network",
    ];
    assert_eq!(rows(&study.excluded()), expected);
    assert_balanced(&study);
    let counts: Vec<_> =
        study.reports().iter().map(|input| (input.rows_used, input.genes_matched, input.genes)).collect();
    assert_eq!(counts, [(1, 2, 3), (1, 2, 2), (2, 2, 3), (1, 1, 3)]);
    assert_eq!(study.reports()[3].match_rate, 1.0 / 3.0);
    assert_notes(&study, "labels0: 2 known drivers went unmatched: KRAS, MLL2.");
}

#[test]
fn a_row_keeps_the_first_reason_it_fell_out_for() {
    let mut study = read(Role::Genes, "A1\nB1\nC1\n");
    study.restrict(["A1", "B1"], |_, _| Some("first"));
    study.restrict(["A1"], |_, _| Some("second"));
    assert_eq!(excluded(&study), ["2 B1 second", "3 C1 first"]);
}

#[test]
fn an_input_with_nothing_usable_is_an_error() {
    assert_says(&error(Role::Scores, ""), "the file is empty");
    assert_says(&error(Role::Scores, "gene\tp\n"), "a header but no rows");
    assert_says(
        &error(Role::Scores, "gene\tp\nTP53\tNA\n"),
        "none of its rows can be used (line 2: the score is missing)",
    );
}

#[test]
fn roles_are_known_by_their_flags() {
    assert_eq!(["maf", "later-labels"].map(str::parse), [Ok(Role::Mutations), Ok(Role::LaterLabels)]);
}
