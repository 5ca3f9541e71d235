//! Entropy from a table, since a split search needs it for every cut.

/// n log₂ n for each count.
pub struct Entropy(Vec<f64>);

impl Entropy {
    pub fn up_to(rows: usize) -> Self {
        Self((0..=rows).map(|n| n as f64 * (n.max(1) as f64).log2()).collect())
    }

    /// The entropy of a division into `a` and `b` rows, times their number.
    #[inline(always)]
    pub fn bits(&self, a: usize, b: usize) -> f64 {
        self.0[a + b] - self.0[a] - self.0[b]
    }
}
