//! Calls that their own columns mark as not somatic, or not there.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use oncoprop_genome::Reads;

use crate::cleaning::Cleaning;
use crate::words::{counted, key, listed};
use crate::{Check, Marks, Refusal};

/// Filters that pass a call, MuSE's good tiers, and what MC3 says of how a whole sample was prepared or paired.
const HARMLESS: [&str; 18] = [
    "",
    "0",
    "pass",
    "passed",
    "ok",
    "keep",
    "none",
    "somatic",
    "highconf",
    "medconf",
    "tier1",
    "tier2",
    "tier3",
    "tier4",
    "wga",
    "nativewgamix",
    "gapfiller",
    "nonpreferredpair",
];
/// A filter with one of these in its name condemns a call, even if every call of a sample has it.
const CONDEMNING: [&str; 10] =
    ["germline", "innormal", "ofnormal", "common", "fail", "reject", "weak", "artifact", "artefact", "contamination"];
const NOT_SOMATIC: [&str; 7] =
    ["loh", "wildtype", "reference", "redacted", "uncalled", "invalid", "posttranscriptionalmodification"];
/// The hotspots of clonal haematopoiesis, such as JAK2 V617F, reach half of this in catalogues made from blood.
const MOST_FREQUENCY: f32 = 0.001;

const COMMON: &str = "not somatic: the variant is in more than 1 in 1,000 of a population's chromosomes";
const UNCALLED: &str = "not there: the mutation status is None";
const UNSUPPORTED: &str = "not there: at most one of the tumour's reads has the variant";
const IN_NORMAL: &str = "not somatic: the normal sample's reads have the variant too";

/// What the columns hold in the cohort as a whole.
#[derive(Default)]
struct Survey {
    /// The calls of each sample with each value of FILTER.
    filters: HashMap<(u32, u32), usize>,
    /// The values of the mutation status and of the validation status.
    statuses: [BTreeSet<u32>; 2],
    /// Whether any of a sample's calls is said to be somatic. If not, `None` is what Python writes for a missing value.
    has_status: Vec<bool>,
    /// Whether a sample has any call with reads. Some files write 0 for counts that they lack.
    has_reads: Vec<bool>,
    has_frequencies: bool,
}

pub fn leave_out(cohort: &mut Cleaning, words: &[&str], marks: &dyn Fn(u32) -> Marks) -> Result<(), Refusal> {
    if !cohort.does(Check::Marked) {
        return Ok(());
    }
    let survey = Survey::of(cohort, words, marks);
    let filters = survey.failed_filters(words);
    let statuses = [survey.failed_statuses(0, "mutation", words), survey.failed_statuses(1, "validation", words)];
    let says = |word: u32, text: &str| words[word as usize].eq_ignore_ascii_case(text);
    let mut withdrawn = BTreeSet::new();
    let reasons = cohort.leave_out(|call| {
        let own = marks(call.row);
        if says(own.status, "redacted") || says(own.validation, "redacted") {
            withdrawn.insert(call.owner as usize);
        }
        let written = statuses[0].get(&own.status).or(statuses[1].get(&own.validation)).or(filters.get(&own.filter));
        let measured = [
            (survey.has_status[call.owner as usize] && says(own.status, "none"), UNCALLED),
            (own.frequency > MOST_FREQUENCY, COMMON),
            (survey.has_reads[call.owner as usize] && is_unsupported(own.tumour), UNSUPPORTED),
            (is_in_normal(own.normal, call.fraction), IN_NORMAL),
        ];
        written.map(String::as_str).or(measured.into_iter().find(|it| it.0).map(|it| it.1))
    });
    // A sample that was redacted whole is no tumour without mutations.
    cohort.calls.iter().for_each(|call| _ = withdrawn.remove(&(call.owner as usize)));
    cohort.withdrawn = withdrawn;
    let total = counted(reasons.iter().map(|it| it.1).sum(), "call");
    let each = listed(reasons.iter().map(|(reason, count)| format!("{count} ({reason})")), 6);
    if cohort.calls.is_empty() {
        let cause = format!("every call is marked as not somatic or not there: {each}");
        return Err(Refusal::new(Check::Marked, cause, "Give the somatic calls that passed their caller's filters"));
    }
    cohort.findings.push(match (reasons.is_empty(), survey.has_marks()) {
        (false, _) => Check::Marked.mended(format!("Left out {total} that their own columns mark: {each}.")),
        (true, true) => Check::Marked.passed("No call is marked as inherited, filtered or without reads."),
        (true, false) => {
            Check::Marked.unknown("The calls have no FILTER, status, population frequency or read counts to go by.")
        }
    });
    Ok(())
}

