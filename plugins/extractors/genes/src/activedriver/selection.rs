//! Forward selection of the terms that explain a region's mutations.
//!
//! Residues that agree in every predictor share one Poisson mean, so they are pooled into a cell. That leaves every
//! difference in deviance as it was, and makes a fit on a whole protein a fit on about ten rows.

use oncoprop_stats::{Fit, Regression, chi_square_tail};

const TERMS: [&str; 4] = ["region", "distal", "proximal", "direct"];

/// A residue's value of each of [`TERMS`].
pub type Traits = [usize; 4];

/// What a term must add to the log-likelihood to lower AIC.
const PRICE: f64 = 1.0;

/// Likelihoods this close are equal but for the fit's stopping error, and the earlier term wins.
const TIE: f64 = 1e-5;

#[derive(Default)]
pub struct Cells {
    ones: Vec<f64>,
    disordered: Vec<f64>,
    terms: [Vec<f64>; 4],
    log_residues: Vec<f64>,
    mutations: Vec<f64>,
}

impl Cells {
    /// Takes the disorder and traits of groups of residues, each with its numbers of residues and mutations.
    pub fn new(mut groups: Vec<((bool, Traits), (usize, usize))>) -> Self {
        groups.retain(|&(_, (residues, _))| residues > 0);
        groups.sort_unstable();
        let mut cells = Self::default();
        for alike in groups.chunk_by(|a, b| a.0 == b.0) {
            let (disordered, traits) = alike[0].0;
            cells.ones.push(1.0);
            cells.disordered.push(disordered.into());
            cells.terms.iter_mut().zip(traits).for_each(|(column, value)| column.push(value as f64));
            cells.log_residues.push((alike.iter().map(|(_, sizes)| sizes.0).sum::<usize>() as f64).ln());
            cells.mutations.push(alike.iter().map(|(_, sizes)| sizes.1).sum::<usize>() as f64);
        }
        cells
    }

    /// The terms that AIC admits, and the P-value of their gain; NaN if there are none.
    pub fn select(&self) -> (Vec<&'static str>, f64) {
        // No model beats a mean for each cell, which settles most regions without another fit.
        let ceiling: f64 = self.mutations.iter().filter(|&&y| y > 0.0).map(|y| y * y.ln() - y).sum();
        let null = self.null();
        let (mut chosen, mut current) = (Vec::new(), null.clone());
        while ceiling - current.likelihood > PRICE {
            let unused = (0..TERMS.len()).filter(|term| !chosen.contains(term));
            let fits = unused.filter_map(|term| Some((term, self.fit(&[&chosen[..], &[term]].concat(), &current)?)));
            let best = fits.reduce(|best, next| if next.1.likelihood > best.1.likelihood + TIE { next } else { best });
            let Some((term, fit)) = best.filter(|(_, fit)| fit.likelihood - current.likelihood > PRICE) else { break };
            chosen.push(term);
            current = fit;
        }
        verdict(&chosen, current.likelihood - null.likelihood)
    }

    pub fn test_region_alone(&self) -> (Vec<&'static str>, f64) {
        let null = self.null();
        self.fit(&[0], &null).map_or(verdict(&[], 0.0), |fit| verdict(&[0], fit.likelihood - null.likelihood))
    }

    fn null(&self) -> Fit {
        self.regression(&[]).poisson(&self.start())
    }

    /// None if a term adds nothing that the others lack.
    fn fit(&self, terms: &[usize], from: &Fit) -> Option<Fit> {
        let regression = self.regression(terms);
        regression.has_full_rank().then(|| regression.poisson(&from.coefficients))
    }

    /// The null model's own solution, with a class that has no mutations given next to none.
    fn start(&self) -> Vec<f64> {
        let log_mean = |class: &[usize]| {
            let mutations: f64 = class.iter().map(|&cell| self.mutations[cell]).sum();
            (mutations.max(1e-8) / class.iter().map(|&cell| self.log_residues[cell].exp()).sum::<f64>()).ln()
        };
        let cells: Vec<usize> = (0..self.ones.len()).collect();
        let mut start: Vec<f64> =
            cells.chunk_by(|&a, &b| self.disordered[a] == self.disordered[b]).map(log_mean).collect();
        if let [ordered, disordered] = &mut start[..] {
            *disordered -= *ordered;
        }
        start
    }

    fn regression(&self, terms: &[usize]) -> Regression<'_> {
        let mixed = self.disordered.first() != self.disordered.last();
        let null = std::iter::once(&self.ones).chain(mixed.then_some(&self.disordered));
        let columns = null.chain(terms.iter().map(|&term| &self.terms[term])).map(Vec::as_slice).collect();
        Regression { columns, offsets: &self.log_residues, counts: &self.mutations, ridge: 0.0 }
    }
}

fn verdict(terms: &[usize], gain: f64) -> (Vec<&'static str>, f64) {
    let p = if terms.is_empty() { f64::NAN } else { chi_square_tail(2.0 * gain, terms.len()) };
    (terms.iter().map(|&term| TERMS[term]).collect(), p)
}
