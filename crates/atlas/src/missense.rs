//! Where each cohort has missense mutations. These are most of an atlas, so they are stored as differences.

use serde::{Deserialize, Serialize};

/// One cohort's missense mutations at one base.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub residue: u32,
    pub position: u32,
    pub cohort: u32,
    pub patients: u32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Packed {
    /// Each gene's number of entries, and whether its positions fall as its residues rise.
    genes: Vec<(u32, bool)>,
    residue_steps: Vec<u32>,
    /// How far each position is from where its residue would lie without introns.
    position_errors: Vec<i64>,
    cohorts: Vec<u32>,
    patients: Vec<u32>,
}

impl Packed {
    /// Adds the next gene's entries, which are in order.
    pub fn push(&mut self, entries: &[Entry]) {
        let is_backward = entries.first().map(|it| it.position) > entries.last().map(|it| it.position);
        self.genes.push((entries.len() as u32, is_backward));
        let mut last = (0, 0);
        for entry in entries {
            let step = entry.residue - last.0;
            self.residue_steps.push(step);
            self.position_errors.push(i64::from(entry.position) - predicted(last.1, step, is_backward));
            self.cohorts.push(entry.cohort);
            self.patients.push(entry.patients);
            last = (entry.residue, entry.position);
        }
    }
}

fn predicted(position: u32, step: u32, is_backward: bool) -> i64 {
    i64::from(position) + i64::from(step) * if is_backward { -3 } else { 3 }
}

pub struct Missense {
    entries: Vec<Entry>,
    /// Where each gene's entries start, and where the last one's end.
    starts: Vec<usize>,
}

impl Missense {
    /// None unless it has this many genes, and names only these many cohorts.
    pub fn unpack(packed: Packed, genes: usize, cohorts: usize) -> Option<Self> {
        let (mut entries, mut starts) = (Vec::with_capacity(packed.cohorts.len()), vec![0]);
        let steps = packed.residue_steps.into_iter().zip(packed.position_errors);
        let mut rows = steps.zip(packed.cohorts.into_iter().zip(packed.patients));
        for (count, is_backward) in packed.genes {
            let (mut residue, mut position) = (0_u32, 0);
            for _ in 0..count {
                let ((step, error), (cohort, patients)) = rows.next().filter(|row| (row.1.0 as usize) < cohorts)?;
                residue = residue.checked_add(step)?;
                position = predicted(position, step, is_backward).checked_add(error)?.try_into().ok()?;
                entries.push(Entry { residue, position, cohort, patients });
            }
            starts.push(entries.len());
        }
        (starts.len() == genes + 1).then_some(Self { entries, starts })
    }

    /// In the order of their residues.
    pub fn of(&self, gene: usize) -> &[Entry] {
        &self.entries[self.starts[gene]..self.starts[gene + 1]]
    }

    pub fn all(&self) -> &[Entry] {
        &self.entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_come_back_on_either_strand_and_a_stray_cohort_is_refused() {
        let entry = |residue, position, cohort| Entry { residue, position, cohort, patients: residue % 3 + 1 };
        let genes = [vec![entry(1, 900, 0), entry(1, 900, 1), entry(40, 20, 0)], vec![], vec![entry(7, u32::MAX, 1)]];
        let packed = || {
            let mut packed = Packed::default();
            genes.iter().for_each(|entries| packed.push(entries));
            packed
        };
        let missense = Missense::unpack(packed(), 3, 2).unwrap();
        assert_eq!([0, 1, 2].map(|gene| missense.of(gene).to_vec()), genes);
        assert!(Missense::unpack(packed(), 3, 1).is_none() && Missense::unpack(packed(), 4, 2).is_none());
    }
}
