//! Coverage in random matrices that keep each gene's and each patient's number of events.

use oncoprop_plugin::{Host, Result};
use oncoprop_stats::EventMatrix;
use rand::Rng;

use crate::events::Events;
use crate::random;

/// The matrices that one chain gives. It is fixed, so that results do not depend on the number of threads.
const CHAIN_LENGTH: usize = 500;

/// How many patients a module covers.
pub struct Coverage {
    pub genes: Vec<usize>,
    pub observed: usize,
    /// The null matrices in which it covers as many or more.
    pub reached: usize,
    null: Vec<u32>,
}

impl Coverage {
    pub fn p(&self) -> f64 {
        random::p_value(self.reached, self.null.len())
    }

    pub fn null_mean(&self) -> f64 {
        self.null.iter().map(|&count| f64::from(count)).sum::<f64>() / self.null.len() as f64
    }
}

pub fn cover(
    events: &Events,
    modules: &[&Vec<usize>],
    matrices: usize,
    swaps: usize,
    seed: u64,
    host: &Host,
) -> Result<Vec<Coverage>> {
    if modules.is_empty() {
        return Ok(Vec::new());
    }
    let patients = |gene: usize| (0..events.patients).filter(move |&patient| events.rows[gene].contains(patient));
    let real = EventMatrix::new((0..events.rows.len()).map(patients), events.patients);
    let mut chains = host.parallel_map(matrices.div_ceil(CHAIN_LENGTH), |chain| {
        let (mut matrix, mut random) = (real.clone(), random::stream(seed, chain));
        let length = CHAIN_LENGTH.min(matrices - chain * CHAIN_LENGTH);
        let mut counts: Vec<_> = modules.iter().map(|_| Vec::with_capacity(length)).collect();
        matrix.shuffle(EventMatrix::BURN_IN, || random.next_u64());
        for _ in 0..length {
            host.check_cancelled()?;
            matrix.shuffle(swaps, || random.next_u64());
            counts.iter_mut().zip(modules).for_each(|(counts, genes)| counts.push(matrix.covered(genes)));
        }
        Ok(counts)
    })?;
    let coverage = |(i, genes): (usize, &&Vec<usize>)| {
        let null = chains.iter_mut().map(|counts| std::mem::take(&mut counts[i])).collect::<Vec<_>>().concat();
        let observed = events.covered(genes.iter().copied()).count();
        let reached = null.iter().filter(|&&count| count as usize >= observed).count();
        Coverage { genes: genes.to_vec(), observed, reached, null }
    };
    Ok(modules.iter().enumerate().map(coverage).collect())
}

/// Westfall and Young's step-down adjustment, in its minimum-P form, of modules in rising order of P.
pub fn step_down(modules: &[Coverage]) -> Vec<f64> {
    // P-values are held as counts of matrices, so that ties are exact.
    let mut least = vec![usize::MAX; modules.first().map_or(0, |module| module.null.len())];
    let mut adjusted = vec![0.0; modules.len()];
    for (module, adjusted) in modules.iter().zip(&mut adjusted).rev() {
        let mut reaching = vec![0; module.null.iter().max().map_or(0, |&most| most as usize + 1)];
        module.null.iter().for_each(|&count| reaching[count as usize] += 1);
        (1..reaching.len()).rev().for_each(|count| reaching[count - 1] += reaching[count]);
        least.iter_mut().zip(&module.null).for_each(|(least, &count)| *least = reaching[count as usize].min(*least));
        *adjusted = random::p_value(least.iter().filter(|&&least| least <= module.reached).count(), least.len());
    }
    (1..adjusted.len()).for_each(|i| adjusted[i] = adjusted[i].max(adjusted[i - 1]));
    adjusted
}
