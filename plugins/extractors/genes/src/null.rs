//! What passengers do in this cohort.
//!
//! The published tests take genes and residues to be more alike than they are, so their smallest P-values are far too
//! common. Each method therefore judges its finding again, against differences that are measured on the cohort itself.

pub mod places;
pub mod rates;

use oncoprop_plugin::{Host, Result};

/// The shares of the genes that may be drivers, which must not widen the null. The cohort chooses among them.
const DRIVERS: [f64; 4] = [0.001, 0.004, 0.016, 0.06];
/// How far the log-likelihood falls at the end of a 95 % interval.
const INTERVAL: f64 = 1.92;
/// Real differences have longer tails than the distributions that stand for them, so a fitted variance is raised by this.
const LONG_TAIL: f64 = 1.5;
/// The variances that are tried, each two thirds of the last.
const VARIANCES: usize = 16;

/// The greatest variance between passenger genes, up to `most`, that the cohort does not rule out, times
/// [`LONG_TAIL`]. A small cohort thus gets a wide null.
///
/// `passenger` gives a gene's log-likelihood at a variance, and `drivers` has each gene's as a driver.
pub fn variance(most: f64, drivers: &[f64], passenger: impl Fn(usize, f64) -> f64 + Sync, host: &Host) -> Result<f64> {
    let fits: Vec<(f64, f64)> = host.parallel_map(VARIANCES, |step| {
        let (variance, mut sums) = (most / 1.5_f64.powi(step as i32), [0.0; DRIVERS.len()]);
        for (gene, &driver) in drivers.iter().enumerate() {
            let passenger = passenger(gene, variance);
            let higher = passenger.max(driver);
            let [passenger, driver] = [passenger, driver].map(|log| (log - higher).exp());
            for (sum, share) in sums.iter_mut().zip(DRIVERS) {
                *sum += higher + ((1.0 - share) * passenger + share * driver).ln();
            }
        }
        Ok((variance, sums.into_iter().fold(f64::NEG_INFINITY, f64::max)))
    })?;
    let best = fits.iter().map(|fit| fit.1).fold(f64::NEG_INFINITY, f64::max);
    Ok(LONG_TAIL * fits.iter().find(|fit| fit.1 >= best - INTERVAL).map_or(most, |fit| fit.0))
}
