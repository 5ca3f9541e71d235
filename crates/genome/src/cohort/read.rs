//! Reads the table `mutations`. Only `gene`, `patient` and `effect` must be there.

use foldhash::HashMap;
use oncoprop_base::columns::{Input, Integers, LongIntegers, Numbers, Texts};
use oncoprop_base::{Error, Memo, RecordBatch, Result, Shared};

use super::{Cohort, Mutation, Reads, Word};
use crate::{Change, Effect};

/// Numbers texts in the order in which they are first seen.
#[derive(Default)]
struct Numbering<'a> {
    numbers: HashMap<&'a str, usize>,
    texts: Vec<String>,
}

impl<'a> Numbering<'a> {
    fn number(&mut self, text: &'a str) -> usize {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            self.numbers.insert(text, self.texts.len());
            self.texts.push(text.into());
            self.texts.len() - 1
        })
    }
}

/// The distinct texts, and the place of each text among them.
pub(super) fn numbered<'a>(texts: impl Iterator<Item = &'a str>) -> (Vec<String>, Vec<usize>) {
    let mut numbering = Numbering::default();
    let places = texts.map(|text| numbering.number(text)).collect();
    (numbering.texts, places)
}

impl Cohort {
    /// As [`Self::read`], but once for all the methods in this library that are given the same table.
    pub fn shared(table: &RecordBatch) -> Result<Shared<Self>> {
        static COHORTS: Memo<Cohort> = Memo::keeping(1);
        COHORTS.get(table, Self::read)
    }

    pub fn read(table: &RecordBatch) -> Result<Self> {
        let input = Input::new("mutations", table);
        let (patient, effect): (Texts, Texts) = (input.required("patient")?, input.required("effect")?);
        let (cohort, context): (Texts, Texts) = (input.optional("cohort")?, input.optional("context")?);
        let (chromosome, position): (Texts, LongIntegers) =
            (input.optional("chromosome")?, input.optional("position")?);
        let (reference, alternate): (Texts, Texts) = (input.optional("reference")?, input.optional("alternate")?);
        let (residue, new_residue): (Texts, Texts) = (input.optional("residue")?, input.optional("new_residue")?);
        let (sift, polyphen): (Numbers, Numbers) = (input.optional("sift")?, input.optional("polyphen")?);
        let (protein_position, depth): (Integers, Integers) =
            (input.optional("protein_position")?, input.optional("depth")?);
        let (reference_reads, alternate_reads): (Integers, Integers) =
            (input.optional("reference_reads")?, input.optional("alternate_reads")?);

        let (mut patients, mut words) = (Numbering::default(), Numbering::default());
        let mut cohorts = Vec::new();
        // Counting first saves growing twenty thousand lists a row at a time.
        let (names, places) = numbered(input.genes()?.map(|(_, gene)| gene));
        let mut sizes = vec![0; names.len()];
        places.iter().for_each(|&place| sizes[place] += 1);
        let mut genes: Vec<Vec<Mutation>> = sizes.into_iter().map(Vec::with_capacity).collect();
        for ((row, gene), place) in input.genes()?.zip(places) {
            let (Some(patient), Some(effect)) = (patient.get(row), effect.get(row)) else {
                return Err(Error::bad_input(format!("a mutation of {gene} lacks its patient or its effect")));
            };
            let patient = patients.number(patient);
            if patient == cohorts.len() {
                cohorts.push(cohort.get(row).unwrap_or_default());
            }
            let effect = match Effect::named(effect) {
                Some(Effect::Noncoding) => continue,
                Some(effect) => effect,
                None => return Err(Error::bad_input(format!("table `mutations`: unknown effect `{effect}`"))),
            };
            let letters = reference.letter(row).zip(alternate.letter(row)).filter(|_| !effect.is_indel());
            let mut word = |text: Option<_>| Word(text.map_or(0, |text| words.number(text) as u32 + 1));
            let count = |column: &Integers| column.get(row).and_then(|count| u32::try_from(count).ok());
            genes[place].push(Mutation {
                patient,
                effect,
                change: letters.and_then(|(from, to)| Change::of_letters(from, to, context.get(row))),
                chromosome: word(chromosome.get(row)),
                position: position.get(row).and_then(|at| u32::try_from(at).ok()).filter(|&at| at > 0),
                reference: word(reference.get(row)),
                alternate: word(alternate.get(row)),
                protein_position: protein_position.get(row).filter(|&at| at > 0).map(|at| at as usize),
                residue: residue.letter(row),
                new_residue: new_residue.letter(row),
                sift: sift.get(row),
                polyphen: polyphen.get(row),
                reads: Reads {
                    reference: count(&reference_reads),
                    alternate: count(&alternate_reads),
                    depth: count(&depth),
                },
            });
        }
        genes.iter_mut().for_each(|mutations| mutations.sort_by_key(|mutation| mutation.patient));
        let genes = names.into_iter().zip(genes).filter(|(_, mutations)| !mutations.is_empty()).collect();
        let (cohorts, cohort_of) = numbered(cohorts.into_iter());
        Ok(Self { patients: patients.texts, cohorts, cohort_of, genes, words: words.texts })
    }
}
