//! A cohort on its way through the checks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, DerefMut};

use rayon::prelude::*;

use crate::{Call, Check, Cleaned, Given, Sample};

/// Fewer patients than this do not show what is usual among them.
pub const FEWEST_IN_GROUP: usize = 20;

pub struct Cleaning<'a> {
    pub genes: &'a [&'a str],
    pub given: &'a Given<'a>,
    /// The samples that count for nobody.
    pub withdrawn: BTreeSet<usize>,
    so_far: Cleaned,
}

impl Deref for Cleaning<'_> {
    type Target = Cleaned;

    fn deref(&self) -> &Cleaned {
        &self.so_far
    }
}

impl DerefMut for Cleaning<'_> {
    fn deref_mut(&mut self) -> &mut Cleaned {
        &mut self.so_far
    }
}

impl<'a> Cleaning<'a> {
    pub fn new(calls: Vec<Call>, samples: Vec<Sample>, genes: &'a [&'a str], given: &'a Given<'a>) -> Self {
        Self { genes, given, withdrawn: BTreeSet::new(), so_far: Cleaned { calls, samples, ..Cleaned::default() } }
    }

    pub fn into_cleaned(self) -> Cleaned {
        self.so_far
    }

    /// Whether a check is to be made. If not, that is its finding.
    pub fn does(&mut self, check: Check) -> bool {
        let is_skipped = self.given.skipped.contains(&check);
        self.findings.extend(is_skipped.then(|| check.skipped()));
        !is_skipped
    }

    pub fn is_driver(&self, gene: u32) -> bool {
        self.given.drivers.get(gene as usize) == Some(&true)
    }

    /// By site, owner and gene, and then with the row that counts first.
    pub fn sort(&mut self) {
        let rest = |it: &Call| {
            let merit = (it.effect, it.is_canonical, it.residue, it.replacement, it.precedence);
            (it.owner, it.gene, Reverse(merit), it.row)
        };
        self.calls.par_sort_unstable_by(|a, b| a.site().cmp(&b.site()).then_with(|| rest(a).cmp(&rest(b))));
    }

    /// Takes out each call, in order, that is given a reason. Returns how many each reason took, the commonest first.
    pub fn leave_out<'r>(&mut self, mut reason: impl FnMut(&Call) -> Option<&'r str>) -> Vec<(&'r str, usize)> {
        let mut rows: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
        self.calls.retain(|call| reason(call).map(|reason| rows.entry(reason).or_default().push(call.row)).is_none());
        let mut counts: Vec<_> = rows.iter().map(|(&reason, rows)| (reason, rows.len())).collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        self.left_out.extend(rows.into_iter().map(|(reason, rows)| (reason.to_owned(), rows)));
        counts
    }

    /// As [`Self::leave_out`], for one reason.
    pub fn leave_out_if(&mut self, reason: &str, mut test: impl FnMut(&Call) -> bool) -> usize {
        self.leave_out(|call| test(call).then_some(reason)).first().map_or(0, |&(_, count)| count)
    }

    /// Each patient's number of calls of a kind.
    pub fn loads(&self, is_counted: impl Fn(&Call) -> bool) -> Vec<usize> {
        let mut loads = vec![0; self.patients.len()];
        self.calls.iter().for_each(|call| loads[call.owner as usize] += usize::from(is_counted(call)));
        loads
    }

    /// The patients in use, in groups that are judged apart: each study's exomes, and its patients on each panel.
    pub fn strata(&self) -> Vec<Vec<usize>> {
        let of_kind = |is_on_panel: bool| {
            let all = self.patients.iter().enumerate();
            let used = all.filter(|(_, it)| it.set_aside.is_none() && it.panel.is_some() == is_on_panel);
            groups(used.map(|(place, patient)| (place, (&patient.cohort, patient.panel))))
        };
        [false, true].into_iter().flat_map(of_kind).collect()
    }
}

/// The members of each label. Small groups are pooled and, if that is still small, join the largest.
pub fn groups<L: Ord>(labelled: impl Iterator<Item = (usize, L)>) -> Vec<Vec<usize>> {
    let mut members: BTreeMap<L, Vec<usize>> = BTreeMap::new();
    labelled.for_each(|(member, label)| members.entry(label).or_default().push(member));
    let (mut groups, small): (Vec<_>, Vec<_>) = members.into_values().partition(|it| it.len() >= FEWEST_IN_GROUP);
    let rest = small.concat();
    match groups.iter_mut().max_by_key(|group| group.len()).filter(|_| rest.len() < FEWEST_IN_GROUP) {
        Some(largest) => largest.extend(rest),
        None => groups.extend(Some(rest).filter(|rest| !rest.is_empty())),
    }
    groups
}

/// For each of so many members, the place of its group.
pub fn places(groups: &[Vec<usize>], members: usize) -> Vec<Option<usize>> {
    let mut places = vec![None; members];
    for (place, group) in groups.iter().enumerate() {
        group.iter().for_each(|&member| places[member] = Some(place));
    }
    places
}

/// NaN of none.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    values.sort_unstable_by(f64::total_cmp);
    oncoprop_stats::quantile(&values, share)
}
