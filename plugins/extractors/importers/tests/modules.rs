use oncoprop_plugin::Settings;

use crate::support::{import, import_with, refusal};

/// The links to CDK4 and KMT2C.
const LINKS: &str = "AKT1=0.0 BRAF=1.0 CDK4=2.0 EGFR=1.0 HLA-A=0.0 KMT2C=2.0";

#[test]
fn both_netbox_programs_give_the_same_feature() {
    let java = [
        ("a", "NODE_TYPE\nCDK4 = ALTERED\nBRAF = LINKER\n"),
        ("b", "MODULE\nCDK4 = 0\nMLL3 = 0\nAKT1 = -1\nEGFR = -1\n"),
        ("c", "CDK4 INTERACTS MLL3\n"),
    ];
    let r = [
        ("a", "CDK4\t1\nMLL3\t1\nAKT1\t2\n"),
        ("b", "CDK4\tcandidate\nBRAF\tlinker\n"),
        ("c", "idx\tname\tlocalDegree\tglobalDegree\n3\tBRAF\t2\t2\n"),
    ];
    for files in [java, r] {
        let imported = import_with("netbox", &files, &Settings::default()).unwrap();
        assert_eq!((imported.show("links").as_str(), imported.called()), (LINKS, vec!["CDK4", "KMT2C"]));
    }
}

#[test]
fn no_module_is_a_warning() {
    let imported = import("netbox", "MODULE\n");
    assert!(imported.column("links").values().all(|&links| links == Some(0.0)));
    assert_eq!(imported.warnings, ["netbox: there is no module, so its feature is 0 for every gene"]);
}

#[test]
fn dendrix_gives_the_sets_of_highest_weight_in_every_layout() {
    let layouts = [
        ("renamed", "Total visited: 2\n90\tAKT1\tBRAF\t5\n10\tCDK4(A)\tMLL3\t7\n"),
        ("renamed", "7\tCDK4\tMLL3\t\t10\n-5\tAKT1\tBRAF\t\t90\n"),
        ("sets_frequencyOrder_experiment0.txt", "90 AKT1 BRAF 5\n10 CDK4 MLL3 7\n"),
        ("sets_weightOrder_experiment0.txt", "7\tCDK4\tMLL3\t10\n5\tAKT1\tBRAF\t90\n"),
        ("renamed", "7\tCDK4\tMLL3\t90\n5\tAKT1\tBRAF\t10\n"),
    ];
    for file in layouts {
        assert_eq!(import_with("dendrix", &[file], &Settings::default()).unwrap().show("links"), LINKS, "{file:?}");
    }
}

#[test]
fn dendrix_keeps_ties_and_genes_outside_the_network_but_not_bands() {
    let imported = import("dendrix", "7\t11p13(A)\tHLA-A\t\t3\n7\tHLA-A\tTTN(D)\t\t2\n6\tAKT1\tBRAF\t\t9\n");
    assert_eq!(imported.called(), ["HLA-A", "TTN"]);
    assert!(imported.warnings[0].ends_with("not a gene: 11p13"));
    assert_eq!(imported.warnings[1], "dendrix: the network lacks 1 of the 2 genes in modules (TTN)");
}

#[test]
fn memo_goes_by_the_adjusted_p_value() {
    let text = "Module ID\tGenes\tAltered\tp\tp*\nM1\tCDK4 (14%), MLL3 [8.5%]\t30\t<1e-4\t<0.05\n\
                M2\tAKT1, BRAF\t20\t0.01\t0.05\n";
    assert_eq!(import("memo", text).show("links"), LINKS);
    let by_number = Settings::default().with("genes_column", 2).with("p_column", 4);
    let imported = import_with("memo", &[("report", text)], &by_number).unwrap();
    assert_eq!(imported.called(), ["AKT1", "BRAF", "CDK4", "KMT2C"]);
}

#[test]
fn a_list_gives_the_mean_linkage_to_it() {
    for (method, text) in
        [("fln", "EGFR\nMLL3\n"), ("fln", "rank,gene\n1,EGFR\n2,MLL3\n"), ("flnp", "size\tgenes\n2\tEGFR,MLL3\n")]
    {
        let imported = import(method, text);
        assert_eq!(imported.show("linkage"), "AKT1=0.0 BRAF=0.0 CDK4=0.45 EGFR=0.0 HLA-A=0.4 KMT2C=0.0");
        assert_eq!(imported.called(), ["EGFR", "KMT2C"]);
    }
}

#[test]
fn hotnet_calls_clusters_of_more_than_one_gene() {
    let files = [
        ("a", "# p-value: 0.5\n# Clusters:\nSET\tCDK4\tMLL3\nAKT1\tBRAF\nEGFR\nTTN\nRB1"),
        ("b", "1\t3\t0.5\n2\t3\t0.5\n"),
        ("c", "1\tAKT1\n2\tBRAF\n"),
    ];
    let imported = import_with("hotnet", &files, &Settings::default()).unwrap();
    assert_eq!(imported.show("cluster_size"), "AKT1=2.0 BRAF=2.0 CDK4=3.0 EGFR=1.0 KMT2C=3.0 RB1=1.0 SET=3.0 TTN=1.0");
    assert_eq!(imported.called(), ["AKT1", "BRAF", "CDK4", "KMT2C", "SET"]);
}

#[test]
fn the_wrong_file_is_refused() {
    let cases = [
        ("netbox", "CDK4\tcandidate\n", "out.txt: the modules are not here. Give netboxr's community.membership.txt"),
        ("netbox", "CDK4\t1\nBRAF\t0.5\n", "out.txt, line 2: this is not a gene and its module's number. Give"),
        ("dendrix", "7\tCDK4\tBRAF\t\t3\n6\tCDK4\n", "out.txt, line 2: this is not a set of genes between two"),
        ("dendrix", "7\tCDK4\tEGFR\t1\n5\tAKT1\tBRAF\t9\n", "out.txt: the weights could be the first column or the"),
        ("memo", "Genes\tp\nAKT1 BRAF\t0.01\n", "out.txt: there is no column of adjusted P-values among the 2 columns"),
        ("memo", "gene set\tp\tq\nAKT1\t0.01\t0.1\n", "out.txt, line 2: column 1 does not list two genes or more."),
        ("fln", "AKT1\tBRAF\nCDK4\tEGFR\n", "out.txt: no one column holds the genes. Give that column the header"),
        ("hotnet", "gene\tp\nAKT1\t0.5\n", "out.txt, line 2: `0.5` is a number, not a gene."),
        ("hotnet", "AKT1\tBRAF\nAKT1\tEGFR\n", "out.txt, line 2: `AKT1` comes twice"),
    ];
    for (method, text, start) in cases {
        let message = refusal(method, text);
        assert!(message.starts_with(start), "{message}");
    }
}
