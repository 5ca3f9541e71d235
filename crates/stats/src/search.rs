//! Searches in one dimension.

/// Where a function with one peak is highest, to a part in 10,000 of the interval. A golden-section search.
pub fn maximise(mut low: f64, mut high: f64, f: impl Fn(f64) -> f64) -> f64 {
    const RATIO: f64 = 0.618_033_988_749_895;
    let probe = |x| (x, f(x));
    let (mut left, mut right) = (probe(high - RATIO * (high - low)), probe(low + RATIO * (high - low)));
    for _ in 0..19 {
        if left.1 > right.1 {
            (high, right) = (right.0, left);
            left = probe(high - RATIO * (high - low));
        } else {
            (low, left) = (left.0, right);
            right = probe(low + RATIO * (high - low));
        }
    }
    (low + high) / 2.0
}

/// Where a rising function passes 0, to a part in ten million of the interval, or the nearer end if it does not.
pub fn root(mut low: f64, mut high: f64, f: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..23 {
        let middle = (low + high) / 2.0;
        *if f(middle) < 0.0 { &mut low } else { &mut high } = middle;
    }
    (low + high) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_a_peak_inside_or_at_an_end() {
        assert!((maximise(0.0, 10.0, |x| 3.0 * x.ln() - x) - 3.0).abs() < 1e-3);
        assert!((maximise(0.0, 10.0, |x| x) - 10.0).abs() < 1e-3);
    }
}
