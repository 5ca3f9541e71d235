//! Which patients have which drivers. The patients have places and no names.

use std::cmp::Reverse;

use oncoprop_genome::{Cohort, by_patient};

use crate::mutations::Class;
use crate::ranking::Ranking;

pub const MOST_GENES: usize = 30;

/// The first patient of a run that are altered alike, the one after its last, and their [`Class`].
type Run = [usize; 3];

/// Each of these places in the ranking with its runs. Empty without a cohort.
pub fn of(cohort: Option<&Cohort>, ranking: &Ranking, places: Vec<usize>) -> Vec<(usize, Vec<Run>)> {
    let genes: Vec<&str> = places.iter().map(|&place| ranking.genes[place]).collect();
    places.into_iter().zip(cohort.map(|cohort| runs(cohort, &genes)).unwrap_or_default()).collect()
}

/// For each gene, its runs of patients. Those with the first gene altered come first, and among equals the next decides.
fn runs(cohort: &Cohort, genes: &[&str]) -> Vec<Vec<Run>> {
    let mut patients = vec![vec![None; genes.len()]; cohort.patients.len()];
    for (row, gene) in genes.iter().enumerate() {
        for own in by_patient(cohort.of(gene)) {
            let worst = own.iter().map(|mutation| mutation.effect).max().filter(|effect| effect.alters());
            patients[own[0].patient][row] = worst.map(Class::of);
        }
    }
    patients.sort_by_cached_key(|own| (Reverse(Vec::from_iter(own.iter().map(Option::is_some))), own.clone()));
    let of_gene = |row: usize| {
        let mut end = 0;
        let runs = patients.chunk_by(|a, b| a[row] == b[row]).filter_map(|alike| {
            end += alike.len();
            Some([end - alike.len(), end, alike[0][row]? as usize])
        });
        runs.collect()
    };
    (0..genes.len()).map(of_gene).collect()
}

#[cfg(test)]
mod tests {
    use oncoprop_base::table::{self, of_texts};

    use super::*;

    #[test]
    fn patients_fall_into_a_staircase_and_show_their_worst_mutation() {
        let table = table::new([
            ("gene", of_texts(["B", "A", "A", "B", "A", "A"])),
            ("patient", of_texts(["w", "x", "y", "y", "y", "z"])),
            ("cohort", of_texts([""; 6])),
            ("effect", of_texts(["missense", "missense", "missense", "missense", "nonsense", "silent"])),
        ]);
        let cohort = Cohort::read(&table.unwrap()).unwrap();
        // The order is y, x, w, z.
        assert_eq!(runs(&cohort, &["A", "B"]), [[[0, 1, 1], [1, 2, 0]], [[0, 1, 0], [2, 3, 0]]]);
    }
}
