//! The residues that ActiveDriver looks at.

use std::collections::{BTreeMap, HashMap};

use oncoprop_plugin::columns::{Input, Numbers, Texts};
use oncoprop_plugin::{Error, Result, Settings, Tables};

use crate::proteins::Protein;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Source {
    Phosphosites {
        flank: usize,
        mid_flank: usize,
    },
    /// Tested in the original's simplified mode: no flanks and no selection of terms.
    KinaseDomains,
}

pub struct ActiveSites<'a> {
    pub source: Source,
    positions: HashMap<&'a str, Vec<usize>>,
}

type Proteins<'a> = BTreeMap<&'a str, Protein<'a>>;

impl<'a> ActiveSites<'a> {
    /// The sources that the settings ask for, less any site that does not fit its protein.
    pub fn read(inputs: &'a Tables, settings: &Settings, proteins: &Proteins) -> Result<Vec<Self>> {
        let (choice, mut sources) = (settings.choice("sites")?, Vec::new());
        if choice != "kinase_domains" {
            sources.push(Self::phosphosites(Input::get(inputs, "phosphosites")?, settings, proteins)?);
        }
        if choice != "phosphosites" {
            let lacking =
                || Error::not_applicable(format!("`sites` is `{choice}`, and the reference has no `kinase_domains`"));
            sources.push(Self::kinase_domains(Input::find(inputs, "kinase_domains").ok_or_else(lacking)?, proteins)?);
        }
        Ok(sources)
    }

    /// Positions from 1, in any order and perhaps repeated.
    pub fn of(&self, gene: &str) -> &[usize] {
        self.positions.get(gene).map_or(&[], Vec::as_slice)
    }

    fn phosphosites(input: Input<'a>, settings: &Settings, proteins: &Proteins) -> Result<Self> {
        let (position, compendia): (Numbers, Numbers) = (input.required("position")?, input.optional("n_compendia")?);
        let (residue, fewest): (Texts, _) = (input.optional("residue")?, settings.integer("min_compendia")? as f64);
        let mut positions: HashMap<_, Vec<_>> = HashMap::new();
        for (row, gene) in input.genes()?.filter(|&(row, _)| compendia.get(row).is_none_or(|count| count >= fewest)) {
            let position = position.get(row).unwrap_or(0.0) as usize;
            if proteins.get(gene).is_some_and(|protein| protein.has(position, residue.letter(row))) {
                positions.entry(gene).or_default().push(position);
            }
        }
        let (flank, mid_flank) = (settings.integer("flank")?, settings.integer("mid_flank")?);
        Ok(Self { source: Source::Phosphosites { flank, mid_flank }, positions })
    }

    fn kinase_domains(input: Input<'a>, proteins: &Proteins) -> Result<Self> {
        let (start, end): (Numbers, Numbers) = (input.required("start")?, input.required("end")?);
        let mut positions: HashMap<_, Vec<_>> = HashMap::new();
        for (row, gene) in input.genes()? {
            let [start, end] = [&start, &end].map(|column| column.get(row).unwrap_or(0.0) as usize);
            if proteins.get(gene).is_some_and(|protein| protein.has(start, None) && protein.has(end, None)) {
                positions.entry(gene).or_default().extend(start..=end);
            }
        }
        Ok(Self { source: Source::KinaseDomains, positions })
    }
}
