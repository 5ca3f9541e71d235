use std::collections::BTreeMap;

use oncoprop_inputs::{Options, Role};
use proptest::prelude::*;

use crate::damage::runner;
use crate::support::*;

fn edges(text: &str) -> Vec<String> {
    rows(&read(Role::Network, text).networks[0])
}

#[test]
fn weighted_edge_lists_come_in_many_layouts() {
    for text in [
        "TP53\tMDM2\t0.9\nKRAS\tBRAF\t0.5\n",
        "Gene1,Gene2,Score\nTP53,MDM2,0.9\nKRAS,BRAF,0.5\n",
        "\tpartner1\tpartner2\tconfidence\n2\tTP53\tMDM2\t0.9\n7\tKRAS\tBRAF\t0.5\n",
        "1 TP53 MDM2 0.9\n2 KRAS BRAF 0.5\n",
        "weight\tsource\ttarget\tpmid\n0.9\tTP53\tMDM2\t123\n0.5\tKRAS\tBRAF\t456\n",
        "left\tright\tllr\nTP53\tMDM2\t0.9\nKRAS\tBRAF\t0.5\n",
        "entrez_a\tentrez_b\tsymbol_a\tsymbol_b\tweight\n7157\t4193\tTP53\tMDM2\t0.9\n3845\t673\tKRAS\tBRAF\t0.5\n",
        "#node1\tnode2\tcoexpression\tcombined_score\nTP53\tMDM2\t0.1\t0.9\nKRAS\tBRAF\t0\t0.5\n",
    ] {
        assert_eq!(edges(text), ["TP53 MDM2 0.9", "KRAS BRAF 0.5"], "{text}");
    }
}

#[test]
fn unweighted_edge_lists_and_sif_give_weight_one() {
    for text in [
        "TP53\tMDM2\nTP53\tATM\n",
        "from,to\nTP53,MDM2\nTP53,ATM\n",
        "\"\",\"V1\",\"V2\"\n\"1\",\"TP53\",\"MDM2\"\n\"2\",\"TP53\",\"ATM\"\n",
        "TP53\tMDM2\tphysical\nTP53\tATM\tgenetic\n",
        "TP53\tINTERACTS_WITH\tMDM2\nTP53\tcontrols-state-change-of\tATM\n",
        "TP53 pp MDM2 ATM\nLONE\n",
    ] {
        assert_eq!(edges(text), ["TP53 MDM2 1.0", "TP53 ATM 1.0"], "{text}");
    }
}

#[test]
fn loops_repeats_and_zero_weights_are_accounted_for() {
    let study = read(Role::Network, "A\tB\t0.2\nC\tc\t1\nB\tA\t0.7\nA\tC\t0\nD\n");
    assert_eq!(rows(&study.networks[0]), ["B A 0.7"]);
    let expected = [
        "1 A B the pair is listed twice, and its highest weight is used",
        "2 C c a self-loop",
        "4 A C the weight is 0",
        "5 D an edge needs two genes",
    ];
    assert_eq!(excluded(&study), expected);
}

#[test]
fn each_pair_keeps_its_highest_weight() {
    let check = |mut list: Vec<(u8, u8, u8)>| {
        list.push((0, 1, 1));
        let mut expected = BTreeMap::new();
        for &(a, b, weight) in list.iter().filter(|(a, b, weight)| a != b && *weight > 0) {
            let highest = expected.entry([a.min(b), a.max(b)].map(|gene| format!("G{gene}"))).or_insert(0);
            *highest = weight.max(*highest);
        }
        let mut found = edges(&list.iter().map(|(a, b, weight)| format!("G{a}\tG{b}\t{weight}\n")).collect::<String>());
        found
            .iter_mut()
            .filter(|edge| edge[..2] > edge[3..5])
            .for_each(|edge| *edge = format!("{} {}{}", &edge[3..5], &edge[..2], &edge[5..]));
        found.sort();
        prop_assert_eq!(
            found,
            expected.iter().map(|([a, b], weight)| format!("{a} {b} {weight}.0")).collect::<Vec<_>>()
        );
        Ok(())
    };
    runner(200).run(&prop::collection::vec((0..8_u8, 0..8_u8, 0..4_u8), 0..60), check).unwrap();
}

#[test]
fn a_bad_weight_is_refused_with_its_line() {
    assert_says(&error(Role::Network, "A\tB\t1\nA\tC\tNaN\n"), "network0, line 2: the weight `NaN` is not a number");
    assert_says(&error(Role::Network, "A\tB\t1\nA\tC\t-0.5\n"), "network0, line 2: the weight `-0.5` is negative");
    assert_says(&error(Role::Network, "A\tB\tinf\nA\tC\t1\n"), "line 1: in column 3, `inf` is infinite");
    assert_says(&error(Role::Network, "gene1\tgene2\tweight\nA\tB\tNaN\n"), "line 2: the weight `NaN`");
}

