//! Reference tables that only a plugin knows, and faults in reference tables.

use crate::support::Lab;

const RANK: &str = "rank --recipe own.toml --network network.tsv --scores scores.tsv --labels known_drivers.txt \
                    --reference own --plugin-dir plugins";

/// With `step` as a recipe's extractor, and two of the study's genes.
fn lab(step: &str) -> (Lab, [String; 2]) {
    let lab = Lab::new();
    lab.install("oncoprop_screen_hits");
    lab.write(
        "own.toml",
        lab.read("quick.toml").replace("extractor = []", &format!("features = ['*']\nextractor = [{step}]")),
    );
    let genes = lab.rows("scores.tsv");
    (lab, [0, 1].map(|row| genes[row]["gene"].clone()))
}

#[test]
fn a_plugin_gets_the_table_that_it_declares_and_the_user_hears_of_the_others() {
    let (lab, [a, b]) = lab("{ name = 'screen-hits', inputs.screens = 'depmap' }");
    let screens = format!("gene,cell_line,effect\n{},5637,-1\n{a},05637,-2\n{b},697,0.1\n", a.to_lowercase());
    lab.write("own/screens.csv", &screens);
    lab.write("own/spare.tsv", "gene\tx\nA\t1\n");
    let ran = lab.run("extract screen-hits --reference own --plugin-dir plugins --out hits.tsv").ok();
    let lines = |gene: &str| lab.rows("hits.tsv").iter().find(|row| row["gene"] == gene).unwrap()["lines"].parse();
    assert_eq!([lines(&a), lines(&b)], [Ok(2.0), Ok(0.0)]);
    assert!(ran.err.contains("not used: own/spare.tsv."), "{}", ran.err);

    lab.write("own/depmap.csv", screens);
    let ran = lab.run(&format!("{RANK} --out run")).ok();
    assert!(ran.err.contains("not used: own/screens.csv, own/spare.tsv."), "{}", ran.err);
    assert!(lab.parquet("run/features.parquet").column_by_name("screen-hits").is_some());
}

#[test]
fn a_misspelled_column_ends_the_run_and_a_method_that_does_not_apply_is_skipped() {
    let (lab, [gene, _]) = lab("{ name = 'screen-hits' }");
    lab.write("own/screens.csv", format!("gene,cell_line,efect\n{gene},5637,-1\n"));
    lab.run(&format!("{RANK} --out run")).fails(2, &["screen-hits", "`screens`", "no column `effect`"]);
    assert!(!lab.path("run").exists());

    let (wired, _) = self::lab("{ name = 'screen-hits', inputs.screens = 'depmap' }");
    wired.write("own/depmap.csv", lab.read("own/screens.csv"));
    wired.run(&format!("{RANK} --out run")).fails(2, &["no column `effect`", "(`screens` is own/depmap.csv)"]);

    lab.write("own/screens.csv", format!("gene,cell_line,effect\n{gene},5637,1\n"));
    assert!(lab.run(&format!("{RANK} --out run")).ok().err.contains("no effect is below -0.5"));
    lab.run("extract screen-hits --reference own --plugin-dir plugins --out hits.tsv")
        .fails(2, &["no effect is below"]);
}

#[test]
fn a_step_may_have_the_name_of_its_table() {
    let (lab, [gene, _]) = lab("{ name = 'screens', plugin = 'screen-hits' }");
    lab.write("own/screens.csv", format!("gene,cell_line,effect\n{gene},5637,-1\n"));
    lab.run(&format!("{RANK} --out run")).ok();
    assert!(lab.parquet("run/features.parquet").column_by_name("screen-hits").is_some());
}
