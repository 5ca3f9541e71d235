//! The reference tables that a run's methods ask for.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_genome::references::undeclared;
use oncoprop_inputs::is_reference_name;
use oncoprop_plugin::{Error, Reference, Result};
use oncoprop_recipe::Wire;

use crate::Method;

/// How to read each of `wants` that no flag or earlier step gives. A table has the name that its input is wired to.
pub(crate) fn asked_by(methods: &[Method], wants: &BTreeSet<String>) -> Result<Vec<Reference>> {
    let (mut declared, mut others) = (BTreeMap::<String, (&str, Reference)>::new(), BTreeMap::new());
    for (place, method) in methods.iter().enumerate() {
        let description = method.description();
        for input in &description.inputs {
            let Wire::Table(name) = method.wire(&input.name) else { continue };
            let is_output = methods[..place].iter().any(|earlier| earlier.step.name == name);
            if is_output || !wants.contains(&name) || !is_reference_name(&name) {
                continue;
            }
            let Some(own) = description.references.iter().find(|table| table.name == input.name) else {
                others.insert(name.clone(), undeclared(&name));
                continue;
            };
            let (first, table) = declared
                .entry(name.clone())
                .or_insert((method.name(), Reference { name: name.clone(), ..own.clone() }));
            if table.one_row_per_gene != own.one_row_per_gene {
                return Err(Error::bad_input(format!(
                    "{first} and {} disagree on whether the reference table `{name}` has one row for each gene; \
                     copy it under another name, and wire one of them to that",
                    method.name()
                )));
            }
            table.text_columns.extend(own.text_columns.iter().cloned());
            table.text_columns.sort();
            table.text_columns.dedup();
        }
    }
    others.extend(declared.into_iter().map(|(name, (_, table))| (name, table)));
    Ok(others.into_values().collect())
}