/// `Likely germline` is, and neither `Not germline` nor `Somatic or germline`.
fn is_not_somatic(key: &str) -> bool {
    let is_doubted = ["somatic", "notgermline", "nongermline"].iter().any(|word| key.contains(word));
    NOT_SOMATIC.contains(&key) || (key.contains("germline") && !is_doubted)
}

fn is_condemning(filter: &str) -> bool {
    let key = key(filter);
    key.starts_with("low") || CONDEMNING.iter().any(|bad| key.contains(bad))
}

fn is_unsupported(reads: Reads) -> bool {
    let depth = reads.depth.or(reads.reference).unwrap_or(0);
    matches!((reads.alternate, depth), (Some(0), 1..) | (Some(1), 10..))
}

/// The normal of a leukaemia often has some of the tumour in it, but at a lower share of the reads.
fn is_in_normal(normal: Reads, in_tumour: f32) -> bool {
    let is_high = |share: f64| share >= 0.3 || (share >= 0.05 && share >= f64::from(in_tumour));
    normal.alternate.is_some_and(|reads| reads >= 4) && normal.fraction().is_some_and(is_high)
}

impl Survey {
    fn of(cohort: &Cleaning, words: &[&str], marks: &dyn Fn(u32) -> Marks) -> Self {
        let [has_status, has_reads] = [(); 2].map(|()| vec![false; cohort.samples.len()]);
        let mut survey = Self { has_status, has_reads, ..Self::default() };
        for call in &cohort.calls {
            let own = marks(call.row);
            *survey.filters.entry((call.owner, own.filter)).or_default() += 1;
            survey.statuses[0].insert(own.status);
            survey.statuses[1].insert(own.validation);
            survey.has_status[call.owner as usize] |= words[own.status as usize].eq_ignore_ascii_case("somatic");
            survey.has_reads[call.owner as usize] |= own.tumour.alternate.is_some_and(|reads| reads > 1);
            survey.has_frequencies |= own.frequency > 0.0;
        }
        survey
    }

    fn has_marks(&self) -> bool {
        let mut words = self.filters.keys().map(|key| &key.1).chain(self.statuses.iter().flatten());
        self.has_frequencies || self.has_reads.contains(&true) || words.any(|&word| word != 0)
    }

    /// Each value with its reason.
    fn failed_statuses(&self, which: usize, name: &str, words: &[&str]) -> HashMap<u32, String> {
        let failed = self.statuses[which].iter().filter(|&&word| is_not_somatic(&key(words[word as usize])));
        failed.map(|&word| (word, format!("not somatic: the {name} status is {}", words[word as usize]))).collect()
    }

    /// Each value with its reason. A filter that is on all the calls of its samples or on none is about the samples.
    fn failed_filters(&self, words: &[&str]) -> HashMap<u32, String> {
        let names = |word: u32| words[word as usize].split([',', ';', '|', '&']).map(str::trim);
        let (mut loads, mut carriers) = (vec![0; self.has_reads.len()], BTreeMap::<&str, HashMap<u32, usize>>::new());
        for (&(sample, word), &count) in &self.filters {
            loads[sample as usize] += count;
            names(word).for_each(|name| *carriers.entry(name).or_default().entry(sample).or_default() += count);
        }
        carriers.retain(|name, samples| {
            let marked: usize = samples.values().sum();
            let all: usize = samples.keys().map(|&sample| loads[sample as usize]).sum();
            let is_of_samples = 50 * marked >= 49 * all && all >= 5 * samples.len();
            !HARMLESS.contains(&key(name).as_str()) && (!is_of_samples || is_condemning(name))
        });
        let reason = |word: u32| {
            let passes = names(word).any(|name| name.eq_ignore_ascii_case("pass"));
            names(word).find(|name| carriers.contains_key(name) && (!passes || is_condemning(name)))
        };
        let failed = self.filters.keys().filter_map(|&(_, word)| Some((word, reason(word)?)));
        failed
            .map(|(word, name)| (word, format!("filtered: FILTER is {}", &name[..name.floor_char_boundary(60)])))
            .collect()
    }
}
