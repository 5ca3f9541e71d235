//! Joins the MAFs of a study, and has them checked as one cohort.

use foldhash::HashMap;
use oncoprop_checks::{Call, Calls, Checked, Given, Marks, Refusal, Sample, same};
use oncoprop_genome::Reads;

use super::{Annotation, Maf, naming, output};
use crate::error::{counted, listed, quoted};
use crate::genes::{Identity, Names};
use crate::ledger::Ledger;
use crate::values::Source;
use crate::{Error, Result};

pub(crate) type Files<'a> = Vec<(&'a mut Ledger, Maf)>;

/// Texts in order, and the place of each, so that nothing depends on which was read first.
pub(crate) struct Sorted<'a> {
    pub texts: Vec<&'a str>,
    pub places: Vec<u32>,
}

impl<'a> Sorted<'a> {
    pub fn new(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut texts: Vec<(&str, usize)> = texts.zip(0..).collect();
        texts.sort_unstable();
        let mut places = vec![0; texts.len()];
        (0..).zip(&texts).for_each(|(place, &(_, number))| places[number] = place);
        Self { texts: texts.into_iter().map(|(text, _)| text).collect(), places }
    }

    pub fn genes(identity: &'a Identity) -> Self {
        Self::new((0..identity.len() as u32).map(|gene| identity.name(gene)))
    }
}

/// The rows in use of all the files, by the numbers that their calls have.
pub(super) struct Rows<'a> {
    files: Vec<&'a Maf>,
    origins: Vec<(u32, u32)>,
    /// For each file, the place of each of its words among everyone's.
    words: Vec<Vec<u32>>,
}

/// `genes` are the study's, as `given` numbers them. `sources` are those of the columns of `--where` and `--by`.
pub(crate) fn merge(
    mut files: Files<'_>,
    genes: &Sorted,
    given: &Given,
    sources: &[Source],
    notes: &mut Vec<String>,
) -> Result<output::Merged> {
    if files.iter().all(|(ledger, _)| ledger.used().next().is_none()) {
        files.iter().filter(|(ledger, _)| ledger.rows_read() > 0).try_for_each(|(ledger, _)| ledger.require_used())?;
        let name = files.first().map_or("--maf", |(ledger, _)| &ledger.name);
        return Err(Error::new(name, "no mutations are in it, or in any other MAF", "Check the step that wrote it"));
    }
    take_notes(&mut files, notes);
    let name = match &files[..] {
        [(ledger, _)] => ledger.name.clone(),
        _ => format!("The {} files of --maf", files.len()),
    };
    let refuse = |Refusal { cause, advice }| Error::new(&name, cause, advice);

    let mut all = Names::default();
    let numbers: Vec<Vec<u32>> =
        files.iter().map(|(_, maf)| maf.words.iter().map(|it| all.add(it)).collect()).collect();
    let words = Sorted::new(all.iter());
    let renumber = |own: Vec<u32>| own.into_iter().map(|word| words.places[word as usize]).collect();
    let (mut ledgers, mafs): (Vec<&mut Ledger>, Vec<Maf>) = files.into_iter().unzip();
    let mut rows =
        Rows { files: mafs.iter().collect(), origins: Vec::new(), words: numbers.into_iter().map(renumber).collect() };
    let (calls, mut samples) = rows.calls(&ledgers, genes);
    rows.give_values(&mut samples, &calls, given, sources).map_err(refuse)?;
    let calls =
        Calls { calls, samples, genes: genes.texts.clone(), words: words.texts.clone(), marks: &|row| rows.marks(row) };
    let mut checked: Checked = oncoprop_checks::clean(calls, given).map_err(refuse)?;

    for (reason, own) in &checked.whole.left_out {
        for (file, row) in own.iter().map(|&row| rows.origins[row as usize]) {
            ledgers[file as usize].clean_away(row as usize, reason);
        }
    }
    let too_small = checked.whole.too_small.take().map(refuse);
    let writer = output::Writer { file: &name, rows: &rows, genes: &genes.texts, words: &words.texts };
    writer.all(checked, too_small, given.division)
}

fn take_notes(files: &mut Files<'_>, notes: &mut Vec<String>) {
    let empty: Vec<&str> =
        files.iter().filter(|(ledger, _)| ledger.rows_read() == 0).map(|(ledger, _)| &*ledger.name).collect();
    if !empty.is_empty() {
        notes.push(format!("{} without any mutation: {}.", counted(empty.len(), "MAF"), listed(empty, 3)));
    }
    for (ledger, maf) in files {
        if let Some((count, line)) = maf.overlong {
            ledger.note(format!("there are more cells than the header has names in {}, first on line {line}; the extra cells are ignored", counted(count, "row")));
        }
        if let Some((count, line)) = maf.rounded {
            ledger.note(format!(
                "a spreadsheet has rounded {} to a form such as 2.01E+08, first on line {line}; the mutations are kept without them",
                counted(count, "position")
            ));
        }
    }
}

