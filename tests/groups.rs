//! `rank --by`, on a simulated cohort whose groups are known to differ in one gene.

mod real_data;

use std::collections::{BTreeSet, HashMap};

use crate::support::server::watch;
use crate::support::{Lab, Ran};

const COHORT: &str = "--maf cohort.maf --reference reference";
const BY: &str = "--maf cohort.maf --reference reference --samples samples.tsv --by kind";

fn column(lab: &Lab, file: &str, name: &str) -> Vec<String> {
    lab.rows(file).into_iter().map(|row| row[name].clone()).collect()
}

/// The called differences, as `GENE in GROUP`.
fn stronger(lab: &Lab, run: &str) -> Vec<String> {
    let called = lab.rows(&format!("{run}/differences.tsv")).into_iter().filter(|row| row["called"] == "true");
    called.map(|row| format!("{} in {}", row["gene"], row["group"])).collect()
}

/// Writes `samples.tsv`, in which nearly all who have the commonest driver are in the first group. Gives that gene.
fn divide(lab: &Lab, names: [&str; 3]) -> String {
    lab.rank(COHORT, "pooled");
    let gene = column(lab, "pooled/drivers.tsv", "gene").remove(0);
    let rows = lab.rows("cohort.maf");
    let is_carried =
        |row: &&HashMap<String, String>| row["Hugo_Symbol"] == gene && row["Variant_Classification"] != "Silent";
    let carriers = BTreeSet::from_iter(rows.iter().filter(is_carried).map(|row| &row["Tumor_Sample_Barcode"]));
    let samples = BTreeSet::from_iter(rows.iter().map(|row| &row["Tumor_Sample_Barcode"]));
    let row = |(place, sample): (usize, &&String)| {
        format!("{sample}\t{}\n", names[if carriers.contains(sample) && place % 10 > 0 { 0 } else { place % 3 }])
    };
    lab.write(
        "samples.tsv",
        String::from_iter(["sample\tkind\n".into()].into_iter().chain(samples.iter().enumerate().map(row))),
    );
    gene
}

#[test]
fn each_group_gets_the_result_of_its_patients_alone_and_the_difference_is_found() {
    let lab = Lab::new().with_cohort();
    let gene = divide(&lab, ["a", "b", "c"]);
    let ran = lab.run(&format!("rank {BY} --out run")).ok();
    assert_eq!(stronger(&lab, "run")[0], format!("{gene} in a"));
    assert!(ran.out.lines().any(|line| line.trim_start().starts_with("a ") && line.contains(&gene)), "{}", ran.out);
    assert!(lab.read("run/differences.tsv").starts_with("gene\tgroup\tp\tq\t"));
    assert!(column(&lab, "run/drivers.tsv", "called_in")[0].starts_with('a'));

    let own = BTreeSet::from_iter(column(&lab, "run/groups/b/patients.tsv", "patient"));
    let maf = lab.read("cohort.maf");
    let rows =
        maf.lines().enumerate().filter(|(place, row)| *place == 0 || row.split('\t').any(|cell| own.contains(cell)));
    lab.write("alone/cohort.maf", String::from_iter(rows.map(|(_, row)| format!("{row}\n"))));
    lab.rank("--maf alone/cohort.maf --reference reference", "cut");
    lab.rank(&format!("{COHORT} --samples samples.tsv --where kind=b --threads 1"), "chosen");
    for (run, file) in
        ["cut", "chosen"].into_iter().flat_map(|run| ["ranking.tsv", "drivers.tsv", "pairs.tsv"].map(|it| (run, it)))
    {
        assert!(lab.read(&format!("run/groups/b/{file}")) == lab.read(&format!("{run}/{file}")), "{run}/{file}");
    }

    let counts = lab.rows("run/differences.tsv").remove(0);
    let told = lab.run(&format!("explain run {gene}")).ok().out;
    let line = told.lines().find(|line| line.starts_with("  a ")).unwrap();
    assert!(
        line.contains(&format!("{} of {}", counts["patients"], counts["sequenced"])) && line.contains("odds ratio"),
        "{told}"
    );
    assert!(lab.run(&format!("explain run/groups/a {gene}")).ok().out.starts_with(&format!("{gene}: rank 1 of")));
    // The simulation's commonest drivers are never in one tumour.
    let pair = lab.rows("pooled/pairs.tsv").remove(0);
    assert_eq!(["gene_a", "relation", "both", "called"].map(|name| &*pair[name]), [&*gene, "exclusive", "0", "true"]);
}

