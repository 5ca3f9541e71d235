use oncoprop_plugin::Settings;

use crate::support::{import, import_with, refusal};

#[test]
fn each_layout_gives_the_tools_own_p_and_q() {
    let layouts = [
        ("mutsig", "gene\tN_silent\tn_silent\tnnei\tx\tX\tp\tq\nMLL3\t9\t1\t50\t7\t8\t0.01\t0.3\n"),
        ("mutsig", "rank\tgene\tlongname\tnpat\tpCV\tp\tq\n1\tMLL3\tmixed, \"3\t4\t0.5\t<1.00E-2\t<3e-1\n"),
        ("mutsig", "gene_name,pallsubs_cv,qallsubs_cv,pglobal_cv,qglobal_cv\nKMT2C,0.5,0.6,0.01,0.3\n"),
        ("oncodrivefm", "\tPVALUE\tQVALUE\tSIFT_PVALUE\tPPH2_PVALUE\nKMT2C\t0.01\t0.3\t0.2\t\n"),
        ("oncodrivefm", "## version=0.3\n## method=mean\nID\tPVALUE\tQVALUE\nENSG00000055609\t0.01\t0.3\n"),
        ("oncodrivefm", "GENE_ID\tP_VALUE_NEG\tP_VALUE\tQ_VALUE\tSYMBOL\nENSG00000055609\t0.9\t0.01\t0.3\tKMT2C\n"),
        ("oncodriveclust", "GENE\tCGC\tMUTS_IN_CLUST\tZSCORE\tPVALUE\tQVALUE\nMLL3\t\t5\t2.3\t0.01\t0.3"),
        ("oncodriveclust", "SYMBOL\tENSID\tP_EMPIRICAL\tP_ANALYTICAL\tQ_ANALYTICAL\nKMT2C\tENSG1\t0.5\t0.01\t0.3\n"),
        ("oncodriveclust", "Hugo_Symbol\tzscore\tpval\tfdr\nKMT2C\t2.3\t0.01\t0.3\n"),
        ("activedriver", "\"\",\"gene\",\"p\",\"fdr\"\r\n\"1\",\"MLL3\",0.01,0.3\r\n"),
        ("simon", "Gene;P-value;FDR\nMLL3;0,01;0,3\n"),
    ];
    for (method, text) in layouts {
        let imported = import(method, text);
        assert_eq!([imported.show("p"), imported.show("q")], ["KMT2C=0.01", "KMT2C=0.3"], "{text}");
    }
}

#[test]
fn intogen_serves_two_methods_and_untested_genes_stay_null() {
    let text = "GENE\tSYMBOL\tMUTS_IN_CLUST\tPVALUE_ONCODRIVECLUST\tQVALUE_ONCODRIVECLUST\tPVALUE_ONCODRIVEFM\t\
                QVALUE_ONCODRIVEFM\nENSG00000146648\tEGFR\t4\t0.1\t0.2\t1\t1\nENSG00000157764\tBRAF\t\t\t\t0\t0\n\
                ENSG00000055609\t\t2\t0.5\t0.5\t-\t-\n";
    assert_eq!(import("oncodriveclust", text).show("p"), "BRAF=- EGFR=0.1 KMT2C=0.5");
    assert_eq!(import("oncodrivefm", text).show("q"), "BRAF=0.0 EGFR=1.0 KMT2C=-");
}

#[test]
fn the_jobs_of_a_split_netsig_run_are_adjusted_together() {
    let jobs = [("j1.txt", "EGFR\tinf\t0.01\t1.5,2.5\nBRAF\t0\t1\t0,0\n#2.5\n"), ("j2.txt", "MLL3\t12.5\t0.5\n#3")];
    let imported = import_with("netsig", &jobs, &Settings::default()).unwrap();
    assert_eq!(imported.show("p"), "BRAF=1.0 EGFR=0.01 KMT2C=0.5");
    assert_eq!(imported.show("q"), "BRAF=1.0 EGFR=0.03 KMT2C=0.75");
    assert_eq!(imported.warnings, [""; 0]);
}

