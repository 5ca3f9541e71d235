use oncoprop_inputs::{Folds, Options, Role, ScoreKind, is_p_value};

use crate::support::*;

fn is_p(study: &oncoprop_inputs::Study) -> bool {
    is_p_value(study.scores.as_ref().unwrap().schema().field(1))
}

#[test]
fn each_tool_gives_its_overall_p_value() {
    let outputs = [
        ("MutSigCV", "gene N_nonsilent n_nonsilent x X p q\nTP53 2810 18 7 4716 0.25 0.5"),
        ("MutSig2CV", "rank gene npat pCV pCL pFN p q\n1 TP53 52 0.1 0.2 0.3 0.25 0.5"),
        ("MutSig", "rank gene N n npat p q\n1 TP53 6646 142 139 <2.50e-01 <5.0e-01"),
        ("dNdScv", "gene_name n_syn pmis_cv pallsubs_cv pglobal_cv qglobal_cv\n18057 TP53 3 0.1 0.2 0.25 0.5"),
        ("dNdScv without indels", "gene_name n_syn pmis_cv ptrunc_cv pallsubs_cv qallsubs_cv\nTP53 3 0.1 0.2 0.25 0.5"),
        ("OncodriveFML", "GENE_ID MUTS P_VALUE Q_VALUE P_VALUE_NEG SYMBOL\nENSG00000141510 9 0.25 0.5 0.9 TP53"),
        ("OncodriveCLUSTL", "SYMBOL ENSID P_EMPIRICAL P_ANALYTICAL P_TOPCLUSTER\nTP53 ENSG00000141510 0.1 0.25 0.3"),
        ("scores", " PVALUE QVALUE SIFT_PVALUE\nTP53 0.25 0.5 0.1"),
    ];
    for (tool, text) in outputs {
        let study = read(Role::Scores, text.replace(' ', "\t"));
        assert_eq!((scores(&study), is_p(&study)), (vec!["TP53 0.25".to_owned()], true), "{tool}");
        assert!(study.reports()[0].format.starts_with(&format!("{tool}, ")), "{tool}");
    }
}

#[test]
fn zero_and_bounds_are_kept_and_missing_values_are_accounted_for() {
    let study = read(Role::Scores, "gene\tp\nA1\t0\nB1\t<1.00e-15\nC1\tNA\nD1\nE1\t1.0000000002\n");
    assert_eq!(scores(&study), ["A1 0.0", "B1 1e-15", "E1 1.0"]);
    assert_eq!(excluded(&study), ["4 C1 the score is missing", "5 D1 the score is missing"]);
}

#[test]
fn a_p_value_out_of_range_is_refused() {
    assert_says(
        &error(Role::Scores, "gene\tp\nA1\t0.1\nB1\t1.3\n"),
        "scores0, line 3: in column `p`, the P-value `1.3` is above 1",
    );
    assert_says(&error(Role::Scores, "gene\tp\nA1\t-0.1\n"), "is below 0");
    let nameless: String = (0..200).map(|gene| format!("G{gene}\t{}\n", if gene == 70 { 7.0 } else { 0.5 })).collect();
    assert_says(&error(Role::Scores, nameless), "line 71: column 2 has no name and looks like P-values, but 7 is not");
}

#[test]
fn a_gene_listed_twice_keeps_its_strongest_score() {
    let study = read(Role::Scores, "gene\tp\nTP53\t0.5\ntp53\t0.01\n");
    assert_eq!(scores(&study), ["TP53 0.01"]);
    assert_eq!(excluded(&study), ["2 TP53 the gene is listed twice, and line 3 is used"]);
    assert_notes(&study, "the lowest P-value is used for 1 gene listed twice (TP53)");
    assert_eq!(scores(&read(Role::Scores, "gene\tz\nTP53\t2\nTP53\t5\n")), ["TP53 5.0"]);
}

#[test]
fn two_plausible_columns_are_never_guessed_between() {
    assert_says(
        &error(Role::Scores, "gene\tp_mutsig\tp_dndscv\nTP53\t0.1\t0.2\n"),
        "`p_mutsig`, `p_dndscv`. Choose with --score-column",
    );
    assert_says(&error(Role::Scores, "gene\tp\tP\nTP53\t0.1\t0.2\n"), "`p`, `P`");
    assert_says(&error(Role::Scores, "gene\tx\tX\nTP53\t1\t2\n"), "`x`, `X`");
    assert_says(
        &error(Role::Scores, "gene\tsymbol\tp\nTP53\tKRAS\t0.1\n"),
        "`gene`, `symbol`. Choose with --gene-column",
    );
}

