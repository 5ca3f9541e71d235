//! The tables that an extractor gives.

use std::collections::{HashMap, HashSet};

use oncoprop_plugin::arrow_array::{Array, BooleanArray};
use oncoprop_plugin::{FEATURES, FeatureKind, table};

use super::{Study, Subject};
use crate::verdict::{Stop, Verdict, ensure};

/// The handle itself refuses a repeated gene, and a described column that is missing or infinite.
pub fn shape(subject: &Subject) -> Verdict {
    let tables = subject.run()?;
    let features = tables.get(FEATURES)?;
    let first = features.schema_ref().field(0).name();
    ensure!(first == "gene", "the first column is `{first}`");
    let known: HashSet<&str> = Study::get()?.genes.iter().map(String::as_str).collect();
    for gene in table::texts(features, "gene")?.iter().flatten() {
        ensure!(known.contains(gene), "the gene {gene:?} is in none of its inputs");
    }
    ensure!(!subject.description().features.is_empty(), "it describes no feature to learn from");
    for feature in &subject.description().features {
        let (name, values) = (&feature.name, table::numbers(features, &feature.name)?);
        ensure!(values.null_count() < values.len(), "no gene has a value in `{name}`");
        ensure!(!values.iter().flatten().any(f64::is_nan), "`{name}` has NaN where null is meant");
    }
    if features.column_by_name("called").is_some() {
        table::column::<BooleanArray>(features, "called")?;
    }
    Ok(())
}

pub fn p_values(subject: &Subject) -> Verdict {
    let tables = subject.run()?;
    let features = tables.get(FEATURES)?;
    let described = subject.description().features.iter().filter(|feature| feature.kind == FeatureKind::PValue);
    let usual = ["p", "q"].into_iter().filter(|name| features.column_by_name(name).is_some());
    let names: Vec<&str> = described.map(|feature| feature.name.as_str()).chain(usual).collect();
    if names.is_empty() {
        return Err(Stop::Skip("it gives no P-values".into()));
    }
    for name in names {
        for value in table::numbers(features, name)?.iter().flatten() {
            ensure!((0.0..=1.0).contains(&value), "`{name}` has the value {value}");
        }
    }
    Ok(())
}

pub fn side_tables(subject: &Subject) -> Verdict {
    let tables = subject.run()?;
    let mut given: Vec<&str> = tables.0.iter().map(|(name, _)| name.as_str()).collect();
    let outputs = subject.description().outputs.iter().map(|output| output.name.as_str());
    let mut described: Vec<&str> = outputs.chain([FEATURES]).collect();
    given.sort_unstable();
    described.sort_unstable();
    ensure!(given == described, "it gave the tables {given:?}, but describes {described:?}");
    Ok(())
}

pub fn listed_genes(subject: &Subject) -> Verdict {
    let (tables, labels) = (subject.run()?, Study::get()?.labels(0));
    let features = tables.get(FEATURES)?;
    let rows: HashMap<&str, usize> = table::texts(features, "gene")?.iter().flatten().zip(0..).collect();
    let lacking = labels.iter().filter(|(gene, _)| !rows.contains_key(gene)).count();
    ensure!(lacking == 0, "{lacking} of the {} listed genes have no row", labels.iter().count());
    for feature in &subject.description().features {
        let values = table::numbers(features, &feature.name)?;
        let mut hidden = labels.iter().filter(|(_, label)| label.is_none());
        ensure!(
            hidden.any(|(gene, _)| values.is_valid(rows[gene])),
            "no gene whose label is hidden has a value in `{}`",
            feature.name
        );
    }
    Ok(())
}
