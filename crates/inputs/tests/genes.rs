use std::sync::Arc;

use oncoprop_inputs::{Options, Role, Source, Study};

use crate::support::*;

fn resolved(name: &str, table: bool) -> String {
    let options = Options { no_symbols: !table, ..Options::default() };
    let list = format!("gene\tp\n{name}\t0.5\n");
    let study = try_read(&[(Role::Scores, &*list), (Role::Symbols, HGNC)], &options).unwrap();
    column(&study.scores.unwrap(), "gene").remove(0)
}

#[test]
fn every_kind_of_name_leads_to_the_approved_symbol() {
    for name in [
        "tp53",
        "p53",
        "7157",
        "7157.0",
        "ENSG00000141510",
        "ENSG00000141510.17",
        "HGNC:11998",
        "TP53|7157",
        "TP53 (7157)",
    ] {
        assert_eq!(resolved(name, true), "TP53", "{name}");
    }
}

#[test]
fn an_approved_symbol_beats_a_previous_one_which_beats_an_alias() {
    assert_eq!(["Met", "MLL2", "SEPT2", "WBP7"].map(|name| resolved(name, true)), ["MET", "KMT2D", "SEPTIN2", "KMT2B"]);
    assert_eq!(resolved("MLL2", false), "MLL2");
}

#[test]
fn an_ambiguous_alias_is_reported_and_not_guessed() {
    let mut study = read_all(&[(Role::Labels, "MLL4\nTP53\n"), (Role::Symbols, HGNC)]);
    assert_eq!(study.labels.as_ref().unwrap(), &["MLL4", "TP53"]);
    assert_notes(&study, "MLL4 could be KMT2D or KMT2B");
    study.restrict(["TP53", "KMT2D"], |_, _| Some("not ranked"));
    assert_eq!(excluded(&study), ["1 MLL4 not ranked; MLL4 is ambiguous and could be KMT2D or KMT2B"]);
}

#[test]
fn names_are_resolved_before_the_join_and_the_originals_are_kept() {
    let files = [(Role::Scores, "gene\tp\nMLL2\t0.1\n"), (Role::Scores, "gene\tp\n8085\t0.2\n"), (Role::Symbols, HGNC)];
    let study = read_all(&files);
    assert_eq!(scores(&study), ["KMT2D 0.1 0.2"]);
    assert_eq!(study.original_names()["KMT2D"], ["8085", "MLL2"]);
    assert_eq!(study.protein_coding.unwrap().len(), 8);
}

#[test]
fn a_row_under_an_alias_never_displaces_the_gene_itself() {
    let study = read_all(&[(Role::Scores, "gene\tp\nALR\t0.001\nKMT2D\t0.5\n"), (Role::Symbols, HGNC)]);
    assert_eq!(scores(&study), ["KMT2D 0.5"]);
}

#[test]
fn without_a_table_case_is_ignored_and_the_usual_spelling_wins_in_any_order() {
    let mut files = [
        (Role::Network, "C1ORF112\ttp53\n"),
        (Role::Scores, "gene\tp\nC1orf112\t0.1\n"),
        (Role::Labels, "TP53\nc1orf112\n"),
    ];
    for _ in 0..3 {
        files.rotate_left(1);
        let study = read_all(&files);
        assert_eq!(rows(&study.networks[0]), ["C1orf112 TP53 1.0"]);
        assert_eq!(study.labels.unwrap(), ["C1orf112", "TP53"]);
    }
}

#[test]
fn the_two_proteins_of_cdkn2a_are_one_gene() {
    let text = "gene_name\tpglobal_cv\nCDKN2A.p14arf\t0.01\nCDKN2A.p16INK4a\t0.001\nAC007040.11\t0.5\n";
    assert_eq!(p_values(text), ["AC007040.11 0.5", "CDKN2A 0.001"]);
}

#[test]
fn dates_are_read_back_unless_they_are_ambiguous() {
    for date in [
        "2-Sep",
        "02-Sep",
        "Sep-02",
        "2-Sep-24",
        "2. Sep",
        "2024-09-02",
        "2024-09-02 00:00:00",
        "9/2/2024",
        "02.09.2024",
    ] {
        assert_eq!([false, true].map(|table| resolved(date, table)), ["SEPT2", "SEPTIN2"], "{date}");
    }
    assert_eq!(["7-Mar", "15-Sep", "1-Dec"].map(|date| resolved(date, false)), ["MARCH7", "SEP15", "DEC1"]);
    let study = read(Role::Scores, "gene\tp\n1-Mar\t0.1\nTP53\t0.2\n");
    assert_eq!(excluded(&study), ["2 1-Mar a spreadsheet made this name into a date, and it could be MARCH1 or MARC1"]);
    assert_notes(&study, "so their rows are left out: 1-Mar");
}

#[test]
fn a_gene_named_na_is_kept_and_pointed_out() {
    assert_eq!([false, true].map(|table| resolved("NA", table)), ["NA", "NA"]);
    assert_notes(&read(Role::Network, "NA\tTP53\nATM\tTP53\n"), "`NA` is read as the name of a gene");
}

