//! Where along a protein its missense mutations are expected, going by other cohorts.

use oncoprop_genome::{Effect, Mutation};

use crate::Gene;

/// The gamma shape of the residues' mutability. One mutation elsewhere about doubles a residue's expected rate.
const MUTABILITY: f64 = 0.8;
/// A driver's mutations gather within this many residues of those seen elsewhere.
const WINDOW: u32 = 4;
/// The even spread of a driver's mutations counts for as much as this many seen elsewhere.
const EVEN_SPREAD: f64 = 150.0;
/// A residue counts at most this much for its surroundings.
const MOST_NEARBY: f64 = 3.0;
/// The most that a gene's known hotspots weigh together, as a Dirichlet concentration.
const MOST_HOTSPOTS: f64 = 10.0;

/// What other cohorts say of one residue.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    /// Its share of the gene's passenger missense mutations.
    pub passenger: f64,
    /// Its share of those driver mutations that fall outside known hotspots.
    pub driver: f64,
    /// Its weight as a known hotspot, as a Dirichlet concentration.
    pub hotspot: f64,
    /// The probability that it recurs elsewhere without being selected.
    pub suspect: f64,
}

impl Place {
    /// Any one of so many places that chance never brings two mutations together.
    pub const ANYWHERE: Self = Self::even(1e9);

    pub const fn even(length: f64) -> Self {
        Self { passenger: 1.0 / length, driver: 1.0 / length, hotspot: 0.0, suspect: 0.0 }
    }

    pub fn is_known_hotspot(&self) -> bool {
        self.hotspot > 0.25 && self.suspect < 0.5
    }
}

/// How a cohort's missense mutations can be matched with other cohorts'.
#[derive(Clone, Copy)]
pub struct Locating {
    /// It is on their genome build, so its transcripts need not be theirs.
    by_position: bool,
    by_residue: bool,
}

impl Locating {
    pub fn of(genes: &[Gene], own: &[&[Mutation]]) -> Self {
        let (mut all, mut numbered, mut comparable, mut inside) = (0, 0, 0, 0);
        for (gene, own) in genes.iter().zip(own) {
            let positions = gene.elsewhere.missense.positions;
            let span = positions.first().zip(positions.last()).map(|(&a, &b)| a.min(b)..=a.max(b));
            for mutation in own.iter().filter(|mutation| mutation.effect == Effect::Missense) {
                all += 1;
                numbered += usize::from(mutation.protein_position.is_some());
                if let Some((span, position)) = span.as_ref().zip(mutation.position) {
                    comparable += 1;
                    inside += usize::from(span.contains(&position));
                }
            }
        }
        Self { by_position: 2 * inside > comparable, by_residue: 2 * numbered > all }
    }
}

pub struct Places {
    locating: Locating,
    length: f64,
    selected: f64,
    /// Positions in rising order, each with its residue.
    bases: Vec<(u32, u32)>,
    /// Residues in rising order, each with its patients elsewhere.
    residues: Vec<(u32, f64)>,
    /// Sums over `residues`, of each one's count as it weighs for its surroundings, for passengers, and as a hotspot.
    nearby: f64,
    neutral: f64,
    excess: f64,
}

impl Places {
    pub fn new(gene: &Gene, locating: Locating) -> Self {
        let (missense, length, selected) = (gene.elsewhere.missense, gene.protein.length(), gene.elsewhere.selected);
        let (mut bases, mut residues) = (Vec::new(), Vec::<(u32, f64)>::with_capacity(missense.residues.len()));
        if locating.by_position {
            bases.extend(missense.positions.iter().copied().zip(missense.residues.iter().copied()));
            bases.sort_unstable();
        }
        if locating.by_position || locating.by_residue {
            for (&residue, &patients) in missense.residues.iter().zip(missense.patients) {
                match residues.last_mut().filter(|last| last.0 == residue) {
                    Some(last) => last.1 += f64::from(patients),
                    None => residues.push((residue, patients.into())),
                }
            }
        }
        let nearby = residues.iter().map(|it| it.1.min(MOST_NEARBY)).sum();
        let mut places = Self { locating, length, selected, bases, residues, nearby, neutral: 0.0, excess: 0.0 };
        places.neutral = places.residues.iter().map(|it| places.neutral_part(it.1)).sum();
        places.excess = places.residues.iter().map(|it| places.excess_part(it.1)).sum();
        places
    }

