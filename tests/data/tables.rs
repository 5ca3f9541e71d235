//! The derived tables, against the simulated ones that the providers' files were made from.

use std::collections::BTreeSet;

use super::Site;
use super::providers::{coding, gzip};

impl Site {
    fn columns(&self, path: &str, names: &[&str]) -> BTreeSet<Vec<String>> {
        self.lab.rows(path).iter().map(|row| names.iter().map(|&name| row[name].clone()).collect()).collect()
    }
}

#[test]
fn strings_links_come_once_by_symbol_and_above_the_cut_off() {
    let site = Site::with("string-physical string-functional");
    for (name, original) in [("physical", "network.tsv"), ("functional", "functional_network.tsv")] {
        let all = site.columns(original, &["gene_a", "gene_b", "weight"]);
        let kept: BTreeSet<_> = all.iter().filter(|edge| edge[2].parse::<f64>().unwrap() >= 0.4).cloned().collect();
        let path = site.file(&format!("string-{name}"), &format!("string_{name}.tsv"));
        assert_eq!(site.columns(&path, &["gene1", "gene2", "weight"]), kept);
        assert!(site.lab.rows(&path).len() == kept.len() && kept.len() < all.len());
    }
}

#[test]
fn a_second_protein_in_string_is_not_a_second_gene() {
    let site = Site::new();
    let address =
        |kind| format!("stringdb-downloads.org/download/protein.{kind}.v12.0/9606.protein.{kind}.v12.0.txt.gz");
    let info = "#string_protein_id\tpreferred_name\n9606.A\tFOXP1\n9606.B\tFOXP1-2\n9606.C\tNKX2-2\n";
    let links = "protein1 protein2 combined_score\n9606.A 9606.B 999\n9606.A 9606.C 500\n9606.B 9606.C 800\n";
    site.mirror.put(&address("info"), gzip(info));
    site.mirror.put(&address("physical.links"), gzip(links));
    site.pull("string-physical").ok();
    let pulled = site.lab.read(&site.file("string-physical", "string_physical.tsv"));
    assert_eq!(pulled, "gene1\tgene2\tweight\nFOXP1\tNKX2-2\t0.800\n");
}

#[test]
fn uniprots_pages_give_the_proteins_and_their_sites() {
    let site = Site::with("uniprot");
    assert_eq!((site.mirror.requests("uniprot").len(), &site.record("uniprot")["version"]), (2, &"2024_05".into()));
    for (name, columns) in
        [("proteins.tsv", ["gene", "disorder", "sequence"]), ("phosphosites.tsv", ["gene", "position", "residue"])]
    {
        assert!(
            site.columns(&site.file("uniprot", name), &columns) == site.columns(&format!("reference/{name}"), &columns)
        );
    }
    let kinases = site.columns(&site.file("uniprot", "kinase_domains.tsv"), &["gene", "start", "end"]);
    assert_eq!((kinases.len(), kinases.first().unwrap().join(" ")), (16, "SIM0050 10 70".into()));
}

#[test]
fn each_build_counts_its_own_transcript_with_the_introns_in_place() {
    let site = Site::with("ensembl-grch38 ensembl-grch37");
    let proteins = site.lab.rows("reference/proteins.tsv");
    for (name, file, tail) in
        [("ensembl-grch38", "site_counts_hg38.tsv", 0), ("ensembl-grch37", "site_counts_hg19.tsv", 10)]
    {
        let [counts, covariates] = [file, "gene_covariates.tsv"].map(|file| site.lab.rows(&site.file(name, file)));
        assert_eq!(counts.len(), proteins.len());
        for ((counts, covariates), protein) in counts.iter().zip(&covariates).zip(&proteins) {
            let bases = coding(&format!("{}{}", protein["sequence"], "A".repeat(tail)));
            let total = |part: &str| -> usize {
                counts.iter().filter(|(name, _)| name.contains(part)).map(|(_, n)| n.parse::<usize>().unwrap()).sum()
            };
            assert_eq!((&counts["gene"], total("CDS_size")), (&protein["gene"], bases.len()));
            assert_eq!((total("silent") + total("sense"), total("splicing")), (3 * bases.len(), 3 * 8));
            let gene = [&bases[..8], &bases[8..100], &bases[100..]].join("GTAAAG");
            assert_eq!(total("GpG"), 6 * gene.matches("CG").count(), "{}", protein["gene"]);
            assert_eq!(total("cds_end") - total("cds_st") + 1, bases.len() + 2000);
            let gc = bases.matches(['C', 'G']).count() as f64 / bases.len() as f64;
            assert_eq!(covariates["local_GC_content"], format!("{gc:.4}"));
        }
    }
}

#[test]
fn the_list_shows_versions_terms_and_damage_and_a_pull_repairs_it() {
    let site = Site::with("hgnc intogen cbioportal:sim_2024");
    let listed = site.lab.run("data list").ok().out;
    let line = |name| listed.lines().filter(|line| line.trim().starts_with(name)).collect::<String>();
    assert!(["2024-10-01", "CC0", "Seal et al."].iter().all(|fact| line("hgnc").contains(fact)), "{listed}");
    assert!(line("uniprot").contains(" no ") && line("cbioportal:sim_2024").contains("Simulated, 2024"), "{listed}");
    let shown = site.lab.run("data list intogen").ok().out;
    let sent = oncoprop_inputs::Source::from_bytes("", site.mirror.page("intogen").body).digest().unwrap();
    assert!(
        ["BRCA 15", "OVT or OV 12", "https://www.intogen.org/", &sent].iter().all(|fact| shown.contains(fact)),
        "{shown}"
    );

    let labels = site.file("intogen", "intogen_drivers.tsv");
    site.lab.write(&labels, site.lab.read(&labels).replace("SIM0", "SIM1"));
    let words = ["does not match its checksum", "oncoprop data pull intogen"];
    site.lab.run("data list").fails(2, &words);
    site.lab.run("rank --network network.tsv --scores scores.tsv --recipe quick.toml --out run").fails(2, &words);
    // A run that has no need of the damaged data set is not held up by it.
    site.lab.write("pulled/intogen/record.json", "{");
    site.lab.rank(crate::support::QUICK, "run");

    assert!(site.pull("hgnc intogen").ok().err.contains("hgnc: version 2024-10-01 is there already"));
    assert_eq!((site.mirror.requests("hgnc").len(), site.mirror.requests("intogen").len()), (1, 2));
    site.lab.run("data list").ok();
    assert_eq!(site.lab.list("pulled/intogen").len(), 3, "the lock, the record and one folder of tables");

    site.lab.write("pulled/hgnc/mine/notes.txt", "");
    site.lab.run("data remove hgnc").ok();
    assert_eq!(site.lab.list("pulled/hgnc"), [".lock", "mine"]);
    site.lab.run("data list hgnc").fails(2, &["hgnc is not in", "oncoprop data pull hgnc"]);
}
