//! Branch and bound for the sets of highest weight, which is coverage less overlap.
//!
//! What a gene adds to the weight can only fall as the set grows. So the best gains against the set so far bound
//! every way to complete it.

use std::cmp::Reverse;

use oncoprop_plugin::{Host, Result};

use crate::events::Patients;

/// As many as the original program writes.
pub const MAX_SETS: usize = 1000;
/// The work after which a search gives up, in 64-bit words read. It is not a time, so that results repeat.
const BUDGET: usize = 2_000_000_000;
/// What it costs to sort one gene, in the same unit.
const SORTING: usize = 24;

pub struct Best {
    pub weight: i64,
    /// The sets of that weight, sorted within and between.
    pub sets: Vec<Vec<usize>>,
    /// False if the search gave up.
    pub proven: bool,
}

/// `size` is from 1 to the number of rows.
pub fn best(rows: &[Patients], patients: usize, size: usize, host: &Host) -> Result<Best> {
    let counts: Vec<_> = rows.iter().map(|row| row.count() as i64).collect();
    let mut choices: Vec<_> = counts.iter().enumerate().map(|(gene, &gain)| Choice { gene, gain }).collect();
    choices.sort_by_key(|choice| Reverse(choice.gain));
    let best = Best { weight: i64::MIN, sets: Vec::new(), proven: true };
    let mut search = Search { rows, counts, size, chosen: Vec::new(), best, work: 0 };
    search.grow(&Patients::none(patients), 0, &choices, host)?;
    search.best.sets.sort_unstable();
    Ok(search.best)
}

struct Choice {
    gene: usize,
    gain: i64,
}

struct Search<'a> {
    rows: &'a [Patients],
    counts: Vec<i64>,
    size: usize,
    chosen: Vec<usize>,
    best: Best,
    work: usize,
}

impl Search<'_> {
    /// Tries the ways to complete the chosen genes from `choices`, which are in falling order of gain.
    fn grow(&mut self, covered: &Patients, weight: i64, choices: &[Choice], host: &Host) -> Result<()> {
        host.check_cancelled()?;
        let missing = self.size - self.chosen.len();
        for (i, window) in choices.windows(missing).enumerate() {
            let bound = weight + window.iter().map(|choice| choice.gain).sum::<i64>();
            if !self.is_wanted(bound) {
                break;
            } else if self.work > BUDGET && !self.best.sets.is_empty() {
                self.best.proven = false;
                break;
            }
            self.chosen.push(window[0].gene);
            if missing == 1 {
                self.record(bound);
            } else {
                let mut covered = covered.clone();
                covered.add(&self.rows[window[0].gene]);
                let all_but_last = bound - window[missing - 1].gain;
                let useful = choices[i + 1..].iter().take_while(|choice| self.is_wanted(all_but_last + choice.gain));
                let gain = |gene: usize| 2 * self.rows[gene].count_outside(&covered) as i64 - self.counts[gene];
                let mut next: Vec<_> = useful.map(|&Choice { gene, .. }| Choice { gene, gain: gain(gene) }).collect();
                next.sort_by_key(|choice| Reverse(choice.gain));
                self.work += (next.len() + 1) * (covered.words().len() + SORTING);
                self.grow(&covered, weight + window[0].gain, &next, host)?;
            }
            self.chosen.pop();
        }
        Ok(())
    }

    fn is_wanted(&self, weight: i64) -> bool {
        weight > self.best.weight || (weight == self.best.weight && self.best.sets.len() < MAX_SETS)
    }

    fn record(&mut self, weight: i64) {
        if weight > self.best.weight {
            self.best.weight = weight;
            self.best.sets.clear();
        }
        let mut set = self.chosen.clone();
        set.sort_unstable();
        self.best.sets.push(set);
    }
}
