//! What `--samples` and a panel matrix say of the samples.

use std::collections::{BTreeMap, BTreeSet};

use crate::division::same;
use crate::words::listed;
use crate::{Given, Listed, Refusal, Sample};

pub struct Roster {
    /// Those of the calls, and then those that only the tables have.
    pub samples: Vec<Sample>,
    pub mutated: usize,
    /// The mutated samples that the tables lack.
    pub unlisted: BTreeSet<usize>,
}

/// The tables' rows: one for each sample, or for each patient that has a row without a sample.
struct Rows {
    by_name: BTreeMap<String, Listed>,
    /// The names of the rows of each patient, and of each specimen.
    of_patient: BTreeMap<String, Vec<String>>,
    of_specimen: BTreeMap<String, String>,
}

impl Roster {
    /// Gives the samples their patients, panels and values.
    pub fn new(mut samples: Vec<Sample>, given: &Given) -> Result<Self, Refusal> {
        let (mutated, mut unlisted) = (samples.len(), BTreeSet::new());
        if given.listed.is_empty() {
            return Ok(Self { samples, mutated, unlisted });
        }
        let rows = Rows::new(given)?;
        let own: Vec<Option<&String>> = samples.iter().map(|sample| rows.of_sample(&sample.name)).collect();
        let claimed: BTreeSet<&String> = own.iter().flatten().copied().collect();
        let mut used = claimed.clone();
        for (place, (sample, own)) in samples.iter_mut().zip(own).enumerate() {
            let row = own.map(|name| &rows.by_name[name]);
            let names = [row.and_then(|row| row.patient.as_ref()), sample.patient.as_ref(), Some(&sample.name)];
            let patient = names.into_iter().flatten().map(|name| folded(name)).find(|name| rows.knows(name));
            let Some(patient) = patient.or(own.cloned()) else {
                unlisted.insert(place);
                continue;
            };
            // A row of another sample stands in only if nothing else does, since it may be of a relapse.
            let kin = || rows.of_patient.get(&patient).into_iter().flatten();
            let stand_ins = kin().filter(|name| own.is_none_or(|own| *own == patient) && !claimed.contains(name));
            let stand_ins: Vec<&String> = stand_ins.collect();
            let whole = rows.by_name.get_key_value(&patient);
            let all = || row.into_iter().chain(whole.map(|it| it.1)).chain(kin().map(|name| &rows.by_name[name]));
            sample.patient = all().find_map(|row| row.patient.clone()).or(sample.patient.take());
            sample.panel = match row.filter(|row| !is_of_patient(row)) {
                Some(row) => row.panel.clone().or(whole.and_then(|it| it.1.panel.clone())),
                None => all().find_map(|row| row.panel.clone()),
            };
            for (column, value) in sample.values.iter_mut().enumerate() {
                let stated = row.into_iter().chain(whole.map(|it| it.1)).find_map(|row| row.values[column].as_ref());
                let shared = || agreed(stand_ins.iter().filter_map(|&name| rows.by_name[name].values[column].as_ref()));
                *value = stated.or_else(shared).cloned().or(value.take());
            }
            used.extend(stand_ins.into_iter().chain(whole.map(|it| it.0)));
        }
        if unlisted.len() == mutated {
            let theirs = listed(rows.by_name.values().map(name_of), 3);
            let ours = listed(samples.iter().map(|sample| &sample.name), 3);
            return Err(Refusal {
                cause: format!("none of its samples ({ours}) is in the table of samples ({theirs})"),
                advice: "Give --samples or --panel a table with the same names".into(),
            });
        }

        let tumours: BTreeSet<String> = samples.iter().map(|sample| folded(&sample.name)).collect();
        let has_samples = |name: &String| rows.of_patient.get(name).is_some_and(|own| own.iter().any(|it| it != name));
        let unused = rows.by_name.iter().filter(|(name, _)| !used.contains(name) && !has_samples(name));
        samples.extend(unused.filter(|(name, _)| !is_normal(name, &tumours)).map(|(_, row)| rows.unmutated(row)));
        Ok(Self { samples, mutated, unlisted })
    }
}

