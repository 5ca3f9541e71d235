//! Our own plugins are held to the same checks as anyone's.

use oncoprop_host::Registry;

use crate::support::{Report, assert_all_pass, names};

#[test]
fn the_classifiers_pass() {
    assert_all_pass(&Registry::linked(&[oncoprop_classifiers::PLUGINS]).unwrap(), &["default-grid"]);
}

#[test]
fn the_classifiers_on_smartcore_pass() {
    assert_all_pass(&Registry::linked(&[oncoprop_smartcore::PLUGINS]).unwrap(), &["default-grid"]);
}

#[test]
fn the_extractors_pass() {
    let registry = Registry::linked(&[oncoprop_gene_extractors::PLUGINS, oncoprop_network_extractors::PLUGINS]);
    assert_all_pass(&registry.unwrap(), &["p-value-range", "optional-inputs", "every-choice"]);
}

#[test]
fn the_importers_survive_foreign_files_and_skip_the_rest() {
    let registry = Registry::linked(&[oncoprop_importers::PLUGINS]).unwrap();
    for name in names(&registry) {
        let report = Report::of(&registry, name);
        assert!(report.failed.is_empty() && !report.skipped.contains_key("foreign-files"), "{name}: {report:?}");
    }
    let report = Report::of(&registry, "import-mutsig");
    assert_eq!(report.skipped["determinism"], "the files of mutsig cannot be simulated");
}
