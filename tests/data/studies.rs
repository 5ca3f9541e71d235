//! What a pulled study brings besides its mutations: its terms, its samples and their panels.

use super::Site;
use super::mirror::Fault;
use super::providers::tar_gz;

const ARCHIVE: &str = "datahub.assets.cbioportal.org/panels.tar.gz";
const FOLDER: &str = "cbioportal.panels";

fn genes(count: usize) -> Vec<String> {
    (1..=count).map(|n| format!("SIM{n:04}")).collect()
}

impl Site {
    /// Publishes the cohort as sequenced on two panels, of which the archive has the smaller and the portal the larger.
    /// `QUIET` was sequenced and has no mutation, and `FROZEN` was not sequenced. Gives the archive's small files.
    fn publish_panels(&self, matrix_name: &'static str) -> Vec<(&'static str, String)> {
        let rows = self.lab.rows("cohort.maf");
        let samples =
            std::collections::BTreeSet::from_iter(rows.iter().map(|row| row["Tumor_Sample_Barcode"].as_str()));
        let samples = Vec::from_iter(samples.into_iter().chain(["QUIET"]));
        let is_small = |line: &str| line.contains("TUMOUR00");
        let maf = self.lab.read("cohort.maf");
        let is_kept =
            |line: &&str| !line.starts_with("SIM") || &line[..7] <= if is_small(line) { "SIM0300" } else { "SIM0400" };
        let maf: String = maf.split_inclusive('\n').filter(is_kept).collect();
        let each =
            |row: &dyn Fn(&str) -> String| samples.iter().chain(&["FROZEN"]).map(|it| row(it)).collect::<String>();
        let panel = |sample: &str| format!("{sample}\tARRAY\t{}\n", if is_small(sample) { "SMALL" } else { "LARGE" });
        let files = vec![
            (matrix_name, format!("SAMPLE_ID\tcna\tmutations\n{}", each(&panel))),
            (
                "data_gene_panel_small.txt",
                format!("stable_id: SMALL\ndescription: x\ngene_list:\t{}\n", genes(300).join("\t")),
            ),
            (
                "data_clinical_sample.txt",
                format!("#Sample\nSAMPLE_ID\tPATIENT_ID\n{}", each(&|it| format!("{it}\tP-{it}\n"))),
            ),
            (
                "case_lists/cases_sequenced.txt",
                format!("stable_id: x_sequenced\ncase_list_ids: {}\n", samples.join("\t")),
            ),
            (
                "meta_study.txt",
                "type_of_cancer: mixed\ndescription: Panels. Under the <a href=\"x\">CC BY-NC license</a>.".into(),
            ),
        ];
        let entries = files.iter().map(|(name, text)| (*name, text.as_str())).chain([("data_mutations.txt", &*maf)]);
        self.mirror.put(ARCHIVE, tar_gz(&Vec::from_iter(entries)));
        let large = genes(400).into_iter().map(|gene| format!(r#"{{"entrezGeneId":1,"hugoGeneSymbol":"{gene}"}}"#));
        let large = format!(r#"{{"genePanelId":"LARGE","genes":[{}]}}"#, Vec::from_iter(large).join(","));
        self.mirror.put("www.cbioportal.org/api/gene-panels/LARGE", large);
        files
    }

    /// The roles of the pulled files that a run read.
    fn pulled_roles(&self) -> String {
        let manifest = self.lab.manifest("run");
        let inputs = manifest["inputs"].as_array().unwrap().iter();
        let pulled = inputs.filter(|input| input["name"].as_str().unwrap().starts_with("data/"));
        let mut roles = Vec::from_iter(pulled.map(|input| input["role"].as_str().unwrap()));
        roles.sort_unstable();
        roles.join(" ")
    }
}

const RANK: &str = "--maf cbioportal:panels --reference reference";

#[test]
fn a_studys_own_licence_is_recorded_and_shown() {
    let site = Site::new();
    site.publish_panels("data_gene_panel_matrix.txt");
    let said = site.pull("cbioportal:panels cbioportal:sim_2024").ok().err;
    let (listed, ran) = (site.lab.run("data list").ok().out, site.lab.run(&format!("rank {RANK} --out run")).ok().err);
    for text in [said, listed, ran, site.lab.read("run/manifest.json"), site.lab.read("run/report.html")] {
        assert!(text.contains("Under the CC BY-NC license"), "{text:.2000}");
    }
    assert_eq!(site.record("cbioportal.sim_2024")["licence"], "ODbL");
}

#[test]
fn a_study_brings_its_sequenced_samples_and_their_panels() {
    let site = Site::new();
    for matrix in ["data_gene_matrix.txt", "data_gene_panel_matrix.txt"] {
        let published = site.publish_panels(matrix);
        site.pull("cbioportal:panels --update").ok();
        let kept = [
            "data_gene_panel_matrix.txt",
            "data_gene_panel_2_SMALL.txt",
            "data_clinical_sample.txt",
            "cases_sequenced.txt",
        ];
        assert!(kept.iter().zip(&published).all(|(name, (_, text))| site.lab.read(&site.file(FOLDER, name)) == *text));
    }
    let samples = site.lab.read(&site.file(FOLDER, "sequenced_samples.tsv"));
    assert!(samples.contains("QUIET\tP-QUIET\n") && !samples.contains("FROZEN"));
    assert!(site.mirror.requests("ARRAY").is_empty() && site.mirror.requests("SMALL").is_empty());

    site.lab.rank(RANK, "run");
    assert_eq!(site.pulled_roles(), "maf panel panel panel samples");
    assert_eq!(site.lab.rows("run/ranking.tsv").len(), 400);
    assert!(!site.lab.read("run/report.html").contains("--panel cbioportal"));

    site.lab.write("own.txt", genes(400).join("\n"));
    site.lab.rank(&format!("{RANK} --panel own.txt"), "run");
    assert_eq!(site.pulled_roles(), "maf samples");
}

#[test]
fn a_panel_that_the_portal_lacks_is_left_to_be_inferred_but_an_outage_fails_the_pull() {
    let site = Site::new();
    site.publish_panels("data_gene_panel_matrix.txt");
    site.mirror.fail("LARGE", ["503 Service Unavailable", "404 Not Found"].map(Fault::Status));
    site.pull("cbioportal:panels --retries 0").fails(1, &["gene-panels/LARGE", "503"]);
    assert!(site.pull("cbioportal:panels").ok().err.contains("runs will infer the panels"));
    site.lab.rank(RANK, "run");
    assert_eq!(site.pulled_roles(), "maf samples");
}

#[test]
fn a_study_that_was_pulled_with_only_its_mutations_still_opens() {
    let site = Site::with("cbioportal:sim_2024");
    let mut record = site.record("cbioportal.sim_2024");
    record["files"].as_array_mut().unwrap().truncate(1);
    site.lab.write("pulled/cbioportal.sim_2024/record.json", record.to_string());
    site.lab.rank("--maf cbioportal:sim_2024 --reference reference", "run");
    assert_eq!(site.pulled_roles(), "maf");
}
