//! The report names no patient or tumour, wherever the inputs do.

use std::collections::BTreeMap;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;

use crate::support::Lab;

const RECIPE: &str = "extends = 'mopro'\nfeatures = ['*']\nclassifier = [{ plugin = 'logistic' }]\n\
                      extractor = [{ name = 'patterns' }]";

/// The page without its program, and with its data unpacked.
fn text_of_page(lab: &Lab, flags: &str) -> String {
    lab.rank(&format!("{flags} --reference reference"), "run");
    let page = lab.read("run/report.html");
    let mut text = page[page.find("</style>").unwrap()..page.find("<script").unwrap()].to_owned();
    text += &page[page.find("<title>").unwrap()..page.find("</title>").unwrap()];
    for part in page.split("<script type=\"application/gzip\"").skip(1) {
        let packed = BASE64_STANDARD.decode(part.split(['>', '<']).nth(1).unwrap()).unwrap();
        GzDecoder::new(&packed[..]).read_to_string(&mut text).unwrap();
    }
    text.to_lowercase()
}

/// The header of `cohort.maf`, and each tumour's rows with `SAMPLE` for its name.
fn tumours(lab: &Lab) -> (String, Vec<String>) {
    let (maf, mut rows) = (lab.read("cohort.maf"), BTreeMap::<String, String>::new());
    for (line, row) in maf.lines().skip(1).zip(lab.rows("cohort.maf")) {
        let name = &row["Tumor_Sample_Barcode"];
        *rows.entry(name.clone()).or_default() += &format!("{}\n", line.replace(name, "SAMPLE"));
    }
    (format!("{}\n", maf.lines().next().unwrap()), rows.into_values().collect())
}

#[track_caller]
fn assert_lacks(page: &str, words: &[&str]) {
    for word in words {
        let place = page.find(word).map(|at| String::from_iter(page[at..].chars().take(80)));
        assert_eq!(place, None);
    }
}

#[test]
fn not_in_notes_reasons_columns_or_other_files_names() {
    let lab = Lab::new().with_cohort();
    let (header, tumours) = tumours(&lab);
    let named = |number: usize| tumours[number].replace("SAMPLE", &format!("TCGA-ZQ-{number:04}-01A"));
    // A hypermutated tumour, a row that has slipped, and a patient who is in both cohorts.
    let hypermutated = tumours.concat().replace("SAMPLE", "TCGA-ZQ-9999-01A");
    let slipped = vec!["TCGA-ZQ-0003-01A"; header.split('\t').count()].join("\t") + "\n";
    lab.write("first.maf", header.clone() + &String::from_iter((0..50).map(named)) + &hypermutated + &slipped);
    lab.write("second.maf", header + &String::from_iter((49..100).map(named)));
    let values = lab.rows("scores.tsv").into_iter().map(|row| format!("{}\t{}\n", row["gene"], row["p"]));
    lab.write("tcga_zq_0002.tsv", "gene\tTCGA.ZQ.0001.01A\n".to_owned() + &String::from_iter(values));
    lab.write("own.toml", RECIPE);

    let learned = "--recipe own.toml --network network.tsv --labels known_drivers.txt --features tcga_zq_0002.tsv";
    for flags in ["--scores tcga_zq_0002.tsv --score-kind p-value", &format!("{learned} --scores scores.tsv")] {
        let page = text_of_page(&lab, &format!("--maf first.maf second.maf {flags}"));
        assert_lacks(&page, &["zq-", "zq.", "zq_"]);
        assert!(page.contains("--maf first.maf") && page.contains("[hidden "));
    }
}

#[test]
fn not_in_the_names_of_a_tumours_own_file_or_folder() {
    let lab = Lab::new().with_cohort();
    let (header, tumours) = tumours(&lab);
    let named = |number: usize| tumours[number].replace("SAMPLE", &format!("S{number}"));
    // Most tumours share a file, and no other file has the name of the sample in it.
    lab.write("mafs/all.maf", header.clone() + &String::from_iter((4..100).map(named)));
    lab.write("mafs/Okonkwo.maf", header.clone() + &named(0));
    lab.write("mafs/lindqvist/somatic.maf", header.clone() + &named(1) + &named(2));
    // One tumour's rows are spread over many files, as by chromosome.
    let spread = named(3);
    for part in 0..11 {
        let rows = String::from_iter(spread.split_inclusive('\n').skip(part).step_by(11));
        lab.write(&format!("mafs/Haddad/part{part}.maf"), header.clone() + &rows);
    }
    lab.write("mafs/Haddad/chrY.maf", &header);
    lab.write("mafs/MRN55501.maf", header);
    lab.write("own.toml", RECIPE);

    for flags in ["", "--recipe own.toml --network network.tsv --scores scores.tsv --labels known_drivers.txt"] {
        let page = text_of_page(&lab, &format!("--maf mafs {flags}"));
        assert_lacks(&page, &["okonkwo", "lindqvist", "haddad", "mrn55501"]);
        assert!(page.contains("16 files") && page.contains("--maf mafs "));
    }
    let flags = "--recipe own.toml --network network.tsv --scores scores.tsv --labels known_drivers.txt";
    assert_lacks(&text_of_page(&lab, &format!("--maf mafs/lindqvist --skip-check size {flags}")), &["lindqvist"]);
}

#[test]
fn not_from_the_table_of_samples_or_the_checks() {
    let lab = Lab::new().with_cohort();
    let (header, tumours) = tumours(&lab);
    let named = |number: usize| tumours[number].replace("SAMPLE", &format!("ZQ{number:03}"));
    let hypermutated = tumours.concat().replace("SAMPLE", "ZQ100");
    lab.write("all.maf", header + &String::from_iter((0..100).map(named)) + &hypermutated);
    // The first two samples are one patient's, and the last has no mutation.
    let rows = (0..102).map(|number: usize| format!("ZQ{number:03}\tMRN{}\n", 7000 + number.max(1)));
    lab.write("MRN7001-MRN7101.tsv", "sample\tpatient\n".to_owned() + &String::from_iter(rows));
    lab.write("own.toml", RECIPE);

    for flags in ["", "--recipe own.toml --network network.tsv --scores scores.tsv --labels known_drivers.txt"] {
        let page = text_of_page(&lab, &format!("--maf all.maf --samples MRN7001-MRN7101.tsv {flags}"));
        assert_lacks(&page, &["zq0", "zq1", "mrn7"]);
        assert!(page.contains("patients.tsv names them") && lab.read("run/patients.tsv").contains("MRN7100"));
    }
}