#[test]
fn the_user_can_name_columns() {
    let file = [(Role::Scores, "near\tfar\tx\tX\tp\nTP53\tKRAS\t1\t2\t0.5\n")];
    let mut options =
        Options { gene_column: Some("2".into()), score_columns: vec!["X".into(), "p".into()], ..Options::default() };
    assert_eq!(scores(&try_read(&file, &options).unwrap()), ["KRAS 2.0 0.5"]);
    options.score_columns = vec!["q".into()];
    assert_says(&error_with(&file, &options), "there is no column `q`; the columns are `near`, `far`, `x`, `X`, `p`");
    assert_says(&error_with(&[file[0], file[0]], &options), "--score-column: no file has a column `q`");
}

#[test]
fn the_kind_follows_the_option_then_the_name_then_the_values() {
    for (text, expected) in [
        ("gene\tpadj\nA1\t0.5\n", true),
        ("gene\t-log10(p)\nA1\t0.5\n", false),
        ("gene\tlogistic_p\nA1\t0.5\n", true),
        ("gene\tscore\nA1\t0.5\n", false),
        ("A1\t0.5\nB1\t1\n", true),
        ("A1\t0.5\nB1\t12\n", false),
    ] {
        assert_eq!(is_p(&read(Role::Scores, text)), expected, "{text}");
    }
    assert_notes(&read(Role::Scores, "A1\t0.5\n"), "so it is read as P-values");
    assert_notes(&read(Role::Scores, "gene\tscore\nA1\t0.5\n"), "so it is used as given");
    let options = Options { score_kind: Some(ScoreKind::Raw), ..Options::default() };
    assert!(!is_p(&try_read(&[(Role::Scores, "gene\tp\nA1\t7\n")], &options).unwrap()));
}

#[test]
fn several_files_are_outer_joined_under_short_names() {
    let files = [
        ("a/BRCA.sig_genes.txt.gz", "gene\tp\nTP53\t0.1\nGATA3\t0.2\n"),
        ("b/BRCA.tsv", "gene\tp\nKRAS\t0.3\nTP53\t0.4\n"),
        ("z.tsv", "gene\tlogFC\nKRAS\t-2\n"),
    ];
    let study = read_named(Role::Scores, &files);
    assert_eq!(names(study.scores.as_ref().unwrap()), ["gene", "BRCA", "BRCA_2", "logFC"]);
    assert_eq!(scores(&study), ["GATA3 0.2 _ _", "KRAS _ 0.3 -2.0", "TP53 0.1 0.4 _"]);
}

#[test]
fn features_are_every_column_of_numbers_or_flags() {
    let study = read(
        Role::Features,
        ",gene,name,length,essential,x,X\n0,TP53,tumour protein,393,TRUE,1,2\n1,KRAS,a GTPase,NA,FALSE,3,4\n",
    );
    let features = study.features.as_ref().unwrap();
    assert_eq!(names(features), ["gene", "length", "essential", "x", "X"]);
    assert_eq!(rows(features), ["KRAS _ 0.0 3.0 4.0", "TP53 393.0 1.0 1.0 2.0"]);
    assert_notes(&study, "not used as features: `name`");
    assert_says(&error(Role::Features, "gene,a\nA1,1\nB1,2\nC1,oops\n"), "line 4");
}

#[test]
fn folds_have_a_column_for_each_repetition() {
    let expected = Folds {
        genes: vec!["TP53".into(), "TTN".into()],
        labels: Some(vec![true, false]),
        repetitions: vec![vec![0, 1], vec![4, 2]],
    };
    assert_eq!(read(Role::Folds, "gene\tlabel\trep0\trep1\nTP53\t1\t0\t4\nTTN\t0\t1\t2\n").folds, Some(expected));
    assert_says(&error(Role::Folds, "gene\tfold\nTP53\t1.5\n"), "line 2: `1.5` is not a fold number");
}

#[test]
fn a_gmt_has_a_row_for_each_member() {
    let study = read(Role::GeneSets, "DNA repair, core\tR-1\tTP53\tATM\tTP53\t\nRAS\t\tKRAS\nempty\tR-3\n");
    assert_eq!(rows(study.gene_sets.as_ref().unwrap()), ["DNA repair, core ATM", "DNA repair, core TP53", "RAS KRAS"]);
    assert_eq!(study.reports()[0].rows_excluded, 2);
}
