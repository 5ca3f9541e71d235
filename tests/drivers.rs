//! The recipe `drivers`, on a simulated cohort whose drivers were planted.

mod atlas;
mod real_data;
mod refusals;
mod service;

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;

use crate::support::Lab;

/// The simulated genes need their proteins.
const COHORT: &str = "--maf cohort.maf --reference reference";
const KNOWN: &str = "--maf cohort.maf --reference reference --labels known_drivers.txt";

type Row = HashMap<String, String>;

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn column(lab: &Lab, run: &str, name: &str) -> HashMap<String, String> {
    lab.rows(&format!("{run}/ranking.tsv")).into_iter().map(|row| (row["gene"].clone(), row[name].clone())).collect()
}

fn called(lab: &Lab, run: &str) -> BTreeSet<String> {
    lab.rows(&format!("{run}/drivers.tsv")).into_iter().map(|row| row["gene"].clone()).collect()
}

fn listed(lab: &Lab, file: &str) -> BTreeSet<String> {
    lab.read(file).lines().map(String::from).collect()
}

fn summary(lab: &Lab, run: &str) -> Value {
    serde_json::from_str(&lab.read(&format!("{run}/summary.json"))).unwrap()
}

/// The patients whose protein each gene's mutations alter, counted from the MAF itself.
fn altered(lab: &Lab) -> HashMap<String, HashSet<String>> {
    let mut patients = HashMap::<String, HashSet<String>>::new();
    for row in lab.rows("cohort.maf").into_iter().filter(|row| row["Variant_Classification"] != "Silent") {
        patients.entry(row["Hugo_Symbol"].clone()).or_default().insert(row["Tumor_Sample_Barcode"].clone());
    }
    patients
}

fn patients(lab: &Lab) -> BTreeSet<String> {
    lab.rows("cohort.maf").into_iter().map(|row| row["Tumor_Sample_Barcode"].clone()).collect()
}

