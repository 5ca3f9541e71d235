//! Files as the tools wrote them. The counts and sums were taken from the files with pandas.

use std::path::PathBuf;

use oncoprop_inputs::{Role, Source, Table};
use oncoprop_plugin::Settings;

use crate::support::{Imported, import_beside};

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var("ONCOPROP_DATA").expect("ONCOPROP_DATA names the data folder")).join(path)
}

/// Imports a file, or all the files of a folder.
fn import(method: &str, path: &str, network: &str) -> Imported {
    let sources = std::fs::read_dir(data(path)).map(|folder| folder.map(|entry| entry.unwrap().path()).collect());
    let paths: Vec<_> = sources.unwrap_or_else(|_| vec![data(path)]);
    let files: Vec<_> = paths.iter().map(|path| (path.to_str().unwrap(), std::fs::read(path).unwrap())).collect();
    let network = Source::open(data(&format!("networks/{network}"))).unwrap();
    import_beside(vec![(Role::Network, network)], method, &files, &Settings::default()).unwrap()
}

fn assert_matches(imported: &Imported, feature: &str, path: &str, column: &str) {
    let (mut expected, found) = (Table::open(&Source::open(data(path)).unwrap()).unwrap(), imported.column(feature));
    let (column, mut above_zero) = (expected.require(&[column]).unwrap(), 0);
    while let Some(row) = expected.next_row().unwrap() {
        let value = row.number(column).unwrap().unwrap();
        assert!((found[row.get(0)].unwrap() - value).abs() < 1e-8, "{}", row.get(0));
        above_zero += usize::from(value > 0.0);
    }
    assert_eq!(found.values().filter(|&&value| value > Some(0.0)).count(), above_zero);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn every_p_value_is_read() {
    let files = [
        ("mutsig", "scores/by-type/BRCA.sig_genes.txt.gz", 18862, "13487.880"),
        ("mutsig", "tool-outputs/mutsig/BRCA.mutsig1.txt.gz", 17272, "11156.530"),
        ("mutsig", "tool-outputs/mutsig/COADREAD.cbioportal.txt", 90, "0.013"),
        ("mutsig", "tool-outputs/mutsig/LAML.mutsig2cv.txt.gz", 18253, "17200.955"),
        ("oncodrivefm", "tool-outputs/oncodrivefm/BRCA-genes.tsv", 13358, "7509.140"),
        ("oncodrivefm", "tool-outputs/intogen/BRCA.gene.tsv.gz", 7845, "4250.980"),
        ("oncodriveclust", "tool-outputs/oncodriveclust/BRCA.tsv", 269, "21.301"),
        ("oncodriveclust", "tool-outputs/intogen/BRCA.gene.tsv.gz", 1330, "188.276"),
        ("activedriver", "tool-outputs/activedriver/BRCA.csv", 6659, "5574.246"),
        ("activedriver", "tool-outputs/activedriver/pancan.tsv", 14006, "9827.434"),
        ("netsig", "tool-outputs/netsig", 12693, "7937.381"),
    ];
    for (method, path, genes, sum) in files {
        let imported = import(method, path, "hin.sif.gz");
        let p: Vec<f64> = imported.column("p").into_values().flatten().collect();
        assert_eq!((p.len(), format!("{:.3}", p.iter().sum::<f64>())), (genes, sum.into()), "{path}");
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn netbox_gives_the_derived_feature() {
    for folder in ["tool-outputs/netboxr", "tool-outputs/netbox_java_layout_only"] {
        let imported = import("netbox", folder, "hin.sif.gz");
        assert_eq!(imported.called().len(), 72);
        assert_matches(&imported, "links", "expected/netbox_gbm/feature.derived.tsv", "feature");
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn dendrix_and_hotnet_give_their_sets() {
    assert_eq!(import("dendrix", "tool-outputs/dendrix", "hin.sif.gz").called(), ["CDKN2B", "CYP27B1", "RB1"]);
    let tied = import("dendrix", "expected/dendrix/brca_k4", "hin.sif.gz");
    assert_eq!(tied.called(), ["FOXA1", "GATA3", "PIK3CA", "TP53", "ZNF438"]);
    let hotnet = import("hotnet", "tool-outputs/hierarchical_hotnet", "hin.sif.gz");
    assert_eq!((hotnet.column("cluster_size").len(), hotnet.called().len()), (124, 42));
    assert_eq!(hotnet.column("cluster_size")["TP53"], Some(16.0));
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn the_lists_give_the_derived_linkage() {
    for (method, list) in [("fln", "top100"), ("flnp", "flnp_modules")] {
        let imported = import(method, &format!("expected/fln/{list}.derived.tsv"), "humannet.tsv.gz");
        assert_matches(&imported, "linkage", "expected/fln/features.derived.tsv.gz", method);
    }
}