#[test]
fn a_gene_in_two_files_keeps_its_lowest_p_with_a_warning() {
    let files = [("a.txt", "gene\tp\tq\nKMT2C\t0.5\t0.9\n"), ("b.txt", "gene\tp\tq\nMLL3\t0.1\t0.4\n")];
    let imported = import_with("mutsig", &files, &Settings::default()).unwrap();
    assert_eq!([imported.show("p"), imported.show("q")], ["KMT2C=0.1", "KMT2C=0.4"]);
    assert!(imported.warnings[0].contains("lowest P-value"));
}

#[test]
fn errors_name_the_file_the_line_and_the_remedy() {
    let cases = [
        ("mutsig", "gene\tp\nEGFR\t0.1\nBRAF\t7\n", "out.txt, line 3: the P-value 7 is not between 0 and 1. Check"),
        ("mutsig", "gene\tp\nEGFR\t0.1\nBRAF\tlow\n", "out.txt, line 3: in column `p`, `low` is not a number. Correct"),
        ("mutsig", "gene\tp\nEGFR\t0.1\nBRAF\t1\t0.2\n", "out.txt, line 3: the row has 3 cells instead of 2."),
        ("mutsig", "gene\tscore\nEGFR\t0.1\n", "out.txt: there is no column `p`; the columns are `gene`, `score`."),
        ("mutsig", "", "out.txt: there are no rows of results."),
        (
            "simon",
            "gene\tnnei\tp\nEGFR\t1\t0.1\n",
            "out.txt: these are the columns of mutsig, not of simon. Pass it as",
        ),
        ("oncodrivefm", "ID\tZSCORE\tPVALUE\nhsa1\t1\t0.1\n", "out.txt: this table is about pathways, not genes."),
        ("activedriver", "gene\tregion\tp\nEGFR\t1\t0.1\n", "out.txt: this table is about regions, not genes."),
        ("netsig", "EGFR\t3\t0.1\nBRAF\t2.", "out.txt, line 2: the row has 2 cells instead of a gene, a statistic"),
    ];
    for (method, text, start) in cases {
        let message = refusal(method, text);
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn dndscv_is_read_one_sided() {
    let text = "gene_name,pglobal_cv,qglobal_cv,pglobalpos_cv,qglobalpos_cv\nEGFR,0.01,0.02,0.9,0.95\n";
    assert_eq!([import("mutsig", text).show("p"), import("mutsig", text).show("q")], ["EGFR=0.9", "EGFR=0.95"]);
    let text = "gene_name,wmis_cv,wnon_cv,pallsubs_cv,qallsubs_cv\nEGFR,0.1,0,0.01,0.02\nBRAF,7,0,0.01,0.02\n";
    let imported = import("mutsig", text);
    assert_eq!([imported.show("p"), imported.show("q")], ["BRAF=0.01 EGFR=1.0", "BRAF=0.02 EGFR=1.0"]);
}

#[test]
fn a_q_that_the_tool_left_blank_stays_blank() {
    let text = "GENE_ID\tSAMPLES\tP_VALUE\tQ_VALUE\tP_VALUE_NEG\tSYMBOL\nE1\t1\t0.001\t\t0.9\tEGFR\nE2\t5\t0.01\t0.2\t0.9\tBRAF\n";
    assert_eq!(import("oncodrivefm", text).show("q"), "BRAF=0.2 EGFR=-");
}

#[test]
fn the_top_of_a_table_is_adjusted_for_the_genes_that_it_leaves_out() {
    let text = (1..=5).fold("gene\tp\n".to_owned(), |text, n| text + &format!("G{n}\t{n}e-4\n"));
    assert!(import("simon", &text).column("q").values().all(|&q| q == Some(1.0)));
}

#[test]
fn the_order_of_the_files_changes_nothing() {
    let files = [("a.txt", "gene\tp\tq\nEGFR\t0.5\t0.9\n"), ("b.txt", "gene\tp\tq\nBRAF\t0.2\t0.4\nEGFR\t0.5\t0.6\n")];
    let table = |files: &[_]| import_with("mutsig", files, &Settings::default()).unwrap().tables.0;
    assert_eq!(table(&files), table(&[files[1], files[0]]));
}
