//! Excerpts of the providers' real files, served by the mirror from the folder that `ONCOPROP_DATA` names.

use std::collections::HashSet;
use std::io::Read;

use super::Site;
use super::mirror::Mirror;

fn site() -> Site {
    Site { lab: crate::real_data::lab(), mirror: Mirror::new(Default::default()) }
}

impl Site {
    fn excerpt(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.lab.path(&format!("data/providers/{name}"))).unwrap()
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn ensembls_real_rows_give_transcripts_as_long_as_its_peptides() {
    let site = site();
    let file = |kind: &str| site.excerpt(&format!("Homo_sapiens.GRCh38.87.excerpt.{kind}.gz"));
    // Release 87 has the layout of GRCh37's annotation, without canonical transcripts.
    let base = "ftp.ensembl.org/pub/grch37";
    site.mirror.put(&format!("{base}/release-87/gtf/homo_sapiens/Homo_sapiens.GRCh37.87.gtf.gz"), file("gtf"));
    let sequences = format!("{base}/release-99/fasta/homo_sapiens/cds/Homo_sapiens.GRCh37.cds.all.fa.gz");
    site.mirror.put(&sequences, file("cds.derived.fa"));
    site.pull("ensembl-grch37").ok();

    let mut peptides = String::new();
    flate2::read::MultiGzDecoder::new(&file("pep.fa")[..]).read_to_string(&mut peptides).unwrap();
    let counts = site.lab.rows(&site.file("ensembl-grch37", "site_counts_hg19.tsv"));
    assert!(counts.len() >= 35, "{}", counts.len());
    for row in counts {
        let peptide = peptides.split("\n>").find(|record| record.contains(&row["transcript"])).unwrap();
        let residues: usize = peptide.lines().skip(1).map(str::len).sum();
        assert_eq!(row["CDS_size"], (3 * residues + 3).to_string(), "{}", row["gene"]);
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn reactomes_real_archive_gives_its_pathways() {
    let site = site();
    site.mirror
        .put("reactome.org/download/current/ReactomePathways.gmt.zip", site.excerpt("ReactomePathways.2021.gmt.zip"));
    site.pull("reactome").ok();
    let sets = site.lab.read(&site.file("reactome", "reactome.gmt"));
    assert!(sets.lines().count() > 2000);
    assert!(sets.lines().any(|set| set.starts_with("Signaling by EGFR\t") && set.contains("\tKRAS\t")));
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn a_real_study_is_pulled_with_its_terms_and_samples_and_ranked() {
    let site = site();
    site.mirror.put("datahub.assets.cbioportal.org/paac_jhu_2014.tar.gz", site.excerpt("paac_jhu_2014.tar.gz"));
    site.pull("cbioportal:paac_jhu_2014").ok();
    let file = |name| site.file("cbioportal.paac_jhu_2014", name);
    assert_eq!(site.record("cbioportal.paac_jhu_2014")["licence"], "ODbL");
    assert!(site.lab.read(&file("LICENSE")).starts_with("The data are available under the ODC"));
    let samples = site.lab.rows(&file("sequenced_samples.tsv"));
    assert_eq!(samples.iter().map(|row| &row["PATIENT_ID"]).collect::<HashSet<_>>().len(), 23);
    site.lab.rank("--maf cbioportal:paac_jhu_2014", "run");
    assert!(site.lab.read("run/report.html").contains("Jial et al. J Pathol 2014"));
}
