//! The genes of a learned ranking that a test of their own mutations calls, which its page opens with.

use oncoprop_base::RecordBatch;

use crate::mutations::Mutations;
use crate::oncoplot::MOST_GENES;
use crate::ranking::Ranking;

/// For each gene, the smallest q-value that a test gives it.
pub fn least_q(tests: &[&RecordBatch], ranking: &Ranking) -> Vec<Option<f64>> {
    let all: Vec<_> = tests.iter().filter_map(|test| ranking.numbers(test, "q")).collect();
    (0..ranking.genes.len()).map(|place| all.iter().filter_map(|q| q[place]).reduce(f64::min)).collect()
}

/// The known ones by q and then by patients, since their score adds nothing; and the new ones by their score.
pub fn in_order(ranking: &Ranking, mutations: &Mutations, q: &[Option<f64>]) -> [Vec<usize>; 2] {
    let supported = (0..ranking.genes.len()).filter(|&place| ranking.supported[place]);
    let (mut known, new): (Vec<_>, Vec<_>) = supported.partition(|&place| ranking.known[place]);
    let (q, patients) = (|place: usize| q[place].unwrap_or(1.0), |place: usize| mutations.genes[place].tumours);
    known.sort_by(|&a, &b| q(a).total_cmp(&q(b)).then(patients(b).cmp(&patients(a))));
    [known, new]
}

/// Those of the oncoplot. Known drivers get two thirds of its rows, or what the new genes leave.
pub fn drawn([known, new]: &[Vec<usize>; 2]) -> Vec<usize> {
    let for_known = MOST_GENES - new.len().min(MOST_GENES / 3);
    known.iter().take(for_known).chain(new).take(MOST_GENES).copied().collect()
}
