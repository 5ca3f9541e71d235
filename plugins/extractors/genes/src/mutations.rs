//! The cohort's coding mutations.

use std::collections::{BTreeMap, HashMap};

use oncoprop_plugin::{Description, Error, Host, RecordBatch, Result, Settings, Tables, table};

use crate::columns::{Input, Integers, Numbers, Texts};
use crate::sites::Change;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Silent,
    Missense,
    Nonstop,
    StartLost,
    Inframe,
    Splice,
    Nonsense,
    Frameshift,
}

impl Effect {
    /// None for a mutation outside the coding sequence.
    fn parse(text: &str) -> Result<Option<Self>> {
        Ok(Some(match text {
            "silent" => Self::Silent,
            "missense" => Self::Missense,
            "nonstop" => Self::Nonstop,
            "start_lost" => Self::StartLost,
            "inframe" => Self::Inframe,
            "splice" => Self::Splice,
            "nonsense" => Self::Nonsense,
            "frameshift" => Self::Frameshift,
            "noncoding" => return Ok(None),
            _ => return Err(Error::bad_input(format!("table `mutations`: unknown effect `{text}`"))),
        }))
    }

    pub fn alters(self) -> bool {
        self != Self::Silent
    }

    pub fn truncates(self) -> bool {
        matches!(self, Self::Splice | Self::Nonsense | Self::Frameshift)
    }

    pub fn is_indel(self) -> bool {
        matches!(self, Self::Inframe | Self::Frameshift)
    }
}

#[derive(Debug, Clone)]
pub struct Mutation {
    /// An index into [`Cohort::patients`].
    pub patient: usize,
    pub effect: Effect,
    /// Known for the substitution of one base.
    pub change: Option<Change>,
    /// In the protein, from 1.
    pub position: Option<usize>,
    pub residue: Option<u8>,
    pub new_residue: Option<u8>,
    pub sift: Option<f64>,
    pub polyphen: Option<f64>,
}

pub struct Cohort<'a> {
    pub patients: Vec<&'a str>,
    /// Each gene's mutations, ordered by patient.
    pub genes: BTreeMap<&'a str, Vec<Mutation>>,
}

impl<'a> Cohort<'a> {
    pub fn read(inputs: &'a Tables) -> Result<Self> {
        let input = Input::get(inputs, "mutations")?;
        let (patient, effect): (Texts, Texts) = (input.required("patient")?, input.required("effect")?);
        let (reference, alternate): (Texts, Texts) = (input.optional("reference")?, input.optional("alternate")?);
        let (residue, new_residue): (Texts, Texts) = (input.optional("residue")?, input.optional("new_residue")?);
        let (sift, polyphen): (Numbers, Numbers) = (input.optional("sift")?, input.optional("polyphen")?);
        let (context, position): (Texts, Integers) = (input.optional("context")?, input.optional("protein_position")?);

        let mut cohort = Self { patients: Vec::new(), genes: BTreeMap::new() };
        let mut numbers = HashMap::new();
        for (row, gene) in input.genes()? {
            let (Some(patient), Some(effect)) = (patient.get(row), effect.get(row)) else {
                return Err(Error::bad_input(format!("a mutation of {gene} lacks its patient or its effect")));
            };
            let patient = *numbers.entry(patient).or_insert_with(|| {
                cohort.patients.push(patient);
                cohort.patients.len() - 1
            });
            let Some(effect) = Effect::parse(effect)? else { continue };
            let alleles = reference.letter(row).zip(alternate.letter(row)).filter(|_| !effect.is_indel());
            cohort.genes.entry(gene).or_default().push(Mutation {
                patient,
                effect,
                change: alleles.and_then(|(from, to)| Change::new(from, to, context.get(row))),
                position: position.get(row).filter(|&position| position > 0).map(|position| position as usize),
                residue: residue.letter(row),
                new_residue: new_residue.letter(row),
                sift: sift.get(row),
                polyphen: polyphen.get(row),
            });
        }
        cohort.genes.values_mut().for_each(|mutations| mutations.sort_by_key(|mutation| mutation.patient));
        Ok(cohort)
    }

    pub fn all(&self) -> impl Iterator<Item = &Mutation> {
        self.genes.values().flatten()
    }

    pub fn of(&self, gene: &str) -> &[Mutation] {
        self.genes.get(gene).map_or(&[], Vec::as_slice)
    }

    /// Describes what [`Self::set_aside_hypermutated`] takes and gives.
    pub fn describe_limit(description: Description, default: u64) -> Description {
        let help = "Set aside tumours with this many coding mutations or more; 0 keeps them all";
        description
            .integer("hypermutated", default, 0, 1_000_000_000, help)
            .output("set_aside", "The hypermutated tumours that were left out")
    }

    /// Drops the mutations of hypermutated tumours, and lists those tumours.
    pub fn set_aside_hypermutated(&mut self, settings: &Settings, host: &Host) -> Result<RecordBatch> {
        let limit = settings.integer("hypermutated")?;
        let mut load = vec![0; self.patients.len()];
        self.all().for_each(|mutation| load[mutation.patient] += 1);
        let (aside, kept): (Vec<usize>, Vec<usize>) = (0..load.len()).partition(|&i| limit > 0 && load[i] >= limit);
        if !aside.is_empty() {
            if kept.is_empty() {
                return Err(Error::bad_input(format!(
                    "every tumour has {limit} coding mutations or more; raise `hypermutated`, or set it to 0"
                )));
            }
            let (aside, all) = (aside.len(), load.len());
            host.warn(&format!("{aside} of {all} tumours have {limit} coding mutations or more, and are set aside"));
        }
        let listed = table::new([
            ("patient", table::of_texts(aside.iter().map(|&i| self.patients[i]))),
            ("mutations", table::of_counts(aside.iter().map(|&i| load[i]))),
        ]);
        for mutations in self.genes.values_mut() {
            mutations
                .retain_mut(|mutation| kept.binary_search(&mutation.patient).map(|i| mutation.patient = i).is_ok());
        }
        self.patients = kept.iter().map(|&i| self.patients[i]).collect();
        listed
    }
}

/// A gene's mutations, one patient at a time.
pub fn by_patient(mutations: &[Mutation]) -> impl Iterator<Item = &[Mutation]> {
    mutations.chunk_by(|a, b| a.patient == b.patient)
}
