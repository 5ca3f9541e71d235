//! What is looked for in the inputs before they are trusted. `docs/checks.md` describes each check.
//!
//! [`clean`] makes the one cohort that every method, count and chart then gets. Its result depends on what the rows say,
//! and never on their order.

mod calls;
mod cleaning;
mod division;
mod finding;
mod groups;
mod hypermutated;
mod marked;
mod noisy;
mod panels;
mod parts;
mod patients;
mod recurrent;
mod repeats;
pub mod reputation;
mod roster;
mod silent;
pub mod words;

use std::collections::BTreeSet;

pub use calls::{Call, Calls, Marks, Sample};
use cleaning::Cleaning;
pub use division::{Condition, Division, same};
pub use finding::{Check, Finding, Status};
pub use groups::Group;
use oncoprop_genome::fewest::PATIENTS as FEWEST_PATIENTS;
use panels::Lists;
use parts::{Part, Parts};
use roster::Roster;
use words::counted;

/// About as many genes as an exome covers.
pub const EXOME_GENES: usize = 18_000;

/// What is known of a cohort apart from its calls.
pub struct Given<'a> {
    /// The rows of `--samples` and of a panel matrix.
    pub listed: Vec<Listed>,
    pub panels: Vec<Panel>,
    /// How many genes could have been mutated.
    pub genome: usize,
    /// For each gene, whether it is known to drive cancers. Empty if nothing is known.
    pub drivers: Vec<bool>,
    /// Whether `drivers` has the genes of the published lists, and not only those that other cohorts' mutations show.
    pub has_lists: bool,
    pub division: &'a Division,
    pub skipped: &'a [Check],
}

/// It has a sample or a patient, or both.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listed {
    pub sample: Option<String>,
    pub patient: Option<String>,
    /// Whether `sample` is from a column that may only number the tumours of `patient`.
    pub is_vague: bool,
    /// The patient that the sample's barcode names.
    pub implied: Option<String>,
    pub panel: Option<String>,
    /// In each of [`Division::columns`].
    pub values: Vec<Option<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Panel {
    pub name: String,
    pub genes: BTreeSet<u32>,
}

#[derive(Debug, Clone, Default)]
pub struct Patient {
    pub name: String,
    /// Places in [`Cleaned::samples`].
    pub samples: Vec<usize>,
    pub cohort: String,
    /// In the cohort of all groups, those that it has samples in.
    pub groups: BTreeSet<String>,
    /// A place in [`Cleaned::panels`], or none if every gene was sequenced.
    pub panel: Option<usize>,
    /// The coding ones that are used, or that a patient had when set aside.
    pub mutations: usize,
    /// Why the patient is left out.
    pub set_aside: Option<&'static str>,
}

#[derive(Default)]
pub struct Cleaned {
    /// By patient, and then along each chromosome. Each one's `owner` is a place in `patients`.
    pub calls: Vec<Call>,
    /// Each reason with its rows.
    pub left_out: Vec<(String, Vec<u32>)>,
    pub samples: Vec<Sample>,
    /// In the order of their names.
    pub patients: Vec<Patient>,
    pub panels: Vec<Panel>,
    /// The panels after so many are inferred.
    given_panels: usize,
    pub findings: Vec<Finding>,
    /// Counting its mutations may still be of use, so it is for the caller to refuse.
    pub too_small: Option<Refusal>,
}

#[derive(Default)]
pub struct Checked {
    /// With groups, all of them together.
    pub whole: Cleaned,
    /// In the order of their names.
    pub groups: Vec<Group>,
    /// The groups that were left out, each with its number of samples.
    pub small: Vec<(String, usize)>,
    /// The samples that the mutations and the tables do not agree on, each with what became of it.
    pub unmatched: Vec<(String, &'static str)>,
}

/// Two clauses without their full stops.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub cause: String,
    pub advice: String,
}

impl Refusal {
    fn new(check: Check, cause: String, advice: &str) -> Self {
        Self { cause, advice: format!("{advice}. To go on all the same, pass --skip-check {check}") }
    }
}

pub fn clean(mut all: Calls, given: &Given) -> Result<Checked, Refusal> {
    let roster = Roster::new(std::mem::take(&mut all.samples), given)?;
    let lists = Lists::new(&given.panels, &roster.samples[..roster.mutated])?;
    let Parts { mut parts, left_out, unmatched, said } = parts::divide(&roster, std::mem::take(&mut all.calls), given)?;
    let clean = |part| clean_part(part, &all, &lists, given);
    let mut checked = if given.division.by.is_some() {
        groups::clean(parts, said, (&all.genes, given), clean)?
    } else {
        let mut whole = clean(parts.pop().unwrap_or_default())?;
        whole.findings.extend((!said.is_empty()).then(|| Check::Samples.mended(said.join(" "))));
        Checked { whole, ..Checked::default() }
    };
    checked.whole.left_out.extend(left_out.into_iter().map(|(reason, rows)| (reason.into(), rows)));
    Ok(Checked { unmatched, ..checked })
}

fn clean_part(part: Part, all: &Calls, lists: &Lists, given: &Given) -> Result<Cleaned, Refusal> {
    let mut cohort = Cleaning::new(part.calls, part.samples, &all.genes, given);
    marked::leave_out(&mut cohort, &all.words, all.marks)?;
    repeats::choose_transcripts(&mut cohort);
    patients::settle(&mut cohort, part.said)?;
    panels::settle(&mut cohort, lists)?;
    hypermutated::set_aside(&mut cohort);
    noisy::set_aside(&mut cohort)?;
    recurrent::leave_out(&mut cohort)?;
    silent::settle(&mut cohort);

    let loads = cohort.loads(Call::is_coding);
    let used = cohort.patients.iter_mut().zip(&loads).filter(|(patient, _)| patient.set_aside.is_none());
    used.for_each(|(patient, &load)| patient.mutations = load);
    check_size(&mut cohort, &loads);
    cohort.calls.sort_by_key(|call| call.owner);

    cohort.findings.sort_by_key(|finding| finding.check);
    Ok(cohort.into_cleaned())
}

fn check_size(cohort: &mut Cleaning, loads: &[usize]) {
    if !cohort.does(Check::Size) {
        return;
    }
    let patients = loads.iter().filter(|&&load| load > 0).count();
    let size = format!("{} in {}", counted(loads.iter().sum(), "coding mutation"), counted(patients, "patient"));
    if patients >= FEWEST_PATIENTS {
        return cohort.findings.push(Check::Size.passed(format!("The cohort has {size}.")));
    }
    let cause = format!("too few patients: the cohort has {size}, where finding drivers needs {FEWEST_PATIENTS}");
    let advice = match cohort.samples.len() {
        samples if samples >= FEWEST_PATIENTS => "If the samples are of more patients than that, say so with --samples",
        _ => "Give the MAFs of more patients together; it works from about ten",
    };
    cohort.findings.push(Check::Size.unknown(format!("The cohort has only {size}, too few to find drivers in.")));
    cohort.too_small = Some(Refusal::new(Check::Size, cause, advice));
}