impl Rows<'_> {
    fn calls(&mut self, ledgers: &[&mut Ledger], genes: &Sorted) -> (Vec<Call>, Vec<Sample>) {
        let names =
            naming::of_files(&Vec::from_iter(ledgers.iter().map(|it| &*it.name).zip(self.files.iter().copied())));
        let mut calls = Vec::with_capacity(ledgers.iter().map(|ledger| ledger.rows.len()).sum());
        let mut samples = Vec::new();
        for (file, ((ledger, maf), names)) in ledgers.iter().zip(&self.files).zip(names).enumerate() {
            let (own, mut seen) = (&maf.mutations, HashMap::default());
            let word = |word: u32| self.words[file][word as usize];
            for row in ledger.used() {
                let whose = [own.samples[row], own.patients[row], own.cohorts.get(row).copied().unwrap_or(0)];
                let owner = *seen.entry(whose).or_insert_with(|| {
                    samples.push(names.sample(whose.map(|word| maf.words.get(word))));
                    samples.len() as u32 - 1
                });
                calls.push(Call {
                    row: self.origins.len() as u32,
                    owner,
                    gene: genes.places[ledger.meaning(row).gene as usize],
                    chromosome: word(own.chromosomes[row]),
                    position: own.positions[row],
                    reference: word(own.references[row]),
                    alternate: word(own.alternates[row]),
                    effect: own.effects[row],
                    residue: own.protein_positions[row],
                    replacement: own.residues[row],
                    is_canonical: own.marks.get(row).is_some_and(|marks| marks.is_canonical),
                    fraction: maf.reads(row).fraction().map_or(f32::NAN, |share| share as f32),
                    precedence: maf.precedence(row),
                });
                self.origins.push((file as u32, row as u32));
            }
        }
        let (samples, places) = naming::distinct(samples);
        calls.iter_mut().for_each(|call| call.owner = places[call.owner as usize]);
        (calls, samples)
    }

    /// Fills in the samples' values, but for those that a table of samples has.
    fn give_values(
        &self,
        samples: &mut [Sample],
        calls: &[Call],
        given: &Given,
        sources: &[Source],
    ) -> Result<(), Refusal> {
        for sample in samples.iter_mut() {
            sample.values = sources.iter().map(|&it| (it == Source::Cohort).then(|| sample.cohort.clone())).collect();
        }
        for (column, (flag, name)) in
            given.division.columns().enumerate().filter(|it| sources[it.0] == Source::Mutations)
        {
            for call in calls {
                let ((maf, row), sample) = (self.origin(call.row), &mut samples[call.owner as usize]);
                let value = maf.words.get(maf.mutations.values[row * sources.len() + column]);
                match sample.values[column].as_deref() {
                    Some(held) if !value.is_empty() && held != value && same(held) != same(value) => {
                        let both = format!("{} and {}", quoted(held), quoted(value));
                        return Err(Refusal {
                            cause: format!("the sample {} has both {both} in the column {}", sample.name, quoted(name)),
                            advice: format!(
                                "{flag} goes by samples, so name a column that is the same in all of a sample's rows"
                            ),
                        });
                    }
                    held if !value.is_empty() && held.is_none_or(|held| value < held) => {
                        sample.values[column] = Some(value.into())
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn origin(&self, row: u32) -> (&Maf, usize) {
        let (file, row) = self.origins[row as usize];
        (self.files[file as usize], row as usize)
    }

    fn marks(&self, row: u32) -> Marks {
        let ((maf, own), words) = (self.origin(row), &self.words[self.origins[row as usize].0 as usize]);
        let Some(marks) = maf.mutations.marks.get(own) else {
            return Marks { tumour: maf.reads(own), ..Marks::default() };
        };
        let [filter, status, validation] = [marks.filter, marks.status, marks.validation].map(|it| words[it as usize]);
        Marks {
            filter,
            status,
            validation,
            frequency: marks.frequency,
            tumour: maf.reads(own),
            normal: reads(marks.normal_reads),
        }
    }

    pub fn reads(&self, row: u32) -> Reads {
        let (maf, row) = self.origin(row);
        maf.reads(row)
    }

    pub fn annotation(&self, row: u32) -> &Annotation {
        let (maf, row) = self.origin(row);
        maf.mutations.annotations.get(row).unwrap_or(&Annotation::NONE)
    }

    pub fn has_annotations(&self) -> bool {
        self.files.iter().any(|maf| !maf.mutations.annotations.is_empty())
    }
}

fn reads(counts: [i32; 3]) -> Reads {
    let [reference, alternate, depth] = counts.map(|count| u32::try_from(count).ok());
    Reads { reference, alternate, depth }
}

impl Maf {
    fn reads(&self, row: usize) -> Reads {
        self.mutations.reads.get(row).copied().map(reads).unwrap_or_default()
    }

    /// The row with more reads of the variant goes first. The rest only has to be the same in any order of the rows.
    fn precedence(&self, row: usize) -> u64 {
        let Reads { reference, alternate, depth } = self.reads(row);
        let Annotation { context, sift, polyphen } = self.mutations.annotations.get(row).unwrap_or(&Annotation::NONE);
        let counts = [reference, depth].map(|count| count.map_or(0, |count| u64::from(count) + 1));
        let scores = [sift, polyphen].map(|score| if score.is_nan() { 0 } else { score.to_bits() + 1 });
        let rest = counts.into_iter().chain(scores).chain(context.bases().iter().map(|&base| base.into()));
        let mixed = rest.fold(0, |all: u64, part| (all.rotate_left(5) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        alternate.map_or(0, |count| u64::from(count) + 1) << 32 | mixed >> 32
    }
}
