//! What `--samples` and a panel matrix say of the samples.

use std::collections::{BTreeMap, BTreeSet};

use crate::cleaning::Cleaning;
use crate::words::{counted, listed};
use crate::{Listed, Refusal, Sample};

/// Gives the samples their patients and panels, and adds those that have no mutation. Returns what to tell the user.
pub fn apply(cohort: &mut Cleaning) -> Result<Vec<String>, Refusal> {
    if cohort.given.listed.is_empty() {
        return Ok(Vec::new());
    }
    let rows = joined(&cohort.given.listed)?;
    let fold = |name: &Option<String>| name.as_deref().map(folded);
    let by_sample: BTreeMap<_, _> = rows.iter().filter_map(|row| Some((fold(&row.sample)?, row))).collect();
    let by_patient: BTreeMap<_, _> = rows.iter().filter_map(|row| Some((fold(&row.patient)?, row))).collect();

    let mut unlisted = Vec::new();
    for sample in &mut cohort.samples {
        let (name, patient) = (folded(&sample.name), fold(&sample.patient));
        match by_sample.get(&name).or_else(|| by_patient.get(patient.as_ref()?)).or_else(|| by_patient.get(&name)) {
            Some(row) => {
                sample.patient = row.patient.clone().or(sample.patient.take());
                sample.panel.clone_from(&row.panel);
            }
            None => unlisted.push(sample.name.clone()),
        }
    }
    if unlisted.len() == cohort.samples.len() {
        let own = listed(rows.iter().filter_map(|row| row.sample.as_ref().or(row.patient.as_ref())), 3);
        return Err(Refusal {
            cause: format!("none of its samples ({}) is in the table of samples ({own})", listed(unlisted, 3)),
            advice: "Give --samples or --panel a table with the same names".into(),
        });
    }
    let mut said = Vec::new();
    if rows.iter().all(|row| row.patient.is_none() && row.panel.is_none()) {
        said.push("The table of samples has no column `patient` or `panel`.".into());
    }
    if !unlisted.is_empty() {
        said.push(format!("The table of samples lacks {} of them.", unlisted.len()));
    }

    let names = cohort.samples.iter().flat_map(|it| [Some(folded(&it.name)), fold(&it.patient)]);
    let seen: BTreeSet<String> = names.flatten().collect();
    let is_new = |row: &&Listed| [&row.sample, &row.patient].into_iter().filter_map(fold).all(|it| !seen.contains(&it));
    let unmutated: Vec<&Listed> = rows.iter().filter(is_new).collect();
    let count = counted(unmutated.len(), "sample");
    // A table of tumours and their normals has just as many.
    if unmutated.len() >= cohort.samples.len() {
        said.push(format!("The table also lists {count} without a mutation, too many to be these tumours' peers."));
    } else if !unmutated.is_empty() {
        said.push(format!("They include {count} of the table without any mutation."));
        let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
        cohort.samples.iter().for_each(|sample| *sizes.entry(&sample.cohort).or_default() += 1);
        let largest = sizes.into_iter().max_by_key(|it| it.1).map_or("", |it| it.0).to_owned();
        cohort.samples.extend(unmutated.into_iter().map(|Listed { sample, patient, panel }| Sample {
            name: sample.clone().or(patient.clone()).unwrap_or_default(),
            patient: patient.clone(),
            cohort: largest.clone(),
            panel: panel.clone(),
        }));
    }
    Ok(said)
}

/// R turns hyphens into dots.
fn folded(name: &str) -> String {
    name.to_uppercase().replace('.', "-")
}

/// One row for each sample, with what all the tables say of it.
fn joined(rows: &[Listed]) -> Result<Vec<Listed>, Refusal> {
    let mut rows: Vec<&Listed> = rows.iter().collect();
    rows.sort();
    let mut joined: BTreeMap<String, Listed> = BTreeMap::new();
    for row in rows {
        let name = row.sample.as_ref().or(row.patient.as_ref()).map_or("", String::as_str);
        let all = joined.entry(folded(name)).or_insert_with(|| row.clone());
        for (what, held, own) in [("patients", &mut all.patient, &row.patient), ("panels", &mut all.panel, &row.panel)]
        {
            match (held.as_deref(), own.as_deref()) {
                (Some(first), Some(second)) if folded(first) != folded(second) => {
                    let cause = format!("the sample {name} is listed with two {what}, {first} and {second}");
                    return Err(Refusal { cause, advice: "Correct the table of samples".into() });
                }
                (None, _) => held.clone_from(own),
                _ => {}
            }
        }
    }
    Ok(joined.into_values().collect())
}
