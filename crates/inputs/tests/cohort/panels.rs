//! What was sequenced.

use super::*;

fn list(genes: std::ops::Range<u32>, between: &str) -> String {
    genes.map(|gene| format!("g{gene}{between}")).collect()
}

fn sizes(study: &Study) -> Vec<(String, usize)> {
    let names = column(study.panels.as_ref().unwrap(), "panel");
    names.chunk_by(|a, b| a == b).map(|own| (own[0].clone(), own.len())).collect()
}

#[test]
fn a_panel_is_inferred_alone_beside_exomes_and_beside_another_panel() {
    let panel = tumours(100..400, 8, 300);
    assert_eq!(sizes(&check(&panel)), [("inferred 1".into(), 300)]);
    assert!(check_with("", &panel, &[Check::Panel]).unwrap().panels.is_none());

    for load in [6, 12, 400] {
        let study = check(&[tumours(0..60, load + 4, GENES), panel.clone()].concat());
        assert_eq!(patients(&study, "panel"), [vec!["_"; 60], vec!["inferred 1"; 300]].concat(), "{load}");
    }

    assert_eq!(sizes(&check(&[tumours(0..1, 60, GENES), panel.clone()].concat())), [("inferred 1".into(), 300)]);

    let files = [("a.maf", panel), ("b.maf", tumours(400..430, 8, 300)), ("c.maf", tumours(500..700, 3, 40))];
    let study = check_files(&files.map(|(name, calls)| (Role::Mutations, name, maf("", &calls))), &[]).unwrap();
    assert_eq!(sizes(&study), [("inferred 1".into(), 300), ("inferred 2".into(), 40)]);
    assert_eq!(patients(&study, "panel"), [vec!["inferred 1"; 330], vec!["inferred 2"; 200]].concat());
}

#[test]
fn a_panel_is_a_list_a_table_or_cbioportals_file() {
    let calls = [tumours(0..100, 8, 300), vec![call(0, 5000, 1, "Missense_Mutation")]].concat();
    let with = |panel: String| {
        check_files(&[(Role::Mutations, "a.maf", maf("", &calls)), (Role::Panel, "ours.txt", panel)], &[])
    };
    for (panel, name) in [
        (list(0..350, "\n"), "ours"),
        (format!("Gene,Panel\n{}", list(0..350, ",v2\n")), "v2"),
        (format!("stable_id: P350\ndescription: Targeted, 350 genes.\ngene_list:\t{}\n", list(0..350, "\t")), "P350"),
        (format!("stable_id: P350\r\ngene_list: {}", list(0..350, "\t")), "P350"),
    ] {
        let study = with(panel).unwrap();
        assert_eq!((sizes(&study), mutations(&study).len()), (vec![(name.into(), 350)], calls.len() - 1));
    }
    assert_says(
        &with(list(150..500, "\n")).unwrap_err().to_string(),
        "of the coding mutations are in genes that --panel lacks",
    );
    // An exome may be cut down.
    let study = check_files(
        &[(Role::Mutations, "a.maf", maf("", &exomes())), (Role::Panel, "ours.txt", list(0..900, "\n"))],
        &[],
    );
    assert_eq!(mutations(&study.unwrap()).len(), exomes().iter().filter(|it| it.gene < 900).count());
}

#[test]
fn panels_differ_by_sample() {
    let calls = [tumours(0..60, 40, GENES), tumours(100..200, 8, 200), tumours(200..300, 8, 300)].concat();
    let panel_of = |sample: usize| ["NA", "MSK-SMALL", "LARGE"][sample / 100];
    let rows: String =
        (0..60).chain(100..301).map(|it| format!("P{it:03}\t{}\tOTHER\n", panel_of(it.min(299)))).collect();
    let mut files = vec![
        (Role::Mutations, "a.maf", maf("", &calls)),
        (Role::Panel, "data_gene_panel_large.txt", list(0..300, "\n")),
        (Role::Panel, "small.txt", list(0..200, "\n")),
    ];
    assert_says(&check_files(&files, &[]).unwrap_err().to_string(), "there are 2 panels, and nothing says which");
    files.push((Role::Panel, "matrix.txt", format!("SAMPLE_ID\tmutations\tcna\n{rows}")));
    let expected = [vec!["_"; 60], vec!["small"; 100], vec!["data_gene_panel_large"; 101]].concat();
    assert_eq!(patients(&check_files(&files, &[]).unwrap(), "panel"), expected);
}