#[test]
fn unclear_columns_are_asked_for() {
    let text = "gene1\tgene2\tcoexpression\tbinding\nA\tB\t0.1\t0.2\n";
    assert_says(&error(Role::Network, text), "the weight could be any of the columns `coexpression`, `binding`");
    assert_says(&error(Role::Network, "gene1\tgene2\tpvalue\nA\tB\t0.1\n"), "a larger value there is a weaker edge");
    assert_says(&error(Role::Network, "A\tB\tC\nD\tE\tF\n"), "any two of the columns 1, 2, 3");
    assert_says(&error(Role::Network, "gene\tp\nA\t0.1\n"), "two columns of genes");
    for (columns, expected) in [("gene2,1,binding", "B A 0.2"), ("gene1,gene2", "A B 1.0")] {
        let options = Options { network_columns: columns.split(',').map(String::from).collect(), ..Options::default() };
        assert_eq!(rows(&try_read(&[(Role::Network, text)], &options).unwrap().networks[0]), [expected]);
    }
}

const LINKS: &str = "protein1 protein2 combined_score\n9606.ENSP01 9606.ENSP02 999\n9606.ENSP02 9606.ENSP01 999\n9606.ENSP01 9606.ENSP09 150\n";
const INFO: &str = "#string_protein_id\tpreferred_name\tprotein_size\tannotation\n\
    9606.ENSP01\tTP53\t393\tCellular tumor antigen; \"p53\n9606.ENSP02\tMDM2\t491\tE3 ligase\n";

#[test]
fn string_links_pair_with_their_info_file_in_either_order() {
    for files in [[LINKS, INFO], [INFO, LINKS]] {
        let study = read_all(&files.map(|text| (Role::Network, text)));
        assert_eq!(study.networks.iter().map(rows).collect::<Vec<_>>(), [["TP53 MDM2 0.999"]]);
        assert_eq!(excluded(&study), ["4 9606.ENSP01 9606.ENSP09 the protein is not in the info file"]);
    }
    assert_says(&error(Role::Network, LINKS), "Give STRING's protein.info file");
    assert_says(&error(Role::Network, INFO), "no edge list uses it");
}

#[test]
fn hotnet_indexes_pair_with_their_edge_lists_in_order() {
    let files = ["1 TP53\n2 MDM2\n3 ATM\n", "1 2 1\n1 3 1\n", "1\t2\n", "1\tKRAS\n2\tBRAF\n3\tRAF1\n", "EGFR\tGRB2\n"];
    let study = read_all(&files.map(|text| (Role::Network, text)));
    let networks: Vec<_> = study.networks.iter().map(|network| rows(network).join(", ")).collect();
    assert_eq!(networks, ["TP53 MDM2 1.0, TP53 ATM 1.0", "KRAS BRAF 1.0", "EGFR GRB2 1.0"]);
    let error = error_with(&[(Role::Network, files[0]), (Role::Network, "1 2\n2 4\n")], &Options::default());
    assert_says(&error, "network1, line 2: the number 4 is not in the index network0");
}

#[test]
fn numbers_are_entrez_identifiers_unless_they_are_consecutive() {
    let study = read_all(&[(Role::Network, "7157\t4233\t0.5\n8085\t7157\t2\n"), (Role::Symbols, HGNC)]);
    assert_eq!(rows(&study.networks[0]), ["TP53 MET 0.5", "KMT2D TP53 2.0"]);
    assert_says(
        &error_with(&[(Role::Network, "1 2\n2 3\n"), (Role::Symbols, HGNC)], &Options::default()),
        "Give its index",
    );
}

#[test]
fn biogrid_keeps_human_pairs_and_ignores_its_score() {
    let text = "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\tOfficial Symbol Interactor A\t\
        Official Symbol Interactor B\tExperimental System Type\tOrganism ID Interactor A\tOrganism ID Interactor B\tScore\n\
        103\t7157\t4193\tTP53\tMDM2\tphysical\t9606\t9606\t-\n\
        104\t7157\t11920\tTP53\tAtm\tphysical\t9606\t10090\t-\n\
        105\t672\t142\tBRCA1\tPARP1\tgenetic\t9606\t9606\t-3.5\n";
    let study = read(Role::Network, zip(&[("BIOGRID-ALL.tab3.txt", text)]));
    assert_eq!(rows(&study.networks[0]), ["TP53 MDM2 1.0", "BRCA1 PARP1 1.0"]);
    assert_eq!(excluded(&study), ["3 TP53 Atm an interactor is not human"]);
    assert_notes(&study, "1 genetic interaction");
}

#[test]
fn hotnets_files_may_mix_spaces_and_tabs() {
    for index in ["1 TP53\t0\n2 MDM2\t0\n3 ATM\t0\n", "1\tTP53 0\n2\tMDM2 0\n3\tATM 0\n", "1 TP53\n2\tMDM2\n3 ATM\n"] {
        let study = read_all(&[(Role::Network, index), (Role::Network, "1 2\t1\n1 3\t1\n")]);
        assert_eq!(rows(&study.networks[0]), ["TP53 MDM2 1.0", "TP53 ATM 1.0"], "{index:?}");
    }
}
