use crate::support::Lab;

#[test]
fn the_demo_finds_hidden_drivers_with_each_recipe_and_leaves_its_inputs() {
    let lab = Lab::new();
    // The demo would fail if it looked at pulled data.
    lab.write("pulled/hgnc/record.json", "damaged");
    let said = lab.run("demo").ok().out;
    assert!(said.starts_with("This study is simulated") && said.find("recipe drivers") < said.find("recipe stack"));
    let (calls, planted) = (lab.rows("demo/drivers.tsv"), lab.read("demo/inputs/planted_drivers.txt"));
    let found = calls.iter().filter(|row| planted.contains(&row["gene"])).count();
    assert!(said.contains(&format!("Of the {} calls, {found} are planted drivers", calls.len())), "{said}");
    assert!(found >= 30 && 5 * found >= 4 * calls.len(), "{found} of {}", calls.len());
    // About 55 of the 2,900 unlabeled genes are drivers, so chance would put one in the top 50.
    assert!(lab.metric("demo/stack", "stack", "later_top100_hits") >= 35.0);
    assert!(lab.metric("demo/ensemble", "decorate", "later_top50_hits") >= 15.0);
    assert!(lab.metric("demo/stack", "stack", "auprc") > lab.metric("demo/stack", "mopro", "auprc"));

    let methods = &lab.rows("demo/ensemble/methods.tsv")[0];
    let ten = "burden oncodrivefm oncodriveclust activedriver simon netbox memo dendrix fln flnp";
    assert!(ten.split(' ').all(|method| methods.contains_key(method)), "{methods:?}");
    assert!(lab.rows("demo/ensemble/enrichment.tsv")[0]["q"].parse::<f64>().unwrap() < 0.05);
    lab.run("embed --no-data --network demo/inputs/network.tsv --scores demo/inputs/scores.tsv --out features.csv")
        .ok();
}