    /// Recurrence shows a mutable residue, unless the gene is one in which selection explains it.
    fn neutral_part(&self, patients: f64) -> f64 {
        patients.min(1.0 / self.selected.max(1e-3))
    }

    fn excess_part(&self, patients: f64) -> f64 {
        let excess = patients - 1.7 - 2.0 * self.nearby / self.length;
        // Another tumour type may favour the lesser hotspots, so the greatest are tempered.
        if excess > 0.0 { excess.powf(0.8) } else { 0.0 }
    }

    pub fn length(&self) -> f64 {
        self.length
    }

    pub fn hotspots(&self) -> f64 {
        self.selected * self.excess.min(MOST_HOTSPOTS)
    }

    /// A missense mutation's residue, in the other cohorts' numbering if they have a mutation in its codon.
    pub fn residue_of(&self, mutation: &Mutation) -> Option<u32> {
        (mutation.effect == Effect::Missense).then_some(())?;
        let stated = mutation.protein_position.map(|residue| residue as u32);
        let reach = if stated.is_some() { 0 } else { 2 };
        let matched = mutation.position.and_then(|position| {
            let after = self.bases.partition_point(|base| base.0 < position);
            let nearest = self.bases.iter().skip(after.saturating_sub(1)).take(2);
            nearest.min_by_key(|base| base.0.abs_diff(position)).filter(|base| base.0.abs_diff(position) <= reach)
        });
        matched.map(|base| base.1).or(stated)
    }

    pub fn at(&self, residue: u32) -> Place {
        let start = self.residues.partition_point(|it| it.0 < residue.saturating_sub(WINDOW));
        let around = || self.residues[start..].iter().take_while(|it| it.0 <= residue.saturating_add(WINDOW));
        let density = around().map(|it| it.1.min(MOST_NEARBY)).sum::<f64>() / f64::from(2 * WINDOW + 1);
        self.place(around().find(|it| it.0 == residue).map_or(0.0, |it| it.1), density)
    }

    /// For a mutation whose residue is not known.
    pub fn unmatched(&self) -> Place {
        if self.locating.by_position { self.place(0.0, self.nearby / self.length) } else { Place::even(self.length) }
    }

    fn place(&self, patients: f64, density: f64) -> Place {
        let share = |own: f64, all: f64| (MUTABILITY + own) / (MUTABILITY * self.length + all);
        let gathering = (EVEN_SPREAD + density * self.length) / (EVEN_SPREAD + self.nearby);
        Place {
            passenger: share(self.neutral_part(patients), self.neutral),
            driver: gathering * share(patients.min(1.0), self.residues.len() as f64),
            hotspot: self.hotspots() * self.excess_part(patients) / self.excess.max(f64::MIN_POSITIVE),
            suspect: if patients >= 3.0 { 1.0 - self.selected } else { 0.0 },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Elsewhere, Missense, Protein};

    fn places(selected: f64) -> Places {
        let missense =
            Missense { positions: &[36, 35, 150, 300], residues: &[12, 12, 50, 99], patients: &[30, 9, 1, 4] };
        let elsewhere = Elsewhere { selected, missense, ..Elsewhere::default() };
        let gene = Gene { name: "A", protein: Protein::of(&[b'K'; 200]).unwrap(), place: None, elsewhere };
        Places::new(&gene, Locating { by_position: true, by_residue: true })
    }

    #[test]
    fn the_shares_add_up_over_the_protein() {
        for places in [places(0.0), places(0.4), places(1.0)] {
            let sum = |part: fn(Place) -> f64| (1..=200).map(|residue| part(places.at(residue))).sum::<f64>();
            assert!((sum(|it| it.passenger) - 1.0).abs() < 1e-9);
            assert!((sum(|it| it.driver) - 1.0).abs() < 0.02);
            assert!((sum(|it| it.hotspot) - places.hotspots()).abs() < 1e-9);
        }
    }

    #[test]
    fn recurrence_elsewhere_is_a_hotspot_only_in_a_selected_gene() {
        let (driver, passenger) = (places(1.0).at(12), places(0.0).at(12));
        assert!(driver.is_known_hotspot() && driver.passenger < 0.02);
        assert!(passenger.hotspot == 0.0 && passenger.passenger > 0.15);
    }
}