impl Rows {
    /// Joins what all the tables say of each name.
    fn new(given: &Given) -> Result<Self, Refusal> {
        let mut rows: Vec<&Listed> = given.listed.iter().collect();
        rows.sort();
        let columns = given.division.columns().map(|(_, column)| format!("values of {column}"));
        let titles = Vec::from_iter(["patients".into(), "panels".into()].into_iter().chain(columns));
        let mut by_name: BTreeMap<String, Listed> = BTreeMap::new();
        for row in rows {
            let all = by_name.entry(folded(name_of(row))).or_insert_with(|| row.clone());
            let held = [&mut all.patient, &mut all.panel].into_iter().chain(&mut all.values);
            for ((held, own), title) in held.zip([&row.patient, &row.panel].into_iter().chain(&row.values)).zip(&titles)
            {
                match (held.as_deref(), own.as_deref()) {
                    (Some(first), Some(second)) if folded(&same(first)) != folded(&same(second)) => {
                        let kind = if row.sample.is_some() { "sample" } else { "patient" };
                        let cause =
                            format!("the {kind} {} is listed with two {title}, {first} and {second}", name_of(row));
                        let advice = "Correct the table of samples, so that each sample has one row, with its own name";
                        return Err(Refusal { cause, advice: advice.into() });
                    }
                    (None, _) => held.clone_from(own),
                    _ => {}
                }
            }
        }
        let (mut of_patient, mut of_specimen) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        for (name, row) in &by_name {
            row.patient.iter().for_each(|patient| of_patient.entry(folded(patient)).or_default().push(name.clone()));
            of_specimen.extend(specimen(name).map(|own| (own, name.clone())));
        }
        Ok(Self { by_name, of_patient, of_specimen })
    }

    /// The name of the sample's own row.
    fn of_sample(&self, name: &str) -> Option<&String> {
        let name = folded(name);
        self.by_name.get_key_value(&name).map(|it| it.0).or_else(|| self.of_specimen.get(&specimen(&name)?))
    }

    fn knows(&self, patient: &str) -> bool {
        self.of_patient.contains_key(patient) || self.by_name.contains_key(patient)
    }

    fn unmutated(&self, row: &Listed) -> Sample {
        let whole = row.patient.as_ref().and_then(|patient| self.by_name.get(&folded(patient)));
        let value = |(column, own): (usize, &Option<String>)| own.clone().or_else(|| whole?.values[column].clone());
        Sample {
            name: name_of(row).into(),
            patient: row.patient.clone(),
            cohort: String::new(),
            panel: row.panel.clone(),
            values: row.values.iter().enumerate().map(value).collect(),
        }
    }
}

fn name_of(row: &Listed) -> &str {
    row.sample.as_ref().or(row.patient.as_ref()).map_or("", String::as_str)
}

fn is_of_patient(row: &Listed) -> bool {
    row.patient.as_ref().is_some_and(|patient| folded(patient) == folded(name_of(row)))
}

/// R turns hyphens into dots.
pub fn folded(name: &str) -> String {
    name.to_uppercase().replace('.', "-")
}

/// The start of a TCGA or TARGET barcode that the aliquots of one tumour share, and that cBioPortal names it by.
fn specimen(name: &str) -> Option<String> {
    match name.split('-').collect::<Vec<_>>()[..] {
        [project @ ("TCGA" | "TARGET"), site, case, kind, ..] => Some([project, site, case, kind.get(..2)?].join("-")),
        _ => None,
    }
}

/// Whether an unmutated sample is named as a normal one, such as `P1-N` beside the tumour `P1-T`.
fn is_normal(name: &str, tumours: &BTreeSet<String>) -> bool {
    let as_tumour = name.rsplit_once('N').map(|(before, after)| format!("{before}T{after}"));
    let is_coded = specimen(name).is_some_and(|own| own.rsplit('-').next().is_some_and(|kind| kind.starts_with('1')));
    ["NORMAL", "GERMLINE"].iter().any(|word| name.contains(word))
        || is_coded
        || as_tumour.is_some_and(|it| tumours.contains(&it))
}

fn agreed<'a>(mut values: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    values.next().filter(|first| values.all(|other| same(other) == same(first)))
}
