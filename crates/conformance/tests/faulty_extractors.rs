//! An extractor with one fault fails the check for that fault.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use oncoprop_plugin::{
    Description, Error, Extractor, FEATURES, FeatureKind, Host, Labels, Plugin, Result, Settings, Tables, table,
};

use crate::support::Report;

const SOUND: u8 = 0;
const GENE_LAST: u8 = 1;
const P_ABOVE_ONE: u8 = 2;
const UNDESCRIBED_TABLE: u8 = 3;
const HASH_ORDER: u8 = 4;
const TIED_TO_A_THREAD: u8 = 5;
const NEEDS_THE_OPTIONAL: u8 = 6;
const NEEDS_A_ROW: u8 = 7;
const BREAKS_ON_A_FLAG: u8 = 8;
const DROPS_HIDDEN_GENES: u8 = 9;
const REMEMBERS_LABELS: u8 = 10;
const NEEDS_A_POSITIVE: u8 = 11;
const NEEDS_AN_ODD_TABLE: u8 = 12;
const IMPORTS_CARELESSLY: u8 = 13;
const HIDES_A_MISSING_COLUMN: u8 = 14;

/// Gives the known positives a small P-value.
struct Toy<const FAULT: u8> {
    seen: Mutex<BTreeSet<String>>,
    thread: std::thread::ThreadId,
}

impl<const FAULT: u8> Extractor for Toy<FAULT> {
    fn describe() -> Description {
        let toy = Description::extractor("toy", "1", "").feature("p", FeatureKind::PValue).flag("fancy", false, "");
        match FAULT {
            NEEDS_AN_ODD_TABLE => toy.input("methylation", ""),
            IMPORTS_CARELESSLY => toy.imports("tool"),
            _ => toy.input("scores", "").optional_input("gene_sets", "").uses_labels(),
        }
    }

    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        assert!(FAULT != IMPORTS_CARELESSLY || inputs.find("scores").is_some());
        assert!(FAULT != NEEDS_THE_OPTIONAL || inputs.find("gene_sets").is_some());
        assert!(FAULT != NEEDS_A_ROW || inputs.get("scores")?.num_rows() > 0);
        assert!(FAULT != BREAKS_ON_A_FLAG || !settings.flag("fancy")?);
        if FAULT == HIDES_A_MISSING_COLUMN {
            table::texts(inputs.get("scores")?, "gene").map_err(Error::not_applicable)?;
        }
        Ok(Self { seen: Mutex::default(), thread: std::thread::current().id() })
    }

    fn extract(&self, labels: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
        let labels = labels.unwrap();
        assert!(FAULT != TIED_TO_A_THREAD || self.thread == std::thread::current().id());
        assert!(FAULT != NEEDS_A_POSITIVE || labels.positives().next().is_some());
        let mut seen = self.seen.lock().unwrap();
        if FAULT != REMEMBERS_LABELS {
            seen.clear();
        }
        seen.extend(labels.positives().map(String::from));

        let listed = labels.iter().filter(|(_, label)| FAULT != DROPS_HIDDEN_GENES || label.is_some());
        let mut genes: Vec<&str> = listed.map(|(gene, _)| gene).collect();
        if FAULT == HASH_ORDER {
            genes = genes.into_iter().collect::<HashSet<_>>().into_iter().collect();
        }
        let high = if FAULT == P_ABOVE_ONE { 1.5 } else { 1.0 };
        let p = table::of_numbers(genes.iter().map(|&gene| if seen.contains(gene) { 0.01 } else { high }));
        let mut columns = [("gene", table::of_texts(&genes)), ("p", p)];
        if FAULT == GENE_LAST {
            columns.reverse();
        }
        let features = table::new(columns)?;
        let tables = Tables::default().with(FEATURES, features.clone());
        Ok(if FAULT == UNDESCRIBED_TABLE { tables.with("extra", features) } else { tables })
    }
}

fn report<const FAULT: u8>() -> Report {
    Report::of_linked(Plugin::extractor::<Toy<FAULT>>())
}

#[test]
fn without_a_fault_it_passes_everything() {
    let report = report::<SOUND>();
    assert!(report.failed.is_empty() && report.skipped.is_empty(), "{report:?}");
}

#[test]
fn each_fault_fails_its_check() {
    assert_eq!(report::<GENE_LAST>().failed_checks(), ["output-shape"]);
    assert_eq!(report::<P_ABOVE_ONE>().failed_checks(), ["p-value-range"]);
    assert_eq!(report::<UNDESCRIBED_TABLE>().failed_checks(), ["side-tables"]);
    assert_eq!(report::<HASH_ORDER>().failed_checks(), ["concurrent-calls", "determinism", "forgets-labels"]);
    assert_eq!(report::<TIED_TO_A_THREAD>().failed_checks(), ["concurrent-calls"]);
    assert_eq!(report::<NEEDS_THE_OPTIONAL>().failed_checks(), ["optional-inputs"]);
    assert_eq!(report::<NEEDS_A_ROW>().failed_checks(), ["few-rows"]);
    assert_eq!(report::<HIDES_A_MISSING_COLUMN>().failed_checks(), ["misnamed-columns"]);
    assert_eq!(report::<BREAKS_ON_A_FLAG>().failed_checks(), ["every-choice"]);
    assert_eq!(report::<DROPS_HIDDEN_GENES>().failed_checks(), ["listed-genes"]);
    assert_eq!(report::<REMEMBERS_LABELS>().failed_checks(), ["concurrent-calls", "forgets-labels"]);
    assert_eq!(report::<NEEDS_A_POSITIVE>().failed_checks(), ["one-class"]);
    assert_eq!(report::<IMPORTS_CARELESSLY>().failed_checks(), ["foreign-files"]);
}

#[test]
fn an_input_that_cannot_be_simulated_is_named() {
    let report = report::<NEEDS_AN_ODD_TABLE>();
    assert!(report.failed.is_empty());
    assert_eq!(report.skipped["output-shape"], "the input `methylation` cannot be simulated");
}
