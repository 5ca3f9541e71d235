//! Which genes were sequenced in which patients, from the tables `patients` and `panels`.

use std::collections::BTreeMap;

use foldhash::HashMap;
use oncoprop_base::columns::{Input, Texts};
use oncoprop_base::{RecordBatch, Result};

use crate::Cohort;

pub const PATIENTS: &str = "patients";
pub const PANELS: &str = "panels";

/// Each panel's patients are taken to be as mutated as all are, with the weight of this many mutations.
const USUAL_MUTATIONS: f64 = 10.0;

/// The part of the cohort in which a gene was sequenced.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Reach {
    pub patients: usize,
    /// Their share of the mutations that the gene would have by chance if it had been sequenced in all.
    pub exposure: f64,
}

#[derive(Debug, Clone)]
pub struct Coverage {
    /// With those who have no mutation.
    pub patients: usize,
    /// The patients in whom every gene was sequenced.
    everywhere: Reach,
    /// The patients on the panels that have each gene.
    on_panels: HashMap<String, Reach>,
}

impl Coverage {
    /// Every gene in each of the cohort's patients.
    pub fn whole(cohort: &Cohort) -> Self {
        let patients = cohort.patients.len();
        Self { patients, everywhere: Reach { patients, exposure: 1.0 }, on_panels: HashMap::default() }
    }

    pub fn read(cohort: &Cohort, patients: Option<&RecordBatch>, panels: Option<&RecordBatch>) -> Result<Self> {
        let Some(patients) = patients else { return Ok(Self::whole(cohort)) };
        let input = Input::new(PATIENTS, patients);
        let (names, named, set_aside): (Texts, Texts, Texts) =
            (input.required("patient")?, input.optional("panel")?, input.optional("set_aside")?);
        let used = (0..patients.num_rows()).filter(|&row| set_aside.get(row).is_none());
        let panel_of: HashMap<&str, Option<&str>> =
            used.filter_map(|row| Some((names.get(row)?, named.get(row)))).collect();
        let mut sizes: BTreeMap<Option<&str>, usize> = BTreeMap::new();
        panel_of.values().for_each(|&panel| *sizes.entry(panel).or_default() += 1);

        let mut genes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        if let Some(input) = panels.map(|table| Input::new(PANELS, table)) {
            let panels: Texts = input.required("panel")?;
            for (row, gene) in input.genes()?.filter(|&(row, _)| sizes.contains_key(&panels.get(row))) {
                genes.entry(gene).or_default().extend(panels.get(row));
            }
        }
        // Only the genes that all have can tell whether one panel's patients are more mutated than another's.
        let shared = genes.iter().filter(|(_, own)| own.len() == sizes.keys().flatten().count());
        let mut mutations: BTreeMap<Option<&str>, f64> = BTreeMap::new();
        let patients = shared.flat_map(|(gene, _)| cohort.of(gene)).map(|it| cohort.patients[it.patient].as_str());
        patients.filter_map(|name| panel_of.get(name)).for_each(|&panel| *mutations.entry(panel).or_default() += 1.0);
        let each = (mutations.values().sum::<f64>() + 1.0) / panel_of.len() as f64;
        let weight = |panel: Option<&str>| {
            let usual = each * sizes.get(&panel).map_or(0.0, |&patients| patients as f64);
            usual * (mutations.get(&panel).unwrap_or(&0.0) + USUAL_MUTATIONS) / (usual + USUAL_MUTATIONS)
        };
        let total: f64 = sizes.keys().map(|&panel| weight(panel)).sum();
        let reach = |panels: &mut dyn Iterator<Item = Option<&str>>| {
            panels.fold(Reach::default(), |sum, panel| Reach {
                patients: sum.patients + sizes.get(&panel).unwrap_or(&0),
                exposure: sum.exposure + weight(panel) / total,
            })
        };
        let on_panels = genes.iter().map(|(&gene, own)| (gene.into(), reach(&mut own.iter().copied().map(Some))));
        Ok(Self {
            patients: panel_of.len(),
            everywhere: reach(&mut [None].into_iter()),
            on_panels: on_panels.collect(),
        })
    }

    /// The patients in whom every gene was sequenced.
    pub fn exomes(&self) -> usize {
        self.everywhere.patients
    }

    /// None if it was sequenced in nobody.
    pub fn of(&self, gene: &str) -> Option<Reach> {
        let (all, own) = (self.everywhere, self.on_panels.get(gene).copied().unwrap_or_default());
        Some(Reach { patients: all.patients + own.patients, exposure: all.exposure + own.exposure })
            .filter(|it| it.patients > 0)
    }
}

#[cfg(test)]
mod tests {
    use oncoprop_base::table::{self, of_texts};

    use super::*;

    #[test]
    fn a_gene_has_the_patients_of_its_panels_weighed_by_their_mutations_in_the_shared_genes() {
        let carriers = [vec!["a"; 300], vec!["b"; 100], vec!["c"; 600]].concat();
        let mutations = [
            ("gene", of_texts(vec!["TP53"; 1000])),
            ("patient", of_texts(carriers)),
            ("effect", of_texts(vec!["silent"; 1000])),
        ];
        let cohort = Cohort::read(&table::new(mutations).unwrap()).unwrap();
        let patients = table::new([
            ("patient", of_texts(["a", "b", "c", "unmutated", "hypermutated"])),
            ("panel", of_texts(["small", "large", "large", "large", ""])),
            ("set_aside", of_texts(["", "", "", "", "hypermutated"])),
        ]);
        let panels = [("panel", of_texts(["small", "large", "large"])), ("gene", of_texts(["TP53", "TP53", "KRAS"]))];
        let coverage = Coverage::read(&cohort, Some(&patients.unwrap()), Some(&table::new(panels).unwrap())).unwrap();
        let [tp53, kras] = ["TP53", "KRAS"].map(|gene| coverage.of(gene).unwrap());
        assert_eq!((coverage.patients, tp53.patients, kras.patients, coverage.of("TTN")), (4, 4, 3, None));
        assert!((tp53.exposure - 1.0).abs() < 1e-12 && (kras.exposure - 0.7).abs() < 0.005);
    }
}
