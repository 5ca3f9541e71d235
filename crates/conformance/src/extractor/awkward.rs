//! Inputs and settings that an extractor's author may not have tried.

use std::sync::Arc;

use oncoprop_plugin::arrow_array::LargeBinaryArray;
use oncoprop_plugin::{Error, Labels, Tables, table};

use super::{SEED, Study, Subject};
use crate::variants;
use crate::verdict::{Stop, Verdict, ensure, given, unless_declined, unless_refused};

/// An extractor may need one or another of its optional inputs, so it may refuse to do without them all.
pub fn optional_inputs(subject: &Subject) -> Verdict {
    let (inputs, described) = (subject.inputs()?, subject.description().inputs.iter());
    let optional: Vec<&String> = described.filter(|input| !input.required).map(|input| &input.name).collect();
    if optional.is_empty() {
        return Err(Stop::Skip("it has no optional inputs".into()));
    }
    let without = |names: &[&String]| {
        subject.run_on(Tables(inputs.0.iter().filter(|(name, _)| !names.contains(&name)).cloned().collect()))
    };
    for &name in &optional {
        given(format!("no `{name}`"), || Ok(without(&[name])?))?;
    }
    given("none of them", || unless_declined(without(&optional)).map(drop))
}

pub fn few_rows(subject: &Subject) -> Verdict {
    let inputs = subject.inputs()?;
    for (index, (name, table)) in inputs.0.iter().enumerate() {
        for rows in [0, 1, 5] {
            let mut short = inputs.clone();
            short.0[index].1 = table.slice(0, rows.min(table.num_rows()));
            given(format!("{rows} rows of `{name}`"), || unless_declined(subject.run_on(short)))?;
        }
    }
    Ok(())
}

pub fn every_choice(subject: &Subject) -> Verdict {
    let (inputs, others) = (subject.inputs()?, variants::choices(subject.description()).split_off(1));
    if others.is_empty() {
        return Err(Stop::Skip("it has no flags or choices".into()));
    }
    variants::each(others, |settings| {
        let opened = subject.plugin.open(inputs.clone(), settings, subject.host);
        unless_declined(opened.and_then(|opened| subject.extract(&opened, 0))).map(drop)
    })
}

pub fn one_class(subject: &Subject) -> Verdict {
    let (opened, genes) = (subject.open(subject.inputs()?)?, &Study::get()?.genes);
    for (label, case) in [(Some(false), "only negatives"), (Some(true), "only positives"), (None, "no known label")] {
        let labels = Labels::new(genes.iter().take(50).map(|gene| (gene.as_str(), label)));
        given(case, || unless_declined(opened.extract(Some(&labels), SEED, subject.host)))?;
    }
    Ok(())
}

/// A run goes on without a method that does not apply, so that answer would hide the user's mistake.
pub fn misnamed_columns(subject: &Subject) -> Verdict {
    let inputs = subject.inputs()?;
    for (index, (name, table)) in inputs.0.iter().enumerate() {
        let names = table.schema_ref().fields().iter().map(|field| format!("{}_misspelled", field.name()));
        let mut misnamed = inputs.clone();
        misnamed.0[index].1 = table::new(names.zip(table.columns().iter().cloned()))?;
        ensure!(
            !matches!(subject.run_on(misnamed), Err(Error::NotApplicable(_))),
            "given `{name}` with its columns misspelled, it said that it does not apply"
        );
    }
    Ok(())
}

/// An importer may also read such a file, since nearly any text is a list of genes.
pub fn foreign_files(subject: &Subject) -> Verdict {
    let binary: Vec<u8> = (0..=255).rev().collect();
    let files: [(&str, &[u8]); 4] = [
        ("an empty file", b""),
        ("a file that is not text", &binary),
        ("a gzip file that is cut short", b"\x1f\x8b\x08\x00\x00\x00"),
        ("a table of something else", b"fruit\tprice\napple\t3\npear\n"),
    ];
    let mut inputs = Tables::default();
    for input in subject.description().inputs.iter().filter(|input| input.name != "files") {
        inputs.0.extend(Study::get()?.tables.find(&input.name).map(|table| (input.name.clone(), table.clone())));
    }
    for (case, bytes) in files {
        let content = Arc::new(LargeBinaryArray::from_iter_values([bytes]));
        let files = table::new([("name", table::of_texts(["result.txt"])), ("content", content)])?;
        given(case, || unless_refused(subject.run_on(inputs.clone().with("files", files))))?;
    }
    Ok(())
}