#[test]
fn identifiers_without_a_table_are_pointed_out() {
    assert_notes(&read(Role::Labels, "ENSG00000141510\n"), "only with an HGNC table");
    assert_says(&error(Role::Symbols, "gene\tp\nTP53\t0.1\n"), "hgnc_complete_set.txt");
}

#[test]
fn an_imported_table_is_resolved_like_any_input() {
    let mut study: Study = read_all(&[(Role::Labels, "C1ORF112\n"), (Role::Symbols, HGNC)]);
    let imported = batch("gene\tp\tz\nMLL2\t0.5\t1\nKMT2D\t0.1\t2\nC1orf112\t\t3\n\t0.2\t4\n");
    assert_eq!(rows(&study.resolve_table(&imported, "tool.tsv").unwrap()), ["KMT2D 0.1 2.0", "C1ORF112 _ 3.0"]);
    assert_eq!(excluded(&study), ["1 MLL2 the gene is listed twice, and line 2 is used", "4  no gene is named"]);
    assert_balanced(&study);
}

#[test]
fn names_match_regardless_of_case_even_if_one_file_writes_both_orf_and_its_capitals() {
    for genes in ["C1ORF112\nTP53\nC2ORF3\n", "C1ORF112\nTP53\nC2orf3\n"] {
        let study = read_all(&[(Role::Labels, "C1orf112\ntp53\n"), (Role::Genes, genes)]);
        assert_eq!(study.genes.unwrap().join(" ").replace("C2orf3", "C2ORF3"), "C1orf112 C2ORF3 TP53");
    }
}

#[test]
fn a_stored_symbol_table_resolves_as_its_file_did_until_the_user_gives_one() {
    let stored = postcard::to_stdvec(&**read(Role::Symbols, HGNC).symbols().unwrap()).unwrap();
    let fallback =
        Options { fallback_symbols: Some(Arc::new(postcard::from_bytes(&stored).unwrap())), ..Options::default() };
    let genes = (Role::Genes, "gene\nMLL2\n7157\nENSG00000105976\nHGNC:12810\nMLL4\nwbp7\nmade-up\n");
    let study = try_read(&[genes], &fallback).unwrap();
    assert_eq!(study.genes.as_ref().unwrap(), &["KMT2B", "KMT2D", "made-up", "MET", "MLL4", "TP53", "XIST"]);
    assert_notes(&study, "MLL4 could be KMT2D or KMT2B");
    assert_eq!(study.protein_coding.as_ref().unwrap().len(), 8);
    assert_eq!(
        ["p53", "SEPT6", "MADE-UP", "other"].map(|name| study.spelling(name)),
        ["TP53", "SEPTIN6", "made-up", "other"]
    );

    let own = Source::from_bytes("hgnc_complete_set.txt", "symbol\tprev_symbol\nNEW1\tMLL2\n");
    for role in [Role::Symbols, Role::Reference] {
        let inputs = vec![(Role::Genes, Source::from_bytes("genes.txt", genes.1)), (role, own.clone())];
        assert_eq!(
            Study::read(inputs, &fallback).unwrap().genes.unwrap().join(" "),
            "7157 ENSG00000105976 HGNC:12810 made-up MLL4 NEW1 wbp7"
        );
    }
    let study = try_read(&[genes], &Options { no_symbols: true, ..fallback }).unwrap();
    assert!(study.symbols().is_none() && study.genes.unwrap().contains(&"MLL2".into()));
}

#[test]
fn a_yes_or_no_column_of_unknown_meaning_is_not_guessed() {
    let files = [(Role::Labels, "gene,cgc\nTP53,TRUE\nTTN,FALSE\n")];
    assert!(try_read(&files, &Options::default()).unwrap_err().to_string().contains("`cgc` says yes or no"));
    let every_row = try_read(&files, &Options { label_column: Some("gene".into()), ..Options::default() });
    assert_eq!(every_row.unwrap().labels.unwrap(), ["TP53", "TTN"]);
}

#[test]
fn names_of_every_length_stay_apart_and_intact() {
    let mut names: Vec<String> =
        (1..=20).flat_map(|length| ["A".repeat(length), "BCDEFGHIJKLMNOPQRSTU"[..length].to_owned()]).collect();
    let labels = read(Role::Labels, (names.join("\n") + "\n").repeat(60)).labels.unwrap();
    names.sort();
    assert_eq!(labels, names);
}

#[test]
fn several_columns_of_kinds_do_not_make_a_row_the_header() {
    let rows = ["TP53", "MET", "KRAS"].map(|gene| format!("{gene}\tgene\tprotein\tEnsembl\n")).concat();
    let study = read(Role::Genes, format!("symbol\tkind\tproduct\torigin\n{rows}"));
    assert_eq!(study.genes.unwrap(), ["KRAS", "MET", "TP53"]);
}