/// Without the line breaks of the terminal.
fn flat(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn a_maf_gives_its_planted_drivers_on_one_screen() {
    let lab = Lab::new().with_cohort();
    let ran = lab.run(&format!("rank {KNOWN} --out run")).ok();
    let (ranking, drivers) = (lab.read("run/ranking.tsv"), called(&lab, "run"));
    let header = "gene rank score known called patients frequency q prior bayes_factor role hotspot hotspot_patients \
                  q_without_prior sequenced excess excess_low excess_high observed_silent expected_silent observed_missense";
    assert!(ranking.starts_with(&header.replace(' ', "\t")), "{}", ranking.lines().next().unwrap());
    assert!(ranking.starts_with(&lab.read("run/drivers.tsv")));
    let planted = drivers.intersection(&listed(&lab, "planted_drivers.txt")).count();
    assert!(planted >= 8 && 5 * planted >= 4 * drivers.len(), "{planted} of {}", drivers.len());

    let (altered, cohort) = (altered(&lab), patients(&lab).len());
    for row in lab.rows("run/ranking.tsv") {
        let own = altered.get(&row["gene"]).map_or(0, HashSet::len) as f64;
        assert_eq!((number(&row, "patients"), number(&row, "frequency")), (own, own / cohort as f64), "{row:?}");
        assert_eq!(row["called"] == "true", drivers.contains(&row["gene"]));
        assert!(row["called"] == "false" || (number(&row, "q") <= 0.1 && own > 0.0), "{row:?}");
    }
    let (run, rows) = (summary(&lab, "run"), lab.rows("run/drivers.tsv"));
    let false_calls: f64 = rows.iter().map(|row| 1.0 - number(row, "score")).sum();
    // No score is written as surer than 0.9999.
    assert!((run["expected_false"].as_f64().unwrap() - false_calls).abs() <= 1e-4 * rows.len() as f64);
    let [known, new] = ["detectable_known", "detectable_new"].map(|name| run["cohort"][name].as_f64().unwrap());
    assert!(0.0 < known && known <= new && new < 0.2, "{run}");

    assert!(ran.out.starts_with(&format!("{} driver genes in {cohort} patients", drivers.len())), "{}", ran.out);
    assert!(ran.out.lines().nth(2).unwrap().contains(&rows[0]["gene"]));
    assert!(ran.out.lines().count() + ran.err.lines().count() <= 25, "{}{}", ran.out, ran.err);
    assert_eq!(lab.rank(&format!("{KNOWN} --recipe drivers --threads 1"), "again"), ranking);
}

#[test]
fn a_stricter_rate_gives_the_start_of_the_same_list() {
    let lab = Lab::new().with_cohort();
    lab.rank(KNOWN, "usual");
    lab.rank(&format!("{KNOWN} --fdr 0.001"), "strict");
    lab.write("strict.toml", "extends = 'drivers'\ndrivers.fdr = 0.001");
    assert_eq!(lab.rank(&format!("{KNOWN} --recipe strict.toml"), "own"), lab.read("strict/ranking.tsv"));
    let expected = lab.rows("usual/drivers.tsv").into_iter().filter(|row| number(row, "q") <= 0.001);
    assert_eq!(called(&lab, "strict"), expected.map(|row| row["gene"].clone()).collect());
    assert!((1..called(&lab, "usual").len()).contains(&called(&lab, "strict").len()));
}

#[test]
fn labels_and_networks_change_the_prior_and_never_the_evidence() {
    let lab = Lab::new().with_cohort();
    lab.rank(&format!("{COHORT} --atlas none"), "alone");
    lab.rank(&format!("{KNOWN} --atlas none"), "known");
    lab.rank(&format!("{KNOWN} --atlas none --network network.tsv"), "network");
    assert!(lab.manifest("alone")["atlas"].is_null() && summary(&lab, "alone")["known"].is_null());
    assert_eq!(column(&lab, "alone", "prior").values().collect::<HashSet<_>>().len(), 1);
    for run in ["known", "network"] {
        assert_eq!(column(&lab, run, "bayes_factor"), column(&lab, "alone", "bayes_factor"));
        assert_eq!(column(&lab, run, "q_without_prior"), column(&lab, "alone", "q"));
    }
    let (known, planted) = (listed(&lab, "known_drivers.txt"), listed(&lab, "planted_drivers.txt"));
    assert!(column(&lab, "known", "known").iter().all(|(gene, flag)| (flag == "true") == known.contains(gene)));

    // The planted drivers gather in the network, so it raises those that the labels do not name.
    let priors = column(&lab, "network", "prior");
    let mean = |is_planted: bool| {
        let own = priors.iter().filter(|(gene, _)| !known.contains(*gene) && planted.contains(*gene) == is_planted);
        oncoprop_stats::mean_and_sd(&Vec::from_iter(own.map(|(_, prior)| prior.parse::<f64>().unwrap()))).0
    };
    assert!(mean(true) > 1.15 * mean(false), "{} {}", mean(true), mean(false));

    let half: Vec<_> = lab.read("cohort.maf").lines().step_by(2).map(|line| format!("{line}\n")).collect();
    lab.write("cohort.maf", half.concat());
    lab.rank(&format!("{KNOWN} --atlas none --network network.tsv"), "half");
    assert!(column(&lab, "half", "prior").iter().all(|(gene, prior)| priors[gene] == *prior));
    assert_ne!(column(&lab, "half", "bayes_factor"), column(&lab, "network", "bayes_factor"));
}

#[test]
fn p_values_are_weighed_alone_and_only_shown_beside_a_maf() {
    let lab = Lab::new().with_cohort();
    let (known, planted) = (listed(&lab, "known_drivers.txt"), listed(&lab, "planted_drivers.txt"));
    let (favoured, other) = (known.first().unwrap(), planted.difference(&known).next().unwrap());
    let p = |gene: &String| match gene {
        _ if gene == favoured || gene == other => 3e-4,
        _ if planted.contains(gene) => 1e-12,
        _ => gene[3..].parse::<f64>().unwrap() / 801.0 * 0.99 + 0.01,
    };
    let genes = (1..=800).map(|number| format!("SIM{number:04}"));
    lab.write(
        "p.tsv",
        "gene\tp\n".to_owned() + &String::from_iter(genes.map(|gene| format!("{gene}\t{}\n", p(&gene)))),
    );
    let ranking = lab.rank("--recipe drivers --scores p.tsv --labels known_drivers.txt", "p");
    assert!(ranking.starts_with("gene\trank\tscore\tknown\tcalled\tp\tq\tprior\tbayes_factor\t"));
    assert!(called(&lab, "p").is_subset(&planted) && called(&lab, "p").len() >= planted.len() - 2);
    // The same P-value is the same evidence, and goes further for a known driver.
    let (factors, scores) = (column(&lab, "p", "bayes_factor"), column(&lab, "p", "score"));
    assert_eq!(factors[favoured], factors[other]);
    assert!(scores[favoured].parse::<f64>().unwrap() > scores[other].parse::<f64>().unwrap());
    assert!(flat(&lab.run(&format!("explain p {favoured}")).ok().out).contains("Its P-value (P = 3e-4) is"));

    let (plain, beside) = (lab.rank(KNOWN, "plain"), lab.rank(&format!("{KNOWN} --scores p.tsv"), "beside"));
    assert!(beside.lines().map(|line| line.rsplit_once('\t').unwrap().0).eq(plain.lines()));
    assert!(column(&lab, "beside", "given_p").iter().all(|(gene, given)| given.parse() == Ok(p(gene))));
}

#[test]
fn explain_says_in_words_what_the_table_has() {
    let lab = Lab::new().with_cohort();
    lab.rank(KNOWN, "run");
    let rows = lab.rows("run/ranking.tsv");
    let told = |row: &Row| flat(&lab.run(&format!("explain run {}", row["gene"].to_lowercase())).ok().out);

    let lost = rows.iter().find(|row| row["role"] == "suppressor").unwrap();
    let truncating = ["Nonsense_Mutation", "Splice_Site", "Frame_Shift_Del", "Frame_Shift_Ins"];
    let own = lab.rows("cohort.maf").into_iter().filter(|row| row["Hugo_Symbol"] == lost["gene"]);
    let count = own.filter(|row| truncating.contains(&&*row["Variant_Classification"])).count();
    let altered = format!("Altered in {} of {} patients", lost["patients"], patients(&lab).len());
    for words in ["Called as a driver", &altered, &format!("{count} truncating mutations, where"), "tumour suppressor"]
    {
        assert!(told(lost).contains(words), "{words} in {}", told(lost));
    }
    let hot = rows.iter().find(|row| !row["hotspot"].is_empty()).unwrap();
    assert!(told(hot).contains(&format!("{} is hit in {} patients", hot["hotspot"], hot["hotspot_patients"])));
    assert!(told(rows.last().unwrap()).contains("Not called, because"));

    lab.write("run/summary.json", "damaged");
    lab.run("explain run SIM0001").fails(2, &["summary.json has changed"]);
}

#[test]
fn old_symbols_need_no_table() {
    let lab = Lab::new();
    lab.write("p.tsv", "gene\tp\nMLL2\t1e-20\nKMT2C\t1e-20\nTP53\t0.5\n");
    lab.rank("--recipe drivers --scores p.tsv", "run");
    assert_eq!(called(&lab, "run"), ["KMT2C", "KMT2D"].map(String::from).into());
    assert!(column(&lab, "run", "known").values().all(|known| known == "true"));
    assert!(lab.run("atlas show").ok().out.contains(lab.manifest("run")["atlas"]["version"].as_str().unwrap()));
    assert!(lab.run("explain run MLL2").ok().out.starts_with("KMT2D: rank"));
    // No input had this one.
    assert!(lab.run("explain run mll3").ok().out.starts_with("KMT2C: rank"));
    assert!(lab.rank("--recipe drivers --scores p.tsv --symbols none", "raw").contains("MLL2"));
}

#[test]
fn a_users_symbols_of_another_date_still_meet_the_atlas() {
    let lab = Lab::new();
    lab.write("hgnc.tsv", "symbol\tprev_symbol\nNEWNAME\tTP53\nKRAS\tKRAS2\n");
    lab.write("p.tsv", "gene\tp\nTP53\t1e-3\nKRAS\t0.5\n");
    lab.rank("--recipe drivers --scores p.tsv", "usual");
    lab.rank("--recipe drivers --scores p.tsv --symbols hgnc.tsv", "own");
    assert_eq!(column(&lab, "own", "prior")["NEWNAME"], column(&lab, "usual", "prior")["TP53"]);
}

#[test]
fn the_report_names_no_patient_even_if_the_files_do() {
    let lab = Lab::new().with_cohort();
    let (maf, names) = (lab.read("cohort.maf"), Vec::from_iter(patients(&lab)));
    for patient in &names[..38] {
        let rows = maf
            .lines()
            .enumerate()
            .filter(|(number, line)| *number == 0 || line.split('\t').any(|cell| cell == patient));
        lab.write(&format!("each/{patient}.maf"), String::from_iter(rows.map(|(_, line)| format!("{line}\n"))));
    }
    for (maf, shown) in [("cohort.maf", "--maf cohort.maf"), ("each", "38 files")] {
        lab.rank(&format!("--maf {maf} --reference reference"), "run");
        let page = lab.read("run/report.html");
        assert!(page.contains(shown) && !names.iter().any(|patient| page.contains(patient)), "{maf}");
    }
}

#[test]
fn a_learned_ranking_has_each_genes_patients_too() {
    let lab = Lab::new().with_cohort();
    lab.write("counts.toml", "extractor = [{ name = 'mutation-count' }]\nclassifier = [{ plugin = 'naive-bayes' }]");
    lab.rank(&format!("{KNOWN} --recipe counts.toml"), "run");
    let (altered, cohort) = (altered(&lab), patients(&lab).len() as f64);
    for row in lab.rows("run/ranking.tsv") {
        let own = altered.get(&row["gene"]).map_or(0, HashSet::len) as f64;
        assert_eq!((number(&row, "patients"), number(&row, "frequency")), (own, own / cohort));
    }
    assert!(!lab.run("explain run SIM0001").ok().out.contains("frequency"));
}
