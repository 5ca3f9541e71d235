//! IntOGen's compendium, as each driver with its tumour types.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_base::{Error, Result};
use oncoprop_inputs::Source;
use oncoprop_inputs::sources::{is_chosen_type, tcga_code};

use super::{MOST_BYTES, for_rows};
use crate::archive::unzip;
use crate::pull::{Derived, Pull};

const VERSION: &str = "2024-09-20";
/// The input layer matches `--tumour-type` with both of the last two.
const COLUMNS: [&str; 3] = ["gene", "cancer_type", "tumour_type"];

pub(super) fn pull(pull: &mut Pull) -> Result<Derived> {
    let address = format!("https://www.intogen.org/download?file=IntOGen-Drivers-{}.zip", VERSION.replace('-', ""));
    let (archive, _) = pull.download(&address, MOST_BYTES)?;
    let source = unzip(&archive, "Compendium_Cancer_Genes.tsv", pull.scratch()?)?;
    // The compendium has a row for each cohort.
    let mut pairs = BTreeSet::new();
    for_rows(&source, ["SYMBOL", "CANCER_TYPE"], |pair, _| {
        pairs.insert(pair.map(String::from));
        Ok(())
    })?;
    let mut sheet = pull.sheet("intogen_drivers.tsv", "labels", &COLUMNS)?;
    for [gene, code] in &pairs {
        sheet.row([gene, code, tcga_code(code)])?;
    }
    Derived::new(VERSION, [sheet])
}

/// The drivers of each tumour type in the pulled labels, by IntOGen's code and its other one.
pub struct TumourTypes(BTreeMap<[String; 2], BTreeSet<String>>);

impl TumourTypes {
    pub fn read(labels: &Source) -> Result<Self> {
        let mut types = BTreeMap::<_, BTreeSet<_>>::new();
        for_rows(labels, COLUMNS, |[gene, code, other], _| {
            types.entry([code, other].map(String::from)).or_default().insert(gene.into());
            Ok(())
        })?;
        Ok(Self(types))
    }

    /// The types with at least `fewest` drivers, as `BRCA 117, OVT or OV 52`.
    pub fn listed(&self, fewest: usize) -> String {
        let entry = |([code, other], genes): (&[String; 2], &BTreeSet<String>)| match code == other {
            true => format!("{code} {}", genes.len()),
            false => format!("{code} or {other} {}", genes.len()),
        };
        let entries: Vec<_> = self.0.iter().filter(|(_, genes)| genes.len() >= fewest).map(entry).collect();
        if entries.is_empty() { "none".into() } else { entries.join(", ") }
    }

    /// How many drivers the `chosen` types have together, which must be `fewest`. No choice means all types.
    pub fn drivers(&self, chosen: &[String], fewest: usize) -> Result<usize> {
        let refuse = |cause: String| {
            Error::bad_input(format!(
                "{cause}. Name one or more of these types, or drop --tumour-type for the pan-cancer list. \
                 Types and their drivers: {}.",
                self.listed(fewest)
            ))
        };
        let is = |codes: &[String; 2], name: &String| codes.iter().any(|code| is_chosen_type(code, name));
        if let Some(unknown) = chosen.iter().find(|name| !self.0.keys().any(|codes| is(codes, name))) {
            return Err(refuse(format!("IntOGen has no tumour type `{unknown}`")));
        }
        let wanted = self.0.iter().filter(|(codes, _)| chosen.is_empty() || chosen.iter().any(|name| is(codes, name)));
        let count = wanted.flat_map(|(_, genes)| genes).collect::<BTreeSet<_>>().len();
        if count < fewest && !chosen.is_empty() {
            let names = chosen.join(" and ");
            return Err(refuse(format!(
                "IntOGen has too few drivers of {names}: {count}, where training needs {fewest}"
            )));
        }
        Ok(count)
    }
}
