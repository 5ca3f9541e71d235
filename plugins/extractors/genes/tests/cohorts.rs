//! All the methods on whole cohorts.

use std::collections::HashSet;

use oncoprop_gene_extractors::PLUGINS;
use oncoprop_host::{Registry, Session};
use oncoprop_plugin::{Error, FEATURES, Settings, Tables, json, table};

use crate::support::*;

#[test]
fn mutation_count_counts_altering_mutations_and_their_patients() {
    let rows =
        [("A", 1, "missense"), ("A", 2, "splice"), ("A", 1, "frameshift"), ("A", 3, "noncoding"), ("B", 1, "silent")];
    let result = run("mutation-count", &mutations(&rows.map(|row| Mutation::new(row.0, row.1, row.2))), json!({}));
    assert_eq!(by_gene(&result, "count"), [("A", 3.0), ("B", 0.0)].into());
    assert_eq!(by_gene(&result, "patients"), [("A", 2.0), ("B", 0.0)].into());
}

#[test]
fn every_method_finds_planted_drivers() {
    let inputs = simulated(150, 1);
    for method in TESTS {
        let result = run(method, &inputs, json!({}));
        let found =
            |top: usize| ranking(&result)[..top].iter().filter(|gene| gene[1..].parse::<u32>().unwrap() < 150).count();
        println!("{method}: {} drivers in the top 20, {} in the top 100", found(20), found(100));
        assert!(found(20) >= 16, "{method}");
    }
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let inputs = simulated(150, 2);
    for method in TESTS {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| run(method, &inputs, json!({}))).0
        };
        assert!(on(1) == on(3), "{method}");
    }
}

#[test]
fn a_cancelled_run_stops() {
    let (inputs, registry) = (simulated(0, 1), Registry::linked(&[PLUGINS]).unwrap());
    let session = Session::new(&registry);
    session.cancel.set();
    for method in TESTS {
        let opened = registry.extractor(method).unwrap().open(inputs.clone(), &Settings::default(), &session.host());
        let result = opened.and_then(|opened| opened.extract(None, 1, &session.host()));
        assert_eq!(result.unwrap_err(), Error::Cancelled, "{method}");
    }
}

#[track_caller]
fn assert_result_or_reason(inputs: &Tables, case: &str) {
    for method in TESTS {
        match try_run(method, inputs, json!({})) {
            Ok(result) => {
                let untested = |p: &f64| method == "oncodriveclust" && p.is_nan();
                let [p, q] = ["p", "q"].map(|name| numbers(result.get(FEATURES).unwrap(), name));
                assert!(p.iter().all(|p| (0.0..=1.0).contains(p) || untested(p)), "{method}, {case}");
                assert!(q.iter().all(|q| (0.0..=1.0).contains(q)), "{method}, {case}");
            }
            Err(error) => assert!(matches!(error, Error::NotApplicable(_)), "{method}, {case}: {error}"),
        }
    }
}

#[test]
fn a_misspelled_or_empty_column_of_site_counts_is_bad_input_to_every_method_that_reads_them() {
    let inputs = simulated(150, 3);
    let sites = inputs.get("site_counts").unwrap();
    let names = || sites.schema_ref().fields().iter().map(|field| field.name().as_str());
    let misspelled = names().map(|name| name.replace("CDS_size", "CDS_sise")).zip(sites.columns().iter().cloned());
    let misspelled = replace(&inputs, "site_counts", oncoprop_plugin::table::new(misspelled).unwrap());
    for method in ["burden", "simon", "oncodriveclust", "patterns", "traits"] {
        assert!(refusal(method, &misspelled, json!({})).contains("`site_counts`: no column `CDS_size`"), "{method}");
    }
    let nulls = oncoprop_plugin::table::of_numbers(vec![f64::NAN; sites.num_rows()]);
    let emptied = names().map(|name| (name, if name == "AT_GC_silent" { nulls.clone() } else { sites[name].clone() }));
    let emptied = replace(&inputs, "site_counts", oncoprop_plugin::table::new(emptied).unwrap());
    for method in ["burden", "simon", "patterns", "traits"] {
        assert!(refusal(method, &emptied, json!({})).contains("no row has a count in every column"), "{method}");
    }
}

#[test]
fn scant_inputs_give_a_result_or_a_reason() {
    let inputs = simulated(150, 3);
    let all = inputs.get("mutations").unwrap();
    for rows in [0, 1, 2, 5, 40, 600] {
        assert_result_or_reason(&replace(&inputs, "mutations", all.slice(0, rows)), &format!("{rows} mutations"));
    }
    for (name, table) in &inputs.0 {
        for rows in [0, 1, 3] {
            assert_result_or_reason(&replace(&inputs, name, table.slice(0, rows)), &format!("{rows} rows of {name}"));
        }
    }
    let bare = table::new(["gene", "patient", "effect"].map(|name| (name, all.column_by_name(name).unwrap().clone())));
    let bare = replace(&inputs, "mutations", bare.unwrap());
    assert_result_or_reason(&bare, "no alleles or positions");
    for method in ["burden", "simon"] {
        assert!(ranking(&run(method, &bare, json!({})))[..4].contains(&"G0"));
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn known_drivers_of_ten_tumour_types_are_found() {
    let cohorts = ["BLCA", "ESCA", "HNSC", "KIRC", "LAML", "LIHC", "LUAD", "LUSC", "PRAD", "UCEC"];
    let types = ["BLCA", "ESCA", "HNSC", "CCRCC", "AML", "HCC", "LUAD", "LUSC", "PRAD", "UCEC"];
    let runs = [
        ("burden", json!({})),
        ("burden", json!({"truncating": false})),
        ("burden", json!({"by_type": true})),
        ("burden", json!({"covariates": "all"})),
        ("burden", json!({"covariates": "none"})),
        ("oncodrivefm", json!({})),
        ("oncodriveclust", json!({})),
        ("activedriver", json!({})),
        ("activedriver", json!({"sites": "both"})),
        ("simon", json!({})),
        ("simon", json!({"blosum": false})),
        ("mutation-count", json!({})),
    ];
    let (compendium, mut totals) = (records("labels/intogen_2023.tsv.gz"), [[0; 3]; 12]);
    for (cohort, kind) in cohorts.into_iter().zip(types) {
        let inputs = real(&format!("firehose/{cohort}"));
        let of_kind = compendium.iter().filter(|row| row.text("CANCER_TYPE") == kind);
        let known: HashSet<&str> = of_kind.map(|row| row.text("SYMBOL")).collect();
        for ((method, settings), total) in runs.iter().zip(&mut totals) {
            let result = run(method, &inputs, settings.clone());
            let found = |top| ranking(&result).into_iter().take(top).filter(|gene| known.contains(gene)).count();
            let q = if *method == "mutation-count" { [].into() } else { by_gene(&result, "q") };
            let calls = q.values().filter(|&&q| q < 0.1).count();
            *total = [total[0] + found(50), total[1] + calls, total[2] + found(calls)];
        }
    }
    for ((method, settings), [top, calls, known]) in runs.iter().zip(totals) {
        println!("{method} {settings}: {top} known in the top 50s; {calls} at q < 0.1, {known} of them known");
    }
    assert!(totals[0][0] > totals[1][0] && totals[0][0] > totals[11][0]);
}
