//! The rows of all the tables, joined into one for each sample and one for each patient.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{folded, shortest, specimen};
use crate::division::same;
use crate::{Division, Listed, Refusal, Sample};

/// A few patients may have two diagnoses. If more than this share do, the rows are of something else.
const MOST_TORN: f64 = 0.1;

pub struct Row {
    pub listed: Listed,
    /// Whether the tables give it two values in some column, so that it has none there.
    pub is_torn: bool,
}

/// By their folded names. A sample may well have the name of a patient, even of another one.
pub struct Rows {
    pub samples: BTreeMap<String, Row>,
    /// The rows that name no sample.
    pub patients: BTreeMap<String, Row>,
    /// The samples of each patient.
    pub of_patient: BTreeMap<String, Vec<String>>,
}

impl Rows {
    pub fn new(listed: &[Listed], mutated: &mut [Sample], division: &Division) -> Result<Self, Refusal> {
        let (samples, patients) = listed.iter().partition(|row| row.sample.is_some());
        let (mut samples, patients) = (joined(samples, "sample", division)?, joined(patients, "patient", division)?);
        name_barcodes_patients(&mut samples, &patients, mutated);
        let mut of_patient = BTreeMap::<_, Vec<_>>::new();
        for (name, Row { listed, .. }) in &samples {
            listed.patient.iter().for_each(|patient| of_patient.entry(folded(patient)).or_default().push(name.clone()));
        }
        Ok(Self { samples, patients, of_patient })
    }

    /// The sample's own row. For a barcode, that is the longest start of it that has one.
    pub fn of_sample(&self, name: &str) -> Option<(&String, &Row)> {
        let shortest = specimen(name).map_or(name.len(), |own| own.len());
        (shortest..=name.len()).rev().find_map(|length| self.samples.get_key_value(name.get(..length)?))
    }

    /// The rows of all the vials and aliquots of a barcode's specimen.
    pub fn of_specimen(&self, name: &str) -> impl Iterator<Item = &Row> {
        let rows = |start: String| self.samples.range(start.clone()..).take_while(move |it| it.0.starts_with(&start));
        specimen(name).into_iter().flat_map(rows).map(|it| it.1)
    }

    /// The row that is about all of a patient.
    pub fn of_whole(&self, patient: &str) -> Option<&Row> {
        self.patients.get(patient).or_else(|| self.ownerless(patient))
    }

    /// A table that has only a column `sample` may have patients in it.
    fn ownerless(&self, name: &str) -> Option<&Row> {
        self.samples.get(name).filter(|row| row.listed.patient.is_none())
    }

    /// Every sample, and every patient who has none.
    pub fn each(&self) -> impl Iterator<Item = (&String, &Row)> {
        let has_none = |name: &str| !self.of_patient.contains_key(name) && self.ownerless(name).is_none();
        self.samples.iter().chain(self.patients.iter().filter(move |it| has_none(it.0)))
    }
}

impl Listed {
    pub(super) fn name(&self) -> &str {
        self.sample.as_ref().or(self.patient.as_ref()).map_or("", String::as_str)
    }
}

/// A barcode's patient may have another name in a table or the MAF, such as GDC's `case_id`. Those go first, unless
/// only the barcode has a row among the patients.
fn name_barcodes_patients(
    samples: &mut BTreeMap<String, Row>,
    patients: &BTreeMap<String, Row>,
    mutated: &mut [Sample],
) {
    let in_maf = BTreeMap::from_iter(mutated.iter().filter_map(|it| Some((shortest(&it.name), it.patient.as_ref()?))));
    let mut chosen = BTreeMap::new();
    for (name, Row { listed, .. }) in samples.iter_mut() {
        let Some(implied) = &listed.implied else { continue };
        let other = in_maf.get(&shortest(name)).copied().filter(|&it| it != implied);
        let stated = || listed.patient.iter().chain(other);
        let with_row = stated().chain([implied]).find(|it| patients.contains_key(&folded(it)));
        listed.patient = with_row.or(stated().next()).cloned();
        if let Some(patient) = &listed.patient {
            chosen.extend(other.into_iter().chain([implied]).map(|it| (it.clone(), patient.clone())));
        }
    }
    for Row { listed, .. } in samples.values_mut().filter(|row| row.listed.patient.is_none()) {
        listed.patient = listed.implied.as_ref().map(|own| chosen.get(own).unwrap_or(own).clone());
    }
    // So that a sample that the tables lack stays with its patient's others.
    for patient in mutated.iter_mut().filter_map(|sample| sample.patient.as_mut()) {
        chosen.get(patient).into_iter().for_each(|name| patient.clone_from(name));
    }
}

fn joined(mut rows: Vec<&Listed>, kind: &str, division: &Division) -> Result<BTreeMap<String, Row>, Refusal> {
    rows.sort();
    let refuse = |row: &Listed, what: &str, [first, second]: [String; 2]| Refusal {
        cause: format!("the {kind} {} is listed with two {what}, {first} and {second}", row.name()),
        advice: "Correct the table of samples, so that each sample has one row, with its own name".into(),
    };
    let (mut all, mut torn, mut refusal) = (BTreeMap::<String, Row>::new(), BTreeSet::new(), None);
    for row in rows {
        let held = all.entry(folded(row.name())).or_insert_with(|| Row { listed: row.clone(), is_torn: false });
        join(&mut held.listed.patient, &row.patient, folded).map_err(|both| refuse(row, "patients", both))?;
        join(&mut held.listed.panel, &row.panel, folded).map_err(|both| refuse(row, "panels", both))?;
        for (column, (_, title)) in division.columns().enumerate() {
            if let Err(both) = join(&mut held.listed.values[column], &row.values[column], same) {
                refusal.get_or_insert_with(|| refuse(row, &format!("values of {title}"), both));
                torn.insert((folded(row.name()), column));
            }
        }
    }
    for (name, column) in &torn {
        all.entry(name.clone()).and_modify(|row| (row.listed.values[*column], row.is_torn) = (None, true));
    }
    let is_usual = all.values().filter(|row| row.is_torn).count() as f64 > MOST_TORN * all.len() as f64;
    refusal.filter(|_| is_usual).map_or(Ok(all), Err)
}

/// Fills a blank, or gives both if they differ.
fn join(held: &mut Option<String>, own: &Option<String>, key: fn(&str) -> String) -> Result<(), [String; 2]> {
    match (&*held, own) {
        (Some(first), Some(second)) if key(first) != key(second) => return Err([first.clone(), second.clone()]),
        (None, _) => held.clone_from(own),
        _ => {}
    }
    Ok(())
}