#[test]
fn a_gene_that_is_weak_in_each_group_is_found_across_them() {
    let lab = Lab::new().with_cohort().with_null_cohort();
    let (rows, mut maf) = (lab.rows("null.maf"), lab.read("null.maf"));
    let samples = Vec::from_iter(BTreeSet::from_iter(rows.iter().map(|row| &row["Tumor_Sample_Barcode"])));
    // Two truncations in each of six groups.
    for (place, sample) in samples.iter().take(12).enumerate() {
        let (at, residue) = (1000 + 30 * place, 10 * place + 5);
        maf +=
            &format!("SIM0400\tGRCh38\t1\t{at}\t{at}\tNonsense_Mutation\tSNP\tC\tT\t{sample}\tp.Q{residue}*\t\t\t\n");
    }
    lab.write("cohort.maf", maf);
    let table = samples.iter().enumerate().map(|(place, sample)| format!("{sample},{}\n", place % 6));
    lab.write("samples.tsv", String::from_iter(["sample,kind\n".into()].into_iter().chain(table)));
    lab.rank(BY, "run");
    assert_eq!(["gene", "called_in"].map(|name| column(&lab, "run/drivers.tsv", name)), [["SIM0400"], [""]]);
    assert!(stronger(&lab, "run").is_empty());
}

#[test]
fn odd_names_get_safe_folders_and_wrong_columns_a_clear_error() {
    let lab = Lab::new().with_cohort();
    divide(&lab, ["../x", "<b>X</b>", "=1+1"]);
    let before = lab.list("");
    lab.rank(BY, "new/run");
    assert_eq!(lab.list("new/run/groups"), ["1+1", "b_X__b", "x"]);
    assert_eq!((lab.list("").len(), lab.list("new")), (before.len() + 1, vec!["run".to_owned()]));
    assert_eq!(column(&lab, "new/run/groups.tsv", "group"), ["../x", "<b>X</b>", "'=1+1"]);
    assert!(!lab.read("new/run/groups/b_X__b/report.html").contains("<b>X"));
    // A run without groups takes the earlier one's away.
    lab.rank(COHORT, "new/run");
    assert!(!lab.path("new/run/differences.tsv").exists() && !lab.path("new/run/groups").exists());

    let rank = |flags: &str| lab.run(&format!("rank {COHORT} {flags} --out refused"));
    rank("--by subtype").fails(2, &["--by", "no column `subtype`", "--samples"]);
    rank("--by Tumor_Sample_Barcode").fails(2, &["298 values among 298 samples", "a value of their own"]);
    rank("--by cohort --recipe stack").fails(2, &["no use for --by"]);
    rank("--where kind").fails(2, &["is not a condition"]);
    assert!(!lab.path("refused").exists());
}

#[tokio::test]
async fn groups_are_units_that_shards_compute_and_a_run_reuses() {
    let lab = Lab::new().with_cohort();
    let gene = divide(&lab, ["a", "b", "c"]);
    let server = lab.serve("--store store");
    let id = lab.run(&format!("rank {BY} --detach --server {}", server.url)).ok().out;
    let whole = watch(&mut server.link().orchestrator(), id.trim(), |_| false).await;
    assert_eq!(Vec::from_iter(whole.stages.iter().map(|it| (&*it.name, it.units))), [("groups", 3)]);
    assert_eq!(whole.summary.unwrap().drivers.unwrap().groups[0].stronger[0], gene);
    std::fs::remove_dir_all(lab.path("store/units")).unwrap();

    for (stage, shard, units) in [("features", 0, 0), ("groups", 1, 1), ("groups", 0, 3), ("groups", 0, 3)] {
        let mut command = lab.command(&format!("worker --store store --run {id} --stage {stage} --shards 2"));
        Ran::of(command.env("JOB_COMPLETION_INDEX", shard.to_string())).ok();
        let stored = lab.list("store/units").into_iter().map(|scope| lab.list(&format!("store/units/{scope}")).len());
        assert_eq!(stored.sum::<usize>(), units, "{stage} {shard}");
    }
    assert!(
        lab.rank(&format!("{BY} --server {}", server.url), "sharded")
            == lab.rank(&format!("{BY} --threads 1"), "single")
    );
    assert_eq!(lab.manifest("sharded")["units"], serde_json::json!({ "computed": 1, "reused": 3 }));
    for file in ["differences.tsv", "pairs.tsv", "groups/c/ranking.tsv"] {
        assert!(lab.read(&format!("sharded/{file}")) == lab.read(&format!("single/{file}")), "{file}");
    }
    let remote = lab.run(&format!("explain {id} {gene} --server {}", server.url)).ok().out;
    assert_eq!(remote, lab.run(&format!("explain single {gene}")).ok().out);
}
